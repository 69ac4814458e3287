"""Solving for the head corrections: a sparse LDLᵀ factorisation of a matrix of conductances.

A pivot is formed as the sum of a node's conductances, never by subtraction. So nothing cancels, however unlike the
links are, and a pivot is exactly zero just where a zone has no fixed head.
"""

import numpy as np

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, add, fma, load, maximum, rarely, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import SHORT_COLUMN, Factor, Plan, Rows
from fluidgraph_plugins.solvers.looped.kernels.valve_flows import solve_valve_flows


@inlined
def _source(factor: Factor, work: Work, matrix: Rows, u: int) -> tuple[int, Lanes]:
    slot = int(factor.pulls[u, 0])
    return slot, load(matrix, slot) * load(work.correction, factor.pulls[u, 1])


@inlined
def _four_alike(factor: Factor, u: int, rest: int) -> bool:
    """Whether four pulls are of columns with the same rows: each is the next one's child, and the last has no more."""
    column = factor.pulls[u, 1]
    alike = factor.pulls[u + 3, 1] == column + 3 and factor.columns[column + 4] - factor.pulls[u + 3, 0] == rest
    for child in range(column, column + 3):
        alike &= factor.rows[factor.columns[child]] == child + 1
    return bool(alike)


@kernel
def _pull(factor: Factor, work: Work, matrix: Rows, i: int) -> None:
    """Add to column i what the long columns before it leave there; in a mesh, mostly four at a time."""
    slot_of, u, last = work.slot_of, int(factor.pull_bounds[i]), int(factor.pull_bounds[i + 1])
    for s in range(factor.columns[i], factor.columns[i + 1]):
        slot_of[factor.rows[s]] = s
    ground, inflow = load(matrix, i), load(work.imbalance, i)
    for pull in range(u, last):
        conductance, column = load(matrix, factor.pulls[pull, 0]), factor.pulls[pull, 1]
        ground = fma(conductance, load(matrix, column), ground)
        inflow = fma(conductance * load(work.correction, column), load(work.imbalance, column), inflow)
    store(matrix, i, ground)
    store(work.imbalance, i, inflow)
    while u < last:
        a, of_a = _source(factor, work, matrix, u)
        rows = factor.rows[a : factor.columns[factor.pulls[u, 1] + 1]]
        if u + 3 < last and _four_alike(factor, u, len(rows)):
            (b, of_b), (c, of_c) = _source(factor, work, matrix, u + 1), _source(factor, work, matrix, u + 2)
            (d, of_d), u = _source(factor, work, matrix, u + 3), u + 4
            for t in range(1, len(rows)):
                pair = fma(of_a, load(matrix, a + t), of_b * load(matrix, b + t))
                add(matrix, slot_of[rows[t]], fma(of_c, load(matrix, c + t), fma(of_d, load(matrix, d + t), pair)))
        else:
            for t in range(1, len(rows)):
                add(matrix, slot_of[rows[t]], of_a * load(matrix, a + t))
            u += 1


@kernel
def eliminate(plan: Plan, work: Work, coupled: int) -> int:
    """Turn `imbalance` into `correction`, and return the lanes in which some supplied zone has no fixed head.

    Held nodes and the last node of such a zone keep their heads; their `imbalance` is then what they cannot pass on.
    In the lanes `coupled`, the valves that hold them take their flows first.
    """
    single, free = work.single_matrix, plan.topology.free
    if not len(single):
        return _eliminate(plan, work, work.matrix, coupled)
    for s in range(len(single)):
        single[s] = work.matrix[s, 0] if s < free else 0.0
    for e in range(len(plan.edges)):
        if plan.edges[e].slot >= free:
            single[plan.edges[e].slot] += work.conductance[e, 0]
    return _eliminate(plan, work, single, coupled)


@kernel
def _eliminate(plan: Plan, work: Work, matrix: Rows, coupled: int) -> int:
    n, factor = plan.topology.free, plan.topology.factor
    columns, rows, imbalance, inverses = factor.columns, factor.rows, work.imbalance, work.correction
    floating, pushed = 0, 0
    work.floating_root[:] = 0
    for i in range(n):
        first, last = columns[i], columns[i + 1]
        if rarely(factor.pull_bounds[i] < factor.pull_bounds[i + 1]):
            _pull(factor, work, matrix, i)
        pivot = ground = load(matrix, i)
        for s in range(first, last):
            pivot += load(matrix, s)
        inverse, held, singular = 1.0 / pivot, work.head_held[i], pivot <= 0.0
        grounded = ground * inverse  # the part that leads to fixed heads
        if rarely(held | singular):
            inverse, grounded = where(held | singular, 0.0, inverse), where(held, 1.0, where(singular, 0.0, grounded))
            work.floating_root[i] = singular & ~held & work.connected[i]
            floating |= work.floating_root[i]
        store(inverses, i, inverse)
        if rarely(last - first > SHORT_COLUMN):
            store(matrix, i, grounded)
            continue
        head = load(imbalance, i) * inverse
        for s in range(first, last):
            conductance, row = load(matrix, s), rows[s]
            store(matrix, row, fma(conductance, grounded, load(matrix, row)))
            store(imbalance, row, fma(conductance, head, load(imbalance, row)))
            weight = conductance * inverse
            for t in range(s + 1, last):
                slot, pushed = factor.pushes[np.uint64(pushed)], pushed + 1
                store(matrix, slot, fma(weight, load(matrix, t), load(matrix, slot)))
    solve_valve_flows(plan, work, matrix, coupled)
    for i in range(n - 1, -1, -1):
        inflow = load(imbalance, i)
        for s in range(columns[i], columns[i + 1]):
            inflow = fma(load(matrix, s), load(work.correction, rows[s]), inflow)
        store(imbalance, i, inflow)
        store(work.correction, i, inflow * load(inverses, i))
    return floating


@kernel
def label_floating_zones(plan: Plan, work: Work) -> None:
    """Put in `zone`, for each kept node, the number of its zone if that has no fixed head, and else -1."""
    factor = plan.topology.factor
    for i in range(len(work.head) - 1, -1, -1):
        zone = where(work.floating_root[i], i, -1.0)
        if i < plan.topology.free:
            for s in range(factor.columns[i], factor.columns[i + 1]):
                conductance = load(work.single_matrix, s) if len(work.single_matrix) else load(work.matrix, s)
                joined = (conductance > 0.0) & ~work.head_held[i]
                zone = where(joined, maximum(zone, load(work.zone, factor.rows[s])), zone)
        store(work.zone, i, zone)
