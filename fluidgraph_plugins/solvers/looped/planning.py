"""A network laid out for the kernels, once."""

from weakref import WeakKeyDictionary

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.layout import Layout
from fluidgraph_plugins.solvers.looped.equipment import Equipment
from fluidgraph_plugins.solvers.looped.friction import laws_of
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.outflows import outlets_of
from fluidgraph_plugins.solvers.looped.reduction import Reduction, reduce

# Scenarios that only change values share their network's layout, and so its reduction.
_reductions: WeakKeyDictionary[Layout, tuple[bytes, Reduction]] = WeakKeyDictionary()
_ALL_BUT_SHUT = 1e13
"""Inside a chain, the flow through such a resistance would drown in the rounding of its neighbours' flows."""


class Model:
    """A source with a supply limit is an ordinary node here, fed by an added fixed head through an added device."""

    def __init__(self, network: Network) -> None:
        instant, layout = network.instant, network.layout
        self.equipment = equipment = Equipment(network)
        limited, links, nodes = np.array(equipment.limited, np.int64), len(network.links), len(network.nodes)
        start = np.concatenate([layout.start, nodes + np.arange(len(limited))])
        end = np.concatenate([layout.end, limited])
        devices = np.concatenate([np.array(equipment.links, np.int64), links + np.arange(len(limited))])
        head = instant.elevation + instant.source_pressure / instant.weight
        head = np.concatenate([head, head[limited]])
        head[limited] = np.nan
        outlets = outlets_of(network)
        watched = [layout.node_index[control.node or ""] for control in equipment.controls]

        laws = np.zeros(len(start), r.SEGMENT)
        laws[:links] = laws_of(network, instant.links)
        laws["closed"][:links] |= ~instant.link_open
        laws["closed"][devices], laws["quadratic"][devices] = False, 0.0  # their variants carry these
        alone = np.concatenate([devices, np.flatnonzero(_rough_resistance(laws) > _ALL_BUT_SHUT)])

        fixed = ~np.isnan(head)
        keep = fixed.copy()
        for needed in (start[alone], end[alone], outlets["node"], watched, np.flatnonzero(instant.demand < 0)):
            keep[needed] = True
        self.reduction = reduction = _reduced(layout, start, end, keep, fixed)
        number, link_at, segment_of = reduction.number_of, reduction.link_at, np.argsort(reduction.link_at)
        segments = laws.take(link_at)
        segments["start"] = number[np.where(reduction.reversed, end[link_at], start[link_at])]
        segments["end"] = number[np.where(reduction.reversed, start[link_at], end[link_at])]
        edges = _edges(reduction, segments)
        device_edges = np.searchsorted(reduction.edge_bounds, segment_of[devices])

        outlets["node"] = number[outlets["node"]]
        demand = np.minimum(instant.demand, 0.0) if network.options.demand_model == "pressure" else instant.demand
        kept = reduction.node_at[: reduction.kept]
        self.plan = r.Plan(
            reduction.free,
            segments,
            edges,
            device_edges.astype(np.uint32),
            equipment.variants,
            equipment.points,
            outlets,
            _controls(network, equipment, watched, number),
            np.concatenate([demand, np.zeros(len(limited))])[reduction.node_at],
            np.concatenate([instant.stored_volume, np.full(len(limited), np.nan)])[kept],
            np.concatenate([segment_of[:links], len(segments) + number[:nodes]]),
            *_factor_pattern(reduction),
            *_adjacency(reduction, edges),
        )
        flow = np.zeros(len(edges))
        flow[device_edges] = equipment.variants["nominal_flow"][: len(devices)]
        self.cold = r.Start(
            np.where(fixed, head, np.nanmax(head))[kept],
            flow,
            np.zeros(len(devices), np.uint8),
            outlets["full_flow"].copy(),
            np.zeros(0, np.int64),
            True,
        )
        self.idle_sources: Ints = links + instant.sources[~instant.running[instant.sources]]


def _reduced(layout: Layout, start: Ints, end: Ints, keep: Flags, fixed: Flags) -> Reduction:
    key = keep.tobytes() + fixed.tobytes()
    known = _reductions.get(layout)
    if known and known[0] == key:
        return known[1]
    reduction = reduce(start, end, keep, fixed)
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
