"""What joins what in a network, by number."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from fluidgraph_core.arrays import Ints
from fluidgraph_core.model.elements import REGULATOR_TYPES, Group, Link, Node
from fluidgraph_core.model.traversal import Neighbours, neighbours_of

T = TypeVar("T")
STUCK_OPEN = "open:"
"""Before a valve's id, this names the failure in which it is wide open."""


class Graph:
    def __init__(self, nodes: Sequence[Node], links: Sequence[Link], groups: Sequence[Group] = ()) -> None:
        self.node_ids = [node.id for node in nodes]
        self.link_ids = [link.id for link in links]
        self.node_index = {id: index for index, id in enumerate(self.node_ids)}
        self.link_index = {id: index for index, id in enumerate(self.link_ids)}
        self.start: Ints = np.array([self.node_index[link.start] for link in links], np.int64)
        self.end: Ints = np.array([self.node_index[link.end] for link in links], np.int64)
        special = [(number, link) for number, link in enumerate(links) if link.type != "pipe"]
        exchangers = [(number, link.role) for number, link in special if link.type == "exchanger"]
        self.exchangers: Ints = np.array([number for number, role in exchangers if role != "plant"], np.int64)
        """Those that are loads."""
        self.plant_units: Ints = np.array([number for number, role in exchangers if role == "plant"], np.int64)
        regulators = (number for number, link in special if link.type in REGULATOR_TYPES)
        self.stuck_open: dict[int, int] = dict(enumerate(regulators, len(links) + len(nodes)))
        """The valve of each failure `open:ID`. These are numbered after the elements, whose numbers name their own."""
        self.groups: dict[int, Group] = dict(enumerate(groups, len(links) + len(nodes) + len(self.stuck_open)))
        """By the number of their failure, which comes last."""
        self.group_index = {group.id: number for number, group in self.groups.items()}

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
        """The name of each element and further failure. An id has a prefix where a link and a node share it."""
        links = [f"link:{id}" if id in self.node_index else id for id in self.link_ids]
        nodes = [f"node:{id}" if id in self.link_index else id for id in self.node_ids]
        stuck_open = [STUCK_OPEN + self.link_ids[valve] for valve in self.stuck_open.values()]
        return [*links, *nodes, *stuck_open, *self.group_index]

    def element_of(self, failure: int) -> int:
        return self.stuck_open.get(failure, failure)

    def target(self, name: str) -> int:
        """The link or, failing that, the source that a control names."""
        return self.link_index[name] if name in self.link_index else self.matches(name)[0]

    def matches(self, reference: str) -> list[int]:
        """The elements that a reference could mean."""
        links, nodes = named_by(reference, self.link_index, self.node_index)
        return [*links, len(self.link_ids) + nodes[0]] if nodes else links


def named_by(reference: str, links: Mapping[str, T], nodes: Mapping[str, T]) -> tuple[list[T], list[T]]:
    """The link and the node, if any, that an id, `link:ID` or `node:ID` could mean. An id as it stands comes first."""
    link = node = reference
    if reference not in links and reference not in nodes:
        link, node = reference.removeprefix("link:"), reference.removeprefix("node:")
    return [links[link]] if link in links else [], [nodes[node]] if node in nodes else []
