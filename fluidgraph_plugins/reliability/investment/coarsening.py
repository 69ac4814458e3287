"""Fewer places to cut a very large segment at, since the search grows with the square of their number."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from fluidgraph_plugins.segments.valves import Valve


def between_clusters(sides: Mapping[Valve, Sequence[int]], most: int) -> list[Valve]:
    """The valves that are left once the blocks of each of today's segments are merged into `most` clusters at most.

    Small blocks with many valves between them are merged first, so the places where few valves cut much remain.
    """
    from scipy.cluster.hierarchy import DisjointSet

    near = defaultdict[int, Counter[int]](Counter)
    for one, other in sides.values():
        near[one][other] += 1
        near[other][one] += 1
    regions, clusters = DisjointSet(near), DisjointSet(near)
    for one, other in sides.values():
        regions.merge(one, other)
    left = Counter(regions[block] for block in near)
    queue = sorted((0.0, one, other) for one, other in sides.values())
    while queue:
        before, *ends = heapq.heappop(queue)
        one, other = clusters[ends[0]], clusters[ends[1]]
        if one == other or left[regions[one]] <= most:
            continue
        if (loss := clusters.subset_size(one) * clusters.subset_size(other) / near[one][other]) > before:
            heapq.heappush(queue, (loss, one, other))
            continue
        clusters.merge(one, other)
        left[regions[one]] -= 1
        kept, gone = (one, other) if clusters[one] == one else (other, one)
        for beside in near.pop(gone):
            count = near[beside].pop(gone)
            if beside != kept:
                near[kept][beside] += count
                near[beside][kept] += count
    return [valve for valve, (one, other) in sides.items() if not clusters.connected(one, other)]
