"""Choosing, among possible segments, some that hold every block once: a set-partitioning problem, for HiGHS."""

from typing import Any, NamedTuple

import numpy as np

from fluidgraph_core.arrays import Flags, Floats, Ints

_ALL_AT_ONCE, _PRICED_IN, _COLUMNS, _MOST_NODES = 3000, 300, (300, 1200), 200
_SCALE = 1e4
"""HiGHS stops at an absolute gap of 1e-6."""
_OPTIMAL, _INFEASIBLE = 0, 2
_SLACK = 1e-7


class Partition(NamedTuple):
    chosen: Ints | None
    """The columns. None if no partition was found."""
    is_least: bool
    """Whether no better one exists or, with none found, none at all."""
    promising: Ints
    """The columns that come nearest to improving on it, the nearest first."""


def least_partition(members: Any, objective: Floats | None, shares: Floats, allowed: Flags, start: Ints) -> Partition:
    """`members` is a sparse [block, column]. The `shares` of the budget that the chosen take add up to 1 at most.

    With no `objective`, any cheap partition will do. There may be 100,000 columns, but the linear relaxation is tight:
    it is solved by pricing columns in as needed, and only those of least reduced cost go into the integer problem.
    """
    from scipy.optimize import LinearConstraint, milp

    kept = np.flatnonzero(allowed)
    members, shares, start = members[:, kept], shares[kept], np.searchsorted(kept, start[allowed[start]])
    values = shares if objective is None else objective[kept] / (objective[kept].max(initial=0.0) or 1.0)
    bound, reduced = _relaxed(members, values, shares, start)
    order, best = np.argsort(reduced, kind="stable"), None
    most = 1 + _SLACK if objective is None else members.shape[0] + _SLACK
    for count in _COLUMNS:
        hopeful = order[bound + reduced[order] <= most]
        if not len(hopeful):
            return Partition(best, True, kept[order])
        columns = np.union1d(hopeful[:count], start)
        rows = [LinearConstraint(members[:, columns], 1, 1), LinearConstraint(shares[np.newaxis, columns], ub=1 + 1e-9)]
        limits = {"node_limit": _MOST_NODES, "mip_rel_gap": 0.05 if objective is None else 0.0}
        found = milp(values[columns] * _SCALE, constraints=rows, integrality=1, bounds=(0, 1), options=limits)
        if found.x is not None:
            best, most = kept[columns[found.x > 0.5]], found.fun / _SCALE - _SLACK
        if found.status in (_OPTIMAL, _INFEASIBLE) and np.count_nonzero(bound + reduced <= most) <= count:
            return Partition(best, True, kept[order])
        if best is not None and objective is None:
            break
    return Partition(best, False, kept[order])


def _relaxed(members: Any, objective: Floats, shares: Floats, columns: Ints) -> tuple[float, Floats]:
    """The least that fractions of columns come to, and each column's reduced cost. A block may be left out, dearly."""
    from scipy.optimize import linprog
    from scipy.sparse import hstack, identity

    blocks = members.shape[0]
    columns = np.arange(len(objective)) if len(objective) <= _ALL_AT_ONCE else columns
    while True:
        found = linprog(
            np.append(objective[columns], np.full(blocks, 2.0 * blocks)),
            np.append(shares[columns], np.zeros(blocks))[np.newaxis],
            [1 + 1e-9],
            hstack([members[:, columns], identity(blocks)]),
            np.ones(blocks),
        )
        reduced = objective - members.T @ found.eqlin.marginals - shares * found.ineqlin.marginals[0]
        better = np.setdiff1d(np.flatnonzero(reduced < -_SLACK), columns)
        if not len(better):
            return found.fun, reduced
        columns = np.union1d(columns, better[np.argsort(reduced[better], kind="stable")[:_PRICED_IN]])
