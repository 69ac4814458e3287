"""Shutting the section around one link."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from attrs import evolve, frozen

from fluidgraph_core import Network
from fluidgraph_core.arrays import nullable
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import failure_named
from fluidgraph_core.options import PYTHON_ONLY
from fluidgraph_plugins.clock import DAY, HOUR, WEEK, bad_time, duration_of, recovery_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import spanning, warm_situation
from fluidgraph_plugins.reliability.isolation.report import IsolationResult
from fluidgraph_plugins.reliability.isolation.safe_duration import safety_of
from fluidgraph_plugins.reliability.running.starts import StartSearch
from fluidgraph_plugins.reliability.running.timing import Timing, starts_of
from fluidgraph_plugins.segments.sections import ValvesOption, known_valves
from fluidgraph_plugins.segments.shutdown import shutdown_of
from fluidgraph_plugins.simulation import basis_of, run_outage
from fluidgraph_plugins.simulation.basis import evaluator_under
from fluidgraph_plugins.simulation.incidents import Incident
from fluidgraph_plugins.simulation.own_effect import against_the_model
from fluidgraph_plugins.studies import AsTool, option, study
from fluidgraph_plugins.studies.shared import WorstStartOptions


@frozen
class IsolationOptions(ValvesOption, WorstStartOptions):
    link: str = option("The link or source to work on.", takes="element", label=N_("Link"))
    also: tuple[str, ...] = option(
        "A link or source that is shut at the same time.", (), takes="element", label=N_("Shut as well")
    )
    stuck: tuple[str, ...] = option(
        "A valve that will not close, by name or as link@node.", (), takes="valve", label=N_("Stuck valves")
    )
    windows: bool = option(
        "Give the longest safe outage for each hour of the day, on its worst day.",
        False,
        label=N_("Best hour to start"),
    )

    first_look: bool = option("Try the first start alone, and seek no safe duration.", False, hidden=PYTHON_ONLY)


_TOOL = AsTool(
    "isolate_link",
    """Plan the shutdown of one link for repair: the valves to close, who is off or runs low, and how long is safe.

    It lasts the link's repair_time, or else 24 h, unless duration is given. Returns valves, the links and loads_inside
    of the shut section, loads (those harmed outside it, the first first), tanks, and safe_duration: how long it may
    last before anyone outside is harmed, null if safe for 7 days.
    """,
)


@study(
    IsolationOptions,
    IsolationResult,
    title=N_("Plan a shutdown"),
    positional=("link", "scenario"),
    no_instant=N_("A shutdown has no one instant. Give its start with --from."),
    tool=_TOOL,
)
def isolate(network: Network, options: IsolationOptions, job: Job) -> IsolationResult:
    """Plan the shutdown of a link for repair.

    Gives the valves to close, who is off, who runs low and when, the tanks, and the longest safe outage. It lasts the
    link's repair time, or else a day, unless --for is given.

      fluidgraph isolate city.inp P99 --valves valves.csv --from 10pm --for 8h --windows
    """
    situation = warm_situation(job.engine, network.origin or network, options.scenario, options.fail)
    if situation.now and options.windows:
        message = _("The present state holds at one time, so it says nothing of the other hours to start.")
        raise bad_time("start", message, _("Leave out --now or --windows."))
    shut = shutdown_of(situation, [options.link, *options.also], known_valves(network, options.valves), options.stuck)
    network, graph, section = situation.network, network.graph, shut.section
    duration = _repair_time(network, options.link) if options.duration is None else options.duration
    starts = starts_of(network, options.start)[: 1 if options.first_look else None]
    timing = Timing(starts, lasts := duration_of(duration), recovery_of(options.recovery))
    by_hour = _starts_by_hour(network) if options.windows else []
    last = max([*starts, *(hour[-1] for hour in by_hour)]) + (lasts if options.first_look else max(WEEK, lasts))
    evaluator = evaluator_under(options, job.engine, situation, (0 if by_hour else starts[0], last + timing.recovery))
    inside = np.isin(evaluator.loads, section.nodes)
    inside[len(inside) - len(graph.exchangers) :] = np.isin(graph.exchangers, section.links)
    basis, case = basis_of(evaluator), timing.cases(np.array([shut.stopped]))

    search = worst = StartSearch(evaluator, case, starts, inside).run(every_start=True)
    if len(starts) > 1 and inside.any() and np.isnan(search.earliest("first_harm")[0]) and not search.unsolved.any():
        worst = StartSearch(evaluator, case, starts).run(every_start=True)  # those inside then decide
    first = starts[worst.worst()[0]]
    safety = None
    if not options.first_look:
        judges = [evaluator, own] if basis.put_out and (own := against_the_model(evaluator)) else [evaluator]
        safety = safety_of(job, judges, shut.stopped, inside, timing, search, by_hour)
    run = run_outage(spanning(evaluator, 0, first + timing.horizon), Incident(tuple(shut.stopped)), first, lasts)
    return IsolationResult(
        engine=job.engine,
        link=shut.names[0],
        also=tuple(shut.names[1:]),
        valves=tuple(section.valves),
        shut_valves=tuple(section.shut_valves),
        stuck=tuple(shut.stuck),
        links=tuple(graph.link_ids[each] for each in section.links),
        inside=tuple(compress(evaluator.load_ids, inside.tolist())),
        sources_inside=tuple(shut.sources_inside),
        before=evaluator.analysis_at(first),
        run=evolve(run, recovery=timing.recovery),
        starts=starts,
        earliest_harm=nullable(search.earliest("first_harm"))[0],
        earliest_dry=nullable(search.earliest("first_dry"))[0],
        unsolved_starts=int(search.unsolved.sum()),
        safety=safety,
        basis=basis,
        put_out=basis_of(spanning(evaluator, *timing.span or (0, 0))).put_out if basis.put_out else (),
        caveats=tuple(shut.caveats),
    )


def _repair_time(network: Network, id: str) -> float:
    graph = network.graph
    number = graph.link_index[id] if id in graph.link_index else graph.element_of(failure_named(network, id))
    return (network.elements[number].repair_time if number < len(network.elements) else None) or DAY


def _starts_by_hour(network: Network) -> list[Sequence[int]]:
    starts = starts_of(network, None)
    return [starts[hour::24] or (hour * HOUR,) for hour in range(24)]
