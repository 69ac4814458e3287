"""A numba value of `WIDTH` floats, one for each case, which LLVM maps to the processor's vectors.

Arithmetic mixes it with plain numbers. A comparison gives a mask: an integer with one bit for each lane.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH

Lanes: TypeAlias = Any
_Emit = Callable[..., Any]

_INT = ir.IntType(64)
_FLOATS, _INTS, _BITS = (ir.VectorType(element, WIDTH) for element in (ir.DoubleType(), _INT, ir.IntType(1)))
_SINGLES, _TWO_ROWS = (ir.VectorType(ir.FloatType(), count) for count in (WIDTH, 2 * WIDTH))


class _LanesType(types.Type):  # type: ignore[misc]
    pass


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _FLOATS)


register_model(_LanesType)(_LanesModel)
_LANES, _MASK = _LanesType("Lanes"), types.int64


def _broadcast(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _lowered(kinds: str, emit: _Emit) -> _Emit:
    """Hand `emit` its arguments as (v)ectors, (m)asks, (a)rrays of rows and (i)ndices."""

    def convert(context: Any, builder: Any, kind: str, value: Any, given: Any) -> Any:
        if kind == "a":
            data = context.make_array(given)(context, builder, value).data
            row = _SINGLES if given.dtype == types.float32 else _FLOATS
            return builder.bitcast(data, row.as_pointer()) if given.ndim > 1 else data
        if kind == "v":
            return value if given == _LANES else _broadcast(builder, context.cast(builder, value, given, types.float64))
        whole = context.cast(builder, value, given, types.int64)
        return whole if kind == "i" else builder.bitcast(builder.trunc(whole, ir.IntType(WIDTH)), _BITS)

    return lambda context, builder, signature, values: emit(
        builder, *(convert(context, builder, *each) for each in zip(kinds, values, signature.args, strict=True))
    )


def _primitive(kinds: str, emit: _Emit, result: Any = _LANES) -> Callable[..., Lanes]:
    lower = _lowered(kinds, emit)
    by_arity = (
        lambda _, x: (result(x), lower),
        lambda _, x, y: (result(x, y), lower),
        lambda _, x, y, z: (result(x, y, z), lower),
    )
    compiled: Callable[..., Lanes] = intrinsic(by_arity[len(kinds) - 1])
    return compiled


def _operator(symbols: tuple[Any, ...], emit: _Emit, result: Any) -> None:
    for symbol in symbols:
        type_callable(symbol)(lambda _: lambda x, y: result if _LANES in (x, y) else None)
        for pair in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
            lower_builtin(symbol, *pair)(_lowered("vv", emit))


def _arithmetic(name: str) -> _Emit:
    return lambda builder, x, y: getattr(builder, name)(x, y)


def _comparison(sign: str) -> _Emit:
    return lambda builder, x, y: builder.zext(
        builder.bitcast(builder.fcmp_ordered(sign, x, y), ir.IntType(WIDTH)), _INT
    )


def _llvm(name: str) -> _Emit:
    def emit(builder: Any, *values: Any) -> Any:
        vector, bits = values[0].type, 64 if values[0].type == _FLOATS else 32
        signature = ir.FunctionType(vector, [vector] * len(values))
        return builder.call(
            cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{vector.count}f{bits}"), values
        )

    return emit


def _on_bits(emit: _Emit) -> _Emit:
    return lambda builder, *values: builder.bitcast(
        emit(builder, *(builder.bitcast(v, _INTS) for v in values)), _FLOATS
    )


def _store(builder: Any, rows: Any, index: Any, value: Any) -> None:
    if rows.type.pointee == _SINGLES:
        value = builder.fptrunc(value, _SINGLES)
    elif rows.type.pointee != _FLOATS:
        value = builder.extract_element(value, _INT(0))
    builder.store(value, builder.gep(rows, [index]), align=8)


def _load(builder: Any, rows: Any, index: Any) -> Any:
    value = builder.load(builder.gep(rows, [index]), align=8, typ=rows.type.pointee)
    if value.type == _SINGLES:
        return builder.fpext(value, _FLOATS)
    return value if value.type == _FLOATS else _broadcast(builder, value)


_operator((operator.add, operator.iadd), _arithmetic("fadd"), _LANES)
_operator((operator.sub, operator.isub), _arithmetic("fsub"), _LANES)
_operator((operator.mul, operator.imul), _arithmetic("fmul"), _LANES)
_operator((operator.truediv,), _arithmetic("fdiv"), _LANES)
for _symbol, _sign in ((operator.lt, "<"), (operator.le, "<="), (operator.gt, ">"), (operator.ge, ">=")):
    _operator((_symbol,), _comparison(_sign), _MASK)

broadcast = _primitive("v", lambda builder, x: x)
"""A number in every lane."""
load = _primitive("ai", _load)
"""Rows may be of 32-bit floats. An array of plain floats serves too: it keeps lane 0, and gives that to all."""
store = _primitive("aiv", _store, types.void)
add = _primitive("aiv", lambda b, rows, i, x: _store(b, rows, i, b.fadd(_load(b, rows, i), x)), types.void)
where = _primitive("mvv", lambda builder, mask, x, y: builder.select(mask, x, y))
maximum = _primitive("vv", lambda builder, x, y: builder.select(builder.fcmp_ordered(">", x, y), x, y))
minimum = _primitive("vv", lambda builder, x, y: builder.select(builder.fcmp_ordered("<", x, y), x, y))
absolute = _primitive("v", _llvm("fabs"))
emit_fma = _llvm("fmuladd")
fma = _primitive("vvv", emit_fma)
"""x·y + z. It is spelt out, so that the compiler rounds alike wherever a formula is inlined."""


def _gather(builder: Any, table: Any, starts: Any, column: Any) -> Any:
    cells, found = builder.gep(builder.bitcast(table, ir.FloatType().as_pointer()), [column]), _SINGLES(None)
    for lane in map(_INT, range(WIDTH)):
        start = builder.fptosi(builder.extract_element(starts, lane), _INT)
        found = builder.insert_element(found, builder.load(builder.gep(cells, [start]), typ=ir.FloatType()), lane)
    return builder.fpext(found, _FLOATS)


gather = _primitive("avi", _gather)
"""From a table of 32-bit floats, the cell so many places after each lane's own start."""


