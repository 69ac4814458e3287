"""The limits that a fire must keep, from the figures that the user gave."""

from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Diagnostic, Network, Solved
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.outages.fires import PRESSURE_SLACK, FireLimits


def drawing_nodes(network: Network) -> Ints:
    return network.instant.loads[~network.instant.is_exchanger]


def have_pressure(solved: Solved, nodes: Ints, pressure: float) -> Flags:
    return solved.state.pressure[nodes] >= pressure - PRESSURE_SLACK


def most_flows(network: Network, velocity: float) -> Floats:
    """By link. Only a pipe with a diameter has one."""
    return np.where(_pipes(network), velocity * network.instant.bore_area, np.nan)


def unwatched(solved: Solved, low: tuple[str, ...], limits: FireLimits) -> Iterator[Diagnostic]:
    """Warnings of the loads and pipes that limit no fire."""
    network = solved.network
    if low:
        message = _("These loads lack {keep} even without a fire, so they do not limit one: {ids}.")
        advice = _("To protect them too, give a lower --keep.")
        yield _warning("already_low", message.format(keep=kilopascals(limits.keep), ids=listing(low)), advice)
    if limits.most_flows is not None:
        lost = _pipes(network) & ~(np.abs(np.nan_to_num(solved.state.flow)) < limits.most_flows)
        if ids := [network.graph.link_ids[link] for link in np.flatnonzero(lost).tolist()]:
            message = _("These pipes have no diameter, or are too fast even without a fire, so they limit none: {ids}.")
            yield _warning("velocity_not_judged", message.format(ids=listing(ids)))


def _pipes(network: Network) -> Flags:
    return np.array([link.type == "pipe" for link in network.links], bool)


def _warning(code: str, message: str, advice: str | None = None) -> Diagnostic:
    return Diagnostic(code, "warning", message, suggestion=advice)
