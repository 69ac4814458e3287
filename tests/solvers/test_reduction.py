"""Reduction and ordering, against their definitions."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import splu

from fluidgraph_plugins.solvers.looped.ordering import sparse_pattern
from fluidgraph_plugins.solvers.looped.reduction import reduce


def random_graphs():
    """With parallel links, rings, lone nodes and separate parts, from empty to dense."""
    random = np.random.default_rng(5)
    for _ in range(400):
        count = random.integers(1, 40)
        start, end = random.integers(count, size=(2, int(count * random.choice([0, 0.8, 1.1, 1.5, 5]))))
        yield count, start[start != end], end[start != end], random


def test_the_pattern_is_what_eliminating_in_that_order_leaves():
    for count, start, end, _ in random_graphs():
        pattern = sparse_pattern(count, start, end)
        assert sorted(pattern.order) == list(range(count))
        joined = np.zeros((count, count), bool)
        joined[start, end] = joined[end, start] = True
        joined = joined[np.ix_(pattern.order, pattern.order)]
        for pivot in range(count):
            joined[pivot:, pivot:] |= np.outer(joined[pivot, pivot:], joined[pivot, pivot:])
        np.testing.assert_array_equal([pattern.columns, pattern.rows], np.nonzero(np.triu(joined, 1)))


def test_every_link_lies_once_in_a_chain_between_kept_nodes_or_in_a_branch_after_its_parent():
    for count, start, end, random in random_graphs():
        fixed = random.random(count) < 0.1
        keep = fixed | (random.random(count) < random.choice([0, 0.1, 1]))
        reduced = reduce(start, end, keep, fixed)
        assert sorted(reduced.node_at) == list(range(count))
        assert sorted(reduced.link_at) == list(range(len(start)))
        assert set(reduced.node_at[reduced.free : reduced.kept]) == set(np.flatnonzero(fixed))
        assert (reduced.number_of[keep] < reduced.kept).all()
        ends = reduced.number_of[[start[reduced.link_at], end[reduced.link_at]]]
        near, far = np.where(reduced.reversed, ends[::-1], ends)
        bounds = reduced.edge_bounds
        assert np.flatnonzero(near[: bounds[-1]] < reduced.kept).tolist() == bounds[:-1].tolist()
        assert (np.flatnonzero(far < reduced.kept) + 1).tolist() == bounds[1:].tolist()
        assert all(near[s + 1] == far[s] for s in range(bounds[-1]) if far[s] >= reduced.kept)
        assert far[far >= reduced.kept].tolist() == list(range(reduced.kept, count))
        assert (near < far)[bounds[-1] :].all()


@pytest.mark.parametrize("side", [40, 120])
def test_a_grid_fills_in_within_a_tenth_of_superlus_minimum_degree(side):
    node = np.arange(side * side).reshape(side, side)
    start, end = np.append(node[:, :-1], node[:-1]), np.append(node[:, 1:], node[1:])
    joined = sparse.csc_array((np.ones(len(start)), (start, end)), shape=(node.size, node.size))
    theirs = splu(5 * sparse.eye_array(node.size, format="csc") - joined - joined.T, permc_spec="MMD_AT_PLUS_A")
    assert len(sparse_pattern(node.size, start, end).rows) < 1.1 * (theirs.L.nnz - node.size)