def _expect_zero(builder: Any, value: Any) -> Any:
    expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT, [_INT, _INT]), "llvm.expect.i64")
    return builder.call(expect, [value, _INT(0)])


rarely = _primitive("i", _expect_zero, _MASK)
"""A condition as it is. The compiler moves what it guards out of the way of a hot loop."""


def in_single_precision(emit: _Emit) -> tuple[Callable[..., Lanes], Callable[..., None]]:
    """A function that `emit` builds from vectors of 32-bit floats: of one value, and in place on a row and the next."""

    def of_value(builder: Any, x: Any) -> Any:
        return builder.fpext(emit(builder, builder.fptrunc(x, _SINGLES)), _FLOATS)

    def on_two_rows(builder: Any, rows: Any, index: Any) -> None:
        both = builder.bitcast(builder.gep(rows, [index]), _TWO_ROWS.as_pointer())
        builder.store(emit(builder, builder.load(both, align=8, typ=_TWO_ROWS)), both, align=8)

    return _primitive("v", of_value), _primitive("ai", on_two_rows, types.void)


_MANTISSA = _INTS([52] * WIDTH)
bits_plus = _primitive("vv", _on_bits(lambda builder, x, y: builder.add(x, y)))
bits_minus = _primitive("vv", _on_bits(lambda builder, x, y: builder.sub(x, y)))
exponent_to_low_bits = _primitive("v", _on_bits(lambda builder, x: builder.lshr(x, _MANTISSA)))
low_bits_to_exponent = _primitive("v", _on_bits(lambda builder, x: builder.shl(x, _MANTISSA)))
