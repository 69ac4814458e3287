"""Solving for the head corrections: a sparse LDLᵀ factorisation of a matrix of conductances.

A pivot is formed as the sum of a node's conductances, never by subtraction. So nothing cancels, however unlike the
links are, and a pivot is exactly zero just where a zone has no fixed head.
"""

import numpy as np

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, fused, larger, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import SHORT_COLUMN, Plan


@kernel
def eliminate(plan: Plan, work: Work) -> int:
    """Turn `excess` into `correction`, and return the lanes in which some supplied zone has no fixed head.

    Held nodes and the last node of such a zone keep their heads; their `excess` is then what they cannot pass on.
    """
    n, factor = plan.topology.free, plan.topology.factor
    columns, rows, matrix, excess = factor.columns, factor.rows, work.matrix, work.excess
    inverses, slot_of = work.correction, work.queue
    drifting, pushed = 0, 0
    for i in range(n):
        first, last = columns[i], columns[i + 1]
        ground, inflow = load(matrix, i), load(excess, i)
        if factor.pull_bounds[i] < factor.pull_bounds[i + 1]:
            for s in range(first, last):
                slot_of[rows[s]] = s
        for u in range(factor.pull_bounds[i], factor.pull_bounds[i + 1]):
            s, column = factor.pulls[u, 0], factor.pulls[u, 1]
            conductance = load(matrix, s)
            weight = conductance * load(inverses, column)
            ground = fused(conductance, load(matrix, column), ground)
            inflow = fused(weight, load(excess, column), inflow)
            for t in range(s + 1, columns[column + 1]):
                add(matrix, slot_of[rows[t]], weight * load(matrix, t))
        pivot = ground
        for s in range(first, last):
            pivot += load(matrix, s)
        held, loose = work.held[i], pivot <= 0.0
        inverse = where(held | loose, 0.0, 1.0 / pivot)
        grounded = where(held, 1.0, ground * inverse)  # the part that leads to fixed heads
        store(inverses, i, inverse)
        store(matrix, i, grounded)
        store(excess, i, inflow)
        adrift = loose & ~held & work.alive[i]
        work.adrift[i], drifting = adrift, drifting | adrift
        for s in range(first, last if last - first <= SHORT_COLUMN else first):
            conductance = load(matrix, s)
            weight = conductance * inverse
            add(matrix, rows[s], conductance * grounded)
            add(excess, rows[s], weight * inflow)
            for t in range(s + 1, last):
                add(matrix, factor.pushes[np.uint64(pushed)], weight * load(matrix, t))
                pushed += 1
    for i in range(n - 1, -1, -1):
        inflow = load(excess, i)
        for s in range(columns[i], columns[i + 1]):
            inflow = fused(load(matrix, s), load(work.correction, rows[s]), inflow)
        store(excess, i, inflow)
        store(work.correction, i, inflow * load(inverses, i))
    return drifting


@kernel
def label_drifting(plan: Plan, work: Work) -> None:
    """Put in `field`, for each kept node, the number of its zone if that has no fixed head, and else -1."""
    factor = plan.topology.factor
    for i in range(len(work.head) - 1, -1, -1):
        zone = where(work.adrift[i], i, -1.0)
        if i < plan.topology.free:
            for s in range(factor.columns[i], factor.columns[i + 1]):
                joined = (load(work.matrix, s) > 0.0) & ~work.held[i]
                zone = where(joined, larger(zone, load(work.field, factor.rows[s])), zone)
        store(work.field, i, zone)
