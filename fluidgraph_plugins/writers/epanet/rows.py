"""The rows that state a network, grouped by what they are about, so that two networks can be compared."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from attrs import Factory, define

from fluidgraph_core import Link, Network, Node
from fluidgraph_core.model import Curve, Demand
from fluidgraph_plugins.readers.epanet.units import EXACT_SIZES, Scales
from fluidgraph_plugins.writers.epanet.equivalents import unused_name
from fluidgraph_plugins.writers.epanet.limits import LONGEST_ID

Words = tuple[str, ...]
Subject = tuple[str, str]
"""A section, and the element, pattern, rule or option that rows of it are about."""
Rows = dict[Subject, list[Words]]
Stated = Iterator[tuple[str, str, Words]]
"""Rows, each after its section and subject."""

_FACTORS_A_ROW = 6
_ROUND_WITHIN = 7
"""The characters of a number that someone typed."""


@define
class Habits:
    """How the original file states things, which new rows must follow to take effect."""

    with_demand_rows: Collection[str] = ()
    with_status_rows: Collection[str] = ()
    curves: dict[tuple[Words, ...], str] = Factory(dict)
    """The name of each curve, by its points as written. New ones are added."""
    curve_names: set[str] = Factory(set)


def number(value: float | None, unit: float = 1.0) -> str:
    """40 psi is written as 40, and not as the 39.979 that EPANET's rounded factor would make of it."""
    text, meant = (f"{(value or 0.0) / size + 0.0:.12g}" for size in (unit, EXACT_SIZES.get(unit, unit)))
    return meant if len(meant) <= _ROUND_WITHIN < len(text) else text


def grouped(stated: Stated) -> Rows:
    rows: Rows = defaultdict(list)
    for section, subject, words in stated:
        rows[section, subject].append(words)
    return dict(rows)


class Elements:
    """States the nodes, links and patterns of a network that is in EPANET's terms."""

    def __init__(self, scales: Scales, habits: Habits) -> None:
        self._scales, self._habits = scales, habits

    def rows(self, network: Network) -> Stated:
        for node in network.nodes:
            yield from ((section, node.id, (node.id, *words)) for section, *words in self._node(node))
            yield from _tag("NODE", node)
        for link in network.links:
            yield from ((section, link.id, (link.id, *words)) for section, *words in self._link(link))
            yield from _tag("LINK", link)
        for pattern in network.patterns:
            for start in range(0, len(pattern.factors), _FACTORS_A_ROW):
                yield "PATTERNS", pattern.id, (pattern.id, *map(number, pattern.factors[start:][:_FACTORS_A_ROW]))

    def _node(self, node: Node) -> Iterator[Words]:
        length = self._scales.length
        if node.type == "junction":
            yield from self._junction(node)
        elif node.type == "reservoir":
            yield "RESERVOIRS", number(node.head, length), *_optional(node.pattern)
        else:
            sizes = (node.elevation, node.level, node.min_level, node.max_level, node.diameter, 0.0)
            curve = node.volume_curve and self._curve(node.volume_curve, length, length**3)
            ending = (curve or "*", "YES") if node.overflow else _optional(curve or None)
            yield "TANKS", *(number(size, length) for size in sizes), *ending
        if node.x is not None and node.y is not None:
            yield "COORDINATES", repr(node.x), repr(node.y)

    def _junction(self, node: Node) -> Iterator[Words]:
        demands = [
            (number(demand.flow, self._scales.flow), *_optional(demand.pattern if demand.flow else None))
            for demand in (Demand(flow=node.demand or 0.0, pattern=node.pattern), *node.demands)
        ]
        is_listed = node.demands or node.id in self._habits.with_demand_rows
        yield "JUNCTIONS", number(node.elevation, self._scales.length), *(() if is_listed else demands[0])
        yield from (("DEMANDS", *words) for words in demands if is_listed)
        if node.emitter:
            yield "EMITTERS", number(node.emitter, self._scales.emitter)

    def _link(self, link: Link) -> Iterator[Words]:
        if link.type == "pipe":
            yield from self._pipe(link)
        else:
            yield from self._pump(link) if link.type == "inline_pump" else self._valve(link)
        yield from (("VERTICES", repr(x), repr(y)) for x, y in link.vertices)

    def _pipe(self, pipe: Link) -> Iterator[Words]:
        scales, state = self._scales, "CV" if pipe.check_valve else pipe.state.upper()
        sizes = number(pipe.length, scales.length), number(pipe.diameter, scales.diameter)
        friction = number(getattr(pipe, scales.friction_key), scales.friction)
        is_listed = pipe.id in self._habits.with_status_rows and not pipe.check_valve
        yield "PIPES", pipe.start, pipe.end, *sizes, friction, number(pipe.minor_loss), "OPEN" if is_listed else state
        if is_listed:
            yield "STATUS", state
        if pipe.leak_area or pipe.leak_expansion:
            unit = 1e-6 * (pipe.length or 0.0) / scales.length / 100
            yield "LEAKAGE", number(pipe.leak_area, unit), number(pipe.leak_expansion, unit)

    def _pump(self, pump: Link) -> Iterator[Words]:
        scales, speed = self._scales, pump.speed or 1.0
        curve = pump.curve and self._curve(pump.curve, scales.flow, scales.length)
        duty = ("HEAD", curve) if curve else ("POWER", number(pump.power, scales.power))
        pace = ("SPEED", number(speed)) * (speed != 1) + ("PATTERN", pump.pattern or "") * bool(pump.pattern)
        yield "PUMPS", pump.start, pump.end, *duty, *pace
        if pump.id in self._habits.with_status_rows:
            yield "STATUS", "OPEN" if speed == 1 else number(speed)
        if not pump.is_on:
            yield "STATUS", "CLOSED"

    def _valve(self, valve: Link) -> Iterator[Words]:
        scales, is_gpv = self._scales, valve.type == "gpv"
        curve = valve.curve and self._curve(valve.curve, *((scales.flow, scales.length) if is_gpv else (1.0, 1.0)))
        setting = curve if curve and is_gpv else number(valve.setting, scales.of_setting(valve.type))
        kind = number(valve.diameter, scales.diameter), valve.type.upper(), setting
        yield (
            "VALVES",
            valve.start,
            valve.end,
            *kind,
            number(valve.minor_loss),
            *_optional(None if is_gpv else curve or None),
        )
        if valve.id in self._habits.with_status_rows:
            yield "STATUS", "OPEN" if is_gpv else setting
        if valve.state == "closed" or not (valve.regulating or is_gpv):
            yield "STATUS", valve.state.upper()

    def _curve(self, curve: Curve, across: float, up: float) -> str:
        points, habits = tuple((number(x, across), number(y, up)) for x, y in curve), self._habits
        if points not in habits.curves:
            habits.curves[points] = name = unused_name("curve", habits.curve_names)
            habits.curve_names.add(name)
        return habits.curves[points]


def _optional(word: str | None) -> Words:
    return (word,) if word else ()


def one_word(text: str) -> str:
    return "_".join(text.replace(";", " ").replace('"', " ").split())[:LONGEST_ID]


def _tag(kind: str, element: Node | Link) -> Stated:
    if tag := one_word((element.attributes or {}).get("tag", "")):
        yield "TAGS", f"{kind} {element.id}", (kind, element.id, tag)
