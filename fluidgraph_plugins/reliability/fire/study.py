"""Fire flow: the most that each node can draw on top of its demand, and what limits it."""

from collections.abc import Iterable
from typing import Unpack

from fluidgraph_core import Dimension, InputError, Network, Scenario
from fluidgraph_core.language import _
from fluidgraph_plugins.execution import Job, JobOptions
from fluidgraph_plugins.outages import instant_evaluator, varies_with_time, warm_situation
from fluidgraph_plugins.outages.fires import FireLimits
from fluidgraph_plugins.reliability.fire.hydrants import hydrant_numbers
from fluidgraph_plugins.reliability.fire.limits import (
    Quantity,
    drawing_nodes,
    have_pressure,
    most_flows,
    si_value,
    unwatched,
)
from fluidgraph_plugins.reliability.fire.result import FireFlowResult
from fluidgraph_plugins.reliability.fire.rows import tried_hydrants, unsolved_hydrant
from fluidgraph_plugins.reliability.fire.trials import FireConditions, Trials
from fluidgraph_plugins.simulation.instants import reach

MOST_CASES = 20_000_000


def fire_flow(
    network: Network,
    nodes: Iterable[str] | None = None,
    *,
    residual: Quantity,
    flow: Quantity | None = None,
    keep: Quantity | None = None,
    max_velocity: Quantity | None = None,
    with_failures: bool = False,
    scenario: str | Scenario | None = None,
    fail: Iterable[str] = (),
    marks_from: str | Scenario | None = None,
    solver: str | None = None,
    most_cases: int = MOST_CASES,
    **means: Unpack[JobOptions],
) -> FireFlowResult:
    """Try a fire at every junction, or at `nodes`, at peak demand unless the network was loaded with `at`.

    The hydrant must keep `residual`, and every load that has `keep` without the fire must keep that. With `marks_from`,
    a load counts only if it has `keep` in that scenario too. `flow` is the one that is required.
    """
    job = Job(**means)
    engine, solver = job.engine, "looped" if solver is None or solver == "auto" else solver
    engine.registry.get("fire_solvers", solver)
    residual = si_value(network, "residual", residual, Dimension.PRESSURE)
    keep = residual if keep is None else si_value(network, "keep", keep, Dimension.PRESSURE)
    flow = None if flow is None else si_value(network, "flow", flow, Dimension.FLOW)
    velocity = None if max_velocity is None else si_value(network, "max_velocity", max_velocity, Dimension.VELOCITY)
    numbers, fail = hydrant_numbers(network, nodes), [fail] if isinstance(fail, str) else [*fail]
    if at_peak := not network.is_instant and varies_with_time(network):
        with job:
            network = reach(engine, network, "peak")

    solved = engine.solve(warm_situation(engine, network, scenario, fail), solver)
    first = solved if marks_from is None else engine.solve(warm_situation(engine, network, marks_from, fail), solver)
    loads = drawing_nodes(solved.network)
    kept = have_pressure(solved, loads, keep) & (have_pressure(first, loads, keep) | (first.obstacle is not None))
    limits = FireLimits(residual, keep, loads[kept], None if velocity is None else most_flows(solved.network, velocity))
    evaluator = instant_evaluator(engine, solved.situation, solver, "fixed") if with_failures else None
    _refuse_too_many(len(numbers) * (1 + len(evaluator.candidates) if evaluator else 1), most_cases)

    ids, base = network.graph.node_ids, engine.result(solved)
    if solved.obstacle:
        low, hydrants = (), [unsolved_hydrant(ids[node]) for node in numbers.tolist()]
    else:
        low = tuple(ids[node] for node in loads[~kept].tolist())
        trials = Trials(FireConditions(engine, solved.situation, solver, limits, flow), job)
        hydrants = tried_hydrants(solved, trials, numbers, evaluator)
    return FireFlowResult(
        engine=engine,
        base=base,
        at_peak=at_peak,
        residual=residual,
        keep=keep,
        flow=flow,
        max_velocity=velocity,
        failures_tried=len(evaluator.candidates) if evaluator else None,
        already_low=low,
        hydrants=tuple(hydrants),
        warnings=(*unwatched(solved, low, limits), *base.warnings),
    )


def _refuse_too_many(total: int, most: int) -> None:
    if total > most:
        message = _("That is {total:,} cases, and the limit is {most:,}.").format(total=total, most=most)
        raise InputError.of("too_many_cases", message, _("Name the hydrants that matter with --nodes."))
