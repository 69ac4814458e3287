"""Running a network over time, with some elements out of service for a while."""

from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.clock import DAY, HOUR, Time, bad_time, duration_of, elapsed_text, recovery_of, time_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Evaluator, RunEvaluator, spanning, warm_situation
from fluidgraph_plugins.simulation.basis import basis_of, evaluator_under
from fluidgraph_plugins.simulation.incidents import Incident, IncidentOptions, incident_of
from fluidgraph_plugins.simulation.report import SimulationResult
from fluidgraph_plugins.studies import AsTool, option, study


@frozen
class SimulationOptions(IncidentOptions):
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
    incident = incident_of(normal, situation.outage, options, by_segment=options.valves is not None)
    is_eventful = bool(incident or situation.now or situation.actions)
    hours = -(-end // HOUR), -(-(end - first) // HOUR) if is_eventful else 0
    job.expect(sum(hours))
    evaluator = job.following(lambda: evaluator_under(options, job.engine, normal, (0, end)), 0, hours[0])
    run = job.following(lambda: run_outage(evaluator, incident, first, lasts), first, hours[1])
    lasts = lasts or end - first
    if incident and run.supported and run.first_harm is None and end < first + lasts + recovery:
        whole = incident.case(first, lasts, lasts + recovery)
        run = evolve(run, beyond=spanning(evaluator, first, first + lasts + recovery).evaluate(whole).figures)
    if not incident and (unused := _without_effect(options, is_eventful)):
        message = _("With no outage, {options} only set how long the run lasts.").format(options=listing(unused))
        caveat = Diagnostic("unused_option", "warning", message, suggestion=_("Name what fails with --fail."))
        run = evolve(run, incident=evolve(incident, caveats=(caveat,)))
    return evolve(run, situation=situation.failing({*incident.failures} - situation.closed), recovery=recovery)


def _without_effect(options: SimulationOptions, is_eventful: bool) -> list[str]:
    given = {
        "--from": None if is_eventful else options.start,
        "--for": options.duration,
        "--recovery": options.recovery,
    }
    return [flag for flag, value in given.items() if value not in (None, 0)]


def run_outage(evaluator: Evaluator, incident: Incident, start: int, duration: int | None) -> SimulationResult:
    """To the end of the evaluator's span, with the incident on top of its situation, with no `duration` for good."""
    assert isinstance(evaluator, RunEvaluator)
    until = evaluator.until
    evaluator.timetable.check(case := incident.case(start, duration, until - start))
    return SimulationResult(
        engine=evaluator.engine,
        situation=evaluator.situation.failing(incident.failures),
        incident=incident,
        start=start,
        duration=min(duration or until, until - start),
        until=until,
        basis=basis_of(evaluator, start),
        trace=evaluator.trace(case) if incident or evaluator.timetable else evaluator.normal,
        normal=lambda: evaluator.normal,
    )
