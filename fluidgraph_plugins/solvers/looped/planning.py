"""A network laid out for the kernels: a topology, and the parameters that a what-if patches."""

from functools import cached_property
from typing import cast
from weakref import ref

import numpy as np
from attrs import frozen

from fluidgraph_core import Network, Situation
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_plugins.solvers.looped.equipment import Equipment, all_but_shut
from fluidgraph_plugins.solvers.looped.friction import laws_of, rough_resistance
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.outflows import demand_outlets, openings_of
from fluidgraph_plugins.solvers.looped.plant import plant_of
from fluidgraph_plugins.solvers.looped.tables import copied, joined
from fluidgraph_plugins.solvers.looped.tanks import tanks_of
from fluidgraph_plugins.solvers.looped.topology import Topology


@frozen(eq=False)
class Scope:
    """What a plan must provide for: that of one instant, or the union over time."""

    equipment: Equipment
    loads: Ints
    min_pressure: Floats
    min_flow: Floats
    """These two are by load; NaN where none is stated."""
    needed: Ints
    """The nodes that take in water, and those that rules watch."""
    laws: r.Table
    """By link."""
    openings: r.Table
    running: bool
    """Whether the tanks get to their levels by running, and do not stand as stated."""


def scope_with(network: Network, laws: r.Table, equipment: Equipment, openings: r.Table = None) -> Scope:
    """That of the network's instant."""
    instant = network.instant
    return Scope(
        equipment=equipment,
        loads=instant.loads,
        min_pressure=instant.min_pressure,
        min_flow=instant.min_flow,
        needed=(instant.demand < 0).nonzero()[0],
        laws=laws,
        openings=openings_of(network) if openings is None else openings,
        running=network.origin is not None,
    )


def scope_of(network: Network, like: Scope | None) -> Scope:
    """What a what-if leaves alone is taken from the scope of its base, `like`."""
    if not (like and network.change):
        laws = laws_now(network)
        return scope_with(network, laws, Equipment(network, laws))
    base, count, laws = network.change.base, len(network.links), like.laws
    links = [k for k in network.change.elements if k < count]
    nodes = [(network.nodes[k - count], base.nodes[k - count]) for k in network.change.elements if k >= count]
    if links:
        laws = copied(laws)
        laws[links] = laws_now(network, links)
    moved = any(new.elevation != old.elevation for new, old in nodes)
    equipped = any(k in like.equipment.actuator or network.links[k].check_valve for k in links)
    equipped |= moved or any(node.type in SOURCE_TYPES for node, _old in nodes)
    equipped |= bool(links and all_but_shut(laws.take(links)).any())
    equipped |= network.instant.standbys != base.instant.standbys
    leaky = moved or any(_lets_out(each) for k in links for each in (network.links[k], base.links[k]))
    leaky |= any(_lets_out(node) for pair in nodes for node in pair)
    return scope_with(
        network, laws, Equipment(network, laws) if equipped else like.equipment, None if leaky else like.openings
    )


def _lets_out(element: object) -> bool:
    return any(getattr(element, key, None) for key in ("emitter", "leak_area", "leak_expansion"))


def laws_now(network: Network, links: list[int] | None = None) -> r.Table:
    instant = network.instant
    laws = laws_of(network, instant.links if links is None else [instant.links[k] for k in links])
    laws["closed"] |= ~instant.link_open[slice(None) if links is None else links]
    return laws


