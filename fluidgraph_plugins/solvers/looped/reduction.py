"""Shrinking a network to the few nodes that Newton's method needs.

Dead-end branches leave the system, and links in series become one edge. `kernels.records` gives the numbering.
"""

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.solvers.looped.kernels.setup.chains import Walk, find_chains
from fluidgraph_plugins.solvers.looped.ordering import SparsityPattern, inverse, sparse_pattern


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
    pattern: SparsityPattern


def reduce(start: Ints, end: Ints, keep: Flags, fixed: Flags) -> Reduction:
    """Nodes in `keep`, which include the `fixed` heads, stay whatever their degree."""
    walk, bounds = _walk(start, end, keep)
    chain_ends = np.array([walk.origins[: len(bounds) - 1], walk.towards[bounds[1:] - 1]])

    free = np.flatnonzero(walk.kept & ~fixed)
    position = np.full(len(keep), len(keep))
    position[free] = np.arange(len(free))
    first, last = position[chain_ends]
    inner = (np.maximum(first, last) < len(free)) & (first != last)
    pattern = sparse_pattern(len(free), first[inner], last[inner])
    position[free[pattern.order]] = np.arange(len(free))

    # Edges follow the elimination, so that assembly walks memory in order.
    chains = np.argsort(position[chain_ends].min(axis=0), kind="stable")
    lengths = np.diff(bounds)[chains]
    edge_bounds = np.concatenate([[0], lengths.cumsum()])
    places = np.arange(len(start))
    places[: bounds[-1]] += (bounds[chains] - edge_bounds[:-1]).repeat(lengths)
    link_at, towards = walk.path[places], walk.towards[places]
    node_at = np.concatenate([free[pattern.order], np.flatnonzero(fixed), towards[~walk.kept[towards]]])
    kept = int(walk.kept.sum())
    return Reduction(len(free), kept, node_at, inverse(node_at), link_at, end[link_at] != towards, edge_bounds, pattern)


def _walk(start: Ints, end: Ints, keep: Flags) -> tuple[Walk, Ints]:
    """The finished walk, and the bounds of its chains."""
    degree, links = np.zeros((2, len(keep)), np.int64)
    path, towards, origins = np.zeros((3, len(start)), np.int64)
    used, bounds = np.zeros(len(start), bool), np.zeros(len(start) + 1, np.int64)
    walk = Walk(np.array(start), np.array(end), degree, links, keep.copy(), used, path, towards, bounds, origins)
    return walk, bounds[: find_chains(walk) + 1]
