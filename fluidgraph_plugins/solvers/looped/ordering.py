"""The order in which heads are eliminated, and the pattern of the factor that follows from it."""

import heapq
from itertools import chain

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Ints


@frozen(eq=False)
class Pattern:
    order: Ints
    """The unknowns, first eliminated first."""
    rows: Ints
    columns: Ints
    """The row and column of each entry below the diagonal, by position in `order`, sorted by column and row."""


def minimum_degree(count: int, starts: list[int], ends: list[int]) -> Pattern:
    """Always eliminate the unknown with the fewest neighbours, which keeps the factor sparse."""
    neighbours: list[set[int]] = [set() for _ in range(count)]
    for start, end in zip(starts, ends, strict=True):
        neighbours[start].add(end)
        neighbours[end].add(start)
    heap = [(len(around), -node) for node, around in enumerate(neighbours)]
    heapq.heapify(heap)
    below: dict[int, list[int]] = {}
    while heap:
        degree, negated = heapq.heappop(heap)
        node = -negated
        clique = neighbours[node]
        if node in below or degree != len(clique):
            continue
        below[node], gone = list(clique), {node}
        # A neighbour that touches nothing outside the clique goes at once, at no further fill.
        for other in sorted(clique):
            neighbours[other].discard(node)
            if len(neighbours[other]) < degree and neighbours[other] <= clique:
                gone.add(other)
                below[other] = list(clique - gone)
        clique -= gone
        for other in clique:
            around = neighbours[other]
            around -= gone
            around |= clique
            around.discard(other)
            heapq.heappush(heap, (len(around), -other))
        for other in gone:
            neighbours[other] = set()
    order = np.fromiter(below, np.int64, count)
    rows = np.argsort(order)[np.fromiter(chain.from_iterable(below.values()), np.int64)]
    columns = np.repeat(np.arange(count), np.fromiter(map(len, below.values()), np.int64, count))
    return Pattern(order, rows[np.lexsort((rows, columns))], columns)
