"""What the run tells an analysis of one instant: the state that is reached, and what lies ahead."""

import numpy as np
from attrs import evolve

from fluidgraph_core import AnalysisResult, Engine, Network, Situation, Solved
from fluidgraph_core.descriptors import Following, Simulator
from fluidgraph_core.language import _
from fluidgraph_core.results import Outlook
from fluidgraph_plugins.clock import DAY, Time, bad_time, elapsed_text, time_of
from fluidgraph_plugins.outages import OutageStudy, Trace, advance, varies_with_time
from fluidgraph_plugins.simulation.basis import checked_demand
from fluidgraph_plugins.simulation.rows import first_times

_DRAINING = 0.1
"""A tank drains if it ends lower than it ever is in normal running, by this share of its range."""


def reach(engine: Engine, network: Network, at: Time) -> Network:
    seconds = time_of(network, at, "at")
    if seconds:
        network = advance(engine, network, seconds)
    return evolve(network, at=float(seconds), is_instant=True)


def follow(engine: Engine, situation: Situation, solver: str | None, following: Following) -> AnalysisResult:
    """Analyse what has been out since `start`, or else from the network's instant."""
    if unknown := sorted(following.keys() - Following.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    start, look_ahead = following.get("start"), following.get("look_ahead", False)
    network, elements = situation.network, situation.out_of_service
    written, seen = network.origin or network, round(network.at)
    since = seen if start is None else time_of(written, start)
    if not network.is_instant:
        seen = since
    elif since > seen:
        message = _("The failure starts at {start}, after the time {time} at which it is to be seen.")
        message = message.format(start=elapsed_text(since), time=elapsed_text(seen))
        raise bad_time("at", message, _("Hours count on past a day: 6:00 on the second is 30:00."))
    if seen != network.at:
        situation = evolve(situation, network=reach(engine, written, seen))
    if not (elements and varies_with_time(written) and (look_ahead or since < seen)):
        return engine.result(engine.solve(situation, solver))
    until = seen + DAY if look_ahead else seen
    study = OutageStudy(
        engine, Situation(written), since, until, solver, demand=checked_demand(following.get("demand", "pressure"))
    )
    trace = study.trace(elements)
    solved = engine.solve(situation, solver) if since == seen else _named(trace.solved_at(seen), situation)
    return evolve(engine.result(solved), outlook=_outlook(study, trace, since, until) if look_ahead else None)


def _named(solved: Solved, situation: Situation) -> Solved:
    """With the scenario's id, and what it closes told from what fails."""
    return evolve(solved, situation=evolve(situation, network=solved.network))


def _outlook(study: OutageStudy, trace: Trace, start: int, until: int) -> Outlook:
    after, ids = first_times(trace, trace.harmed) - start, study.load_ids
    harmed = np.argsort(after, kind="stable")[: np.count_nonzero(~np.isnan(after))].tolist()
    return Outlook(
        first_harm=float(after[harmed[0]]) if harmed else None,
        loads=tuple(ids[load] for load in harmed),
        harmed_after=tuple(after[harmed].tolist()),
        draining_tanks=_draining(study, trace),
        supported=trace.supported,
        since=start,
        until=until,
    )


def _draining(study: OutageStudy, trace: Trace) -> tuple[str, ...]:
    if not (len(trace.times) and len(study.normal.times)):
        return ()
    tanks = [study.network.nodes[node] for node in trace.tanks.tolist()]
    ranges = np.array([(tank.max_level or 0.0) - (tank.min_level or 0.0) for tank in tanks])
    sinks = trace.levels[-1] < study.normal.levels.min(axis=0) - _DRAINING * ranges
    empties = ~np.isnan(trace.empty_at) & np.isnan(study.normal.empty_at)
    return tuple(tank.id for tank, drains in zip(tanks, sinks | empties, strict=True) if drains)


simulator = Simulator("run", reach, follow)
