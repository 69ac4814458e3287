"""Walks over numbered nodes, such as those of `network.graph.neighbours`."""

from collections.abc import Callable, Iterable, Iterator, Sequence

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
