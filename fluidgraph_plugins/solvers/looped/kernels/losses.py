"""Head loss along pipes and open valves."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, absolute, broadcast, fma, maximum, rarely, where
from fluidgraph_plugins.solvers.looped.kernels.powers import log2, power, power_0852, single_power_0852
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, DARCY_WEISBACH, HAZEN_WILLIAMS, Record

_LN2, _LOG10_2 = math.log(2.0), math.log10(2.0)


@inlined
def _darcy_weisbach(segment: Record, size: Lanes) -> tuple[Lanes, Lanes]:
    """f·|q|, and the derivative of f·q·|q|."""
    reynolds = size * segment.reynolds
    laminar, viscous = reynolds <= 2000.0, 64.0 / segment.reynolds
    if laminar == ALL:
        return broadcast(viscous), broadcast(viscous)
    smooth = 5.74 * power(maximum(reynolds, 4000.0), -0.9)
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
        factor = where(between, fma(t, fma(t, fma(t, third, second), -0.032), 0.032), factor)
        trend = where(between, (t + 1.0) * fma(t, fma(t, 3.0 * third, 2.0 * second), -0.032), trend)
    return where(laminar, viscous, factor * size), where(laminar, viscous, fma(factor, 2.0, trend) * size)


@inlined
def head_loss(segment: Record, flow: Lanes, single_precision: int, raised: Lanes) -> tuple[Lanes, Lanes]:
    """The head loss and its derivative. The lanes `single_precision` have their `single_power_0852` in `raised`."""
    size = absolute(flow)
    secant = size * segment.quadratic
    slope = secant + secant
    if rarely(segment.law == DARCY_WEISBACH):
        friction, gradient = _darcy_weisbach(segment, size)
        secant, slope = fma(friction, segment.friction, secant), fma(gradient, segment.friction, slope)
    else:  # a quadratic law has no friction
        if single_precision != ALL and segment.law == HAZEN_WILLIAMS:
            raised = where(single_precision, raised, power_0852(maximum(size, 1e-30)))
        friction = raised * segment.friction
        secant, slope = secant + friction, fma(friction, 1.852, slope)
    return secant * flow, slope


@inlined
def exact_loss(segment: Record, flow: Lanes) -> Lanes:
    return head_loss(segment, flow, 0, flow)[0]


@inlined
def rough_loss(segment: Record, flow: Lanes) -> Lanes:
    """To a part in a million."""
    return head_loss(segment, flow, ALL, single_power_0852(flow))[0]
