"""Logarithms and powers as short polynomials, good to about 1e-9. A library call would take the lanes one by one."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    bits_minus,
    bits_plus,
    exponent_to_low_bits,
    fused,
    low_bits_to_exponent,
)

# Adding this to a small float leaves it, rounded, in the low bits. AVX2 has no direct conversion.
_SHIFTER = 1.5 * 2.0**52
_ROOT_HALF, _LN2 = math.sqrt(0.5), math.log(2.0)


@inlined
def log2(x: Lanes) -> Lanes:
    """For x > 0."""
    biased = exponent_to_low_bits(bits_plus(x, bits_minus(1.0, _ROOT_HALF)))
    mantissa = bits_minus(bits_plus(x, 1.0), low_bits_to_exponent(biased))  # between √½ and √2
    s = (mantissa - 1.0) / (mantissa + 1.0)
    z = s * s
    series = fused(z * z, fused(z, fused(z, 1 / 9, 1 / 7), 1 / 5), fused(z, 1 / 3, 1.0))
    return fused(s * (2.0 / _LN2), series, bits_plus(biased, _SHIFTER) - (_SHIFTER + 1023.0))


@inlined
def exp2(x: Lanes) -> Lanes:
    """For |x| < 1000."""
    whole = x + _SHIFTER
    u = (x - (whole - _SHIFTER)) * _LN2
    square = u * u
    low = fused(square, fused(u, 1 / 6, 1 / 2), u + 1.0)
    high = fused(square, fused(u, fused(u, 1 / 40320, 1 / 5040), 1 / 720), fused(u, 1 / 120, 1 / 24))
    return bits_plus(fused(square * square, high, low), low_bits_to_exponent(whole))


@inlined
def power(x: Lanes, exponent: float) -> Lanes:
    return exp2(log2(x) * exponent)
