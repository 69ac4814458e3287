"""The part of a plan that no case and no what-if changes: the reduced network, and the pattern of its matrix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.cancelling import raise_if_cancelled, stop_flag
from fluidgraph_plugins.solvers.looped.equipment import Equipment
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.memory import Work, allocate
from fluidgraph_plugins.solvers.looped.kernels.setup.nearest import nearest_sources
from fluidgraph_plugins.solvers.looped.reduction import Reduction, reduce


class Topology:
    """Each limited source is an ordinary node here, which an added fixed head feeds through a device.

    The `needed` nodes are kept, and outlets draw at the `driven` ones.
    """

    def __init__(self, network: Network, equipment: Equipment, needed: Ints, driven: Ints) -> None:
        self.key = self.key_of(equipment, needed, driven)
        links, nodes, graph = len(network.links), len(network.nodes), network.graph
        limited, added = np.array(equipment.limited, np.int64), np.arange(len(equipment.limited))
        start, end = np.concatenate([graph.start, nodes + added]), np.concatenate([graph.end, limited])
        devices = np.concatenate([np.array(equipment.links, np.int64), links + added])
        fixed = np.concatenate([~np.isnan(network.instant.source_pressure), np.ones(len(added), bool)])
        fixed[limited] = False
        keep = fixed.copy()
        keep[start[devices]] = keep[end[devices]] = keep[needed] = True

        self.reduction = reduction = reduce(start, end, keep, fixed)
        self.number, link_at, bounds = reduction.number_of, reduction.link_at, reduction.edge_bounds
        self.segment_of = np.empty(len(link_at), np.int64)
        self.segment_of[link_at] = np.arange(len(link_at))
        ends = self.number[start[link_at]], self.number[end[link_at]]
        self.start, self.end = np.where(reduction.reversed, ends[::-1], ends)
        """By segment."""
        self.source_at: Ints = np.concatenate([np.arange(nodes), limited])[reduction.node_at[: reduction.kept]]
        """By kept node: the network's node whose head it has, if that is fixed."""
        edge_of = np.repeat(np.arange(len(bounds) - 1, dtype=np.uint32), np.diff(bounds))
        self.device_edges = edge_of[self.segment_of[devices]]
        self.edges = _edges(reduction, self.start, self.end)
        self.edges["device"][self.device_edges] = np.arange(len(devices))
        self.edges[["link", "sign"]][self.edges["link"] >= links] = 0
        is_driven: Flags = np.zeros(len(keep), bool)
        is_driven[self.number[driven]] = True
        near = np.column_stack([self.edges["start"], self.edges["end"]]).ravel()
        arcs = np.argsort(near, kind="stable")
        regulators = np.array([equipment.actuator[valve] for valve in graph.stuck_open.values()], np.int64)
        targets = np.concatenate(
            [self.segment_of[:links], len(link_at) + self.number[:nodes], len(link_at) + len(keep) + regulators]
        )
        adjacency, arc_bounds = np.column_stack([arcs, near[arcs ^ 1]]).astype(np.uint32), _bounds(near, reduction.kept)
        self.tables = r.TopologyTables(
            free=reduction.free,
            factor=_factor(reduction),
            adjacency=adjacency,
            adjacency_bounds=arc_bounds,
            spanning_forest=_spanning_forest(self.edges, near, adjacency, arc_bounds, reduction.free),
            targets=targets,
            signs=np.where(reduction.reversed[self.segment_of[:links]], -1.0, 1.0),
            edge_of=edge_of,
            switched=targets[equipment.switched],
            pressure_driven=is_driven,
        )
        self._spare: dict[bool, list[Work]] = {False: [], True: []}
        self._most_loads = nodes + len(graph.exchangers)

    @staticmethod
    def key_of(equipment: Equipment, *numbers: Ints) -> tuple[object, ...]:
        """Equal for two variations of a network if they have one topology."""
        return equipment.links, equipment.switched, equipment.limited, *(each.tobytes() for each in numbers)

    def columns_reached(self, nodes: Iterable[int]) -> r.Indices:
        """Those of the factor that a forward substitution from these kept nodes passes through."""
        factor, reached = self.tables.factor, set[int]()
        for column in map(int, nodes):
            while column < self.tables.free and column not in reached:
                reached.add(column)
                if (first := factor.columns.item(column)) < factor.columns.item(column + 1):
                    column = factor.rows.item(first)
        return np.array(sorted(reached), np.uint32)

    @contextmanager
    def work(self, plan: r.Plan, one_case: bool = False) -> Iterator[Work]:
        """Lend working memory; each thread gets its own. That for one case has a matrix of one lane.

        Raises `Cancelled` at the end if the kernels were told to stop.
        """
        try:
            work = self._spare[one_case].pop()
        except IndexError:
            work = allocate(plan, self._most_loads, one_case)
        if work.stop_flag is not (flag := stop_flag()):
            work = work._replace(stop_flag=flag)
        yield work
        self._spare[one_case].append(work)
        raise_if_cancelled()


