"""The coefficients of each link's head loss, with EPANET's constants so that heads agree with it."""

import math
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from fluidgraph_core import Link, Network
from fluidgraph_core.arrays import Floats
from fluidgraph_plugins.solvers.looped.kernels import records as r

FOOT = 0.3048
CFS = 0.028317
"""EPANET's rounded cubic foot a second."""
GRAVITY = 32.2 * FOOT
_MINOR_LOSS = 0.02517 * FOOT**5 / CFS**2


def laws_of(network: Network, links: Sequence[Link]) -> r.Table:
    """`SEGMENT` records, as yet without their nodes."""

    def column(name: str) -> Floats:
        values = list(map(attrgetter(name), links))
        return np.array(values, float) if values.count(None) < len(values) else np.full(len(values), np.nan)

    bore, length = column("diameter"), column("length")
    hazen_williams, roughness, manning = column("hazen_williams"), column("roughness"), column("manning")
    laws = np.zeros(len(links), r.SEGMENT)
    coefficient = np.array([_loss_coefficient(k) if k.setting is not None else k.minor_loss for k in links], float)
    feet = bore / FOOT
    terms = (
        column("resistance") / network.instant.weight,
        _MINOR_LOSS * coefficient / bore**4,
        length * (4 * manning / (1.49 * math.pi * feet**2 * CFS)) ** 2 * (feet / 4) ** -1.333,
    )
    quadratic = np.nansum(terms, axis=0)
    laws["closed"] = np.isinf(quadratic)
    laws["quadratic"] = np.where(laws["closed"], 0.0, quadratic)

    chosen = ~np.isnan(hazen_williams)
    laws["law"][chosen] = r.HAZEN_WILLIAMS
    laws["friction"][chosen] = (
        4.727 * length[chosen] / ((hazen_williams[chosen] * CFS) ** 1.852 * feet[chosen] ** 4.871)
    )

    chosen = ~np.isnan(roughness)
    if network.fluid.density and network.fluid.viscosity:
        speed = FOOT**3 / CFS / (math.pi / 4 * bore**2)  # for each unit of flow
        laws["law"][chosen] = r.DARCY_WEISBACH
        laws["friction"][chosen] = (length / bore * speed**2 / (2 * GRAVITY))[chosen]
        laws["reynolds"][chosen] = (speed * bore * network.fluid.density / network.fluid.viscosity)[chosen]
        laws["roughness"][chosen] = (roughness / (3.7 * bore))[chosen]
    return laws


def rough_resistance(segments: r.Table) -> Floats:
    """About the head loss over the flow squared, whatever the law."""
    rough: Floats = segments["quadratic"] + np.array([0.0, 2.0, 0.02])[segments["law"]] * segments["friction"]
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
