"""Which pipes to replace for less risk: those whose own failures cost most, and those that throttle a detour."""

from collections.abc import Iterator

import numpy as np

from fluidgraph_core import InputError, Situation
from fluidgraph_plugins.clock import YEAR
from fluidgraph_plugins.reliability.investment.head_losses import Upsizing, losses_towards
from fluidgraph_plugins.reliability.investment.ledger import Ledger
from fluidgraph_plugins.reliability.investment.projects import Programme
from fluidgraph_plugins.reliability.investment.repairs import Design, RepairGoal
from fluidgraph_plugins.simulation.instants import reach

_POINTS, _WORST_REPAIRS, _DETOURS = 8, 12, 6


def renew_pipes(ledger: Ledger, goal: RepairGoal, programme: Programme) -> bool:
    """Try the detours that are worth widening, and after each the renewals that the rest of the money buys."""
    design = goal.design(programme)
    ledger.score(programme)
    design.found.solve(failure.repair for failure in design.failures if failure.repair)
    order, starts = _by_promise(ledger, goal, design), [programme]
    upsizing = Upsizing(ledger, programme, [*_wants(goal, design)])
    for _step in range(_DETOURS):
        if upsizing.meet_another() and ledger.gain(starts[-1], upsizing.programme):
            starts.append(upsizing.programme)
    for start in starts:
        steps, taken = [start], {ledger.catalogue.projects[number].pipe for number in start}
        for number in order:
            if (pipe := ledger.catalogue.projects[number].pipe) not in taken and ledger.affords(steps[-1] | {number}):
                steps.append(ledger.catalogue.joined(steps[-1], [number]))
                taken.add(pipe)
        for step in (*(steps[:: -(-len(steps) // _POINTS)] if start is programme else ()), steps[-1]):
            ledger.score(step)
    return False


def _by_promise(ledger: Ledger, goal: RepairGoal, design: Design) -> list[int]:
    """The replacements that would lessen their own pipe's part, if no flow changed; the best for its cost first."""
    failures, promise = {failure.element: failure for failure in design.failures}, {}
    for number, project in enumerate(ledger.catalogue.projects):
        if project.pipe is not None and (failure := failures.get(project.pipe)) and failure.repair:
            new, value = project.changes[project.pipe], goal.value(failure, design.found)
            left = new.get("repair_time", failure.repair.seconds) / failure.repair.seconds
            if "failure_rate" in new and failure.per_year and not goal.is_worst:
                left *= new["failure_rate"] * YEAR / failure.per_year
            if value and left < 1:
                promise[number] = (
                    (value, -project.cost) if goal.is_worst else (value * (1 - left) / max(project.cost, 1e-100), 0)
                )
    return sorted(promise, key=promise.__getitem__, reverse=True)


def _wants(goal: RepairGoal, design: Design) -> Iterator[list[tuple[float, dict[int, float]]]]:
    """For the repairs that do most harm: what the lowest load that still has water lacks at peak demand."""
    evaluator, situation = design.found.evaluator, design.situation
    try:
        network = reach(evaluator.engine, situation.network, "peak") if evaluator.over_time else situation.network
    except InputError:  # normal running has no solution
        return
    ranked = sorted(design.failures, key=lambda failure: -goal.value(failure, design.found))
    nodes = network.graph.drawing(evaluator.loads)
    for repair in [*dict.fromkeys(failure.repair for failure in ranked if failure.repair)][:_WORST_REPAIRS]:
        harmed = nodes[design.found[repair].harmed[design.found[repair].harmed < len(nodes)]]
        solved = evaluator.engine.solve(Situation(network, failed=frozenset(repair.stopped)))
        lacking = np.nan_to_num(
            np.nan_to_num(network.instant.node_min_pressure[harmed]) - solved.state.pressure[harmed]
        )
        if not solved.obstacle and lacking.max(initial=0.0) > 0:
            yield [(lacking.max(), losses_towards(solved, harmed.item(lacking.argmax())))]
