"""Shutting the section around one link."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, InputError, Network
from fluidgraph_core.arrays import Flags, nullable
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.clock import DAY, HOUR, WEEK, duration_of, recovery_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Evaluator, Stop, run_evaluator, spanning, warm_situation
from fluidgraph_plugins.reliability.isolation.report import IsolationResult
from fluidgraph_plugins.reliability.isolation.safe_duration import Trials, window_of
from fluidgraph_plugins.reliability.running.starts import StartSearch
from fluidgraph_plugins.reliability.running.timing import Timing, starts_of
from fluidgraph_plugins.segments.sections import Sections, ValvesOption, known_valves, no_valves_known
from fluidgraph_plugins.segments.valves import Valve
from fluidgraph_plugins.simulation import basis_of, run_outage
from fluidgraph_plugins.simulation.basis import checked_demand
from fluidgraph_plugins.simulation.own_effect import against_the_model
from fluidgraph_plugins.studies import AsTool, option, study
from fluidgraph_plugins.studies.shared import WorstStartOptions


@frozen
class IsolationOptions(ValvesOption, WorstStartOptions):
    link: str = option("The link to work on.", takes="link", label=N_("Link"))
    stuck: tuple[str, ...] = option(
        "A valve that will not close, by name or as link@node.", (), takes="valve", label=N_("Stuck valves")
    )
    windows: bool = option(
        "Give the longest safe outage for each hour of the day, on its worst day.",
        False,
        label=N_("Best hour to start"),
    )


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
    engine, solver, demand = job.engine, options.solver, checked_demand(options.demand)
    situation = warm_situation(engine, network.origin or network, options.scenario, options.fail)
    network, graph, number = situation.network, network.graph, _link_number(network, options.link)
    known = known_valves(network, options.valves)
    open_anyway = [_valve_named(name, known or []) for name in options.stuck]
    section = Sections(situation, known and [valve for valve in known if valve not in open_anyway]).around(number)
    if network.links[number].proposed:
        message = _("'{id}' is only proposed, so it cannot fail.").format(id=graph.link_ids[number])
        raise InputError.of("not_in_service", message, _("Build it first, in a scenario that opens it."))
    stopped = section.stopped(network)
    inside_it = {graph.link_ids[link] for link in section.links}
    seized = [
        v
        for v in known or ()
        if not v.operable and v.link in inside_it and v not in (*section.shut_valves, *open_anyway)
    ]

    duration = (network.links[number].repair_time or DAY) if options.duration is None else options.duration
    timing = Timing(starts_of(network, options.start), duration_of(duration), recovery_of(options.recovery))
    lasts, by_hour = timing.duration or 0, _starts_by_hour(network) if options.windows else []
    every = [*timing.starts, *(start for starts in by_hour for start in starts)]
    longest = max(WEEK, lasts) + timing.recovery
    evaluator = run_evaluator(engine, situation, min(every), max(every) + longest, solver, demand)
    inside = np.isin(evaluator.loads, section.nodes)
    inside[len(inside) - len(graph.exchangers) :] = np.isin(graph.exchangers, section.links)
    basis, own = basis_of(evaluator), against_the_model(evaluator)
    judges = [evaluator, own] if own and basis.put_out else [evaluator]

    search = _searched(evaluator, timing, stopped, inside)
    first = timing.starts[search.worst()[0]]
    until_harm = Trials(job, judges, stopped, inside, timing.recovery, Stop.AT_FIRST_HARM)
    [safe], hourly = until_harm.promises([timing.starts]), until_harm.promises(by_hour)
    harming = search.starts[~np.isnan(search.column("first_harm")[0])].tolist()
    if harming and lasts <= (WEEK if safe.duration is None else safe.duration):
        safe = until_harm.narrowed(harming, lasts)
    if not harming and not search.unsolved.any() and inside.any():  # those inside then decide which start is worst
        first = timing.starts[_searched(evaluator, timing, stopped, None).worst()[0]]
    run = run_outage(engine, situation, stopped, first, lasts, first + timing.horizon, solver, demand)

    caveats = [_stuck_elsewhere(valve) for valve in open_anyway if graph.link_index[valve.link] not in stopped]
    return IsolationResult(
        engine=engine,
        link=graph.link_ids[number],
        valves=tuple(section.valves),
        shut_valves=tuple(section.shut_valves),
        stuck=(*open_anyway, *seized),
        links=tuple(graph.link_ids[each] for each in section.links),
        inside=tuple(compress(evaluator.load_ids, inside.tolist())),
        sources_inside=tuple(node.id for k in section.nodes if (node := network.nodes[k]).type in SOURCE_TYPES),
        before=evaluator.analysis_at(first),
        run=evolve(run, recovery=timing.recovery),
        starts=timing.starts,
        earliest_harm=nullable(search.earliest("first_harm"))[0],
        unsolved_starts=int(search.unsolved.sum()),
        safe=window_of(safe),
        limit=until_harm.limit_of(safe),
        windows=tuple(map(window_of, hourly)),
        basis=basis,
        put_out=basis_of(spanning(evaluator, *timing.span or (0, 0))).put_out if basis.put_out else (),
        caveats=(*caveats, *([no_valves_known()] if known is None else ())),
    )


def _starts_by_hour(network: Network) -> list[Sequence[int]]:
    starts = starts_of(network, None)
    return [starts[hour::24] or (hour * HOUR,) for hour in range(24)]


def _searched(evaluator: Evaluator, timing: Timing, stopped: list[int], spared: Flags | None) -> StartSearch:
    """One case can afford every start."""
    return StartSearch(evaluator, timing.cases(np.array([stopped])), timing.starts, spared).run(every_start=True)


def _link_number(network: Network, link: str) -> int:
    """A node of the same id cannot be meant."""
    index = network.graph.link_index
    if (number := index[link] if link in index else network.find(link)) >= len(network.links):
        message = _("'{id}' is a node, and a shutdown is for work on a link.").format(id=link)
        raise InputError.of("unknown_target", message, _("Name the link that leads to it."), referenced=link)
    return number


def _valve_named(name: str, valves: list[Valve]) -> Valve:
    """By its own name, as `link@node`, or by its link."""
    for spell in (lambda valve: valve.name, lambda valve: f"{valve.link}@{valve.node}", lambda valve: valve.link):
        found = list(dict.fromkeys(valve for valve in valves if spell(valve) == name))
        if len(found) == 1:
            return found[0]
        if found:
            message = _("'{name}' could mean several valves.").format(name=name)
            advice = _("Name one by its link and node, such as {link}@{node}.")
            raise InputError.of("ambiguous_target", message, advice.format(link=found[0].link, node=found[0].node))
    near = nearest(name, (valve.name or valve.link for valve in valves))
    hint = did_you_mean(near) if valves else no_valves_known().suggestion
    raise InputError.of("unknown_target", _("There is no isolation valve '{name}'.").format(name=name), hint)


def _stuck_elsewhere(valve: Valve) -> Diagnostic:
    message = _("The stuck valve {valve} need not close for this repair, so it changes nothing.")
    return Diagnostic("stuck_valve_unused", "warning", message.format(valve=valve))
