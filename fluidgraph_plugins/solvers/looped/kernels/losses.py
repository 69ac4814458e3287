"""Head loss along pipes and open valves."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, each, fused, larger, magnitude, where
from fluidgraph_plugins.solvers.looped.kernels.powers import log2, power, power_0852, rough_power_0852
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, DARCY_WEISBACH, HAZEN_WILLIAMS, Record

_LN2, _LOG10_2 = math.log(2.0), math.log10(2.0)


@inlined
def _darcy_weisbach(segment: Record, size: Lanes) -> tuple[Lanes, Lanes]:
    """f·|q|, and the derivative of f·q·|q|."""
    reynolds = size * segment.reynolds
    laminar, viscous = reynolds <= 2000.0, 64.0 / segment.reynolds
    if laminar == ALL:
        return each(viscous), each(viscous)
    smooth = 5.74 * power(larger(reynolds, 4000.0), -0.9)
    total = smooth + segment.roughness
    inverse = 1.0 / (total * log2(total))
    root = inverse * total * (0.5 / _LOG10_2)
    factor = root * root  # Swamee and Jain
    trend = factor * smooth * inverse * (1.8 / _LN2)  # Re · df/dRe
    between = (reynolds < 4000.0) & ~laminar
    if between:
        # The cubic that meets the laminar law at 2000 and the turbulent one at 4000, in value and slope.
        t = reynolds * (1 / 2000) - 1.0
        second, third = 3.0 * factor - 0.5 * trend - 0.032, 0.5 * trend - 2.0 * factor + 0.032
        factor = where(between, fused(t, fused(t, fused(t, third, second), -0.032), 0.032), factor)
        trend = where(between, (t + 1.0) * fused(t, fused(t, 3.0 * third, 2.0 * second), -0.032), trend)
    return where(laminar, viscous, factor * size), where(laminar, viscous, fused(factor, 2.0, trend) * size)


@inlined
def head_loss(segment: Record, flow: Lanes, rough: int) -> tuple[Lanes, Lanes]:
    """The head loss and its derivative; in the lanes `rough`, to a part in a million."""
    size = magnitude(flow)
    secant = size * segment.quadratic
    slope = secant + secant
    if segment.law == HAZEN_WILLIAMS:
        some = larger(size, 1e-30)
        raised = rough_power_0852(some) if rough == ALL else power_0852(some)
        friction = (where(rough, rough_power_0852(some), raised) if 0 < rough < ALL else raised) * segment.friction
        secant, slope = secant + friction, fused(friction, 1.852, slope)
    elif segment.law == DARCY_WEISBACH:
        friction, steepness = _darcy_weisbach(segment, size)
        secant, slope = fused(friction, segment.friction, secant), fused(steepness, segment.friction, slope)
    return secant * flow, slope
