"""The tool calls that answer each kind of question."""

from collections.abc import Container, Generator, Iterator
from operator import itemgetter
from typing import Any

from attrs import evolve

from fluidgraph_core import Network
from fluidgraph_core.document import TYPES
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE, situation_of
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.agent.domain import Call, Step
from fluidgraph_plugins.domains.fluid import accounts
from fluidgraph_plugins.domains.fluid.question import Question
from fluidgraph_plugins.reporting.ranking import in_service
from fluidgraph_plugins.tools.runtime.toolbox import Envelope

Steps = Generator[Step, Envelope, None]
Case = dict[str, Any]
"""The arguments that name a scenario and the what-ifs laid over it."""
_SCENARIOS_SEARCHED = 6
_LOADS_REMEDIED = 3
_KINDS = {"valves": TYPES["valves"], "pumps": ("pump", "inline_pump")}


def step(thought: str, tool: str, **arguments: Any) -> Step:
    return Step(thought, Call(tool, {name: value for name, value in arguments.items() if value}))


def inquire(question: Question, network: Network, mended: bool) -> Steps:
    """Yields nothing where the question cannot be placed."""
    if question.apart:
        for failed in question.fail:
            yield from inquire(evolve(question, fail=[failed], apart=False), network, mended)
        return
    cues = question.cues
    drawing = {network.nodes[index].id for index in network.instant.loads.tolist()}
    loads = [id for id in question.nodes if id in drawing]
    others = [*(id for id in question.nodes if id not in drawing), *question.elements]
    scenarios = ([each.id for each in network.scenarios] if "every" in cues else question.scenarios) or [BASE]
    cases = [{"scenario_id": id, "fail": question.fail, "open": question.open} for id in scenarios]
    if "segments" in cues:
        for element in [*question.fail, *loads, *others]:
            thought = _("Find the valves that isolate {id}.").format(id=element)
            yield step(thought, "sweep_segments", element=element, scenario_id=scenarios[0], open=question.open)
    elif "sweep" in cues and "every" not in cues:
        if "loads" not in cues and len(loads) == len(question.nodes):  # a sweep ranks failures, not loads
            for case in cases:
                yield from _search_failures(question, network, case, loads)
    elif "equipment" in cues:
        return  # the answers below tell of loads
    elif cues & {"compare", "change"} and (question.names_a_case or len(question.nodes + question.elements) < 2):
        yield from _compare(question, network, loads, others)
    elif "every" in cues and not (loads or others or question.open) and cues != {"every", "contents"}:
        yield step(_("Solve every scenario."), "analyze_all_scenarios", fail=question.fail)
    elif loads or others:
        for case in cases:
            for load in loads:
                yield from _explain(question, network, case, load)
            if others and (loads or not cues & {"remedy", "repair"}):
                yield _look_up(others, case)
    elif mended and not question.names_a_case:
        yield step(_("Solve every scenario."), "analyze_all_scenarios")
    elif question.names_a_case or question.options or cues & {"state", "report", "lowest"}:
        for case in cases:
            yield from _solve(cues, case, drawing)


def _solve(cues: set[str], case: Case, drawing: Container[str]) -> Steps:
    thought = _("Solve scenario {scenario}.").format(scenario=case["scenario_id"])
    if "report" in cues:
        yield step(thought, "render_report", **case)
        return
    reply = yield step(thought, "analyze_scenario", table="nodes" if "lowest" in cues else None, **case)
    if reply["ok"] and cues >= {"lowest", "loads"}:
        nodes = (node for node in reply["data"]["nodes"] if node["node_id"] in drawing and node["pressure"] is not None)
        if lowest := min(nodes, key=itemgetter("pressure"), default=None):
            yield _verdict(lowest["node_id"], case)
    if reply["ok"] and "remedy" in cues:
        failing = [load["load_id"] for load in reply["data"]["loads"] if not in_service(load["status"])]
        for load in failing[:_LOADS_REMEDIED]:
            yield _remedy(load, case)


def _look_up(ids: list[str], case: Case) -> Step:
    return step(_("Look up {ids}.").format(ids=listing(ids)), "analyze_scenario", ids=ids, **case)


def _verdict(load: str, case: Case) -> Step:
    return step(_("Ask for the verdict on {load}.").format(load=load), "explain_load", load_id=load, **case)


def _remedy(load: str, case: Case) -> Step:
    return step(_("Look for what would restore {load}.").format(load=load), "suggest_remedies", load_id=load, **case)


def _compare(question: Question, network: Network, loads: list[str], others: list[str]) -> Steps:
    changes = {"fail": question.fail, "open": question.open}
    if not question.names_a_case and (question.options or "compare" not in question.cues):
        return  # from one time or pass mark to another, or with no cause named
    for before, after in _pairs(question, network):
        if question.fail and question.open:  # what the opening does about the failure
            sides = [{"scenario_id": after, "fail": question.fail}, {"scenario_id": after, **changes}]
            for side in sides:
                yield from [_look_up(loads + others, side)] if others else _solve(set(), side, ())
            continue
        if others:
            yield _look_up(others, {"scenario_id": before})
            yield _look_up(others, {"scenario_id": after, **changes})
        if loads or not others:
            thought = _("Set {after} against {before}.").format(before=before, after=after)
            yield step(thought, "compare_scenarios", before=before, after=after, ids=loads, **changes)


def _pairs(question: Question, network: Network) -> Iterator[tuple[str, str]]:
    is_changed = question.fail or question.open
    named = question.scenarios or ([] if is_changed else [each.id for each in network.scenarios])
    if len(named) > 1:
        yield from ((named[0], after) for after in named[1:])
    elif named or is_changed:
        only = named[0] if named else BASE
        yield (only if is_changed else BASE), only


def _search_failures(question: Question, network: Network, case: Case, loads: list[str]) -> Steps:
    case = case | {"order": 2 if "pairs" in question.cues else 1}
    for load in loads:
        thought = _("Find the failures that take service from {load}.").format(load=load)
        yield step(thought, "assess_reliability", load_id=load, **case)
    if not loads:
        thought = _("Fail each element in turn, and rank the harm.")
        kinds = question.cues & _KINDS.keys()
        # Where an element is named too, "valve" may be said of that one.
        is_narrowed = len(kinds) == 1 and not (question.elements or question.fail or question.open)
        elements = _in_service(network, case["scenario_id"], _KINDS[kinds.pop()]) if is_narrowed else question.elements
        if elements or not is_narrowed:
            yield step(thought, "sweep_failures", elements=elements, limit=question.top or accounts.ROWS, **case)


def _in_service(network: Network, scenario: str, types: Container[str]) -> list[str]:
    rows = zip(network.graph.references, network.elements, situation_of(network, scenario).in_service, strict=True)
    return [reference for reference, element, is_on in rows if is_on and element.type in types]


def _explain(question: Question, network: Network, case: Case, load: str) -> Steps:
    reply = yield _verdict(load, case)
    if not reply["ok"]:
        return
    if not in_service(reply["data"]["status"]):
        if "remedy" in question.cues:
            yield _remedy(load, case)
    elif "why" in question.cues and not (question.names_a_case or "every" in question.cues):
        thought = _("{load} does not fail as the network is written, so try its scenarios.").format(load=load)
        for each in network.scenarios[:_SCENARIOS_SEARCHED]:
            yield step(thought, "explain_load", load_id=load, scenario_id=each.id)
