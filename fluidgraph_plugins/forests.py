"""A network as trees, for the tree solver and the checks that guard it."""

from weakref import WeakKeyDictionary

import numpy as np
from attrs import frozen

from fluidgraph_core import Situation
from fluidgraph_core.model import START, groups


@frozen
class Forest:
    """The part of a network that its running sources reach, as one spanning tree for each connected piece."""

    order: list[int]
    """The reached nodes, each after its parent."""
    parent: list[int]
    """By node; -1 for a root and for a node that is not reached."""
    parent_link: list[int]
    chords: list[int]
    """The links that each close a loop."""


_grown: WeakKeyDictionary[Situation, Forest] = WeakKeyDictionary()


def forest_of(situation: Situation) -> Forest:
    if situation not in _grown:
        _grown[situation] = _grow(situation)
    return _grown[situation]


def _grow(situation: Situation) -> Forest:
    graph, passable, roots = situation.network.graph, situation.passable.tolist(), np.flatnonzero(situation.running)
    parent, parent_link = [START] * len(graph.node_ids), [START] * len(graph.node_ids)
    order: list[int] = []
    for tree in groups(graph.neighbours, roots.tolist(), lambda link, _node, _other: passable[link]):
        order += tree
        for node, link in tree.items():
            if link != START:
                parent[node], parent_link[node] = sum(graph.ends[link]) - node, link
    closing = situation.passable & np.isin(graph.start, order)
    closing[[link for link in parent_link if link != START]] = False
    return Forest(order, parent, parent_link, np.flatnonzero(closing).tolist())
