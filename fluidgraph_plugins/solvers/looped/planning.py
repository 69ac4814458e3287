"""A network laid out for the kernels, once."""

from weakref import WeakKeyDictionary

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.model import Graph
from fluidgraph_plugins.solvers.looped.equipment import Equipment
from fluidgraph_plugins.solvers.looped.friction import laws_of
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.outflows import outlets_of
from fluidgraph_plugins.solvers.looped.reduction import Reduction, reduce

# Scenarios that only change values share their network's layout, and so its reduction.
_reductions: WeakKeyDictionary[Graph, tuple[bytes, Reduction]] = WeakKeyDictionary()
_ALL_BUT_SHUT = 1e13
"""Inside a chain, the flow through such a resistance would drown in the rounding of its neighbours' flows."""


class _Graph:
    """The network, with each limited source made an ordinary node that an added fixed head feeds through a device."""

    def __init__(self, network: Network, equipment: Equipment) -> None:
        instant, layout, links = network.instant, network.graph, len(network.links)
        limited = np.array(equipment.limited, np.int64)
        added = np.arange(len(limited))
        self.start = np.concatenate([layout.start, len(network.nodes) + added])
        self.end = np.concatenate([layout.end, limited])
        self.devices = np.concatenate([np.array(equipment.links, np.int64), links + added])

        head = instant.elevation + instant.source_pressure / instant.weight
        self.fixed_head = np.concatenate([head, head[limited]])
        self.fixed_head[limited] = np.nan
        demand = np.minimum(instant.demand, 0.0) if network.options.demand_model == "pressure" else instant.demand
        self.demand = np.concatenate([demand, np.zeros(len(added))])
        self.stored_volume = np.concatenate([instant.stored_volume, np.full(len(added), np.nan)])

        self.laws = laws = np.zeros(len(self.start), r.SEGMENT)
        laws[:links] = laws_of(network, instant.links)
        laws["closed"][:links] |= ~instant.link_open
        laws["closed"][self.devices], laws["quadratic"][self.devices] = False, 0.0  # their variants carry these


class Model:
    def __init__(self, network: Network) -> None:
        self.equipment = equipment = Equipment(network)
        graph, outlets, links = _Graph(network, equipment), outlets_of(network), len(network.links)
        watched = [network.graph.node_index[control.node or ""] for control in equipment.controls]
        self.reduction = reduction = _reduced(network.graph, graph, [*watched, *outlets["node"].tolist()])
        number, link_at, segment_of = reduction.number_of, reduction.link_at, np.argsort(reduction.link_at)
        kept = reduction.node_at[: reduction.kept]

        segments, start, end = graph.laws.take(link_at), number[graph.start[link_at]], number[graph.end[link_at]]
        segments["start"], segments["end"] = np.where(reduction.reversed, [end, start], [start, end])
        edges = _edges(reduction, segments)
        devices = np.searchsorted(reduction.edge_bounds, segment_of[graph.devices])
        outlets["node"] = number[outlets["node"]]
        self.plan = r.Plan(
            reduction.free,
            segments,
            edges,
            devices.astype(np.uint32),
            equipment.variants,
            equipment.points,
            outlets,
            _controls(network, equipment, watched, number),
            graph.demand[reduction.node_at],
            graph.stored_volume[kept],
            np.concatenate([segment_of[:links], len(segments) + number[: len(network.nodes)]]),
            *_factor_pattern(reduction),
            *_adjacency(reduction, edges),
        )

        flow = np.zeros(len(edges))
        flow[devices] = equipment.variants["nominal_flow"][: len(devices)]
        self.cold = r.Start(
            head=np.nan_to_num(graph.fixed_head[kept], nan=np.nanmax(graph.fixed_head)),
            flow=flow,
            mode=np.zeros(len(devices), np.uint8),
            outflow=outlets["full_flow"].copy(),
            sealed=np.zeros(0, np.int64),
            cold=True,
        )
        sources = network.instant.sources
        self.idle_sources: Ints = links + sources[~network.instant.running[sources]]


