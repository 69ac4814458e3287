"""Which tanks are near enough to another tank or a reservoir to swing against it, and by which way."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fluidgraph_plugins.solvers.looped.friction import approximate_resistance
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.schedule import TANK_PAIR
from fluidgraph_plugins.solvers.looped.kernels.setup.nearest import nearest_sources
from fluidgraph_plugins.solvers.looped.planning import Model

_WORTH_DAMPING = 0.02
"""Metres. A pair whose swings die out above this difference in level is left alone."""
_NO_MORE_THAN = 0.05
"""Of a path's approximate resistance times a flow squared: a lower bound on what that further flow adds to its loss."""


def pairs_of(model: Model, seconds: int) -> tuple[r.Records, r.Indices]:
    """`Schedule.pairs` and `.arcs`, for steps of this length: the least resistant way between neighbouring sources."""
    plan, topology = model.plan, model.plan.topology
    if not len(plan.tanks):
        return np.zeros(0, TANK_PAIR), np.zeros(0, np.uint32)
    tank_at = {node: t for t, node in enumerate(plan.tanks["node"].tolist())}
    points = plan.points.tolist()
    rise = [
        max((high - low) / (more - less) for (less, low), (more, high) in pairwise(points[first:last]))
        for first, last in plan.tanks[["first", "last"]].tolist()
    ]
    resistance = np.add.reduceat(approximate_resistance(plan.segments)[: len(topology.edge_of)], plan.edges["first"])
    resistance[plan.devices["edge"]] += np.where(
        plan.devices["kind"] == r.PASSIVE, plan.variants["quadratic"][: len(plan.devices)], np.inf
    )
    resistance[topology.edge_of[plan.segments["closed"][: len(topology.edge_of)]]] = np.inf
    furthest = (2 * max(rise) * seconds) ** 2 / _WORTH_DAMPING

    # Each node belongs to the source that it is nearest to. Where two such areas touch, a way joins their sources.
    distance, source, arc_in = nearest_sources(
        topology.adjacency, topology.adjacency_bounds, topology.free, resistance, furthest / 2
    )
    start, end = plan.edges["start"], plan.edges["end"]
    total = distance[start] + resistance + distance[end]
    touching = np.flatnonzero((source[start] != source[end]) & (np.minimum(source[start], source[end]) >= 0))

    def arcs_to(node: int) -> Iterator[int]:
        while (arc := arc_in.item(node)) >= 0:
            yield arc
            node = (end if arc & 1 else start).item(arc >> 1)

    pairs, arcs, seen = [], list[int](), set[frozenset[int]]()
    for edge in touching[np.argsort(total[touching], kind="stable")].tolist():
        ends = source.item(start[edge]), source.item(end[edge])
        swing = (sum(rise[tank_at[node]] for node in ends if node in tank_at) * seconds) ** 2
        if frozenset(ends) not in seen and total[edge] * _WORTH_DAMPING < swing:
            seen.add(frozenset(ends))
            first, tanks = len(arcs), (tank_at.get(node, len(tank_at)) for node in ends)
            arcs += [*arcs_to(start.item(edge)), 2 * edge, *(back ^ 1 for back in arcs_to(end.item(edge)))]
            pairs.append((total[edge] * _NO_MORE_THAN, *tanks, *ends, first, len(arcs)))
    return np.array(pairs, TANK_PAIR), np.array(arcs, np.uint32)
