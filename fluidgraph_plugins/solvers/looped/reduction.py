"""Shrinking a network to the few nodes that Newton's method needs.

Dead-end branches leave the system, and links in series become one edge. `kernels.records` gives the numbering.
"""

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.solvers.looped.ordering import Pattern, minimum_degree


@frozen(eq=False)
class Reduction:
    free: int
    kept: int
    node_at: Ints
    """The network's node at each new number."""
    number_of: Ints
    link_at: Ints
    """The network's link at each segment."""
    reversed: Flags
    """By segment: whether it runs against its link."""
    edge_bounds: Ints
    """Edge e has the segments from `edge_bounds[e]` to the next bound."""
    pattern: Pattern


def reduce(start: Ints, end: Ints, keep: Flags, fixed: Flags) -> Reduction:
    """Nodes in `keep`, which include the `fixed` heads, stay whatever their degree."""
    count, far = len(keep), (start ^ end).tolist()  # far[link] ^ one end is the other
    degree = np.bincount(np.concatenate([start, end]), minlength=count)
    # With every removed link cancelled out of it, this leaves a tip's only link, or a chain node's other one.
    remaining = np.zeros(count, np.int64)
    for ends in (start, end):
        np.bitwise_xor.at(remaining, ends, np.arange(len(start)))
    degrees, links, keeps = degree.tolist(), remaining.tolist(), keep.tolist()
    tips, tip_links = _prune(np.flatnonzero((degree == 1) & ~keep).tolist(), degrees, links, far, keeps)

    in_core = np.ones(len(start), bool)
    in_core[tip_links] = False
    kept = np.array(degrees, np.int64) != 2
    kept[tips] = False
    keeps = (kept | keep).tolist()
    chains = _chains(np.flatnonzero(in_core).tolist(), start.tolist(), links, far, keeps)

    kept = np.array(keeps, bool)
    free = np.flatnonzero(kept & ~fixed)
    position = np.full(count, -1)
    position[free] = np.arange(len(free))
    ends = np.array([(nodes[0], nodes[-1]) for nodes, _ in chains], np.int64).reshape(-1, 2)
    inner = position[ends][(position[ends] >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1])]
    pattern = minimum_degree(len(free), inner[:, 0].tolist(), inner[:, 1].tolist())
    position[free[pattern.order]] = np.arange(len(free))

    # Edges follow the elimination, so that assembly walks memory in order.
    first_end = np.where(position[ends] < 0, count, position[ends]).min(axis=1)
    chains = [chains[index] for index in np.argsort(first_end, kind="stable").tolist()]
    inside = [node for nodes, _ in chains for node in nodes[1:-1]]
    node_at = np.concatenate([free[pattern.order], np.flatnonzero(fixed), np.array(inside + tips[::-1], np.int64)])
    link_at = np.array([link for _, path in chains for link in path] + tip_links[::-1], np.int64)
    towards = np.array([node for nodes, _ in chains for node in nodes[1:]] + tips[::-1], np.int64)
    bounds = np.cumsum([0, *(len(path) for _, path in chains)])
    return Reduction(
        len(free), int(kept.sum()), node_at, np.argsort(node_at), link_at, end[link_at] != towards, bounds, pattern
    )


def _prune(
    leaves: list[int], degrees: list[int], links: list[int], far: list[int], keep: list[bool]
) -> tuple[list[int], list[int]]:
    """Remove dead ends, tip first. Returns the removed nodes with the link that each hung on."""
    tips, tip_links = [], []
    for node in leaves:
        while degrees[node] == 1 and not keep[node]:
            link = links[node]
            tips.append(node)
            tip_links.append(link)
            degrees[node] = 0
            node ^= far[link]
            degrees[node] -= 1
            links[node] ^= link
    return tips, tip_links


def _chains(
    core: list[int], start: list[int], links: list[int], far: list[int], keep: list[bool]
) -> list[tuple[list[int], list[int]]]:
    """The nodes and links of each path between kept nodes. A ring with none gets one."""
    chains, used = [], set()
    at_kept_node = (link for link in core if keep[start[link]] or keep[start[link] ^ far[link]])
    for link in (*at_kept_node, *core):
        if link in used:
            continue
        node = start[link] ^ far[link] if keep[start[link] ^ far[link]] and not keep[start[link]] else start[link]
        keep[node] = True
        nodes, path = [node, node := node ^ far[link]], [link]
        while not keep[node]:
            link ^= links[node]
            node ^= far[link]
            nodes.append(node)
            path.append(link)
        used.update(path)
        chains.append((nodes, path))
    return chains
