"""The plans on the map."""

from collections.abc import Callable

from fluidgraph_core import AnalysisResult
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.reliability.response.plans import Consequences, PlannedAction, ResponsePlan
from fluidgraph_plugins.reliability.response.result import Response
from fluidgraph_plugins.reporting import Column, maps
from fluidgraph_plugins.simulation.effects import effects_of, emptied_in, plant_state


def response_map(response: Response, before: AnalysisResult, when: Callable[[float], str]) -> maps.Map:
    run = response.run
    references, incident = run.situation.network.graph.references, run.incident
    out = [references[element] for element in incident.out if element < len(run.situation.network.elements)]
    out += [references[incident.burst.link]] if incident.burst else []

    sites = [valve.site for valve in incident.section.shut_valves]
    kept_shut = [maps.Annotation("keep_shut", [site], site.name, _("keep shut")) for site in sites]

    def case(name: str, each: Consequences, annotations: list[maps.Annotation]) -> maps.Case:
        acted = max(action.time for action in each.actions) if isinstance(each, ResponsePlan) else run.start
        return maps.Case(
            name,
            list(dict.fromkeys(out)),
            [each.undelivered_volume],
            effects_of(each.run),
            each.supported,
            each.drawbacks if isinstance(each, ResponsePlan) else (),
            emptied_in(each.run),
            [valve.site for valve in incident.section.valves],
            owners=(),
            shut=[references[link] for link in incident.section.links],
            worked_on=[*incident.names, *([references[incident.burst.link]] if incident.burst else [])],
            annotations=[*annotations, *kept_shut],
            doubtful=bool(each.doubts),
            state=plant_state(each.run, acted),
        )

    def actions(plan: ResponsePlan) -> list[maps.Annotation]:
        return [maps.Annotation(action.action, [action.element], action.words, note(action)) for action in plan.actions]

    def note(action: PlannedAction) -> str:
        words = _("{time}, by {latest} at the latest") if action.latest > action.time else "{time}"
        return words.format(time=when(action.time), latest=when(action.latest))

    cases = [case(listing([a.words for a in p.actions], response.most), p, actions(p)) for p in response.plans]
    cases.append(case(_("If nobody acts"), response.without, []))
    scale = maps.Scale(Column("undelivered_volume", _("Undelivered"), "volume"))
    return maps.Map(before, cases=cases, case_scales=[scale], chosen=cases[0], heading=_("Plans"))
