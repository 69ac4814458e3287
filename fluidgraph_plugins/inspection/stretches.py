"""Pipes that share a fault because they follow each other."""

from collections.abc import Collection

from fluidgraph_core import Network
from fluidgraph_core.model import groups


def stretches(network: Network, links: Collection[int]) -> dict[int, int]:
    """By link: a number that it shares with those that it touches, directly or through others of them."""
    graph, chosen = network.graph, set(links)
    joined = groups(graph.neighbours, (graph.ends[k][0] for k in links), lambda link, *_ends: link in chosen)
    of_node = {node: number for number, nodes in enumerate(joined) for node in nodes}
    return {link: of_node[graph.ends[link][0]] for link in links}