def _reduced(layout: Graph, graph: _Graph, pressure_matters: list[int]) -> Reduction:
    fixed = ~np.isnan(graph.fixed_head)
    keep = fixed | (graph.demand < 0)
    alone = np.concatenate([graph.devices, np.flatnonzero(_rough_resistance(graph.laws) > _ALL_BUT_SHUT)])
    keep[graph.start[alone]] = keep[graph.end[alone]] = keep[pressure_matters] = True
    key = keep.tobytes() + fixed.tobytes()
    known = _reductions.get(layout)
    if known and known[0] == key:
        return known[1]
    reduction = reduce(graph.start, graph.end, keep, fixed)
    _reductions.setdefault(layout, (key, reduction))
    return reduction


def _edges(reduction: Reduction, segments: r.Table) -> r.Table:
    bounds, free, pattern = reduction.edge_bounds, reduction.free, reduction.pattern
    edges = np.zeros(len(bounds) - 1, r.EDGE)
    edges["first"], edges["last"] = bounds[:-1], bounds[1:]
    edges["start"], edges["end"] = segments["start"][bounds[:-1]], segments["end"][bounds[1:] - 1]
    low, high = np.sort([edges["start"], edges["end"]], axis=0).astype(np.int64)
    between = free + np.searchsorted(pattern.columns * free + pattern.rows, low * free + high)
    spare = free + len(pattern.rows)
    edges["slot"] = np.where((low >= free) | (low == high), spare, np.where(high >= free, low, between))
    # A first step from rest uses the slope at a common head loss, which splits flows about as the true laws do.
    resistance = _rough_resistance(segments)[: bounds[-1]]
    edges["cold_slope"] = np.maximum(np.sqrt(np.add.reduceat(resistance, bounds[:-1])), 1e-2)
    return edges


def _rough_resistance(segments: r.Table) -> Floats:
    """About the head loss over the flow squared, whatever the law."""
    rough: Floats = segments["quadratic"] + np.array([0.0, 2.0, 0.02])[segments["law"]] * segments["friction"]
    return rough


def _factor_pattern(reduction: Reduction) -> tuple[r.Table, r.Table, r.Table, r.Table]:
    """`columns`, `rows`, `updates` and `update_bounds`. Entries are numbered after the diagonal."""
    free, rows, columns = reduction.free, reduction.pattern.rows, reduction.pattern.columns
    by_row = np.argsort(rows, kind="stable")
    return (
        (free + _bounds(columns, free)).astype(np.uint32),
        np.concatenate([np.arange(free), rows]).astype(np.uint32),
        np.column_stack([free + by_row, columns[by_row]]).astype(np.uint32),
        _bounds(rows, free).astype(np.uint32),
    )


def _adjacency(reduction: Reduction, edges: r.Table) -> tuple[r.Table, r.Table]:
    """`around` and `around_bounds`."""
    near = np.column_stack([edges["start"], edges["end"]]).ravel()
    ways = np.argsort(near, kind="stable")
    return np.column_stack([ways, near[ways ^ 1]]).astype(np.uint32), _bounds(near, reduction.kept).astype(np.uint32)


def _bounds(owners: Ints, count: int) -> Ints:
    return np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))])


def _controls(network: Network, equipment: Equipment, watched: list[int], number: Ints) -> r.Table:
    table = np.zeros(len(watched), r.CONTROL)
    for row, control, node, target in zip(table, equipment.controls, watched, equipment.targets, strict=True):
        limit = control.pressure_below if control.pressure_above is None else control.pressure_above
        row["node"], row["above"] = number[node], control.pressure_above is not None
        row["device"], row["variant"] = target
        row["head"] = network.instant.elevation[node] + (limit or 0.0) / network.instant.weight
    return table
