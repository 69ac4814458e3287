"""The order in which heads are eliminated, and the pattern of the factor that follows from it."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.records import SHORT_COLUMN
from fluidgraph_plugins.solvers.looped.kernels.setup.fill import VERTEX, Elimination, order_by_fill
from fluidgraph_plugins.solvers.looped.kernels.setup.heap import heap_of
from fluidgraph_plugins.solvers.looped.kernels.setup.pattern import list_entries


@frozen(eq=False)
class SparsityPattern:
    order: Ints
    """The unknowns, first eliminated first."""
    _sizes: Ints
    _rows: NDArray[np.int32]
    """Kept short, since a large mesh has millions."""

    @property
    def rows(self) -> Ints:
        """With `columns`, each entry below the diagonal, by position in `order`, sorted by column and row."""
        return self._rows.astype(np.int64)

    @property
    def columns(self) -> Ints:
        return np.arange(len(self._sizes)).repeat(self._sizes)


def sparse_pattern(count: int, starts: Ints, ends: Ints) -> SparsityPattern:
    """An order that keeps the factor sparse, for `count` unknowns of which each start is joined to its end."""
    order = _least_fill(*_neighbours(count, starts, ends))
    parent, seen, sizes = np.zeros((3, count), np.int64)

    def neighbours_in(order: Ints) -> tuple[Ints, Ints]:
        position = inverse(order)
        return _neighbours(count, position[starts], position[ends])

    list_entries(*neighbours_in(order), parent, seen, sizes, np.empty(0, np.int32))
    better = _independent_first(parent, sizes)
    order, sizes, rows = order[better], sizes[better], np.empty(sizes.sum(), np.int32)
    list_entries(*neighbours_in(order), parent, seen, sizes.cumsum() - sizes, rows)
    return SparsityPattern(order, sizes, rows)


def _independent_first(parent: Ints, sizes: Ints) -> Ints:
    """Another order with the same fill, in which a short column seldom waits for the one before it, and those of one
    length come together. The processor then works on several at once. Long columns keep their order, at the end."""
    last = len(parent)
    heights = np.where(np.append(sizes, 0) > SHORT_COLUMN, last, 0).tolist()
    for column, above in enumerate(parent.tolist()):
        heights[above] = min(max(heights[above], heights[column] + 1), last)
    height = np.array(heights[:last], np.int64)
    return np.lexsort((sizes * (height < last), height))


def inverse(order: Ints) -> Ints:
    position = np.empty_like(order)
    position[order] = np.arange(len(order))
    return position


def _neighbours(count: int, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Where each unknown's neighbours begin in the list of them all, and that list."""
    pairs = np.sort(np.concatenate([starts << 32 | ends, ends << 32 | starts]))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs.searchsorted(np.arange(count + 1) << 32), pairs & 0xFFFFFFFF


def _least_fill(bounds: Ints, neighbours: Ints, room: int = 4) -> Ints:
    count, degree = len(bounds) - 1, np.diff(bounds)
    vertices = np.zeros(count, VERTEX)
    vertices["first"], vertices["last"], vertices["tail"] = bounds[:-1], bounds[1:], np.arange(count)
    vertices["weight"], vertices["seen"], vertices["follower"] = 1, -1, -1
    lists = np.concatenate([neighbours, np.empty(room * (len(neighbours) + count), np.int64)])
    by_digest = np.zeros(1 << count.bit_length(), np.int64)
    state = Elimination(vertices, lists, by_digest, heap_of(degree * (degree - 1) / 2), np.empty(count, np.int64))
    return state.order if order_by_fill(state, len(neighbours)) else _least_fill(bounds, neighbours, 4 * room)
