"""Which tanks are near enough to another tank or a reservoir to swing against it, and by which way."""

import heapq
import math

import numpy as np

from fluidgraph_plugins.solvers.looped.friction import rough_resistance
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.schedule import PAIR
from fluidgraph_plugins.solvers.looped.planning import Model

_WORTH_DAMPING = 0.02
"""Metres. A pair whose swings die out above this difference in level is left alone."""
_NO_MORE_THAN = 0.05
"""Of a way's rough resistance times a flow squared: surely no more than what that further flow adds to its loss."""


def pairs_of(model: Model, seconds: int) -> tuple[r.Table, r.Table]:
    """`Schedule.pairs` and `.ways`, for steps of this length: the least resistant way between neighbouring sources."""
    plan, topology = model.plan, model.plan.topology
    tank_at = {node: t for t, node in enumerate(plan.tanks["node"].tolist())}
    volumes, heads = plan.points.T
    rise = [
        max(np.diff(heads[first:last]) / np.diff(volumes[first:last]))
        for first, last in plan.tanks[["first", "last"]].tolist()
    ]
    resistance = np.add.reduceat(rough_resistance(plan.segments)[: len(topology.edge_of)], plan.edges["first"])
    resistance[plan.devices["edge"]] += np.where(
        plan.devices["kind"] == r.PASSIVE, plan.variants["quadratic"][: len(plan.devices)], np.inf
    )
    resistance[topology.edge_of[plan.segments["closed"][: len(topology.edge_of)]]] = np.inf
    furthest = (2 * max(rise, default=0.0) * seconds) ** 2 / _WORTH_DAMPING

    # Each node belongs to the source that it is nearest to. Where two such areas touch, a way joins their sources.
    around, bounds, cost = topology.around.tolist(), topology.around_bounds.tolist(), resistance.tolist()
    reached: dict[int, tuple[float, int, int, int]] = {}
    touching: dict[tuple[int, int], tuple[float, int, int, int]] = {}
    frontier = [(0.0, node, node, -1, -1) for node in range(topology.free, len(plan.through))] if tank_at else []
    while frontier:
        distance, node, source, way, previous = heapq.heappop(frontier)
        if node in reached:
            continue
        reached[node] = distance, source, way, previous
        for way, other in around[bounds[node] : bounds[node + 1]]:
            further = distance + cost[way >> 1]
            if other not in reached:
                if further < furthest and other < topology.free:
                    heapq.heappush(frontier, (further, other, source, way, node))
            elif reached[other][1] != source and further < math.inf:
                link, sources = (further + reached[other][0], node, way, other), (source, reached[other][1])
                key = min(sources), max(sources)
                touching[key] = min(link, touching.get(key, link))

    def ways_to(node: int) -> list[int]:
        ways = []
        while reached[node][2] >= 0:
            ways.append(reached[node][2])
            node = reached[node][3]
        return ways

    pairs, ways = [], list[int]()
    for total, node, way, other in touching.values():
        ends = reached[node][1], reached[other][1]
        if total * _WORTH_DAMPING < (sum(rise[tank_at[end]] for end in ends if end in tank_at) * seconds) ** 2:
            first = len(ways)
            ways += [*ways_to(node), way, *(back ^ 1 for back in ways_to(other))]
            pairs.append(
                (total * _NO_MORE_THAN, *(tank_at.get(end, len(tank_at)) for end in ends), *ends, first, len(ways))
            )
    return np.array(pairs, PAIR), np.array(ways, np.uint32)
