"""Dijkstra's search from all sources at once."""

import math

import numpy as np

from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point
from fluidgraph_plugins.solvers.looped.kernels.records import Indices
from fluidgraph_plugins.solvers.looped.kernels.setup.heap import Heap, heap_of, remove, rescore


def nearest_sources(
    adjacency: Indices, bounds: Indices, free: int, length: Floats, furthest: float = math.inf
) -> tuple[Floats, Ints, Ints]:
    """By node: how far the nearest source is, which that is, and the last arc from there; -1 beyond the `furthest`.

    The sources are the nodes from number `free` on, and `length` is by edge.
    """
    source, arc_in = np.arange(len(bounds) - 1), np.full(len(bounds) - 1, -1)
    source[:free] = -1
    distance = np.where(source < 0, furthest, 0.0)
    _search(adjacency, bounds, length, heap_of(distance), distance, source, arc_in)
    return distance, source, arc_in


@entry_point
def _search(
    adjacency: Indices, bounds: Indices, length: Floats, heap: Heap, distance: Floats, source: Ints, arc_in: Ints
) -> None:
    size = len(distance)
    while size and source[heap.items[1]] >= 0:
        node = heap.items[1]
        size = remove(heap, size, node)
        for k in range(bounds[node], bounds[node + 1]):
            arc, other = int(adjacency[k, 0]), int(adjacency[k, 1])
            further = distance[node] + length[arc >> 1]
            if further < distance[other]:
                distance[other], source[other], arc_in[other] = further, source[node], arc
                rescore(heap, size, other, further)
