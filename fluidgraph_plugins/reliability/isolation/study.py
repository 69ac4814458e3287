"""Shutting the section around one link."""

from itertools import compress

import numpy as np
from attrs import frozen

from fluidgraph_core import Diagnostic, InputError, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.clock import DAY, HOUR, default_start, duration_of, time_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import run_evaluator, warm_situation
from fluidgraph_plugins.reliability.isolation.report import IsolationResult
from fluidgraph_plugins.reliability.isolation.safe_duration import LONGEST, RECOVERY, safe_windows
from fluidgraph_plugins.reliability.segments.sections import Sections, ValvesOption, known_valves, no_valves_known
from fluidgraph_plugins.reliability.segments.valves import Valve
from fluidgraph_plugins.simulation import basis_of, run_outage
from fluidgraph_plugins.studies import AsTool, OutageOptions, option, study


@frozen
class IsolationOptions(ValvesOption, OutageOptions):
    link: str = option("The link to work on.", takes="link", label=N_("Link"))
    stuck: tuple[str, ...] = option(
        "A valve that will not close, by name or as link@node.", (), takes="valve", label=N_("Stuck valves")
    )
    windows: bool = option(
        "Give the longest safe outage for each starting hour of the day.", False, label=N_("Best hour to start")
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
    engine, start, duration, solver, demand = (
        job.engine,
        options.start,
        options.duration,
        options.solver,
        options.demand,
    )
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

    first = default_start(network) if start is None else time_of(network, start)
    lasts = duration_of((network.links[number].repair_time or DAY) if duration is None else duration)
    starts = [first, *(range(first // DAY * DAY, (first // DAY + 1) * DAY, HOUR) if options.windows else ())]
    run = run_outage(engine, situation, stopped, first, lasts, first + lasts + RECOVERY, solver, demand)
    evaluator = run_evaluator(engine, situation, min(starts), max(starts) + LONGEST + RECOVERY, solver, demand)
    inside = np.isin(evaluator.loads, section.nodes)
    inside[len(inside) - len(graph.exchangers) :] = np.isin(graph.exchangers, section.links)
    asked, *hourly = safe_windows(job, evaluator, stopped, inside, starts, lasts)

    caveats = [_stuck_elsewhere(valve) for valve in open_anyway if graph.link_index[valve.link] not in stopped]
    return IsolationResult(
        engine=engine,
        link=graph.link_ids[number],
        valves=tuple(section.valves),
        shut_valves=tuple(section.shut_valves),
        stuck=(*open_anyway, *seized),
        links=tuple(graph.link_ids[each] for each in section.links),
        inside=tuple(compress(graph.load_ids(evaluator.loads), inside.tolist())),
        before=evaluator.analysis_at(first),
        run=run,
        safe=asked,
        windows=tuple(hourly),
        basis=basis_of(evaluator),
        caveats=(*caveats, *([no_valves_known()] if known is None else ())),
    )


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
