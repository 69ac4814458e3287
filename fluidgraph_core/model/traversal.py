"""Walks over numbered nodes, such as those of `network.graph.neighbours`."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import frozen

Neighbours = Sequence[Sequence[tuple[int, int]]]
"""For each node, its links with the node at their other end."""
Passes = Callable[[int, int, int], object]
"""Whether a link may be taken from one node to the other."""
START = -1


def neighbours_of(nodes: int, ends: Iterable[tuple[int, int]]) -> Neighbours:
    around: list[list[tuple[int, int]]] = [[] for _node in range(nodes)]
    for link, (start, end) in enumerate(ends):
        around[start].append((link, end))
        around[end].append((link, start))
    return around


def walk(neighbours: Neighbours, starts: Iterable[int], passes: Passes | None = None) -> dict[int, int]:
    """The nodes that can be reached, the nearest first, each with the link that led to it or `START`."""
    reached = dict.fromkeys(starts, START)
    queue = list(reached)
    for node in queue:
        for link, other in neighbours[node]:
            if other not in reached and (passes is None or passes(link, node, other)):
                reached[other] = link
                queue.append(other)
    return reached


def groups(neighbours: Neighbours, starts: Iterable[int], passes: Passes | None = None) -> Iterator[dict[int, int]]:
    """A walk from each start that no earlier one has reached. `passes` must hold both ways or neither."""
    seen: set[int] = set()
    for start in starts:
        if start not in seen:
            seen.update(group := walk(neighbours, [start], passes))
            yield group


@frozen
class Forest:
    """The part of a network that its running sources reach, as one spanning tree for each connected piece."""

    order: list[int]
    """The reached nodes, each after its parent."""
    parent: list[int]
    """By node; -1 for a root and for a node that is not reached."""
    parent_link: list[int]
    chords: list[int]
    """The links that each close a loop."""


def grow_forest(
    neighbours: Neighbours, ends: Sequence[tuple[int, int]], roots: list[int], passable: list[bool]
) -> Forest:
    parent, parent_link = [START] * len(neighbours), [START] * len(neighbours)
    order: list[int] = []
    for tree in groups(neighbours, roots, lambda link, _node, _other: passable[link]):
        order += tree
        for node, link in tree.items():
            if link != START:
                parent[node], parent_link[node] = sum(ends[link]) - node, link
    taken, reached = set(parent_link), set(order)
    chords = [
        link for link, (start, _end) in enumerate(ends) if passable[link] and link not in taken and start in reached
    ]
    return Forest(order, parent, parent_link, chords)
