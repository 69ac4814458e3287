"""Fire flow: the most that each node can draw on top of its demand, and what limits it."""

import numpy as np
from attrs import frozen

from fluidgraph_core import Dimension, InputError, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.options import PYTHON_ONLY
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import instant_evaluator, varies_with_time, warm_situation
from fluidgraph_plugins.outages.fires import FireLimits
from fluidgraph_plugins.reliability.fire.hydrants import read_hydrants, sites_of
from fluidgraph_plugins.reliability.fire.limits import (
    drawing_nodes,
    least_pressures,
    most_flows,
    unwatched,
)
from fluidgraph_plugins.reliability.fire.result import FireFlowResult
from fluidgraph_plugins.reliability.fire.rows import at_site, tried_failures, tried_sites, unsolved_hydrant
from fluidgraph_plugins.reliability.fire.trials import FireConditions, Trials
from fluidgraph_plugins.simulation.instants import reach
from fluidgraph_plugins.studies import AsTool, CaseOptions, option, study
from fluidgraph_plugins.studies.shared import MarksOption, PresentOption


@frozen
class FireOptions(PresentOption, MarksOption, CaseOptions):
    residual: float = option(
        "What the hydrant must keep: '14 m', '20 psi'.", takes=Dimension.PRESSURE, label=N_("Residual pressure")
    )
    flow: float | None = option(
        "The flow that each hydrant must give to pass: '32 L/s'.", None, takes=Dimension.FLOW, label=N_("Required flow")
    )
    nodes: tuple[str, ...] | None = option(
        "The hydrants, or a CSV or .xlsx table of them. By default the file's, or every junction.",
        None,
        takes="node",
        commas=True,
        read=read_hydrants,
        metavar="ID,ID|TABLE",
        label=N_("Hydrants"),
    )
    keep: float | None = option(
        "What the loads must keep. By default the residual.", None, takes=Dimension.PRESSURE, label=N_("Loads keep")
    )
    keep_everywhere: bool = option(
        "Hold every junction to keep, and not the loads alone.", False, label=N_("Keep everywhere")
    )
    max_velocity: float | None = option(
        "The limit in every pipe: '3 m/s'.", None, takes=Dimension.VELOCITY, label=N_("Highest velocity")
    )
    with_failures: bool = option(
        "Find the single failure that leaves each hydrant least.", False, label=N_("With the worst failure")
    )
    most_cases: int = option("More cases than this are refused.", 20_000_000, hidden=PYTHON_ONLY)


_TOOL = AsTool(
    description="""Find the fire flow that each hydrant can give on top of its demand, by default at peak demand.

    Returns hydrants, least first: available_flow, static_pressure, and limited_by, the node or link that reaches its
    limit first. With flow, also passes, and residual_pressure at that flow; a negative one means that the flow cannot
    be drawn: say so, and do not quote it. with_failures needs nodes on a large network. Loads in already_low lack the
    pressure to keep even without a fire, and limit nothing.
    """
)


@study(FireOptions, FireFlowResult, title=N_("Fire flow"), positional=("nodes",), tool=_TOOL)
def fire_flow(network: Network, options: FireOptions, job: Job) -> FireFlowResult:
    """Find what each hydrant can give, and what limits it.

    This is at peak demand, unless --at gives another time. The hydrant must keep the residual, and every load that
    has --keep without the fire must keep that. No other junction may fall below its own minimum, or zero.
    """
    engine, scenario, marks_from, fail = job.engine, options.scenario, options.marks_from, options.fail
    solver = "looped" if options.solver is None or options.solver == "auto" else options.solver
    engine.registry.get("fire_solvers", solver)
    residual, flow, velocity = options.residual, options.flow, options.max_velocity
    keep = residual if options.keep is None else options.keep
    if at_peak := not network.is_instant and varies_with_time(network):
        network = reach(engine, network, "peak")

    solved = engine.solve(warm_situation(engine, network, scenario, fail), solver)
    sites = sites_of(solved.network, options.nodes)
    first = solved if marks_from is None else engine.solve(warm_situation(engine, network, marks_from, fail), solver)
    static = solved.state.pressure if first.obstacle else np.minimum(solved.state.pressure, first.state.pressure)
    held = np.isnan(solved.network.instant.source_pressure) & options.keep_everywhere
    held[drawing_nodes(solved.network)] = True
    least = least_pressures(solved.network, static, keep, held)
    fastest = None if velocity is None else most_flows(solved.network, velocity)
    limits = FireLimits(residual, least, fastest, solved.doubted)
    evaluator = instant_evaluator(engine, solved.situation, solver, "fixed") if options.with_failures else None
    _refuse_too_many(len(sites) * (1 + len(tried_failures(evaluator)) if evaluator else 1), options.most_cases)

    ids, base = network.graph.node_ids, engine.result(solved)
    if solved.obstacle:
        low, hydrants = tuple[str, ...](), [at_site(unsolved_hydrant(str(site)), site, flow) for site in sites]
    else:
        low = tuple(ids[node] for node in np.flatnonzero(held & (least != keep)).tolist())
        trials = Trials(FireConditions(engine, solved.situation, solver, limits), job, flow)
        hydrants = tried_sites(solved, trials, sites, evaluator)
    return FireFlowResult(
        engine=engine,
        base=base,
        at_peak=at_peak,
        residual=residual,
        keep=keep,
        keep_everywhere=options.keep_everywhere,
        flow=flow,
        max_velocity=velocity,
        failures_tried=len(tried_failures(evaluator)) if evaluator else None,
        already_low=low,
        hydrants=tuple(hydrants),
        warnings=(*unwatched(solved, low, keep, limits), *base.warnings),
    )


def _refuse_too_many(total: int, most: int) -> None:
    if total > most:
        message = _("That is {total:,} cases, and the limit is {most:,}.").format(total=total, most=most)
        raise InputError.of("too_many_cases", message, _("Name the hydrants that matter with --nodes."))
