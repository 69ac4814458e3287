"""The tool calls that answer each kind of question."""

from collections.abc import Generator, Iterator
from typing import Any

from fluidgraph_core import Network
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.situation import BASE
from fluidgraph_plugins.agent.domain import Call, Step
from fluidgraph_plugins.agent.fluid import accounts
from fluidgraph_plugins.agent.fluid.question import Question
from fluidgraph_plugins.reporting.ranking import in_service
from fluidgraph_plugins.tools.runtime.toolbox import Envelope

Steps = Generator[Step, Envelope, None]
_SCENARIOS_SEARCHED = 6


def step(thought: str, tool: str, **arguments: Any) -> Step:
    return Step(thought, Call(tool, {name: value for name, value in arguments.items() if value}))


def inquire(question: Question, network: Network, mended: bool) -> Steps:
    cues, fail = question.cues, question.fail
    drawing = {network.nodes[index].id for index in network.instant.loads.tolist()}
    loads = [id for id in question.nodes if id in drawing]
    others = [*(id for id in question.nodes if id not in drawing), *question.elements]
    scenarios = ([each.id for each in network.scenarios] if "every" in cues else question.scenarios) or [BASE]
    is_specific = bool(question.scenarios or fail or loads or others)
    if "compare" in cues and (question.scenarios or fail or network.scenarios):
        for before, after in _pairs(question, network):
            thought = _("Set {after} against {before}.").format(before=before, after=after)
            yield step(thought, "compare_scenarios", before=before, after=after, fail=fail, ids=loads)
    elif "every" in cues and not loads and cues != {"every", "contents"}:
        yield step(_("Solve every scenario."), "analyze_all_scenarios", fail=fail)
    elif "sweep" in cues and "every" not in cues:
        yield from _search_failures(question, scenarios[0], loads)
    elif loads or others:
        for scenario in scenarios:
            for load in loads:
                yield from _explain(question, network, scenario, load)
            if others:
                thought = _("Look up {ids}.").format(ids=listing(others))
                yield step(thought, "analyze_scenario", scenario_id=scenario, fail=fail, ids=others)
    elif mended and not is_specific:
        yield step(_("Solve every scenario."), "analyze_all_scenarios")
    elif is_specific or question.options or cues & {"state", "report", "lowest"}:
        tool = "render_report" if "report" in cues else "analyze_scenario"
        table = "nodes" if "lowest" in cues and "report" not in cues else None
        for scenario in scenarios:
            thought = _("Solve scenario {scenario}.").format(scenario=scenario)
            yield step(thought, tool, scenario_id=scenario, fail=fail, table=table)


def _pairs(question: Question, network: Network) -> Iterator[tuple[str, str]]:
    named = question.scenarios or ([] if question.fail else [each.id for each in network.scenarios])
    if len(named) > 1:
        yield from ((named[0], after) for after in named[1:])
    else:
        only = named[0] if named else BASE
        yield (only if question.fail else BASE), only


def _search_failures(question: Question, scenario: str, loads: list[str]) -> Steps:
    case = {"scenario_id": scenario, "fail": question.fail, "order": 2 if "pairs" in question.cues else 1}
    for load in loads:
        thought = _("Find the failures that take service from {load}.").format(load=load)
        yield step(thought, "assess_reliability", load_id=load, **case)
    if not loads:
        thought = _("Fail each element in turn, and rank the harm.")
        yield step(thought, "sweep_failures", elements=question.elements, limit=question.top or accounts.ROWS, **case)


def _explain(question: Question, network: Network, scenario: str, load: str) -> Steps:
    thought = _("Ask for the verdict on {load}.").format(load=load)
    reply = yield step(thought, "explain_load", load_id=load, scenario_id=scenario, fail=question.fail)
    if not reply["ok"]:
        return
    if not in_service(reply["data"]["status"]):
        if "remedy" in question.cues:
            thought = _("Look for what would restore {load}.").format(load=load)
            yield step(thought, "suggest_remedies", load_id=load, scenario_id=scenario, fail=question.fail)
    elif "why" in question.cues and not (question.scenarios or question.fail or "every" in question.cues):
        thought = _("{load} does not fail as the network is written, so try its scenarios.").format(load=load)
        for each in network.scenarios[:_SCENARIOS_SEARCHED]:
            yield step(thought, "explain_load", load_id=load, scenario_id=each.id)