def _edges(reduction: Reduction, start: Ints, end: Ints) -> r.Records:
    bounds, free, pattern = reduction.edge_bounds, reduction.free, reduction.pattern
    edges = np.zeros(len(bounds) - 1, r.EDGE)
    edges["first"], edges["last"], edges["link"] = bounds[:-1], bounds[1:], reduction.link_at[bounds[:-1]]
    edges["start"], edges["end"], edges["device"] = start[bounds[:-1]], end[bounds[1:] - 1], -1
    edges["sign"] = np.where(reduction.reversed[bounds[:-1]], -1, 1)
    low, high = np.sort([edges["start"], edges["end"]], axis=0).astype(np.int64)
    between = free + np.searchsorted(pattern.columns * free + pattern.rows, low * free + high)
    spare = free + len(pattern.rows)
    edges["slot"] = np.where((low >= free) | (low == high), spare, np.where(high >= free, low, between))
    return edges


def _spanning_forest(edges: r.Records, near: Ints, adjacency: r.Indices, bounds: r.Indices, free: int) -> r.Indices:
    """It avoids the pumps and valves between junctions, which are often shut. `near` is the node of each arc."""
    is_avoided = (edges["device"] >= 0) & (np.maximum(edges["start"], edges["end"]) < free)
    distance, _source, arc_in = nearest_sources(adjacency, bounds, free, 1.0 + is_avoided * len(edges))
    arcs = arc_in[np.argsort(distance)]
    arcs = arcs[arcs >= 0]
    return np.column_stack([arcs, near[arcs], near[arcs ^ 1]]).astype(np.uint32)


def _factor(reduction: Reduction) -> r.Factor:
    """Entries are numbered after the diagonal."""
    free, rows, columns = reduction.free, reduction.pattern.rows, reduction.pattern.columns
    bounds = _bounds(columns, free)
    is_short = (np.diff(bounds) <= r.SHORT_COLUMN)[columns]
    pulled, pushed = np.flatnonzero(~is_short), np.flatnonzero(is_short)
    pulled = pulled[np.argsort(rows[pulled], kind="stable")]
    later = bounds[columns[pushed] + 1] - pushed - 1  # entries below each, in its column
    upper = np.repeat(pushed, later)
    lower = upper + 1 + np.arange(len(upper)) - np.repeat(np.cumsum(later) - later, later)
    return r.Factor(
        columns=free + bounds,
        rows=np.concatenate([np.arange(free), rows]).astype(np.uint32),
        pushes=(free + np.searchsorted(columns * free + rows, rows[upper] * free + rows[lower])).astype(np.uint32),
        pulls=np.column_stack([free + pulled, columns[pulled]]).astype(np.uint32),
        pull_bounds=_bounds(rows[pulled], free),
    )


def _bounds(owners: Ints, count: int) -> r.Indices:
    return np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))]).astype(np.uint32)
