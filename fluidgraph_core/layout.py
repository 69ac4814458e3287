"""What joins what in a network, by number."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fluidgraph_core.arrays import Ints
from fluidgraph_core.collector import collector_paused
from fluidgraph_core.elements import Link, Node


class Layout:
    def __init__(self, nodes: Sequence[Node], links: Sequence[Link]) -> None:
        self.node_ids = [node.id for node in nodes]
        self.link_ids = [link.id for link in links]
        self.node_index = {id: index for index, id in enumerate(self.node_ids)}
        self.link_index = {id: index for index, id in enumerate(self.link_ids)}
        self.start: Ints = np.array([self.node_index[link.start] for link in links], np.int64)
        self.end: Ints = np.array([self.node_index[link.end] for link in links], np.int64)

    @cached_property
    @collector_paused()
    def neighbours(self) -> list[list[tuple[int, int]]]:
        """For each node, its links with the node at their other end."""
        around: list[list[tuple[int, int]]] = [[] for _ in self.node_ids]
        for link, (start, end) in enumerate(zip(self.start.tolist(), self.end.tolist(), strict=True)):
            around[start].append((link, end))
            around[end].append((link, start))
        return around

    @cached_property
    def references(self) -> list[str]:
        """How to name each element, links first: its id, with a prefix where a link and a node share it."""
        links = [f"link:{id}" if id in self.node_index else id for id in self.link_ids]
        return links + [f"node:{id}" if id in self.link_index else id for id in self.node_ids]

    def matches(self, reference: str) -> list[int]:
        """The elements that a reference could mean."""
        kinds = (("link:", self.link_index, 0), ("node:", self.node_index, len(self.link_ids)))
        return [first + index[reference] for _, index, first in kinds if reference in index] or [
            first + index[id] for prefix, index, first in kinds if (id := reference.removeprefix(prefix)) in index
        ]
