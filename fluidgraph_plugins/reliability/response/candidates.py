"""What an operator could do: by default, or by a table of what is allowed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
from attrs import frozen

from fluidgraph_core import Link, Network, Situation
from fluidgraph_core.language import _
from fluidgraph_core.model import CONTROL_VALVE_TYPES, SOURCE_TYPES, walk
from fluidgraph_core.units import figure, kilopascals, litres_per_second
from fluidgraph_plugins.clock import offset_text
from fluidgraph_plugins.outages import Happening, RunEvaluator, commands_of
from fluidgraph_plugins.segments.boundaries import Segment
from fluidgraph_plugins.segments.valves import Valve

Verb = Literal["open", "close", "set"]
DELAY = 1800
PUMPS = ("pump", "inline_pump")
_KINDS = {"open": Happening.OPEN, "close": Happening.CLOSE, "set": Happening.SET}
_PRESSURE_VALVES = ("prv", "psv", "pbv")


@frozen
class Candidate:
    verb: Verb
    element: int
    delay: int
    value: float = 0.0

    @property
    def subject(self) -> tuple[int, bool]:
        """A pump may be both started and given a speed."""
        return self.element, self.verb == "set"

    def event(self, delay: int | None = None) -> tuple[int, Happening, int, float]:
        return self.delay if delay is None else delay, _KINDS[self.verb], self.element, self.value

    def text(self, network: Network) -> str:
        """As `--action` takes it."""
        name, kind = network.graph.references[self.element], network.elements[self.element].type
        if self.verb != "set":
            return f"+{offset_text(self.delay)} {self.verb} {name}"
        size, unit = (1e-3, " kPa") if kind in _PRESSURE_VALVES else (1e3, " L/s") if kind == "fcv" else (1, "")
        key = "speed" if kind in PUMPS else "setting"
        return f"+{offset_text(self.delay)} set {name}.{key}={self.value * size:.10g}{unit}"

    def words(self, network: Network, valves: Sequence[Valve] = ()) -> str:
        """As one would say it, without its time."""
        element = network.elements[self.element]
        if self.verb == "set":
            worded = kilopascals if element.type in _PRESSURE_VALVES else litres_per_second
            is_plain = element.type not in (*_PRESSURE_VALVES, "fcv")
            sentence = _("Run {id} at speed {value}") if element.type in PUMPS else _("Set {id} to {value}")
            return sentence.format(id=element.id, value=figure(self.value, 3, True) if is_plain else worded(self.value))
        if element.type in PUMPS:
            return (_("Start {id} and keep it running") if self.verb == "open" else _("Stop {id}")).format(
                id=element.id
            )
        wanted = "closed" if self.verb == "open" else "open"
        seated = (str(v) for v in valves if v.link == element.id and v.node and v.operable and v.state == wanted)
        name = next(seated, element.id) if isinstance(element, Link) else element.id
        return (_("Open {id}") if self.verb == "open" else _("Close {id}")).format(id=name)


def untouchable(
    evaluator: RunEvaluator, out: Iterable[int], section: Segment, valves: Sequence[Valve]
) -> dict[int, str]:
    """The elements that no plan may act on, each with the reason."""
    situation, network, graph = evaluator.situation, evaluator.network, evaluator.network.graph
    stuck = {valve.link for valve in valves if not valve.operable and (valve.state == "closed" or not valve.node)}
    bounding = {link for node in section.nodes for link, _other in graph.neighbours[node]}
    bounding |= {graph.link_index[valve.link] for valve in (*section.valves, *section.shut_valves)}
    return {
        **{number: _("it is only proposed") for number, each in enumerate(network.elements) if each.proposed},
        **dict.fromkeys((graph.link_index[link] for link in stuck), _("it cannot be operated")),
        **{entry.element: _("an action is given for it") for entry in evaluator.timetable.entries if entry.text},
        **dict.fromkeys(bounding, _("it bounds the shut section")),
        **dict.fromkeys(map(graph.element_of, situation.failing(out).outage), _("it is out of service")),
    }


def usable(
    candidates: Iterable[Candidate], evaluator: RunEvaluator, out: Iterable[int], valves: Sequence[Valve]
) -> list[Candidate]:
    """For a failure with no section shut."""
    barred = untouchable(evaluator, out, Segment(), valves)
    return [each for each in candidates if each.element not in barred]


def usual_candidates(situation: Situation, valves: Sequence[Valve], delay: int) -> list[Candidate]:
    """Open or start whatever may be off. Stop any pump, and close any valve, that may be on."""
    network, graph = situation.network, situation.network.graph
    switching = {graph.target(command.link) for command in commands_of(network)} | situation.now.keys()
    switching |= {
        n for n, each in enumerate(network.elements) if each.standby_for or (each.type in PUMPS and each.pattern)
    }
    valved = {graph.link_index[valve.link] for valve in valves if valve.operable}
    opening, closing = [], []
    for number, (element, is_on) in enumerate(zip(network.elements, situation.in_service.tolist(), strict=False)):
        if isinstance(element, Link) or element.type in SOURCE_TYPES:
            if number in switching or not is_on:
                opening.append(Candidate("open", number, delay))
            can_close = element.type in (*PUMPS, "valve", *CONTROL_VALVE_TYPES) or number in valved
            if can_close and (is_on or number in switching):
                closing.append(Candidate("close", number, delay))
    return [*opening, *closing]


def nearest_first(network: Network, nodes: Iterable[int], failed: Collection[int]) -> Iterator[int]:
    """The elements by their distance in links from some nodes, not going through any that has failed."""
    graph, links = network.graph, len(network.links)

    def passes(link: int, _node: int, other: int) -> bool:
        return link not in failed and links + other not in failed

    reached = walk(graph.neighbours, list(nodes), passes)
    ways = ((link, other) for node in reached for link, other in graph.neighbours[node] if passes(link, node, other))
    return iter(dict.fromkeys(element for link, other in ways for element in (link, links + other)))


def by_promise(
    network: Network, candidates: Iterable[Candidate], harmed: Iterable[int], failed: Collection[int]
) -> list[Candidate]:
    """What brings water first, and of that the nearest. None if no water can reach the harmed nodes at all."""
    distance = {element: rank for rank, element in enumerate(nearest_first(network, harmed, failed))}
    sources = np.flatnonzero([node.type in SOURCE_TYPES or (node.demand or 0) < 0 for node in network.nodes])
    if distance.keys().isdisjoint((sources + len(network.links)).tolist()) and not len(network.graph.exchangers):
        return []
    return sorted(candidates, key=lambda each: (each.verb == "close", distance.get(each.element, len(distance))))
