"""What happens if nobody acts on a failure, and the best plans of action."""

import numpy as np
from attrs import evolve, frozen

from fluidgraph_core import InputError, Network
from fluidgraph_core.language import N_, _
from fluidgraph_plugins.clock import DAY, duration_of, recovery_of, time_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import RunEvaluator, warm_situation
from fluidgraph_plugins.outages.actions import bad_action
from fluidgraph_plugins.reliability.response.candidates import untouchable
from fluidgraph_plugins.reliability.response.options import PlanOptions
from fluidgraph_plugins.reliability.response.planner import Planner
from fluidgraph_plugins.reliability.response.plans import plan_of
from fluidgraph_plugins.reliability.response.report import ResponseResult
from fluidgraph_plugins.segments.sections import known_valves
from fluidgraph_plugins.simulation.basis import evaluator_under
from fluidgraph_plugins.simulation.incidents import IncidentOptions, incident_of
from fluidgraph_plugins.simulation.run import run_outage
from fluidgraph_plugins.studies import AsTool, option, study


@frozen
class ResponseOptions(PlanOptions, IncidentOptions):
    stuck: tuple[str, ...] = option(
        "A valve that will not close, by name or as link@node.", (), takes="valve", label=N_("Stuck valves")
    )
    by_segment: bool = option(
        "A failed link takes out its segment also where the valves are links of the network.",
        False,
        flag="--segment",
        hidden=("tool",),
        label=N_("Shut its segment"),
    )


_TOOL = AsTool(
    "respond",
    """Say what to do about a failure or a burst: what happens if nobody acts, and the best plans of action.

    Returns without (the harm with no action) and plans, best first, each with its actions (text, time, and latest:
    the last time to take it) and what harm is left. No plans means that nothing was found to help: suggest nothing of
    your own. Pass on drawbacks.
    """,
)


@study(
    ResponseOptions,
    ResponseResult,
    title=N_("What to do"),
    no_instant=N_("A response has no one instant. Give the start of the failure with --from."),
    tool=_TOOL,
)
def respond(network: Network, options: ResponseOptions, job: Job) -> ResponseResult:
    """Say what to do about a failure or a burst, and by when.

    Says what happens if nobody acts, and gives the best plan of one action, of two, and so on. The failure lasts a day
    unless --for is given. With valves, a failed link takes out its segment.

      fluidgraph respond city.inp --fail P148 --from 2pm --now "T4.level=0.6 m" --for 8h
    """
    situation = warm_situation(job.engine, network.origin or network, options.scenario, options.fail)
    normal, network = evolve(situation, failed=frozenset(), closed=frozenset()), situation.network
    by_segment = options.valves is not None or bool(network.options.valves or options.stuck or options.by_segment)
    incident = incident_of(normal, situation.outage, options, by_segment, options.stuck)
    if not (incident or situation.now or situation.actions):
        message = _("Nothing has gone wrong, so there is nothing to respond to.")
        raise InputError.of("invalid_arguments", message, _("Say what has, with --fail, --burst or --now."))
    start, recovery = time_of(network, options.start or 0), recovery_of(options.recovery)
    duration = DAY if options.duration is None else duration_of(options.duration)
    if options.seconds_of_delay >= duration + recovery:
        raise bad_action(_("No action would be taken before the run has ended."), _("Give a shorter --delay."))
    evaluator = evaluator_under(options, job.engine, normal, (0, start + duration + recovery))
    assert isinstance(evaluator, RunEvaluator)
    without = evolve(run_outage(evaluator, incident, start, duration), recovery=recovery)

    valves = [
        evolve(v, operable=False) if v in incident.stuck else v for v in known_valves(network, options.valves) or ()
    ]
    barred = untouchable(evaluator, incident.out, incident.section, valves)
    listed = options.candidates(normal, valves)
    candidates = [each for each in listed if each.element not in barred and each.delay < duration + recovery]
    planner = Planner(evaluator, incident.case(start, duration, duration + recovery), job)
    best, search = planner.search(candidates, options.most)
    latest = planner.latest(best, search.least_gain)
    drawback = [search.tried[choice].has_drawback for choice in search.best()]
    inside = np.isin(evaluator.loads, incident.section.nodes)
    return ResponseResult(
        engine=job.engine,
        run=without,
        plans=tuple(plan_of(planner, without, *each, valves) for each in zip(best, latest, drawback, strict=True)),
        tried=len(search.tried) - 1,
        exhaustive=search.exhaustive,
        most=options.most,
        inside=tuple(id for id, flag in zip(evaluator.load_ids, inside.tolist(), strict=True) if flag),
        unused={
            network.graph.references[each.element]: barred.get(each.element, _("its delay is too long"))
            for each in listed
            if options.allowed is not None and each not in candidates
        },
    )
