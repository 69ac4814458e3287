"""A network laid out for the kernels: a topology, and the parameters that a what-if patches."""

from functools import cached_property
from typing import Any, cast
from weakref import ref

import numpy as np

from fluidgraph_core import Network, Situation
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.solvers.looped.equipment import Equipment
from fluidgraph_plugins.solvers.looped.friction import Law, approximate_resistance
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.outflows import demand_outlets
from fluidgraph_plugins.solvers.looped.plant import plant_of, sensors_of
from fluidgraph_plugins.solvers.looped.scope import Scope
from fluidgraph_plugins.solvers.looped.tables import copied, joined
from fluidgraph_plugins.solvers.looped.tanks import tanks_of
from fluidgraph_plugins.solvers.looped.topology import Topology


class Model:
    """With `forces_pressure_driven`, even fixed demands fall with the pressure, under their marks.

    The topology of `template` is used again if it fits.
    """

    def __init__(
        self, network: Network, scope: Scope, forces_pressure_driven: bool = False, template: "Model | None" = None
    ) -> None:
        self._network, self.scope, self.forces_pressure_driven, equipment = (
            ref(network),
            scope,
            forces_pressure_driven,
            scope.equipment,
        )
        drawing = len(scope.loads) - len(network.graph.exchangers)
        self.driven_loads = drawing if forces_pressure_driven or network.options.demand_model == "pressure" else 0
        """How many of the loads are outlets. They come first among both."""
        self.template: Model | None = (
            template if template and template.scope.equipment is equipment and not equipment.has_plant else None
        )
        """The model from which this one differs only in its demands, its outlets and the losses of its links."""
        if self.template and _has_same_outlets(self.template, scope):
            self.topology: Topology = self.template.topology
            self.plan: r.Plan = _patched(self.template, scope)
            return
        outlets = copied(scope.openings)
        if self.driven_loads:
            outlets = joined(demand_outlets(network, scope.loads[:drawing], scope.min_pressure[:drawing]), outlets)
        watched = np.array([network.graph.node_index[control.node or ""] for control in equipment.controls], np.int64)
        exits = np.append(outlets["node"], scope.loads[: drawing if equipment.has_plant else 0])
        numbers = (
            np.concatenate([scope.needed, watched, sensors_of(network, equipment), exits]),
            scope.loads[: self.driven_loads],
        )
        if template and template.topology.key == Topology.key_of(equipment, *numbers):
            self.topology = template.topology
        else:
            self.topology, self.template = Topology(network, equipment, *numbers), None
        topology = self.topology
        outlets["node"] = topology.number[outlets["node"]]
        if self.template:
            self.plan = _patched(self.template, scope)._replace(outlets=outlets)
            return

        segments, edges = _segments(scope, topology)
        inflows = scope.needed[network.instant.demand[scope.needed] < 0]
        devices, points = equipment.devices.copy(), list(equipment.points)
        tanks, passes_through = tanks_of(network, equipment.tanks, points), np.zeros(topology.reduction.kept, r.MASK)
        devices["edge"], tanks["node"] = topology.device_edges, topology.number[tanks["node"]]
        passes_through[tanks["node"]] = (
            r.ALL * (np.diff(topology.tables.adjacency_bounds)[tanks["node"]] > 1) * scope.levels_simulated
        )
        valves = edges[devices["edge"]]
        held = np.where(devices["kind"] == r.PRV, valves["end"], valves["start"])
        head_valves = np.flatnonzero(np.isin(devices["kind"], (r.PRV, r.PSV)) & (held < topology.reduction.free))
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
            head_valves=head_valves,
            valve_columns=topology.columns_reached([*valves["start"][head_valves], *valves["end"][head_valves]]),
            passes_through=passes_through,
            levels_simulated=scope.levels_simulated,
        )

    @property
    def network(self) -> Network:
        """Held weakly, since it holds this model and would else wait for the garbage collector."""
        return cast(Network, self._network())

    @property
    def tolerance(self) -> float:
        """For the cases of a study. It bounds a sum over all links, so it may grow with them, up to a centimetre."""
        if len(self.plan.plant.holds) or len(self.plan.plant.units):  # nothing bounds what an error does to these
            return r.TIGHT_TOLERANCE
        return r.LOOSE_TOLERANCE * (
            1.0 if len(self.plan.controls) else min(max(len(self.network.links) / 400, 1.0), 10.0)
        )

    @cached_property
    def pressure_driven(self) -> "Model":
        """The model for undelivered water. Few cases need it, so it is built when the first does."""
        return Model(self.network, self.scope, forces_pressure_driven=True)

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
            isolated=np.zeros(0, np.int64),
            outage=idle[[source not in self.scope.equipment.actuator for source in idle.tolist()]],
            mark_row=0,
            cold=True,
        )

    def in_order(self, by_node: Floats) -> Floats:
        """A column in the kernels' order of nodes; 0 for those that the network does not have."""
        ordered = np.zeros(len(self.topology.number))
        ordered[self.topology.number[: len(by_node)]] = by_node
        return ordered

    def outage(self, situation: Situation) -> Ints:
        return np.array((self.template or self).cold.outage.tolist() + situation.outage, np.int64)


