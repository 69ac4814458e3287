"""The coefficients of each link's head loss, with EPANET's constants so that heads agree with it."""

import math
from collections.abc import Sequence
from functools import partial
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
_ROUGH_FACTORS = (0.0, 2.0, 0.02)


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
    def rough_resistance(self) -> float:
        return self.quadratic + _ROUGH_FACTORS[self.law] * self.friction


def laws_of(network: Network, links: Sequence[Link]) -> r.Table:
    """`SEGMENT` records, as yet without their nodes."""
    return np.fromiter(map(partial(law_of, network.fluid, network.instant.weight), links), r.SEGMENT, len(links))


def law_of(fluid: Fluid, weight: float, link: Link) -> tuple[Any, ...]:
    """The fields of a `Law`."""
    bore, length, quadratic = link.diameter or math.nan, link.length or math.nan, (link.resistance or 0.0) / weight
    coefficient, feet = link.minor_loss if link.setting is None else _loss_coefficient(link), bore / FOOT
    if coefficient and link.diameter:
        quadratic += _MINOR_LOSS * coefficient / bore**4
    if link.manning:
        quadratic += length * (4 * link.manning / (1.49 * math.pi * feet**2 * CFS)) ** 2 * (feet / 4) ** -1.333
    law, friction, reynolds, roughness = r.QUADRATIC, 0.0, 0.0, 0.0
    if link.roughness is not None and fluid.density and fluid.viscosity:
        speed = FOOT**3 / CFS / (math.pi / 4 * bore**2)  # for each unit of flow
        law, friction = r.DARCY_WEISBACH, length / bore * speed**2 / (2 * GRAVITY)
        reynolds, roughness = speed * bore * fluid.density / fluid.viscosity, link.roughness / (3.7 * bore)
    elif link.hazen_williams:
        law, friction = r.HAZEN_WILLIAMS, 4.727 * length / ((link.hazen_williams * CFS) ** 1.852 * feet**4.871)
    closed = quadratic == math.inf
    return friction, 0.0 if closed else quadratic, reynolds, roughness, 0, 0, law, closed


def rough_resistance(segments: r.Table) -> Floats:
    """About the head loss over the flow squared, whatever the law."""
    rough: Floats = segments["quadratic"] + np.take(_ROUGH_FACTORS, segments["law"]) * segments["friction"]
    return rough


def _loss_coefficient(valve: Link) -> float | None:
    """K of a valve at its setting; infinite for one that is turned right down."""
    if not valve.regulating or valve.setting is None or valve.type not in ("tcv", "pcv"):
        return valve.minor_loss
    if valve.type == "tcv":
        return valve.setting
    opening, capacity = zip((0.0, 0.0), *(valve.curve or ()), (100.0, 100.0), strict=True)
    part = min(float(np.interp(valve.setting, opening, capacity)) / 100, 1.0)
    return (valve.minor_loss or 0.0) / part**2 if part > 1e-9 else math.inf
