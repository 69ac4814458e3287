"""A network with a scenario applied: what topology checkers and solvers are given."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from attrs import Factory, evolve, frozen

from fluidgraph_core.arrays import Flags
from fluidgraph_core.diagnostics import Diagnostic, InputError
from fluidgraph_core.engine_interface import EngineInterface, engine_or_default
from fluidgraph_core.language import _
from fluidgraph_core.model.common_causes import with_dependants
from fluidgraph_core.model.elements import BASE, SOURCE_TYPES, Node, Scenario
from fluidgraph_core.model.graph import STUCK_OPEN
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.overrides import overridden
from fluidgraph_core.model.present import Measurements, check_measurable
from fluidgraph_core.model.proposals import in_effect, unbuilt
from fluidgraph_core.model.timeline import pressure_controls
from fluidgraph_core.phrases import listing


@frozen(slots=False, eq=False)
class Situation:
    network: Network
    """With the scenario's `set` and `opened` in effect."""
    scenario_id: str = BASE
    failed: frozenset[int] = frozenset()
    closed: frozenset[int] = frozenset()
    """Failed and closed elements, by number, carry nothing whatever a control says.

    `failed` may also hold numbers of `Graph.stuck_open`, and of `Graph.groups` with all that these take out.
    """
    warnings: tuple[Diagnostic, ...] = ()
    """On a scenario that was built in Python, and on the controls that its changes override."""
    description: str | None = None
    changes: Mapping[int, Mapping[str, Any]] = Factory(dict)
    """By element: the values that the scenario gave it, which `network` has already."""
    now: Mapping[int, Mapping[str, Any]] = Factory(dict)
    """By element: what is measured when the outage starts. A network at an instant has these values already."""
    actions: tuple[str, ...] = ()

    @property
    def built(self) -> list[int]:
        """The proposed elements that the scenario builds."""
        return [number for number, values in self.changes.items() if values.get("proposed") is False]

    def failing(self, elements: Iterable[int]) -> "Situation":
        return evolve(self, failed=with_dependants(self.network, self.failed.union(elements)))

    def with_valves_stuck(self) -> "Situation":
        """For a solver of instants: with the valves that have failed open set so in the network."""
        stuck_open = self.network.graph.stuck_open
        if not (valves := [stuck_open[failure] for failure in self.failed if failure in stuck_open]):
            return self
        wide_open = {valve: {"state": "open", "regulating": False} for valve in valves}
        return evolve(self, network=self.network.changed(wide_open))

    @cached_property
    def outage(self) -> list[int]:
        """All that has failed or is closed, but for the groups themselves, of which no solver knows."""
        return sorted((self.failed | self.closed).difference(self.network.graph.groups))

    @cached_property
    def out_of_service(self) -> list[int]:
        """The elements among that."""
        count = len(self.network.links) + len(self.network.nodes)
        return [number for number in self.outage if number < count]

    @cached_property
    def in_service(self) -> Flags:
        """By element: the open links and the running sources."""
        instant = self.network.instant
        flags = np.concatenate([instant.link_open, instant.running])
        flags[self.out_of_service] = False
        return flags

    @property
    def running(self) -> Flags:
        links, out = len(self.network.links), self.out_of_service
        return self.in_service[links:] if out and out[-1] >= links else self.network.instant.running

    @cached_property
    def stopped(self) -> Flags:
        """By node: the sources that do not run. No water passes through them."""
        return self.network.instant.blocking & ~self.running

    @cached_property
    def is_dry(self) -> bool:
        """Whether no source runs or can be started, and there is no circuit that could run without one."""
        network = self.network
        if np.count_nonzero(self.running) or len(network.graph.exchangers):
            return False
        starting = {*network.instant.standbys, *(network.graph.target(c.link) for c in pressure_controls(network))}
        return all(element < len(network.links) for element in starting.difference(self.out_of_service))

    @cached_property
    def passable(self) -> Flags:
        """By link: open, and touching no stopped source."""
        graph = self.network.graph
        return self.in_service[: len(graph.start)] & ~self.stopped[graph.start] & ~self.stopped[graph.end]


