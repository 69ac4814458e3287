"""The links whose failure cuts off the same loads whatever the pumps and valves do."""

import numpy as np

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.model import groups, neighbours_of
from fluidgraph_plugins.solvers.branches import number_branches
from fluidgraph_plugins.solvers.looped.kernels.records import Singles
from fluidgraph_plugins.solvers.looped.planning import Model


class PlainLinks:
    """Among the links that are `always_open`, those in a loop of such links, and those of dead-end branches."""

    def __init__(self, model: Model, always_open: Flags) -> None:
        topology, edges, edge_of = model.topology, model.plan.edges, model.plan.topology.edge_of
        links, chained = len(always_open), len(edge_of)
        plain = np.zeros(len(topology.start), bool)
        plain[topology.segment_of[:links]] = always_open
        plain[topology.segment_of[[link for link in model.scope.equipment.actuator if link < links]]] = False
        usable = np.flatnonzero(np.logical_and.reduceat(plain[:chained], edges["first"]))
        in_loop = np.zeros(len(edges), bool)
        in_loop[usable] = _in_loops(len(model.plan.passes_through), edges[["start", "end"]][usable].tolist())
        self.flags: Flags = np.append(in_loop[edge_of], plain[chained:])[topology.segment_of[:links]]
        self.in_loop: Flags = self.flags & (topology.segment_of[:links] < chained)
        """These two are by link."""

        pairs = list(zip(topology.end[chained:].tolist(), topology.start[chained:].tolist(), strict=True))
        place, size = number_branches(len(topology.number), pairs)
        places = np.array(place)[topology.number[model.scope.loads]]
        self._loads = np.argsort(places, kind="stable")
        tips = topology.end[topology.segment_of[:links]]
        first = np.array(place)[tips]
        bounds = np.searchsorted(places[self._loads], [first, first + np.array(size)[tips]])
        self._bounds = bounds.T * (topology.segment_of[:links] >= chained)[:, np.newaxis]

    def cut_off_by(self, link: int) -> Ints:
        """Places in the list of loads."""
        first, last = self._bounds[link].tolist()
        return self._loads[first:last]

    def count_cut_off(self, links: Ints, among: Flags | None = None) -> Ints:
        chosen = np.ones(len(self._loads), bool) if among is None else among[self._loads]
        first, last = np.append(0, np.cumsum(chosen))[self._bounds[links].T]
        counts: Ints = last - first
        return counts

    def sum_cut_off(self, links: Ints, values: Singles) -> Floats:
        """From [row, load] to [row, link], for links that each cut off some load."""
        first, last = self._bounds[links].T
        starts = np.cumsum(last - first) - (last - first)
        loads = self._loads[np.arange((last - first).sum()) + np.repeat(first - starts, last - first)]
        sums: Floats = np.add.reduceat(values[:, loads], starts, axis=1, dtype=float)
        return sums


def _in_loops(nodes: int, ends: list[tuple[int, int]]) -> Flags:
    """Each edge outside a spanning forest closes one loop, with the forest's edges between its two ends."""
    came_by = {node: edge for group in groups(neighbours_of(nodes, ends), range(nodes)) for node, edge in group.items()}
    looped, open_loops = np.ones(len(ends), bool), [0] * nodes
    for bit, edge in enumerate(set(range(len(ends))).difference(came_by.values())):
        for node in ends[edge]:
            open_loops[node] ^= 1 << bit
    for node, edge in reversed(came_by.items()):
        if edge >= 0:
            looped[edge] = open_loops[node] != 0
            open_loops[sum(ends[edge]) - node] ^= open_loops[node]
            open_loops[node] = 0
    return looped
