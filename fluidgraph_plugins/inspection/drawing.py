"""The network as it is drawn, in the units of its coordinates."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Flags, Floats, Ints, floats
from fluidgraph_core.model import walk

_NEAR = 10
"""Links that stay within so many gaps of a node are the parts of one fitting or station."""
_MOST_AT_A_SPOT = 6


class Drawing:
    """Get it with `network.derived(Drawing)`. Nodes without coordinates, and their links, are left out."""

    def __init__(self, network: Network) -> None:
        self._network, graph = network, network.graph
        self.points = np.column_stack([floats([n.x for n in network.nodes]), floats([n.y for n in network.nodes])])
        bends = np.array([len(link.vertices) for link in network.links], np.int64)
        owners = np.repeat(np.arange(len(bends)), bends + 2)
        last = np.cumsum(bends + 2) - 1
        first, course = last - bends - 1, np.empty((len(owners), 2))
        is_bend = np.ones(len(owners), bool)
        is_bend[first] = is_bend[last] = False
        course[first], course[last] = self.points[graph.start], self.points[graph.end]
        course[is_bend] = np.array([point for link in network.links for point in link.vertices]).reshape(-1, 2)
        within = owners[1:] == owners[:-1]
        pieces, owners = np.stack([course[:-1], course[1:]], axis=1)[within], owners[1:][within]
        sizes = np.hypot(*(pieces[:, 1] - pieces[:, 0]).T)
        self.lengths: Floats = np.bincount(owners, sizes, len(bends)).astype(float)
        """By link, as drawn; NaN where that is not known."""
        is_pipe = np.array([link.type == "pipe" for link in network.links], bool)
        drawn = is_pipe & (self.lengths > 0)
        kept = drawn[owners] & (sizes > 0)
        self.pieces: Floats = pieces[kept]
        """[piece, end, axis]: the straight pieces of the pipes."""
        self.owners: Ints = owners[kept]
        self.usual_length = float(np.median(self.lengths[drawn])) if drawn.any() else 0.0

    @cached_property
    def dead_ends(self) -> Ints:
        """The junctions and loads at which a single pipe ends."""
        network, graph = self._network, self._network.graph
        degrees = np.bincount(np.concatenate([graph.start, graph.end]), minlength=len(network.nodes))
        degrees[network.instant.sources] = 0
        ends = np.flatnonzero((degrees == 1) & ~np.isnan(self.points).any(axis=1)).tolist()
        return np.array([k for k in ends if network.links[graph.neighbours[k][0][0]].type == "pipe"], np.int64)

    def nearly_touching(self, gap: float) -> dict[int, int]:
        """By dead end: a node within the gap, to which no short way leads."""
        import shapely

        if not (gap and len(self.dead_ends)):
            return {}
        placed = np.flatnonzero(self._uncrowded)
        ends, found = self._near(shapely.STRtree(shapely.points(self.points[placed])), gap)
        pairs = zip(ends.tolist(), placed[found].tolist(), strict=True)
        return {end: node for end, node in pairs if node != end and node not in self._close_to(end, gap)}

    def stopping_on_pipes(self, gap: float) -> dict[int, int]:
        """By dead end: a pipe that passes within the gap, to which no short way leads."""
        if not (gap and len(self.dead_ends)):
            return {}
        ends, found = self._near(self._tree, gap)
        pairs, graph = zip(ends.tolist(), self.owners[found].tolist(), strict=True), self._network.graph
        own = {end: graph.neighbours[end][0][0] for end in ends.tolist()}
        return {
            end: k for end, k in pairs if k != own[end] and self._close_to(end, gap).keys().isdisjoint(graph.ends[k])
        }

    def crossings(self, pieces: Ints) -> Ints:
        """How many other pipes each of some pieces crosses."""
        asked, found = self._tree.query(self._tree.geometries[pieces], "crosses")
        pairs = np.unique(np.column_stack([asked, self.owners[found]]), axis=0)
        return np.bincount(pairs[pairs[:, 1] != self.owners[pieces][pairs[:, 0]], 0], minlength=len(pieces))

    @cached_property
    def _tree(self) -> Any:
        import shapely

        return shapely.STRtree(shapely.linestrings(self.pieces))

    def _near(self, tree: Any, gap: float) -> tuple[Ints, Ints]:
        import shapely

        ends = self.dead_ends[self._uncrowded[self.dead_ends]]
        asked, found = tree.query(shapely.points(self.points[ends]), "dwithin", gap)
        return ends[asked], found

    @cached_property
    def _uncrowded(self) -> Flags:
        """By node: whether it has a place, and not the spot at which an editor heaps those that have none."""
        _spots, places, counts = np.unique(self.points @ [1, 1j], return_inverse=True, return_counts=True)
        uncrowded: Flags = (counts[places] <= _MOST_AT_A_SPOT) & ~np.isnan(self.points).any(axis=1)
        return uncrowded

    def _close_to(self, node: int, gap: float) -> dict[int, int]:
        """Its neighbour, and the nodes to which links lead that stay near it."""
        neighbours, spot = self._network.graph.neighbours, self.points[node]

        def stays_near(_link: int, _node: int, other: int) -> bool:
            return math.dist(self.points[other], spot) <= _NEAR * gap

        return walk(neighbours, [node], stays_near) | {neighbours[node][0][1]: node}