def situation_of(
    network: Network,
    scenario: str | Scenario | None = None,
    fail: Iterable[str] = (),
    engine: EngineInterface | None = None,
) -> Situation:
    """Apply a scenario, whose word overrides that of the ones it extends, and then further failures."""
    lineage = _lineage(network, scenario)
    fate: dict[int, str] = {}
    changes: dict[int, dict[str, Any]] = {}
    warnings: list[Diagnostic] = []
    for step in reversed(lineage):
        if not any(step is listed for listed in network.scenarios):
            step, warnings = engine_or_default(engine or network.engine).check_scenario(network.changed(changes), step)
        for reference, values in step.set.items():
            own = changes.setdefault(number := network.find(reference), {})
            own.update(values)
            if own.get("proposed") == network.elements[number].proposed:  # it builds nothing that was not there
                del own["proposed"]
        fate = _overridden(network, fate, {name: getattr(step, name) for name in ("opened", "closed", "failed")})
        for element in map(network.find, step.opened):
            if network.elements[element].proposed:
                changes.setdefault(element, {})["proposed"] = False
    fate = _overridden(
        network,
        fate,
        {"failed": [id for text in ([fail] if isinstance(fail, str) else fail) for id in _ids_in(network, text)]},
    )
    opened, closed, failed = (
        frozenset(element for element in fate if fate[element] == name) for name in ("opened", "closed", "failed")
    )
    for element in opened:
        changes.setdefault(element, {})["state"] = "open"
    if failed and (absent := failed & unbuilt(network, changes)):
        message = _("'{id}' is only proposed, so it cannot fail.").format(id=network.elements[min(absent)].id)
        raise InputError.of("not_in_service", message, _("Build it first, in a scenario that opens it."))
    id, description = (lineage[0].id, lineage[0].description) if lineage else (BASE, None)
    changed = in_effect(network, changes)
    return Situation(
        changed,
        id,
        with_dependants(changed, failed),
        closed,
        (*warnings, *overridden(network, changes)),
        description,
        changes,
        _measured(changed, lineage[0].now, engine) if lineage and lineage[0].now else {},
        actions_of(network, scenario),
    )


def actions_of(network: Network, scenario: str | Scenario | None) -> tuple[str, ...]:
    """Its own, after those of the scenarios that it extends."""
    return tuple(action for step in reversed(_lineage(network, scenario)) for action in step.actions)


def _measured(network: Network, now: Measurements, engine: EngineInterface | None) -> dict[int, Mapping[str, Any]]:
    """Checked as a scenario's new values are, and in SI units."""
    for reference, values in now.items():
        check_measurable(network.elements[network.find(str(reference))], values)
    try:
        checked = engine_or_default(engine or network.engine).check_scenario(network, Scenario(id="now", set=now))[0]
    except InputError as error:
        raise InputError(evolve(each, location="--now") for each in error.errors) from None
    return {network.find(reference): values for reference, values in checked.set.items()}


def _ids_in(network: Network, text: str) -> list[str]:
    """Commas part ids, unless they are part of one."""
    graph, name = network.graph, unicodedata.normalize("NFC", text)
    is_one = "," not in text or graph.matches(name.removeprefix(STUCK_OPEN)) or name in graph.group_index
    return [text] if is_one else [id.strip() for id in text.strip(", ").split(",")]


def _overridden(network: Network, fate: dict[int, str], named: Mapping[str, Iterable[str]]) -> dict[int, str]:
    """The last word on a valve holds, whether that is of the valve or of its sticking open."""
    element_of = network.graph.element_of
    new = {
        (failure_named if name == "failed" else switchable)(network, reference): name
        for name, references in named.items()
        for reference in references
    }
    for failure in new:
        if element_of(failure) != failure and new.get(element_of(failure), "opened") != "opened":
            message = _("'{id}' cannot be both shut and stuck open.")
            id = network.graph.references[element_of(failure)]
            raise InputError.of("contradictory_scenario", message.format(id=id), _("Keep one of them."))
    elements = set(map(element_of, new))
    return {number: name for number, name in fate.items() if element_of(number) not in elements} | new


def failure_named(network: Network, reference: str) -> int:
    """The number of a link or source, of a group, or of the failure `open:ID`."""
    graph = network.graph
    if (group := graph.group_index.get(unicodedata.normalize("NFC", reference))) is not None:
        return group
    if not reference.startswith(STUCK_OPEN) or graph.matches(reference):
        return switchable(network, reference)
    name = unicodedata.normalize("NFC", reference.removeprefix(STUCK_OPEN))
    valve = graph.link_index[name] if name in graph.link_index else network.find(name)
    for failure, own in graph.stuck_open.items():
        if own == valve:
            return failure
    message = _("'{id}' is no prv, psv, fcv or pbv, so it cannot stick open.").format(id=name)
    advice = _("To open a closed link, list it under a scenario's 'opened'.")
    raise InputError.of("unknown_target", message, advice, referenced=reference)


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
