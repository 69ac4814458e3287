"""Remedies for a load that an outage harms as time passes: the best plans of action for that load."""

from itertools import compress

from fluidgraph_core import Situation
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import DAY, time_text
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import FOREVER, Cases, run_evaluator, varies_with_time
from fluidgraph_plugins.reliability.remedy.result import Kind, Remedy, RemedySearch
from fluidgraph_plugins.reliability.response.candidates import DELAY, usable, usual_candidates
from fluidgraph_plugins.reliability.response.planner import MOST, QUICK, Plan, Planner
from fluidgraph_plugins.segments.sections import known_valves


def later_remedies(
    job: Job, situation: Situation, load_id: str, since: int, solver: str | None, demand: str
) -> RemedySearch:
    """Until a day after the situation's instant, as its outlook is."""
    written, until = situation.network.origin or situation.network, max(since, round(situation.network.at)) + DAY
    if not (situation.now or situation.actions or (situation.outage and (since or varies_with_time(written)))):
        return RemedySearch()
    normal = Situation(written, now=situation.now, actions=situation.actions)
    evaluator, id = run_evaluator(job.engine, normal, since, until, solver, demand), load_id.removeprefix("node:")
    if id not in evaluator.load_ids:
        return RemedySearch()
    load, valves = evaluator.load_ids.index(id), known_valves(written, None) or []
    case = Cases.failing([situation.outage], since, FOREVER, until - since)
    planner = Planner(evaluator, case, job, load)
    if not planner.loss:
        return RemedySearch()
    candidates = usable(usual_candidates(normal, valves, DELAY), evaluator, situation.outage, valves)
    plans, search = planner.search(candidates, MOST, QUICK)

    def remedy(plan: Plan, latest: list[int]) -> Remedy:
        harm = evaluator.evaluate(planner.case_of(plan), True)
        harmed = harm.tables["grades"][0] > 0
        harms = tuple(
            compress(evaluator.load_ids, (harmed & (planner.judge.without.tables["grades"][0] == 0)).tolist())
        )
        words = [
            _("{action} by {time}.").format(
                action=each.words(written, valves), time=time_text(since + last, written.times.clock_start)
            )
            for each, last in zip(plan, latest, strict=True)
        ]
        words += [_("That shortens the harm, but does not prevent it.")] if harmed[load] else []
        words += [_("This would harm {loads}.").format(loads=listing(harms))] if harms else []
        elements = tuple(written.graph.references[each.element] for each in plan)
        kind: Kind = "open" if all(each.verb == "open" for each in plan) else "plan"
        return Remedy(kind, elements, None, None, harms, sentences(words), tuple(each.text(written) for each in plan))

    found = tuple(map(remedy, plans, planner.latest(plans, search.least_gain)))
    note = _("No remedy was found. Repairs, new pipes, other settings and mixed changes were not tried.")
    return RemedySearch(found, () if found else (note,))
