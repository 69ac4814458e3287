"""A queue of numbered items, least score first, in which a score can change."""

from typing import NamedTuple

import numpy as np

from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel


class Heap(NamedTuple):
    items: Ints
    scores: Floats
    """These two are by place, from 1. Of equal scores, the one set last tends to come first."""
    place_of: Ints


def heap_of(scores: Floats) -> Heap:
    items = np.argsort(scores, kind="stable")
    place_of = np.empty_like(items)
    place_of[items] = np.arange(1, len(items) + 1)
    return Heap(np.concatenate([[0], items]), np.concatenate([[-np.inf], scores[items]]), place_of)


@inlined
def _put(heap: Heap, place: int, item: int, score: float) -> None:
    heap.items[place], heap.scores[place], heap.place_of[item] = item, score, place


@kernel
def rescore(heap: Heap, size: int, item: int, score: float) -> None:
    place = heap.place_of[item]
    while heap.scores[place >> 1] >= score:
        _put(heap, place, heap.items[place >> 1], heap.scores[place >> 1])
        place >>= 1
    while 2 * place <= size:
        child = 2 * place + (2 * place < size and heap.scores[2 * place + 1] < heap.scores[2 * place])
        if heap.scores[child] >= score:
            break
        _put(heap, place, heap.items[child], heap.scores[child])
        place = child
    _put(heap, place, item, score)


@kernel
def remove(heap: Heap, size: int, item: int) -> int:
    """Returns the new size."""
    if heap.place_of[item] < size:
        heap.place_of[heap.items[size]] = heap.place_of[item]
        rescore(heap, size - 1, heap.items[size], heap.scores[size])
    return size - 1
