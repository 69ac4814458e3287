"""The links that change: the tables of devices, of the variants that commands make, and of pressure controls."""

import math
from collections.abc import Iterable

import numpy as np

from fluidgraph_core import Link, Network, Node
from fluidgraph_core.arrays import Flags, Ints, floats
from fluidgraph_core.model import MIN_SPEED, ONE_WAY_TYPES, Action, Control, Curve, commanded, pressure_controls
from fluidgraph_core.results import max_flow
from fluidgraph_core.units import GRAVITY
from fluidgraph_plugins.pump_curves import running_curve
from fluidgraph_plugins.solvers.looped.friction import CFS, FOOT, approximate_resistance, laws_of
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.standbys import Standbys
from fluidgraph_plugins.solvers.looped.tanks import volume_at

_KINDS = {"prv": r.PRV, "psv": r.PSV, "fcv": r.FCV, "pbv": r.PBV, "gpv": r.GPV}
_WATER_POWER = 8.814 * FOOT * CFS / 745.7
"""Metres of lift times m³/s for each watt, with EPANET's constants."""
ALL_BUT_SHUT, _GREATEST_HEAD = 1e13, 1e4
"""Modellers shut a link with such a resistance. A demand forced through it would take heads past all precision."""

Command = Control | Action


class Equipment:
    """The actuators are the links in `links`, one device for each source in `limited`, and the elements in `switched`.

    `commands` are those beside the pressure controls, and `watched` the further links whose state rules read.
    """

    def __init__(
        self, network: Network, laws: r.Records, commands: Iterable[Command] = (), watched: Iterable[str] = ()
    ) -> None:
        self._instant, self._graph = instant, graph = network.instant, network.graph
        self.controls = pressure_controls(network)
        self.standbys, commands, count = Standbys(network), list(commands), len(network.links)
        changing = {graph.target(name) for name in (*(command.link for command in commands), *watched)}
        self.deciding = {graph.target(control.link) for control in self.controls}.union(self.standbys.elements)
        self.tanks: list[int] = [node for node in instant.sources.tolist() if network.nodes[node].stores]
        self.volumes = floats([volume_at(network.nodes[k], network.nodes[k].level or 0.0) for k in self.tanks])
        limits = {node: _limit(network.nodes[node]) for node in instant.sources.tolist()}
        self.limited: list[int] = [node for node, limit in limits.items() if limit is not None]
        self.has_plant = bool(self.standbys.pairs or len(graph.exchangers) or 0 in limits.values())
        pumps = (instant.links[k] for k in instant.links_by_type.get("inline_pump", ()))
        self.holds = list(dict.fromkeys(pump.holds for pump in pumps if pump.holds))
        self.has_plant |= bool(self.holds or len(graph.plant_units))

        at_tank = np.zeros(len(network.nodes), bool)
        at_tank[self.tanks] = True
        special = ~instant.backward | _all_but_shut(laws) | at_tank[graph.start] | at_tank[graph.end]
        special[[link for link in self.deciding if link < count]] = True
        special[[link for kind in _KINDS for link in instant.links_by_type.get(kind, ())]] = True
        special[[link for link in changing if link < count and instant.links[link].setting is not None]] = True
        self.links: list[int] = np.flatnonzero(special).tolist()
        self.switched: list[int] = sorted(k for k in changing | self.deciding if k >= count or not special[k])
        first_switched = len(self.links) + len(self.limited)
        self.actuator = {link: a for a, link in enumerate(self.links)}
        self.actuator |= {link: first_switched + k for k, link in enumerate(self.switched)}

        self.points: list[tuple[float, float]] = []
        self.devices = np.array(
            [self._device(instant.links[link]) for link in self.links]
            + [(*[0.0] * 7, 0, 0, 0, r.SUPPLY_LIMIT, -1, limits[node] == 0) for node in self.limited],
            r.DEVICE,
        )
        self.variant_links: list[Link | None] = [instant.links[link] for link in self.links]
        self.variant_links += [None] * len(self.limited) + [self._as_link(element) for element in self.switched]
        self._known = {_working(link): variant for variant, link in enumerate(self.variant_links) if link}
        self._outcomes: dict[tuple[object, ...], int] = {}
        for command in (*self.controls, *commands):
            self.variant_of(command)
        references = graph.references if self.standbys.spares else []
        self.closed_variant = {
            k: self.variant_of(Action(link=references[k], state="closed")) for k in self.standbys.spares
        }
        self.covers: dict[int, int] = {}
        """The last variants are those of standbys at work. This gives the duty that each covers."""
        self.follows = self._follows()
        self.variants = self._variants(network)

    def variant_of(self, command: Command) -> int:
        if (order := (command.link, command.state, command.setting)) not in self._outcomes:
            outcome = commanded(self._as_link(self._graph.target(command.link)), command)
            self._outcomes[order] = self._known.setdefault(_working(outcome), len(self.variant_links))
            if self._outcomes[order] == len(self.variant_links):
                self.variant_links.append(outcome)
        return self._outcomes[order]

    def actuators_for(self, other: "Equipment") -> Ints:
        """By actuator of the same network's equipment for fewer commands: its number here."""
        limited = range(len(self.links), len(self.devices))
        places = [*map(self.actuator.get, other.links), *limited, *map(self.actuator.get, other.switched)]
        return np.array(places, np.int64)

    def variants_for(self, other: "Equipment") -> r.Numbers:
        """The same by variant."""
        known = {(_working(link), self.covers.get(v)): v for v, link in enumerate(self.variant_links) if link}
        actuators = self.actuators_for(other).tolist()
        rows = enumerate(other.variant_links)
        return np.array(
            [known[_working(link), other.covers.get(v)] if link else actuators[v] for v, link in rows], np.int32
        )

    def element_of(self, variant: Link) -> int:
        return self._graph.target(variant.id)

    def _as_link(self, element: int) -> Link:
        """A source is switched like a plain valve."""
        node = element - len(self._instant.links)
        if node < 0:
            return self._instant.links[element]
        name = self._graph.references[element]
        return Link(id=name, start=name, end=name, state="open" if self._instant.running[node] else "closed")

    def _follows(self) -> r.Numbers:
        """`Plant.follows`."""
        rows, plain = [], list(self.variant_links)
        for spare, duty in self.standbys.pairs:
            rows.append(row := dict[int, int]())
            for variant, now in enumerate(plain):
                running = (
                    now and self.element_of(now) == duty and self.standbys.following(self._as_link(spare), duty, now)
                )
                if running:
                    row[variant], self.covers[len(self.variant_links)] = len(self.variant_links), duty
                    self.variant_links.append(running)
        table = np.full((len(rows), len(self.variant_links)), -1, np.int32)
        for place, row in zip(table, rows, strict=True):
            place[list(row)], place[len(plain) :] = list(row.values()), next(iter(row.values()), -1)
        return table

    def _variants(self, network: Network) -> r.Records:
        variants = np.zeros(len(self.variant_links), r.VARIANT)
        numbers, links = (
            [v for v, link in enumerate(self.variant_links) if link],
            list(filter(None, self.variant_links)),
        )
        laws = laws_of(network, links)
        variants["actuator"], variants["regulating"] = np.arange(len(variants)), True
        variants["setting"][len(self.links) :][: len(self.limited)] = [
            _limit(network.nodes[node]) for node in self.limited
        ]
        variants[numbers] = [
            (quadratic, *self._settings(link), self.actuator[self.element_of(link)], *_flags(link, shut))
            for link, quadratic, shut in zip(links, laws["quadratic"].tolist(), laws["closed"].tolist(), strict=True)
        ]
        resistance, passive = (
            approximate_resistance(laws),
            [link.type not in (*_KINDS, "inline_pump") for link in links],
        )
        most_flow = np.where(_all_but_shut(laws), np.sqrt(_GREATEST_HEAD / resistance.clip(1)), np.inf)
        variants["setting"][numbers] = np.where(passive, most_flow, variants["setting"][numbers])
        return variants

    def _settings(self, link: Link) -> tuple[float, float]:
        """As the solver takes it, and as a rule reads it."""
        if link.type == "inline_pump":
            return link.speed or 1.0, link.speed if link.is_on else 0.0
        instant, setting = self._instant, link.setting or 0.0
        rule_setting = setting if link.is_on and link.regulating and link.setting is not None else math.nan
        held = {"prv": link.end, "psv": link.start}.get(link.type)
        floor = instant.elevation[self._graph.node_index[held]] if held else 0.0
        return setting if link.type == "fcv" else floor + setting / instant.weight, rule_setting

    def _device(self, link: Link) -> tuple[object, ...]:
        """A `DEVICE` record, as yet without its edge."""
        first, shut_off, coefficient, exponent, nominal = len(self.points), 0.0, 0.0, 0.0, 0.0
        kind, curve = _KINDS.get(link.type, r.PASSIVE), _at_full_speed(link)
        if kind == r.GPV:
            self.points += curve if len(curve) > 1 else ((0.0, 0.0), *curve)
        elif link.type == "inline_pump" and not curve:
            coefficient = _WATER_POWER * (link.power or 0.0) * 1000 * GRAVITY / self._instant.weight
            kind, nominal = r.POWER_PUMP, coefficient / 50.0
        elif link.type == "inline_pump" and (len(curve) != 3 or curve[0][0] != 0):
            kind, shut_off, nominal = r.CURVE_PUMP, curve[0][1], (curve[0][0] + curve[-1][0]) / 2
            self.points += curve
        elif link.type == "inline_pump":
            (_, shut_off), (nominal, head), (high_flow, low_head) = curve
            exponent = math.log((shut_off - low_head) / (shut_off - head)) / math.log(high_flow / nominal)
            kind, coefficient = r.FITTED_PUMP, (shut_off - head) / nominal**exponent
        one_way = link.check_valve or link.type in ONE_WAY_TYPES
        limits = max_flow(link), max(link.min_speed, MIN_SPEED), link.max_speed
        hold = self.holds.index(link.holds) if link.holds else -1
        return shut_off, coefficient, exponent, nominal, *limits, 0, first, len(self.points), kind, hold, one_way


def _all_but_shut(laws: r.Records) -> Flags:
    return approximate_resistance(laws) > ALL_BUT_SHUT


def _limit(source: Node) -> float | None:
    return 0.0 if source.type == "expansion_vessel" else source.supply_limit


def _at_full_speed(link: Link) -> Curve:
    return running_curve(link, 1.0) if link.type == "inline_pump" else link.curve or ()


def _working(link: Link) -> tuple[object, ...]:
    """What tells one variant from another."""
    regulating = link.regulating and link.setting is not None
    return (link.id, link.speed, link.setting if regulating else None) if link.is_on else (link.id,)


def _flags(link: Link, turned_right_down: bool) -> tuple[bool, bool]:
    """Whether it is closed, and whether it regulates."""
    return turned_right_down or not link.is_on, link.regulating and not (link.type == "pbv" and link.setting == 0)
