"""Ordering by approximate minimum fill: always eliminate the unknown that joins the fewest pairs not yet joined.

Eliminating an unknown joins all its neighbours. Such a *clique* is kept as a list of its members, under the number of
that unknown, and not as pairs. Unknowns with the same neighbours are merged into one of greater *weight*. The method
is that of Amestoy, Davis and Duff (1996), with the score of Rothberg and Eisenstat (1998).
"""

from typing import NamedTuple

import numpy as np

from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.records import Record, Records
from fluidgraph_plugins.solvers.looped.kernels.setup.heap import Heap, remove, rescore

UNKNOWN, CLIQUE, GONE = range(3)
_FIELDS = ("kind", "first", "last", "weight", "outside", "seen", "follower", "tail", "digest")
VERTEX = np.dtype([(name, np.int64) for name in _FIELDS])
"""Its list is `lists[first:last]`, and `digest` sums that up. `outside` is the weight that it reaches beyond the
clique of pivot `seen`. Unknowns that were merged into it are chained by `follower`, up to `tail`."""
_PER_NEIGHBOUR = 0.3
"""Neighbours cost work even where they are joined already."""
_SCRAMBLE = 0x2545F4914F6CDD1D


class Elimination(NamedTuple):
    vertices: Records
    lists: Ints
    """Each unknown's neighbours and cliques, then each clique's members, then room for more."""
    by_digest: Ints
    heap: Heap
    order: Ints


@entry_point
def order_by_fill(state: Elimination, used: int) -> bool:
    """Fill in `order`. False if `lists` has too little room beyond the part that is `used`."""
    waiting, placed = len(state.order), 0
    while waiting:
        if used + waiting > len(state.lists):
            return False
        pivot = state.heap.items[1]
        waiting = remove(state.heap, waiting, pivot)
        used = _form_clique(state, pivot, used)
        _weigh_older_cliques(state, pivot)
        clique = state.vertices[pivot]
        for place in range(clique.first, clique.last):
            member = state.lists[place]
            _update_list(state, pivot, member)
            if _merge(state, pivot, member):
                waiting = remove(state.heap, waiting, member)
        for place in range(clique.first, clique.last):
            if state.vertices[state.lists[place]].kind == UNKNOWN:
                rescore(state.heap, waiting, state.lists[place], _fill(state.vertices[state.lists[place]], clique))
        while pivot >= 0:
            state.order[placed], placed, pivot = pivot, placed + 1, state.vertices[pivot].follower
    return True


@kernel
def _form_clique(state: Elimination, pivot: int, used: int) -> int:
    """Gather the pivot's neighbours, and the members of its cliques, which the new one replaces."""
    vertices, lists, clique = state.vertices, state.lists, state.vertices[pivot]
    first, clique.kind, clique.weight = used, CLIQUE, 0
    for place in range(clique.first, clique.last):
        near, begin, end = vertices[lists[place]], place, place + 1
        if near.kind == CLIQUE:
            near.kind, begin, end = GONE, near.first, near.last
        for index in range(begin, end):
            member = vertices[lists[index]]
            if member.kind == UNKNOWN and member.seen != pivot:
                member.seen, lists[used], used = pivot, lists[index], used + 1
                clique.weight += member.weight
    clique.first, clique.last = first, used
    return used


@kernel
def _weigh_older_cliques(state: Elimination, pivot: int) -> None:
    vertices, lists = state.vertices, state.lists
    for place in range(vertices[pivot].first, vertices[pivot].last):
        member = vertices[lists[place]]
        for index in range(member.first, member.last):
            older = vertices[lists[index]]
            if older.kind == CLIQUE and lists[index] != pivot:
                older.outside = (older.outside if older.seen == pivot else older.weight) - member.weight
                older.seen = pivot


@kernel
def _update_list(state: Elimination, pivot: int, number: int) -> None:
    """Put the new clique in a member's list, in place of all that it covers."""
    lists, member = state.lists, state.vertices[number]
    last, outside, digest = member.first, 0, _scrambled(pivot)
    for index in range(member.first, member.last):
        near = state.vertices[lists[index]]
        if near.kind == GONE or lists[index] == pivot or (near.kind == UNKNOWN and near.seen == pivot):
            continue
        if near.kind == CLIQUE and near.outside == 0:
            near.kind = GONE
            continue
        outside += near.weight if near.kind == UNKNOWN else near.outside
        lists[last], last, digest = lists[index], last + 1, digest + _scrambled(lists[index])
    lists[last], member.last, member.outside, member.digest = pivot, last + 1, outside, digest


@inlined
def _scrambled(number: int) -> int:
    product = (number + 1) * _SCRAMBLE
    return (product ^ product >> 29) * _SCRAMBLE


@kernel
def _merge(state: Elimination, pivot: int, number: int) -> bool:
    """Let a member follow the pivot if it reaches nothing else, or else a twin with the same list."""
    member = state.vertices[number]
    slot = member.digest >> 32 & len(state.by_digest) - 1
    leader = state.vertices[state.by_digest[slot] if member.outside else pivot]
    if not member.outside:
        leader.weight -= member.weight
    elif state.by_digest[slot] != number and leader.kind == UNKNOWN and leader.digest == member.digest:
        leader.weight += member.weight
    else:
        state.by_digest[slot] = number
        return False
    state.vertices[leader.tail].follower, leader.tail, member.kind = number, member.tail, GONE
    return True


@inlined
def _fill(member: Record, clique: Record) -> float:
    """At most how many pairs its elimination would join, for each unknown that it stands for."""
    joined, outside = clique.weight - member.weight, member.outside
    fill: float = outside * (outside - 1 + 2 * joined) / 2 / member.weight + _PER_NEIGHBOUR * (outside + joined)
    return fill
