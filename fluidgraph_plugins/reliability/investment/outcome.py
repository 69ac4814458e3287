"""From a finished or an interrupted search to the fields of its result."""

import math
from typing import Any

from attrs import evolve

from fluidgraph_core import Diagnostic, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.investment.findings import Point, Purchase
from fluidgraph_plugins.reliability.investment.fires import FireGoal
from fluidgraph_plugins.reliability.investment.ledger import Ledger
from fluidgraph_plugins.reliability.investment.projects import Programme
from fluidgraph_plugins.reliability.investment.repairs import RepairGoal
from fluidgraph_plugins.reliability.renewal.failures import failures_of, never_failing, unrated_parts
from fluidgraph_plugins.reliability.renewal.study import lacking_rates
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.segments.sections import no_valves_known


def shared_findings(ledger: Ledger, finished: Programme | None) -> dict[str, Any]:
    """Nothing is solved here, so that an interrupted search ends at once."""
    catalogue, goal, scores = ledger.catalogue, ledger.goal, ledger.scores
    best = ledger.best if finished is None else finished
    cost, references, purchases = catalogue.cost(best), catalogue.situation(best).network.graph.references, []
    for number in sorted(best):
        project, without = catalogue.projects[number], scores.get(best - {number}, math.inf)
        gain = goal.gain_of(without, scores[best]) if without < math.inf else None
        elements = tuple(references[element] for element in project.changes)
        purchases.append(Purchase(project.name, project.cost, gain, project.written, elements, project.valves))
    cheaper = (each for each in scores if catalogue.cost(each) < cost and scores[each] > scores[best])
    points = {catalogue.cost(each): goal.figure_of(scores[each]) for each in (*ledger.frontier(cheaper), best)}
    return {
        "budget": ledger.budget,
        "cost": cost,
        "before": goal.figure_of(scores[Programme()]),
        "after": goal.figure_of(scores[best]),
        "programme": sorted(purchases, key=lambda purchase: -(purchase.gain or 0.0)),
        "curve": [Point(*point) for point in points.items()],
        "candidates": len(catalogue.projects),
        "tried": len(ledger.tried),
        "interrupted": finished is None,
        "built": catalogue.built(best),
    }


def repair_findings(goal: RepairGoal, outages: FailureStudy, best: Programme, may_solve: bool) -> dict[str, Any]:
    today, catalogue, basis = goal.design(Programme()), goal.catalogue, outages.basis
    failures = failures_of(today.situation.network, today.sections, goal.otherwise)
    # The worst repair counts however seldom it comes.
    warnings = [*catalogue.warnings, *lacking_rates([f for f in failures if not (goal.is_worst and f.repair)])]
    warnings += [no_valves_known()] * (catalogue.valves(best) is None)
    new = [each for each in failures_of(*goal.layout(best), goal.otherwise) if each.element in catalogue.changes(best)]
    if unrated := [
        each.id
        for each in new
        if today.situation.network.elements[each.element].proposed and not (each.repair and goal.weight(each))
    ]:
        message = _("These new links have no rates, so they are taken never to fail: {links}.")
        warnings.append(Diagnostic("missing_rates", "warning", message.format(links=listing(unrated))))
    start = starting_point(outages, warnings)
    assumed = [_("Each programme is judged by a study of risk, with the marks of today's network.")]
    if goal.is_minutes:
        sentence = _("Minutes per property: dry spells of at least {time}. Two that are under an hour apart are one.")
        assumed.append(sentence.format(time=duration_text(goal.today.evaluator.conditions.longer_than)))
    assumed += never_failing(unrated_parts(today.situation.network))
    caveats = [*basis.faults(), basis.unrated_sentence()]
    if unsolved := [each.id for each in failures if each.element in goal.unsolved]:
        sentence = _("Repairs that have no solution, so that the totals are only lower bounds: {links}.")
        caveats.append(sentence.format(links=listing(unsolved, 5)))
    return {
        "base": evolve(start["base"], scenario_id=today.situation.scenario_id),
        "counts": "loads" if basis.customers is None else "customers",
        "after_by_own_marks": goal.by_own_marks(best) if may_solve else None,
        "caveats": [*filter(None, caveats)],
        "assumptions": [*assumed, *basis.assumptions()],
        "warnings": start["warnings"],
    }


def fire_findings(goal: FireGoal, best: Programme, may_solve: bool) -> dict[str, Any]:
    before, after, today = goal.shortfalls[Programme()], goal.shortfalls[best], goal.today
    passing = (each for each in today.hydrants if (each.node_id, each.name) in before.failing - after.failing)
    unsolved = [each.name or each.node_id for each in today.hydrants if not each.supported]
    sentence = _("Not solved, so not known to give any flow: {ids}.")
    return {
        "base": evolve(today.base, scenario_id=goal.catalogue.situation(best).scenario_id),
        "lacking_flow": (before.flow, after.flow),
        "now_passing": tuple(dict.fromkeys(each.node_id for each in passing)),
        "still_failing": tuple(sorted({node for node, _name in after.failing})),
        "caveats": [sentence.format(ids=listing(unsolved, 5))] if unsolved else [],
        "assumptions": today.to_report(RenderOptions()).assumptions,
        "warnings": (*goal.catalogue.warnings, *today.warnings),
    }
