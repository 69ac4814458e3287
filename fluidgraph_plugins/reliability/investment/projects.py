"""What can be bought, in the network's own terms, and the network with some of it built."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import Factory, evolve, frozen

from fluidgraph_core import Diagnostic, Engine, InputError, Network, Scenario, Situation
from fluidgraph_core.language import _
from fluidgraph_core.model import in_effect, situation_of
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.outages.candidates import commands_of
from fluidgraph_plugins.reliability.investment.tables import Candidate, Price
from fluidgraph_plugins.segments.valves import Valve, working

Changes = Mapping[int, Mapping[str, Any]]
"""New SI values by element number."""
Programme = frozenset[int]
"""The numbers of some projects."""

_SAME_BORE = 1e-4


@frozen(eq=False)
class Project:
    name: str
    cost: float
    written: tuple[str, ...]
    """Its changes, as a table of candidates would state them."""
    valves: tuple[Valve, ...] = ()
    changes: Changes = Factory(dict)
    pipe: int | None = None
    """The one that it replaces, if it comes from the table of prices."""

    @property
    def is_one_valve(self) -> bool:
        return len(self.valves) == 1 and not self.changes


class Catalogue:
    """Today's network, with the scenario's changes, and all the projects."""

    def __init__(self, engine: Engine, network: Network, today: Situation, valves: Sequence[Valve] | None) -> None:
        """`network` is as written. Without `valves`, a repair takes its link alone."""
        self.engine, self._network, self._today, self._valves = engine, network, _as_changes(today), valves
        self._named = today
        self.projects: list[Project] = []
        self.warnings: list[Diagnostic] = []

    def add_candidates(self, candidates: Iterable[Candidate]) -> None:
        there, idle = self._seats_taken(), []
        for candidate in candidates:
            changes: Changes = {}
            for scenario in candidate.scenarios:
                changes = merged(changes, self._checked(candidate.name, scenario, changes))
            valves = tuple(valve for valve in candidate.valves if (valve.link, valve.node) not in there)
            if valves or changes:
                self.projects.append(Project(candidate.name, candidate.cost, candidate.changes, valves, changes))
            else:
                idle.append(candidate.name)
        if idle:
            message = _("These candidates change nothing, since the network has it already: {names}.")
            self.warnings.append(Diagnostic("unused_data", "warning", message.format(names=listing(idle))))

    def add_valves(self, cost: float) -> None:
        """One at every end of a pipe that has none which works, and no price of its own."""
        listed = (valve for project in self.projects if project.is_one_valve for valve in project.valves)
        taken = self._seats_taken() | {(valve.link, valve.node) for valve in listed}
        for pipe in self.situation(Programme()).network.links:
            for node in (pipe.start, pipe.end) if pipe.type == "pipe" and not pipe.proposed else ():
                if taken.isdisjoint([(pipe.id, node), (pipe.id, None)]):
                    name = f"valve {(valve := Valve(pipe.id, node))}"
                    self.projects.append(Project(name, cost, (name,), (valve,)))

    def add_replacements(self, prices: Sequence[Price]) -> None:
        network = self.situation(Programme()).network
        pipes = [(k, link) for k, link in enumerate(network.links) if link.type == "pipe" and not link.proposed]
        for price in prices:
            fitting = [
                (k, p) for k, p in pipes if p.length and p.diameter and p.diameter <= price.diameter + _SAME_BORE
            ]
            size, references = f"{price.diameter * 1e3:.6g} mm", network.graph.references
            values = {"diameter": price.diameter, **price.values}
            new = self._checked(size, Scenario(id=size, set={references[k]: values for k, _pipe in fitting}), {})
            for number, pipe in (each for each in fitting if each[0] in new):
                name = references[number]
                written = tuple(f"set {name}.{key}={text}" for key, text in (values | {"diameter": size}).items())
                changes = {number: {**new[number], "diameter": price.diameter}}
                cost = price.cost * (pipe.length or 0.0)
                self.projects.append(Project(f"replace {name} with {size}", cost, written, (), changes, number))
        if prices and (unsized := [pipe.id for _number, pipe in pipes if not (pipe.length and pipe.diameter)]):
            message = _("These pipes state no length or no diameter, so they have no price: {ids}.")
            self.warnings.append(Diagnostic("unused_data", "warning", message.format(ids=listing(unsized))))

    def cost(self, programme: Iterable[int]) -> float:
        return sum(sorted(self.projects[number].cost for number in programme))

    def clash(self, one: int, other: int) -> bool:
        """Projects that give one key different values are a choice."""
        mine, theirs = self.projects[one], self.projects[other]
        if one != other and mine.pipe is not None and mine.pipe == theirs.pipe:
            return True
        return any(
            theirs.changes[element].get(key, value) != value
            for element in mine.changes.keys() & theirs.changes.keys()
            for key, value in mine.changes[element].items()
        )

    def joined(self, programme: Programme, more: Iterable[int]) -> Programme:
        """With further projects, each in the place of any that it clashes with."""
        for number in more:
            programme = Programme(kept for kept in programme if not self.clash(kept, number)) | {number}
        return programme

    def is_valid(self, programme: Programme) -> bool:
        """Each project has passed the validators alone. Those that change one element must do so together."""
        seen, shared = set[int](), set[int]()
        for changes in (self.projects[number].changes for number in programme):
            shared |= seen & changes.keys()
            seen |= changes.keys()
        values, references = self.changes(programme) if shared else {}, self._network.graph.references
        try:
            if shared:
                together = Scenario(id="together", set={references[number]: values[number] for number in shared})
                self.engine.check_scenario(self._network, together)
        except InputError:
            return False
        return True

    def changes(self, programme: Programme) -> Changes:
        return merged(self._today, *(self.projects[number].changes for number in sorted(programme)))

    def situation(self, programme: Programme, without: Iterable[str] = ()) -> Situation:
        """`without` names keys that stay as they are today."""
        changes = self.changes(programme)
        changes = {k: kept for k in changes if (kept := {n: v for n, v in changes[k].items() if n not in without})}
        return Situation(in_effect(self._network, changes), self._named.scenario_id, changes=changes)

    def valves(self, programme: Programme) -> list[Valve] | None:
        """A new valve takes the place of one that cannot be operated."""
        new = [valve for number in sorted(programme) for valve in self.projects[number].valves]
        return None if self._valves is None else [*{(v.link, v.node): v for v in (*self._valves, *new)}.values()]

    def built(self, programme: Programme) -> Network:
        """The network as a file would state it, with the programme and its valves in it."""
        situation, written = self.situation(programme), self._network
        changes = {number: dict(values) for number, values in situation.changes.items()}
        for number, (before, now) in enumerate(zip(written.elements, situation.network.elements, strict=True)):
            for key in ("proposed", "locked_closed"):
                if getattr(before, key, False) and not getattr(now, key):
                    changes.setdefault(number, {})[key] = False
        network = written.changed(changes)
        if (valves := self.valves(programme)) is None:
            return network
        seats = {(valve.link, valve.node): valve for valve in (*valves, *working(situation, valves))}
        is_shut = {link.id for link in network.links if link.locked_closed}
        rows = tuple((v if v.link in is_shut else evolve(v, state="open")).to_row() for v in seats.values())
        return evolve(network, options=evolve(network.options, valves=rows))

    def _seats_taken(self) -> set[tuple[str, str | None]]:
        today = self.situation(Programme())
        return {(valve.link, valve.node) for valve in working(today, self._valves or ())}

    def _checked(self, name: str, scenario: str | Scenario, earlier: Changes) -> Changes:
        """What a scenario changes of today's network."""
        network = self._network.changed(merged(self._today, earlier))
        try:
            changes = _as_changes(situation_of(network, scenario, engine=self.engine))
        except InputError as error:
            about = _("{label}: {text}")
            faults = (evolve(e, message=about.format(label=name, text=e.message), location=None) for e in error.errors)
            raise InputError(faults) from None
        return {number: values for number, values in changes.items() if _is_news(network, number, values)}


def merged(*layers: Changes) -> Changes:
    found: dict[int, dict[str, Any]] = {}
    for layer in layers:
        for number, values in layer.items():
            found.setdefault(number, {}).update(values)
    return found


def _as_changes(situation: Situation) -> Changes:
    """In a design, what is out of service throughout is closed."""
    stuck_open = situation.network.graph.stuck_open
    held_open = {stuck_open[number]: {"regulating": False} for number in situation.failed if number in stuck_open}
    return merged(situation.changes, held_open, {number: {"state": "closed"} for number in situation.out_of_service})


def _is_news(network: Network, number: int, values: Mapping[str, Any]) -> bool:
    """A state or a setting also frees an element of its controls, so it is news even where it is the stated one."""
    element = network.elements[number]
    return any(getattr(element, key, None) != value for key, value in values.items()) or any(
        _held(network, number, values)
    )


def _held(network: Network, number: int, values: Mapping[str, Any]) -> Iterator[bool]:
    if not values.keys().isdisjoint(("state", "setting", "regulating")):
        yield getattr(network.elements[number], "locked_closed", False)
        yield bool(getattr(network.elements[number], "pattern", None))
        yield from (network.graph.target(command.link) == number for command in commands_of(network))