def _segments(scope: Scope, topology: Topology) -> tuple[r.Records, r.Records]:
    """The segments, and the edges with their slopes for a cold start."""
    link_at, bounds, links = topology.reduction.link_at, topology.reduction.edge_bounds, len(scope.laws)
    segments = scope.laws.take(link_at, mode="clip") if links else np.zeros(len(link_at), r.SEGMENT)
    edges = copied(topology.edges)
    segments[topology.segment_of[links:]] = 0
    segments["start"], segments["end"] = topology.start, topology.end
    edges["cold_slope"] = _cold_slope(np.add.reduceat(approximate_resistance(segments[: bounds[-1]]), bounds[:-1]))
    devices, switched = edges["first"][topology.device_edges], topology.tables.switched
    segments["quadratic"][devices] = 0.0  # their variants carry these
    segments["closed"][devices] = segments["closed"][switched[switched < len(segments)]] = False
    return segments, edges


def _has_same_outlets(template: Model, scope: Scope) -> bool:
    old = template.scope
    same_loads = old.loads is scope.loads or (
        not template.driven_loads and old.needed.tobytes() == scope.needed.tobytes()
    )
    return same_loads and old.openings is scope.openings


def _patched(template: Model, scope: Scope) -> r.Plan:
    """Its plan, with the segments and edges that `_segments` would give."""
    plan, topology = template.plan, template.topology
    if not scope.changed_laws:
        return plan
    segments, edges, edge_of = copied(plan.segments), plan.edges, topology.tables.edge_of
    for link, law in scope.changed_laws.items():
        s = topology.segment_of.item(link)
        segments[s] = (*law[:4], topology.start.item(s), topology.end.item(s), *law[6:])
        if s < len(edge_of):
            edges = copied(edges) if edges is plan.edges else edges
            _slope, _start, _end, first, last, *_rest = edges.item(e := edge_of.item(s))
            chain = map(Law._make, segments[first:last].tolist())
            edges["cold_slope"][e] = _cold_slope(sum(each.approximate_resistance for each in chain))
    return plan._replace(segments=segments, edges=edges)


def _cold_slope(resistance: Any) -> Any:
    """A first step from rest uses the slope at a common head loss, which splits flows about as the true laws do."""
    return np.maximum(np.sqrt(resistance), 1e-2)


def _controls(network: Network, equipment: Equipment, watched: Ints) -> r.Records:
    rows, numbers = [], {id(control): index for index, control in enumerate(network.controls)}
    for control, node in zip(equipment.controls, watched.tolist(), strict=True):
        limit = control.pressure_below if control.pressure_above is None else control.pressure_above
        floor = network.instant.elevation[network.graph.node_index[control.node or ""]]
        head, above = floor + (limit or 0.0) / network.instant.weight, control.pressure_above is not None
        rows.append((head, control.delay, node, equipment.variant_of(control), numbers[id(control)], above))
    return np.array(rows, r.PRESSURE_CONTROL)
