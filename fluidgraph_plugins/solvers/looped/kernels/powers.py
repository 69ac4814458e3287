"""Logarithms and powers as short polynomials, good to about 1e-9. A library call would take the lanes one by one."""

import math
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    bits_minus,
    bits_plus,
    emit_fma,
    exponent_to_low_bits,
    fma,
    in_single_precision,
    low_bits_to_exponent,
)

# Adding this to a small float leaves it, rounded, in the low bits. AVX2 has no direct conversion.
_SHIFTER = 1.5 * 2.0**52
_ROOT_HALF, _LN2 = math.sqrt(0.5), math.log(2.0)


# Chebyshev interpolants, lowest power first. Fitted at import, their last bits would vary from machine to machine.
_C = (
    0.026867054081587405,
    1.2297343416950017,
    -0.5473004302931425,
    0.5726814983951012,
    -0.4745980216611697,
    0.27791276464921494,
    -0.10720557865647141,
    0.02438322142213148,
    -0.002474848971555554,
)
"""Of m^0.852, from √½ to √2."""
_NEAR_ONE = (
    0.9999999655445345,
    0.852000290057427,
    -0.06304133072913518,
    0.02410043270158516,
    -0.013135876478623847,
    0.008777750428906378,
    -0.004667042329466699,
)
"""Of the same, in m − 1."""
_OCTAVE = (
    0.9999998983500237,
    0.6931544896632368,
    0.24014181820147967,
    0.0558603370770161,
    0.008949590423711129,
    0.0018937540580168388,
)
"""Of 2^t, from 0 to 1."""


@inlined
def _split(x: Lanes) -> tuple[Lanes, Lanes]:
    """x > 0 as a mantissa between √½ and √2, and a power of two."""
    biased = exponent_to_low_bits(bits_plus(x, bits_minus(1.0, _ROOT_HALF)))
    return bits_minus(bits_plus(x, 1.0), low_bits_to_exponent(biased)), bits_plus(biased, _SHIFTER) - (
        _SHIFTER + 1023.0
    )


@inlined
def log2(x: Lanes) -> Lanes:
    mantissa, twos = _split(x)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    z = s * s
    series = fma(z * z, fma(z, fma(z, 1 / 9, 1 / 7), 1 / 5), fma(z, 1 / 3, 1.0))
    return fma(s * (2.0 / _LN2), series, twos)


@inlined
def exp2(x: Lanes) -> Lanes:
    """For |x| < 1000."""
    whole = x + _SHIFTER
    u = (x - (whole - _SHIFTER)) * _LN2
    square = u * u
    low = fma(square, fma(u, 1 / 6, 1 / 2), u + 1.0)
    high = fma(square, fma(u, fma(u, 1 / 40320, 1 / 5040), 1 / 720), fma(u, 1 / 120, 1 / 24))
    return bits_plus(fma(square * square, high, low), low_bits_to_exponent(whole))


@inlined
def power(x: Lanes, exponent: float) -> Lanes:
    return exp2(log2(x) * exponent)


@inlined
def power_0852(x: Lanes) -> Lanes:
    """The solver's hottest formula. Its two factors do not wait for each other, which makes it quicker than `power`."""
    m, twos = _split(x)
    square = m * m
    low = fma(square, fma(m, _C[3], _C[2]), fma(m, _C[1], _C[0]))
    high = fma(square, fma(m, fma(m, _C[8], _C[7]), _C[6]), fma(m, _C[5], _C[4]))
    return fma(square * square, high, low) * exp2(twos * 0.852)


def _single_power_0852(builder: Any, x: Any) -> Any:
    one, fraction = 127 << 23, (1 << 23) - 1
    singles, words = x.type, ir.VectorType(ir.IntType(32), x.type.count)

    def word(value: int) -> Any:
        return words([value] * words.count)

    def polynomial(coefficients: tuple[float, ...], bits: Any) -> Any:
        t = builder.fsub(builder.bitcast(bits, singles), singles([1.0] * singles.count))
        terms = [singles([float(np.float32(each))] * singles.count) for each in reversed(coefficients)]
        return reduce(lambda total, term: emit_fma(builder, total, t, term), terms)

    bits = builder.and_(builder.bitcast(x, words), word(0x7FFFFFFF))
    twos = builder.ashr(builder.sub(bits, word(int(np.float32(_ROOT_HALF).view(np.int32)))), word(23))
    of_mantissa = polynomial(_NEAR_ONE, builder.sub(bits, builder.shl(twos, word(23))))
    scaled = builder.mul(twos, word(round(0.852 * 2**23)))  # in fixed point, with its whole part where an exponent goes
    of_twos = polynomial(_OCTAVE, builder.or_(builder.and_(scaled, word(fraction)), word(one)))
    product = builder.bitcast(builder.fmul(of_mantissa, of_twos), words)
    return builder.bitcast(builder.add(product, builder.and_(scaled, word(~fraction))), singles)


single_power_0852, raise_two_rows = in_single_precision(_single_power_0852)
"""|x|^0.852 to about a part in a million, at a third of the cost; or less, where two rows fit in one of the processor's
vectors. Zero gives about 1e-33."""
