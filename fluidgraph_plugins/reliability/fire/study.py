"""Fire flow: the most that each node can draw on top of its demand, and what limits it."""

from collections.abc import Callable, Iterable

from fluidgraph_core import Dimension, Engine, InputError, Network, Scenario, default_engine
from fluidgraph_core.language import _
from fluidgraph_plugins.outages import Study, varies_with_time
from fluidgraph_plugins.outages.fires import FireLimits, FireSolver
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
from fluidgraph_plugins.reliability.fire.trials import Trials
from fluidgraph_plugins.reliability.running.run import checked_threads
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
    engine: Engine | None = None,
    threads: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    most_cases: int = MOST_CASES,
) -> FireFlowResult:
    """Try a fire at every junction, or at `nodes`, at peak demand unless the network was loaded with `at`.

    The hydrant must keep `residual`, and every load that has `keep` without the fire must keep that. With `marks_from`,
    a load counts only if it has `keep` in that scenario too. `flow` is the one that is required.
    """
    engine, solver = engine or default_engine(), "looped" if solver in (None, "auto") else solver
    fire_solver: FireSolver = engine.registry.get("fire_solvers", solver or "")
    residual = si_value(network, "residual", residual, Dimension.PRESSURE)
    keep = residual if keep is None else si_value(network, "keep", keep, Dimension.PRESSURE)
    flow = None if flow is None else si_value(network, "flow", flow, Dimension.FLOW)
    velocity = None if max_velocity is None else si_value(network, "max_velocity", max_velocity, Dimension.VELOCITY)
    threads = checked_threads(threads)
    numbers, fail = hydrant_numbers(network, nodes), [fail] if isinstance(fail, str) else [*fail]
    if at_peak := not network.is_instant and varies_with_time(network):
        network = reach(engine, network, "peak")

    solved = engine.solve(engine.situation(network, scenario, fail), solver)
    first = solved if marks_from is None else engine.solve(engine.situation(network, marks_from, fail), solver)
    loads = drawing_nodes(solved.network)
    kept = have_pressure(solved, loads, keep) & (have_pressure(first, loads, keep) | (first.obstacle is not None))
    limits = FireLimits(residual, keep, loads[kept], None if velocity is None else most_flows(solved.network, velocity))
    study = Study(engine, solved.situation, solver, demand="fixed") if with_failures else None
    _refuse_too_many(len(numbers) * (1 + len(study.candidates) if study else 1), most_cases)

    ids, base = network.graph.node_ids, engine.result(solved)
    if solved.obstacle:
        low, hydrants = (), [unsolved_hydrant(ids[node]) for node in numbers.tolist()]
    else:
        low = tuple(ids[node] for node in loads[~kept].tolist())
        trials = Trials(fire_solver.prepare(solved.situation, limits), flow, threads, progress)
        hydrants = tried_hydrants(solved, trials, numbers, study)
    return FireFlowResult(
        engine=engine,
        base=base,
        at_peak=at_peak,
        residual=residual,
        keep=keep,
        flow=flow,
        max_velocity=velocity,
        failures_tried=len(study.candidates) if study else None,
        already_low=low,
        hydrants=tuple(hydrants),
        warnings=(*unwatched(solved, low, limits), *base.warnings),
    )


def _refuse_too_many(total: int, most: int) -> None:
    if total > most:
        message = _("That is {total:,} cases, and the limit is {most:,}.").format(total=total, most=most)
        raise InputError.of("too_many_cases", message, _("Name the hydrants that matter with --nodes."))
