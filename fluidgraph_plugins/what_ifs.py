"""A scenario with something opened or set on top of it, as commands and tools ask for."""

from collections.abc import Mapping, Sequence
from typing import Any

from fluidgraph_core import Scenario
from fluidgraph_core.model import BASE

Changes = Mapping[str, Mapping[str, Any]]
"""New values by element and key, as in a scenario's `set`."""


def what_if(scenario: str | None, opened: Sequence[str], changes: Changes) -> str | Scenario | None:
    """Its id tells of every change, so that a result cannot pass for that of the listed scenario."""
    if not (opened or changes):
        return scenario
    return Scenario(id=what_if_id(scenario, opened, changes), extends=scenario, opened=tuple(opened), set=changes)


def what_if_id(scenario: str | None, opened: Sequence[str], changes: Changes) -> str:
    values = [f"{id}.{key}={value}" for id, stated in changes.items() for key, value in stated.items()]
    words = (f"{name}:{','.join(items)}" for name, items in (("open", opened), ("set", values)) if items)
    return "+".join([scenario or BASE, *words])
