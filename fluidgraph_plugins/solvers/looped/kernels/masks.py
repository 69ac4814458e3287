"""Lane masks: integers with one bit for each lane. `&`, `|` and `& ~` are intersection, union and difference."""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, Masks


@inlined
def has(mask: int, lane: int) -> bool:
    return (mask >> lane) & 1 != 0


@inlined
def only(lane: int) -> int:
    return 1 << lane


@inlined
def lane_if(condition: bool, lane: int) -> int:
    """That one lane, or none."""
    return int(condition != 0) << lane


@inlined
def all_if(condition: bool) -> int:
    """Every lane, or none."""
    return ALL * (condition != 0)


@inlined
def all_but(mask: int) -> int:
    return ALL & ~mask


@inlined
def first_lanes(count: int) -> int:
    return (1 << count) - 1


@inlined
def merged(old: int, lanes: int, new: int) -> int:
    """`new` in these lanes, and `old` in the others."""
    return (old & ~lanes) | (new & lanes)


@inlined
def assign(masks: Masks, index: int, lanes: int, new: int) -> None:
    """Set some lanes of a stored mask."""
    masks[index] = merged(masks[index], lanes, new)


_INT = ir.IntType(64)


class _LaneIterator(types.SimpleIteratorType):  # type: ignore[misc]
    """The address of the mask of the lanes that are still to come."""


@register_model(_LaneIterator)
class _LaneIteratorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, iterator: Any) -> None:
        super().__init__(manager, iterator, _INT.as_pointer())


def _start(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    mask = context.cast(builder, values[0], signature.args[0], types.int64)
    return cgutils.alloca_once_value(builder, builder.and_(mask, _INT(ALL)))


def _next(_context: Any, builder: Any, _signature: Any, values: Any, result: Any) -> None:
    remaining = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", remaining, _INT(0)))
    result.yield_(builder.cttz(remaining, cgutils.false_bit))
    builder.store(builder.and_(remaining, builder.sub(remaining, _INT(1))), values[0])


lower_builtin("iternext", _LaneIterator)(iternext_impl(RefType.UNTRACKED)(_next))
_ITERATOR = _LaneIterator("LaneIterator", types.int64)

lanes_in: Callable[[int], Iterator[int]] = intrinsic(lambda _, mask: (_ITERATOR(mask), _start))
"""The lanes that a mask has when the loop begins, lowest first."""


@inlined
def count_of(mask: int) -> int:
    count = 0
    for _lane in lanes_in(mask):
        count += 1
    return count


@inlined
def first_of(mask: int) -> int:
    """The lowest lane of a mask that has one."""
    for lane in lanes_in(mask):
        return lane
    return 0
