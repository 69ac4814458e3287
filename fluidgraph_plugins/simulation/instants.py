"""What the run tells an analysis of one instant: the state that is reached, and what lies ahead."""

import numpy as np
from attrs import evolve

from fluidgraph_core import AnalysisResult, Engine, InputError, Network, Situation
from fluidgraph_core.descriptors import Following, Simulator
from fluidgraph_core.language import _
from fluidgraph_core.model import as_measured, in_effect, situation_of
from fluidgraph_core.phrases import sentences
from fluidgraph_core.results import Outlook
from fluidgraph_plugins.clock import DAY, Time, bad_time, elapsed_text, time_of
from fluidgraph_plugins.outages import FOREVER, Cases, RunEvaluator, Trace, advance, run_evaluator, varies_with_time
from fluidgraph_plugins.outages.doubts import doubts_of
from fluidgraph_plugins.simulation.basis import checked_demand
from fluidgraph_plugins.simulation.given import Given

_DRAINING = 0.1
"""A tank drains if it ends lower than it ever is in normal running, by this share of its range."""


def reach(engine: Engine, network: Network, at: Time) -> Network:
    seconds = time_of(network, at, "at")
    if seconds:
        network = evolve(advance(engine, situation_of(network).network, seconds), origin=network)
    return evolve(network, at=float(seconds), is_instant=True)


def follow(engine: Engine, situation: Situation, solver: str | None, following: Following) -> AnalysisResult:
    """Analyse what has been out since its start, or else from the network's instant."""
    if unknown := sorted(following.keys() - Following.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    look_ahead, demand = following.get("look_ahead"), checked_demand(following.get("demand", "pressure"))
    written, elements = situation.network.origin or situation.network, situation.outage
    start = following.get("start")
    since, seen = _times(situation.network, 0 if start is None and situation.actions and not situation.now else start)
    if seen != situation.network.at:
        reached = reach(engine, written, seen)
        situation = evolve(situation, network=as_measured(reached, situation.now) if situation.now else reached)
    if is_timetabled := bool(situation.now or situation.actions):
        told = sentences([situation.description, *Given.of(situation).assumptions()])
        situation = evolve(situation, description=told)
    if look_ahead and not (elements and since) and (reopened := _closing_as_an_outage(situation, written)):
        outlook = follow(engine, reopened, solver, following | Following(start=0)).outlook
        return evolve(follow(engine, situation, solver, following | Following(look_ahead=False)), outlook=outlook)
    if not ((look_ahead or since < seen) and (is_timetabled or (elements and varies_with_time(written)))):
        return engine.result(engine.solve(situation, solver))
    until = seen + DAY if look_ahead else seen
    now = engine.result(engine.solve(situation, solver)) if since == seen else None
    try:
        normal = Situation(written, now=situation.now, actions=situation.actions)
        evaluator = run_evaluator(engine, normal, since, until, solver, demand)
        evaluator.timetable.check(case := Cases.failing([elements], since, FOREVER, until - since), to_its_end=False)
        trace = evaluator.trace(case)
    except InputError as refusal:  # such as a plugin's solver, which knows only instants
        if now is None or is_timetabled:
            raise
        warnings = (*now.warnings, *(evolve(error, severity="warning") for error in refusal.errors))
        return evolve(now, outlook=Outlook(None, (), (), (), False, since, until), warnings=warnings)
    if now is None:
        solved = trace.solved_at(seen)
        if is_timetabled:  # actions have shut or restored some by then
            out = frozenset(solved.situation.outage)
            situation = evolve(situation, failed=out - situation.closed, closed=out & situation.closed)
        now = engine.result(evolve(solved, situation=evolve(situation, network=solved.network)))
    return evolve(now, outlook=_outlook(evaluator, trace, since, until) if look_ahead else None)


def _closing_as_an_outage(situation: Situation, written: Network) -> Situation | None:
    """What a scenario sets to `closed` is out from time zero, and must not pass for a part of normal running."""
    shut = {element for element, values in situation.changes.items() if values.get("state") == "closed"}
    if not (shut and written.change):
        return None
    others = {element: values for element, values in situation.changes.items() if element not in shut}
    normal = in_effect(written.change.base, others)
    network = evolve(normal, at=situation.network.at, is_instant=True, origin=normal)
    return evolve(situation, network=network, closed=situation.closed | shut, changes=others)


def _times(network: Network, start: Time | None) -> tuple[int, int]:
    """Since when the outage is, and when it is seen."""
    seen = round(network.at)
    since = seen if start is None else time_of(network, start)
    if network.is_instant and since > seen:
        message = _("The failure starts at {start}, after the time {time} at which it is to be seen.")
        message = message.format(start=elapsed_text(since), time=elapsed_text(seen))
        raise bad_time("at", message, _("Hours count on past a day: 6:00 on the second is 30:00."))
    return since, max(since, seen)


def _outlook(evaluator: RunEvaluator, trace: Trace, start: int, until: int) -> Outlook:
    after, ids = trace.first_harmed, evaluator.load_ids
    harmed = np.argsort(after, kind="stable")[: np.count_nonzero(~np.isnan(after))].tolist()
    return Outlook(
        first_harm=float(after[harmed[0]]) if harmed else None,
        loads=tuple(ids[load] for load in harmed),
        harmed_after=tuple(after[harmed].tolist()),
        draining_tanks=_draining(evaluator, trace),
        supported=trace.supported,
        since=start,
        until=until,
        doubts=doubts_of(trace.figures, evaluator.network.graph.references)[0],
    )


def _draining(evaluator: RunEvaluator, trace: Trace) -> tuple[str, ...]:
    if not (len(trace.times) and len(evaluator.normal.times)):
        return ()
    tanks = [evaluator.network.nodes[node] for node in trace.tanks.tolist()]
    ranges = np.array([(tank.max_level or 0.0) - (tank.min_level or 0.0) for tank in tanks])
    sinks = trace.levels[-1] < evaluator.normal.levels.min(axis=0) - _DRAINING * ranges
    empties = ~np.isnan(trace.empty_at) & np.isnan(evaluator.normal.empty_at)
    return tuple(tank.id for tank, drains in zip(tanks, sinks | empties, strict=True) if drains)


simulator = Simulator("run", reach, follow, time_of)
