"""Finding the dead-end branches of a network, and the chains of links in series that remain."""

from typing import NamedTuple

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel


class Walk(NamedTuple):
    start: Ints
    end: Ints
    degree: Ints
    links: Ints
    """By node: the xor of its remaining links. That is a tip's only link, and gives a chain node's other one."""
    kept: Flags
    used: Flags
    path: Ints
    towards: Ints
    """These two list every link, and the node it leads to: the chains, then the branches, each after its parent."""
    bounds: Ints
    origins: Ints
    """These two are by chain: where it begins in `path`, and at which node."""


@entry_point
def find_chains(walk: Walk) -> int:
    """Given the nodes that must be `kept`, fill in the rest of `walk`. Returns the number of chains."""
    for link in range(len(walk.start)):
        for node in (walk.start[link], walk.end[link]):
            walk.degree[node] += 1
            walk.links[node] ^= link
    _prune(walk)
    chains = 0
    for rings_too in (False, True):
        for link in range(len(walk.start)):
            start, end = walk.start[link], walk.end[link]
            if not walk.used[link] and (walk.kept[start] or walk.kept[end] or rings_too):
                _follow(walk, chains, link, end if walk.kept[end] and not walk.kept[start] else start)
                chains += 1
    return chains


@kernel
def _prune(walk: Walk) -> None:
    """Remove dead ends, tip first, and keep the nodes that are then not just a joint between two links."""
    place = len(walk.path)
    for tip in range(len(walk.kept)):
        node = tip
        while walk.degree[node] == 1 and not walk.kept[node]:
            link, place = walk.links[node], place - 1
            walk.path[place], walk.towards[place], walk.used[link], walk.degree[node] = link, node, True, -1
            node ^= walk.start[link] ^ walk.end[link]
            walk.degree[node] -= 1
            walk.links[node] ^= link
    for node in range(len(walk.kept)):
        walk.kept[node] |= walk.degree[node] == 0 or walk.degree[node] > 2


@kernel
def _follow(walk: Walk, chain: int, link: int, node: int) -> None:
    """List the links from `node` to the next kept one. A ring with no kept node gets one."""
    place, walk.origins[chain], walk.kept[node] = walk.bounds[chain], node, True
    while True:
        node ^= walk.start[link] ^ walk.end[link]
        walk.path[place], walk.towards[place], walk.used[link], place = link, node, True, place + 1
        if walk.kept[node]:
            break
        link ^= walk.links[node]
    walk.bounds[chain + 1] = place
