"""Running a network over time, with some elements out of service for a while."""

from collections.abc import Iterable

from attrs import evolve, frozen

from fluidgraph_core import Engine, Network, Situation
from fluidgraph_core.language import N_, _
from fluidgraph_plugins.clock import DAY, Time, bad_time, duration_of, elapsed_text, recovery_of, time_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import FOREVER, Cases, run_evaluator, warm_situation
from fluidgraph_plugins.simulation.basis import basis_of, checked_demand
from fluidgraph_plugins.simulation.result import SimulationResult
from fluidgraph_plugins.studies import AsTool, OutageOptions, option, study


@frozen
class SimulationOptions(OutageOptions):
    until: Time | None = option(
        "When the run ends: 48:00. By default the file's end, or the recovery's.", None, takes="time", label=N_("Until")
    )


_TOOL = AsTool(
    "simulate_outage",
    """Run the network over time, with what is failed out from start for duration: who goes short, when, and why.

    With nothing failed, it is normal running. Returns first_harm (null if no load is harmed), undelivered_volume,
    loads worst first with first_out and hours_out, tanks with empty_at, and events: each pump or valve that acted, and
    why. Loads in unjudged fail in normal running too: a fault of the model, so say that first.
    """,
    ("element", "Show only this load, with its explanation, or this tank, pump or valve."),
)


@study(
    SimulationOptions,
    SimulationResult,
    title=N_("Run over time"),
    parallel=False,
    no_instant=N_("A simulation has no one instant. Use --until, or 'analyze --from A --at B'."),
    tool=_TOOL,
)
def simulate(network: Network, options: SimulationOptions, job: Job) -> SimulationResult:
    """Run the network over time, with or without an outage.

    Shows who goes short and when, each tank's level, and why each pump and valve acted. What is failed or closed is
    out from --from, and without --for to the end of the run.

      fluidgraph simulate city.inp --fail P99 --from 10pm --for 8h --until 48:00
    """
    start, duration, until = options.start, options.duration, options.until
    situation = warm_situation(job.engine, network.origin or network, options.scenario, options.fail)
    first = time_of(network, 0 if start is None else start)
    lasts = None if duration is None else duration_of(duration)
    recovery = 0 if lasts is None and options.recovery is None else recovery_of(options.recovery)
    if until is not None:
        end = time_of(network, until, "until", after=first + 1)
    else:
        planned = round(network.times.duration or 0)
        usual = planned or DAY
        end = max(planned, first + lasts + recovery) if lasts else usual if usual > first else first + DAY
    if end <= first:
        message = _("The run would end at {until}, which is not after the start at {start}.")
        message = message.format(until=elapsed_text(end), start=elapsed_text(first))
        raise bad_time("until", message, _("Hours count on past a day: 6:00 on the second is 30:00."))
    normal = evolve(situation, failed=frozenset(), closed=frozenset())
    job.expect(1)
    run = run_outage(job.engine, normal, situation.outage, first, lasts, end, options.solver, options.demand)
    lasts = lasts or end - first
    if situation.outage and run.supported and run.first_harm is None and end < first + lasts + recovery:
        evaluator = run_evaluator(job.engine, normal, first, first + lasts + recovery, options.solver, options.demand)
        whole = Cases.failing([situation.outage], first, lasts, lasts + recovery)
        run = evolve(run, beyond=evaluator.evaluate(whole).figures)
    job.advance()
    return evolve(run, situation=situation, recovery=recovery)


def run_outage(
    engine: Engine,
    situation: Situation,
    elements: Iterable[int],
    start: int,
    duration: int | None,
    until: int,
    solver: str | None = None,
    demand: str = "pressure",
) -> SimulationResult:
    """The situation holds throughout, and `elements` are out on top of it, with no `duration` for good."""
    evaluator, elements = run_evaluator(engine, situation, 0, until, solver, checked_demand(demand)), list(elements)
    case = Cases.failing([elements], start, duration or FOREVER, until - start)
    return SimulationResult(
        engine=engine,
        situation=situation.failing(elements),
        start=start,
        duration=min(duration or until, until - start),
        until=until,
        basis=basis_of(evaluator),
        trace=evaluator.trace(case) if elements else evaluator.normal,
    )
