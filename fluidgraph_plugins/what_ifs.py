"""A scenario with something opened or set on top of it, as commands and tools ask for."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from fluidgraph_core import Engine, InputError, Scenario
from fluidgraph_core.document import TYPES
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE, merged_measurements

Changes = Mapping[str, Mapping[str, Any]]
"""New values by element and key, as in a scenario's `set`."""


def what_if(scenario: str | None, opened: Sequence[str], changes: Changes) -> str | Scenario | None:
    """Its id tells of every change, so that a result cannot pass for that of the listed scenario."""
    if not (opened or changes):
        return scenario
    return Scenario(
        id=what_if_id(scenario, opened, changes), extends=scenario, opened=tuple(opened), set=changes, is_what_if=True
    )


def what_if_id(scenario: str | None, opened: Sequence[str], changes: Changes) -> str:
    values = [f"{id}.{key}={value}" for id, stated in changes.items() for key, value in stated.items()]
    words = (f"{name}:{','.join(items)}" for name, items in (("open", opened), ("set", values)) if items)
    return "+".join([scenario or BASE, *words])


def changes_in(texts: Sequence[str], engine: Engine) -> Changes:
    """From texts such as `P2.diameter=200 mm`."""
    changes: dict[str, dict[str, Any]] = {}
    for text in texts:
        if not (match := re.fullmatch(r"(.+?)\.([^\W\d]\w*) *= *(\S.*)", text.strip())):
            message = _("'{value}' needs an id, a key and a value, such as 'P2.diameter=200 mm'.")
            raise InputError.of("invalid_arguments", message.format(value=text))
        id, key, written = match.groups()
        changes.setdefault(id, {})[key] = _value(key, written, engine)
    return changes


def measurements_in(given: Changes | Sequence[str | Changes], engine: Engine) -> Changes:
    """From texts such as `T4.level=0.6 m`, and values by element and key."""
    parts = [given] if isinstance(given, Mapping) else given
    return merged_measurements(changes_in([part], engine) if isinstance(part, str) else part for part in parts)


def _value(key: str, written: str, engine: Engine) -> Any:
    """What it would be in TOML, though text needs no quotes, even where it looks like a number."""
    import tomli

    try:
        value = tomli.loads(f"value = {written}")["value"]
    except (tomli.TOMLDecodeError, RecursionError):
        return written
    keys = (engine.schema.keys(table).get(key) for table in TYPES)
    return written if not isinstance(value, str) and any(k and k.form in ("id", "text") for k in keys) else value
