"""What joins what in a network, by number."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from fluidgraph_core.arrays import Ints
from fluidgraph_core.model.elements import Link, Node
from fluidgraph_core.model.traversal import Neighbours, neighbours_of

T = TypeVar("T")


class Graph:
    def __init__(self, nodes: Sequence[Node], links: Sequence[Link]) -> None:
        self.node_ids = [node.id for node in nodes]
        self.link_ids = [link.id for link in links]
        self.node_index = {id: index for index, id in enumerate(self.node_ids)}
        self.link_index = {id: index for index, id in enumerate(self.link_ids)}
        self.start: Ints = np.array([self.node_index[link.start] for link in links], np.int64)
        self.end: Ints = np.array([self.node_index[link.end] for link in links], np.int64)
        self.exchangers: Ints = np.flatnonzero([link.type == "exchanger" for link in links])

    def drawing(self, loads: Ints) -> Ints:
        """The nodes in a whole list of loads. It ends with the exchangers, each entered as its inlet node."""
        return loads[: len(loads) - len(self.exchangers)]

    def load_ids(self, loads: Ints) -> list[str]:
        return [self.node_ids[k] for k in self.drawing(loads).tolist()] + [self.link_ids[k] for k in self.exchangers]

    @cached_property
    def ends(self) -> list[tuple[int, int]]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    @cached_property
    def neighbours(self) -> Neighbours:
        return neighbours_of(len(self.node_ids), self.ends)

    @cached_property
    def references(self) -> list[str]:
        """How to name each element, links first: its id, with a prefix where a link and a node share it."""
        links = [f"link:{id}" if id in self.node_index else id for id in self.link_ids]
        return links + [f"node:{id}" if id in self.link_index else id for id in self.node_ids]

    def target(self, name: str) -> int:
        """The link or, failing that, the source that a control names."""
        return self.link_index[name] if name in self.link_index else self.matches(name)[0]

    def matches(self, reference: str) -> list[int]:
        """The elements that a reference could mean."""
        links, nodes = named_by(reference, self.link_index, self.node_index)
        return links + [len(self.link_ids) + node for node in nodes]


def named_by(reference: str, links: Mapping[str, T], nodes: Mapping[str, T]) -> tuple[list[T], list[T]]:
    """The link and the node, if any, that an id, `link:ID` or `node:ID` could mean. An id as it stands comes first."""
    is_id = reference in links or reference in nodes
    link, node = (reference if is_id else reference.removeprefix(prefix) for prefix in ("link:", "node:"))
    return [links[link]] if link in links else [], [nodes[node]] if node in nodes else []
