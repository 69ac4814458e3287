"""The coefficients of each link's head loss, with EPANET's constants so that heads agree with it."""

import math
from collections.abc import Sequence

import numpy as np

from fluidgraph_core import Link, Network
from fluidgraph_core.arrays import Floats, floats
from fluidgraph_plugins.solvers.looped.kernels import records as r

FOOT = 0.3048
CFS = 0.028317
"""EPANET's rounded cubic foot a second."""
GRAVITY = 32.2 * FOOT
_MINOR_LOSS = 0.02517 * FOOT**5 / CFS**2


def laws_of(network: Network, links: Sequence[Link]) -> r.Table:
    """`SEGMENT` records, as yet without their nodes."""
    laws, unstated = np.zeros(len(links), r.SEGMENT), [None] * len(links)
    bore, length = floats([link.diameter for link in links]), floats([link.length for link in links])
    coefficient = floats([link.minor_loss if link.setting is None else _loss_coefficient(link) for link in links])
    feet, quadratic = bore / FOOT, np.fmax(_MINOR_LOSS * coefficient / bore**4, 0.0)  # fmax makes 0 of NaN
    if (resistance := [link.resistance for link in links]) != unstated:
        quadratic += np.fmax(floats(resistance) / network.instant.weight, 0.0)
    if (manning := [link.manning for link in links]) != unstated:
        per_metre = (4 * floats(manning) / (1.49 * math.pi * feet**2 * CFS)) ** 2 * (feet / 4) ** -1.333
        quadratic += np.fmax(length * per_metre, 0.0)
    laws["closed"] = closed = np.isinf(quadratic)
    laws["quadratic"] = np.where(closed, 0.0, quadratic)

    if (stated := [link.hazen_williams for link in links]) != unstated:
        chosen = ~np.isnan(hazen_williams := floats(stated))
        laws["law"][chosen] = r.HAZEN_WILLIAMS
        laws["friction"][chosen] = (4.727 * length / ((hazen_williams * CFS) ** 1.852 * feet**4.871))[chosen]

    density, viscosity = network.fluid.density, network.fluid.viscosity
    if density and viscosity and (stated := [link.roughness for link in links]) != unstated:
        chosen = ~np.isnan(roughness := floats(stated))
        speed = FOOT**3 / CFS / (math.pi / 4 * bore**2)  # for each unit of flow
        laws["law"][chosen] = r.DARCY_WEISBACH
        laws["friction"][chosen] = (length / bore * speed**2 / (2 * GRAVITY))[chosen]
        laws["reynolds"][chosen] = (speed * bore * density / viscosity)[chosen]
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