class Model:
    """With `shrinking`, fixed demands shrink under their marks. The topology of `like` is used again if it fits."""

    def __init__(self, network: Network, scope: Scope, shrinking: bool = False, like: "Model | None" = None) -> None:
        self._network, self.scope, self.shrinking, equipment = ref(network), scope, shrinking, scope.equipment
        drawing = len(scope.loads) - len(network.graph.exchangers)
        self.driven = drawing if shrinking or network.options.demand_model == "pressure" else 0
        """How many of the loads are outlets. They come first among both."""
        outlets = copied(scope.openings)
        if self.driven:
            outlets = joined(demand_outlets(network, scope.loads[:drawing], scope.min_pressure[:drawing]), outlets)
        watched = np.array([network.graph.node_index[control.node or ""] for control in equipment.controls], np.int64)
        exits = np.append(outlets["node"], scope.loads[: drawing if equipment.has_plant else 0])
        numbers = np.concatenate([scope.needed, watched, exits]), scope.loads[: self.driven]
        if like and like.topology.key == Topology.key_of(equipment, *numbers):
            self.topology: Topology = like.topology
        else:
            self.topology, like = Topology(network, equipment, *numbers), None
        topology = self.topology
        outlets["node"] = topology.number[outlets["node"]]

        if like and like.scope.laws is scope.laws:
            segments, edges = like.plan.segments, like.plan.edges
        else:
            segments, edges = _segments(scope, topology)
        inflows = scope.needed[network.instant.demand[scope.needed] < 0]
        if like and like.scope.equipment is equipment and not equipment.has_plant:
            self.plan: r.Plan = like.plan._replace(segments=segments, edges=edges, outlets=outlets)
            return
        devices, points = equipment.devices.copy(), list(equipment.points)
        tanks, through = tanks_of(network, equipment.tanks, points), np.zeros(topology.reduction.kept, r.MASK)
        devices["edge"], tanks["node"] = topology.device_edges, topology.number[tanks["node"]]
        through[tanks["node"]] = r.ALL * (np.diff(topology.tables.around_bounds)[tanks["node"]] > 1) * scope.running
        self.plan = r.Plan(
            topology=topology.tables,
            segments=segments,
            edges=edges,
            devices=devices,
            variants=equipment.variants,
            points=np.array(points, float).reshape(-1, 2),
            outlets=outlets,
            controls=_controls(network, equipment, topology.number[watched]),
            tanks=tanks,
            plant=plant_of(network, equipment, topology, exits, inflows),
            through=through,
            running=scope.running,
        )

    @property
    def network(self) -> Network:
        """Held weakly, since it holds this model and would else wait for the garbage collector."""
        return cast(Network, self._network())

    @property
    def tolerance(self) -> float:
        """For the cases of a study. It bounds a sum over all links, so it may grow with them, up to a centimetre."""
        return r.SETTLED * (1.0 if len(self.plan.controls) else min(max(len(self.network.links) / 400, 1.0), 10.0))

    @cached_property
    def shrunk(self) -> "Model":
        """The model for undelivered water. Few cases need it, so it is built when the first does."""
        return Model(self.network, self.scope, shrinking=True)

    @cached_property
    def cold(self) -> r.Inputs:
        """The network's own instant, with no guess."""
        instant, topology, plan = self.network.instant, self.topology, self.plan
        head = instant.elevation[topology.source_at] + instant.source_pressure[topology.source_at] / instant.weight
        idle = len(self.network.links) + instant.sources[~instant.running[instant.sources]]
        return r.Inputs(
            demand=self.in_order(instant.demand),
            head=np.where(np.isnan(head), 0.0, head),
            flow=np.zeros(len(plan.edges)),
            outflow=np.zeros(len(plan.outlets)),
            mode=np.zeros(len(plan.devices), np.uint8),
            variant=np.arange(len(plan.devices) + len(plan.topology.switched), dtype=np.int32),
            volume=self.scope.equipment.volumes,
            sealed=np.zeros(0, np.int64),
            outage=idle[[source not in self.scope.equipment.actuator for source in idle.tolist()]],
            marks=0,
            cold=True,
        )

    def in_order(self, by_node: Floats) -> Floats:
        """A column in the kernels' order of nodes; 0 for those that the network does not have."""
        ordered = np.zeros(len(self.topology.number))
        ordered[self.topology.number[: len(by_node)]] = by_node
        return ordered

    def outage(self, situation: Situation) -> Ints:
        return np.concatenate([self.cold.outage, np.array(situation.out_of_service, np.int64)])


def _segments(scope: Scope, topology: Topology) -> tuple[r.Table, r.Table]:
    """The segments, and the edges with their slopes for a cold start."""
    link_at, bounds, links = topology.reduction.link_at, topology.reduction.edge_bounds, len(scope.laws)
    segments = scope.laws.take(link_at, mode="clip") if links else np.zeros(len(link_at), r.SEGMENT)
    edges = copied(topology.edges)
    segments[topology.segment_of[links:]] = 0
    segments["start"], segments["end"] = topology.start, topology.end
    # A first step from rest uses the slope at a common head loss, which splits flows about as the true laws do.
    resistance = rough_resistance(segments[: bounds[-1]])
    edges["cold_slope"] = np.maximum(np.sqrt(np.add.reduceat(resistance, bounds[:-1])), 1e-2)
    devices, switched = edges["first"][topology.device_edges], topology.tables.switched
    segments["quadratic"][devices] = 0.0  # their variants carry these
    segments["closed"][devices] = segments["closed"][switched[switched < len(segments)]] = False
    return segments, edges


def _controls(network: Network, equipment: Equipment, watched: Ints) -> r.Table:
    rows, numbers = [], {id(control): index for index, control in enumerate(network.controls)}
    for control, node in zip(equipment.controls, watched.tolist(), strict=True):
        limit = control.pressure_below if control.pressure_above is None else control.pressure_above
        floor = network.instant.elevation[network.graph.node_index[control.node or ""]]
        head, above = floor + (limit or 0.0) / network.instant.weight, control.pressure_above is not None
        rows.append((head, control.delay, node, equipment.variant_of(control), numbers[id(control)], above))
    return np.array(rows, r.PRESSURE_CONTROL)
