"""Solving for the flows of the valves that hold a head within a Newton step, and not one step late.

The node that such a valve holds is a fixed head to the linear system, and what it lacks must come through the valve.
That is drawn from the other side, perhaps through further valves. Only a few columns of the factor carry it, so
substituting through those again and again costs little beside another iteration.
"""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import held_node, weighed_imbalance
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, add, broadcast, fma, load, maximum, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import VALVE_TOLERANCE, Work
from fluidgraph_plugins.solvers.looped.kernels.records import PRV, Plan, Rows

_MOST_ROUNDS = 8


@inlined
def _substitute_back(plan: Plan, work: Work, matrix: Rows) -> None:
    factor = plan.topology.factor
    for k in range(len(plan.valve_columns) - 1, -1, -1):
        i = plan.valve_columns[k]
        inflow = load(work.imbalance, i)
        for s in range(factor.columns[i], factor.columns[i + 1]):
            inflow = fma(load(matrix, s), load(work.trial_correction, factor.rows[s]), inflow)
        store(work.trial_imbalance, i, inflow)
        store(work.trial_correction, i, inflow * load(work.correction, i))
        store(work.added_inflow, i, 0.0)


@inlined
def _substitute_forward(plan: Plan, work: Work, matrix: Rows) -> None:
    factor = plan.topology.factor
    for i in plan.valve_columns:
        add(work.imbalance, i, load(work.added_inflow, i))
        head = load(work.added_inflow, i) * load(work.correction, i)
        for s in range(factor.columns[i], factor.columns[i + 1]):
            add(work.added_inflow, factor.rows[s], load(matrix, s) * head)


@inlined
def _pass_on_imbalances(plan: Plan, work: Work, lanes: int) -> Lanes:
    """Returns the error of head that they came to. No flow turns round: the status check sees what is left of that."""
    error = broadcast(0.0)
    for d in plan.head_valves:
        e, kind = plan.devices[d].edge, plan.devices[d].kind
        edge, holding = plan.edges[e], lanes & work.active[d] & ~work.blocked[e]
        if holding:
            flow, imbalance = load(work.flow, e), load(work.trial_imbalance, held_node(edge, kind))
            change = where(holding, maximum(imbalance * (-1.0 if kind == PRV else 1.0), 0.0 - flow), 0.0)
            add(work.flow, e, change)
            for node, inflow in ((edge.start, 0.0 - change), (edge.end, change)):
                add(work.added_inflow, node, inflow)
                add(work.trial_imbalance, node, inflow)
            error += where(holding, weighed_imbalance(change, flow), 0.0)
    return error


@kernel
def solve_valve_flows(plan: Plan, work: Work, matrix: Rows, lanes: int) -> None:
    """The matrix is factored, with its inverse pivots in `correction`, and `imbalance` has been substituted forward."""
    holding = 0
    for d in plan.head_valves:
        holding |= work.active[d] & ~work.blocked[plan.devices[d].edge]
    lanes &= holding
    for _round in range(_MOST_ROUNDS):
        if not lanes:
            return
        _substitute_back(plan, work, matrix)
        lanes &= _pass_on_imbalances(plan, work, lanes) > load(work.totals, VALVE_TOLERANCE)
        _substitute_forward(plan, work, matrix)
