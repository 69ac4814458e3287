"""The limits that a fire must keep, from the figures that the user gave."""

from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Diagnostic, Network, Solved
from fluidgraph_core.arrays import Flags, Floats, Ints, floats
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import VACUUM
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.outages.fires import PRESSURE_SLACK, FireLimits

_LOW_HEAD = 1.0
"""Metres. A junction with no more, such as a suction beside a tank, is held only to a vacuum."""


def drawing_nodes(network: Network) -> Ints:
    return network.instant.loads[~network.instant.is_exchanger]


def least_pressures(network: Network, static: Floats, keep: float, held_to_keep: Flags) -> Floats:
    """By node: the first of its limits that it keeps at the `static` pressure, which is that without a fire."""
    own = floats(
        [None if node.min_pressure == node.inherited_min_pressure else node.min_pressure for node in network.nodes]
    )
    own[drawing_nodes(network)] = np.nan
    limits = (
        np.where(held_to_keep, keep, np.nan),
        own,
        np.where(static > _LOW_HEAD * network.instant.weight, 0.0, VACUUM),
    )
    least = np.select([static >= limit - PRESSURE_SLACK for limit in limits], limits, np.nan)
    least[network.instant.sources] = np.nan
    return least


def most_flows(network: Network, velocity: float) -> Floats:
    """By link. Only a pipe with a diameter has one."""
    return np.where(_pipes(network), velocity * network.instant.bore_area, np.nan)


def unwatched(solved: Solved, low: tuple[str, ...], keep: float, limits: FireLimits) -> Iterator[Diagnostic]:
    """Warnings of the nodes and pipes that are not held to their limits."""
    network = solved.network
    if low:
        message = _("These lack {keep} even without a fire, so they are not held to it: {ids}.")
        advice = _("To protect them too, give a lower --keep.")
        yield _warning("already_low", message.format(keep=kilopascals(keep), ids=listing(low)), advice)
    if limits.most_flows is not None:
        lost = _pipes(network) & ~(np.abs(np.nan_to_num(solved.state.flow)) < limits.most_flows)
        if ids := [network.graph.link_ids[link] for link in np.flatnonzero(lost).tolist()]:
            message = _("These pipes have no diameter, or are too fast even without a fire, so they limit none: {ids}.")
            yield _warning("velocity_not_judged", message.format(ids=listing(ids)))


def _pipes(network: Network) -> Flags:
    return np.array([link.type == "pipe" for link in network.links], bool)


def _warning(code: str, message: str, advice: str | None = None) -> Diagnostic:
    return Diagnostic(code, "warning", message, suggestion=advice)
