"""The coefficients of each link's head loss, with EPANET's constants so that heads agree with it."""

from collections.abc import Sequence
from math import inf, nan, pi
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from fluidgraph_core import Link, Network
from fluidgraph_core.arrays import Floats
from fluidgraph_core.model import Fluid
from fluidgraph_plugins.solvers.looped.kernels import records as r

FOOT = 0.3048
CFS = 0.028317
"""EPANET's rounded cubic foot a second."""
GRAVITY = 32.2 * FOOT
_MINOR_LOSS = 0.02517 * FOOT**5 / CFS**2
_HAZEN_WILLIAMS = 4.727 * FOOT**4.871 / CFS**1.852
_PER_AREA = FOOT**3 / CFS / (pi / 4)
_TYPICAL_FACTORS = (0.0, 2.0, 0.02)
_PACKED = Struct("".join(r.SEGMENT[name].char for name in r.SEGMENT.names or ()) + "0d")  # padded to a whole double
"""A `SEGMENT` as bytes, which numpy takes over twice as fast as tuples."""


class Law(NamedTuple):
    """A `SEGMENT` record."""

    friction: float
    quadratic: float
    reynolds: float
    roughness: float
    start: int
    end: int
    law: int
    closed: bool

    @property
    def approximate_resistance(self) -> float:
        return self.quadratic + _TYPICAL_FACTORS[self.law] * self.friction


def laws_of(network: Network, links: Sequence[Link]) -> r.Records:
    """`SEGMENT` records, as yet without their nodes."""
    fluid, weight, pack = network.fluid, network.instant.weight, _PACKED.pack
    return np.frombuffer(bytearray().join([pack(*law_of(fluid, weight, link)) for link in links]), r.SEGMENT)


def law_of(fluid: Fluid, weight: float, link: Link) -> tuple[Any, ...]:
    """The fields of a `Law`."""
    bore, length, quadratic = link.diameter or nan, link.length or nan, (link.resistance or 0.0) / weight
    coefficient = link.minor_loss if link.setting is None else _loss_coefficient(link)
    if coefficient and link.diameter:
        quadratic += _MINOR_LOSS * coefficient / bore**4
    if link.manning:
        feet = bore / FOOT
        quadratic += length * (4 * link.manning / (1.49 * pi * feet**2 * CFS)) ** 2 * (feet / 4) ** -1.333
    if closed := quadratic == inf:
        quadratic = 0.0
    if link.hazen_williams:
        friction = _HAZEN_WILLIAMS * length / (link.hazen_williams**1.852 * bore**4.871)
        return friction, quadratic, 0.0, 0.0, 0, 0, r.HAZEN_WILLIAMS, closed
    if link.roughness is None or not (fluid.density and fluid.viscosity):
        return 0.0, quadratic, 0.0, 0.0, 0, 0, r.QUADRATIC, closed
    speed = _PER_AREA / (bore * bore)  # for each unit of flow
    friction, reynolds = length / bore * speed * speed / (2 * GRAVITY), speed * bore * fluid.density / fluid.viscosity
    return friction, quadratic, reynolds, link.roughness / (3.7 * bore), 0, 0, r.DARCY_WEISBACH, closed


def approximate_resistance(segments: r.Records) -> Floats:
    """About the head loss over the flow squared, whatever the law."""
    rough: Floats = segments["quadratic"] + np.take(_TYPICAL_FACTORS, segments["law"]) * segments["friction"]
    return rough


def _loss_coefficient(valve: Link) -> float | None:
    """K of a valve at its setting; infinite for one that is turned right down."""
    if not valve.regulating or valve.setting is None or valve.type not in ("tcv", "pcv"):
        return valve.minor_loss
    if valve.type == "tcv":
        return valve.setting
    opening, capacity = zip((0.0, 0.0), *(valve.curve or ()), (100.0, 100.0), strict=True)
    part = min(float(np.interp(valve.setting, opening, capacity)) / 100, 1.0)
    return (valve.minor_loss or 0.0) / part**2 if part > 1e-9 else inf
