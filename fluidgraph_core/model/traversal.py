"""The part of a network that its running sources reach, as one spanning tree for each connected piece."""

from attrs import frozen

from fluidgraph_core.model.graph import Graph


@frozen
class Forest:
    order: list[int]
    """The reached nodes, each after its parent."""
    parent: list[int]
    """By node; -1 for a root and for a node that is not reached."""
    parent_link: list[int]
    chords: list[int]
    """The links that each close a loop."""


def grow_forest(graph: Graph, sources: list[int], passable: list[bool]) -> Forest:
    neighbours = graph.neighbours
    parent, parent_link, seen = [-1] * len(neighbours), [-1] * len(neighbours), [False] * len(neighbours)
    order: list[int] = []
    chords: list[int] = []
    for source in sources:
        if seen[source]:
            continue
        seen[source] = True
        queue = [source]
        for node in queue:
            for link, other in neighbours[node]:
                if not passable[link]:
                    continue
                if not seen[other]:
                    seen[other], parent[other], parent_link[other] = True, node, link
                    queue.append(other)
                elif link != parent_link[node] and node < other:
                    chords.append(link)
        order += queue
    return Forest(order, parent, parent_link, chords)
