"""Running a network over time, with some elements out of service for a while."""

from collections.abc import Iterable
from typing import Unpack

from attrs import evolve

from fluidgraph_core import Engine, Network, Scenario, Situation
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import DAY, Time, bad_time, duration_of, elapsed_text, time_of
from fluidgraph_plugins.execution import Job, JobOptions
from fluidgraph_plugins.outages import FOREVER, Cases, run_evaluator, warm_situation
from fluidgraph_plugins.simulation.basis import basis_of, checked_demand
from fluidgraph_plugins.simulation.result import SimulationResult


def simulate(
    network: Network,
    scenario: str | Scenario | None = None,
    *,
    fail: Iterable[str] = (),
    start: Time | None = None,
    duration: Time | None = None,
    until: Time | None = None,
    demand: str = "pressure",
    solver: str | None = None,
    **means: Unpack[JobOptions],
) -> SimulationResult:
    """Run from time zero. What the scenario fails or closes, and `fail`, are out from `start` for `duration`.

    Without a duration they are out to the end, which is the file's own or that of the outage, or else 24 h.
    """
    job = Job(**means)
    situation = warm_situation(job.engine, network.origin or network, scenario, fail)
    first = time_of(network, 0 if start is None else start)
    lasts = None if duration is None else duration_of(duration)
    if until is not None:
        end = time_of(network, until, "until", after=first + 1)
    else:
        planned = round(network.times.duration or 0)
        usual = planned or DAY
        end = max(planned, first + lasts) if lasts else usual if usual > first else first + DAY
    if end <= first:
        message = _("The run would end at {until}, which is not after the start at {start}.")
        message = message.format(until=elapsed_text(end), start=elapsed_text(first))
        raise bad_time("until", message, _("Hours count on past a day: 6:00 on the second is 30:00."))
    normal = evolve(situation, failed=frozenset(), closed=frozenset())
    with job:
        job.expect(1)
        run = run_outage(job.engine, normal, situation.out_of_service, first, lasts, end, solver, demand)
        job.advance()
    return evolve(run, situation=situation)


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
