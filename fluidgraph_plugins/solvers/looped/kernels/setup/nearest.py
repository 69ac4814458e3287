"""Dijkstra's search from all sources at once."""

from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point
from fluidgraph_plugins.solvers.looped.kernels.records import Indices
from fluidgraph_plugins.solvers.looped.kernels.setup.heap import Heap, remove, rescore


@entry_point
def find_nearest(
    adjacency: Indices, bounds: Indices, length: Floats, heap: Heap, distance: Floats, source: Ints, arc_in: Ints
) -> None:
    """Give each node its nearest source, and the last way from there. `length` is by edge.

    A source starts as its own. The other nodes start with -1, and at the distance where the search is to end.
    """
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
