"""Failures that no load can tell apart, so that one solve answers for all of them."""

import numpy as np

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.results import VACUUM
from fluidgraph_plugins.solvers.looped.planning import Model


class EquivalentCases:
    """Links in a row with no load between them are one case, and a dead end with no load is none.

    `diverted_flow` is by element: about how much flow its failure sends elsewhere.
    """

    def __init__(self, model: Model, diverted_flow: Floats) -> None:
        topology, links = model.topology, len(model.network.links)
        link_at, bounds = topology.reduction.link_at, topology.reduction.edge_bounds
        chained = int(bounds[-1])
        # Wherever its chain breaks, an exchanger is stranded alike.
        drawing = model.network.graph.drawing(model.scope.loads)
        beyond = np.bincount(topology.number[drawing], minlength=len(topology.number)).tolist()
        parents, nodes = topology.start[chained:], topology.end[chained:]
        for parent, node in zip(parents[::-1].tolist(), nodes[::-1].tolist(), strict=True):
            beyond[parent] += beyond[node]
        loads = np.array(beyond)

        own = np.ones(len(link_at), bool)  # by segment: whether it differs from the one before it
        own[:chained] = loads[topology.start[:chained]] > 0
        own[bounds[:-1]] = True
        own[:chained] |= _crests(model, own[:chained])
        stands_for = np.maximum.accumulate(np.where(own, np.arange(len(own)), 0)).tolist()
        leading_to = np.full(len(loads), -1)
        leading_to[nodes] = np.arange(chained, len(own))
        same = np.flatnonzero((loads[nodes] == loads[parents]) & (leading_to[parents] >= 0))
        for segment, before in zip((chained + same).tolist(), leading_to[parents[same]].tolist(), strict=True):
            stands_for[segment] = stands_for[before]
        self._element = np.append(np.arange(len(topology.tables.targets)), -1)  # the last place serves the padding
        element = np.where((np.arange(len(own)) >= chained) & (loads[topology.end] == 0), -1, link_at[stands_for])
        self._element[:links] = element[topology.segment_of[:links]]
        switched = model.scope.equipment.switched  # a rule may read their state
        alike = np.isin(self._element, switched).nonzero()[0]
        self._element[alike] = alike
        self._element[switched] = switched
        stuck_open = np.full(len(model.network.graph.stuck_open), 1e9)
        self._diverted_flow = np.concatenate([np.nan_to_num(diverted_flow, posinf=1e9), stuck_open, [0.0]])

    def distinct(self, failures: Ints, times: Ints | None = None) -> tuple[Ints, Ints, Ints]:
        """One of each kind of case, in the order to solve them; the failures as they are solved; each case's place.

        A batch lasts as long as its slowest case, and cases that move like flows need like numbers of steps.
        """
        failures = np.sort(self._element[failures], axis=1)
        keys = failures if times is None else np.column_stack([failures, times])
        order = np.lexsort((*keys.T, self._diverted_flow[failures].sum(axis=1)))
        is_new = np.append(True, (keys[order[1:]] != keys[order[:-1]]).any(axis=1))[: len(order)]
        place = np.empty(len(order), np.int64)
        place[order] = np.cumsum(is_new) - 1
        return order[is_new], failures[order[is_new]], place


def _crests(model: Model, begins_run: Flags) -> Flags:
    """By segment of a chain: whether it starts so high above an end of its run that it could stand in a vacuum."""
    topology, chained, instant = model.topology, len(begins_run), model.network.instant
    elevation = model.in_order(instant.elevation)
    top = elevation.tolist()  # with the branches beyond each node
    for parent, node in zip(
        topology.start[chained:][::-1].tolist(), topology.end[chained:][::-1].tolist(), strict=True
    ):
        top[parent] = max(top[parent], top[node])
    firsts = np.flatnonzero(begins_run)
    lasts = np.append(firsts[1:], chained)[: len(firsts)] - 1
    foot = np.minimum(elevation[topology.start[firsts]], elevation[topology.end[lasts]]).repeat(lasts + 1 - firsts)
    crests: Flags = (foot - np.take(top, topology.start[:chained])) * instant.weight < VACUUM
    return crests
