"""A network with a scenario applied: what topology checkers and solvers are given."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, fields_dict, frozen

from fluidgraph_core.arrays import Flags
from fluidgraph_core.diagnostics import InputError
from fluidgraph_core.language import _
from fluidgraph_core.model.elements import SOURCE_TYPES, Link, Node, Scenario
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.traversal import Forest
from fluidgraph_core.phrases import listing

BASE = "base"
"""The id of the network as written."""


@frozen(slots=False, eq=False)
class Situation:
    network: Network
    """With the scenario's `set` and `opened` in effect."""
    scenario_id: str = BASE
    failed: frozenset[int] = frozenset()
    closed: frozenset[int] = frozenset()
    """Failed and closed elements, by number, carry nothing whatever a control says."""

    def failing(self, elements: Iterable[int]) -> "Situation":
        return evolve(self, failed=self.failed.union(elements))

    @cached_property
    def out_of_service(self) -> list[int]:
        return sorted(self.failed | self.closed)

    @cached_property
    def in_service(self) -> Flags:
        """By element: the open links and the running sources."""
        instant = self.network.instant
        flags = np.concatenate([instant.link_open, instant.running])
        flags[self.out_of_service] = False
        return flags

    @property
    def running(self) -> Flags:
        return self.in_service[len(self.network.links) :]

    @cached_property
    def stopped(self) -> Flags:
        """By node: the sources that do not run. No water passes through them."""
        return ~np.isnan(self.network.instant.source_pressure) & ~self.running

    @cached_property
    def passable(self) -> Flags:
        """By link: open, and touching no stopped source."""
        graph = self.network.graph
        return self.in_service[: len(graph.start)] & ~self.stopped[graph.start] & ~self.stopped[graph.end]

    @cached_property
    def forest(self) -> Forest:
        return self.network.graph.forest(np.flatnonzero(self.running).tolist(), self.passable.tolist())


def situation_of(network: Network, scenario: str | Scenario | None = None, fail: Iterable[str] = ()) -> Situation:
    """Apply a scenario, whose word overrides that of the ones it extends, and then further failures."""
    lineage = _lineage(network, scenario)
    fate: dict[int, str] = {}
    changes: dict[int, dict[str, Any]] = {}
    for step in reversed(lineage):
        for reference, values in step.set.items():
            changes.setdefault(network.find(reference), {}).update(values)
        for name in ("opened", "closed", "failed"):
            fate |= {switchable(network, reference): name for reference in getattr(step, name)}
    fate |= {switchable(network, reference): "failed" for reference in ([fail] if isinstance(fail, str) else fail)}
    opened, closed, failed = (
        frozenset(element for element in fate if fate[element] == name) for name in ("opened", "closed", "failed")
    )
    for element in opened:
        changes.setdefault(element, {})["state"] = "open"
    return Situation(_changed(network, changes), lineage[0].id if lineage else BASE, failed, closed)


def switchable(network: Network, reference: str) -> int:
    """The number of a link or source."""
    number = network.find(reference)
    element = network.elements[number]
    if isinstance(element, Node) and element.type not in SOURCE_TYPES:
        message = _("'{id}' is neither a link nor a source, so it cannot fail, close or open.").format(id=reference)
        raise InputError.of("unknown_target", message, _("Name the link that leads to it."), referenced=reference)
    return number


def _lineage(network: Network, scenario: str | Scenario | None) -> list[Scenario]:
    """A scenario, then the ones that it extends."""
    known = {listed.id: listed for listed in network.scenarios}
    lineage = []
    while scenario is not None and (scenario != BASE or BASE in known):
        if isinstance(scenario, str):
            found = known.pop(unicodedata.normalize("NFC", scenario), None)
            if found is None:
                available = [BASE, *(listed.id for listed in network.scenarios)]
                raise InputError.of(
                    "unknown_scenario",
                    _("The network has no scenario '{id}'.").format(id=scenario),
                    _("Choose one of: {names}.").format(names=listing(available, 20)),
                    available_scenarios=available[:100],
                )
            scenario = found
        lineage.append(scenario)
        scenario = scenario.extends
    return lineage


def _changed(network: Network, changes: Mapping[int, Mapping[str, Any]]) -> Network:
    if not changes:
        return network
    elements: list[Any] = list(network.elements)
    commandeered = set()
    for number, values in changes.items():
        element = elements[number]
        own = {name: value for name, value in values.items() if name in fields_dict(type(element))}
        if extra := {name: value for name, value in values.items() if name not in own}:
            own["extra"] = {**(element.extra or {}), **extra}
        if isinstance(element, Link) and own.keys() & {"state", "speed", "setting", "regulating"}:
            # What a scenario says of a link, no pattern, control or rule undoes.
            commandeered.add(element.id)
            now = network.instant.links[number]
            element = evolve(now, pattern=None, speed=now.speed or 1.0)
        elements[number] = evolve(element, **own)

    def free(commands: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(command for command in commands if command.link not in commandeered)

    return evolve(
        network,
        links=tuple(elements[: len(network.links)]),
        nodes=tuple(elements[len(network.links) :]),
        controls=free(network.controls),
        rules=tuple(evolve(rule, then=free(rule.then), otherwise=free(rule.otherwise)) for rule in network.rules),
    )
