"""The tool calls that answer each kind of question."""

from collections.abc import Callable, Generator
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import Network
from fluidgraph_core.document import TYPES
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE, situation_of
from fluidgraph_plugins.agent.domain import Call, Step
from fluidgraph_plugins.domains.fluid import accounts
from fluidgraph_plugins.domains.fluid.question import Question
from fluidgraph_plugins.outages import varies_with_time
from fluidgraph_plugins.reporting.ranking import in_service
from fluidgraph_plugins.tools.runtime.toolbox import Envelope

Steps = Generator[Step, Envelope, None]
_SCENARIOS_SEARCHED = 6
_LOADS_REMEDIED = 3
_KINDS = {"valves": TYPES["valves"], "pumps": ("pump", "inline_pump")}
_OUTAGE = {"start", "duration"}
_VAGUE = {"state", "why", "follow_up"}


def step(tool: str, **arguments: Any) -> Step:
    stated = {name: value for name, value in arguments.items() if value}
    return Step(_("The words ask for {tool}.").format(tool=tool), Call(tool, stated))


@frozen
class _Asked:
    question: Question
    network: Network
    case: dict[str, Any]
    """The arguments that name a scenario and the what-ifs laid over it."""
    loads: list[str]
    others: list[str]
    """The other nodes, links and sources that are asked about."""

    @property
    def outage(self) -> dict[str, Any]:
        return {name: self.question.figures.get(name) for name in _OUTAGE}


def inquire(question: Question, network: Network, mended: bool) -> Steps:
    """Yields nothing unless one kind of inquiry accounts for every cue and figure of the question."""
    if question.apart:
        for failed in question.fail:
            yield from inquire(evolve(question, fail=[failed], apart=False), network, mended)
        return
    drawing = set(network.graph.load_ids(network.instant.loads))
    named = [*question.nodes, *question.elements]
    loads, others = [id for id in named if id in drawing], [id for id in named if id not in drawing]
    cues = (question.cues | question.figures.keys()) - {"at", "pressure", "repair"}
    if not varies_with_time(network) and not cues & _OUTAGE and "simulate" in cues:
        cues = cues - {"simulate"} | {"state"}
    if mended and not (named or question.names_a_case or cues - _VAGUE):
        cues.add("every")
    scenarios = ([each.id for each in network.scenarios] if "every" in cues and named else question.scenarios) or [BASE]
    for chosen_by, also, inquiry in _INQUIRIES:
        if cues & chosen_by or (not chosen_by and (named or question.names_a_case or question.figures or cues)):
            if cues <= chosen_by | also | _VAGUE:
                for id in scenarios[-1:] if inquiry is _compare else scenarios:
                    case = {"scenario_id": id, "fail": question.fail, "open": question.open}
                    yield from inquiry(_Asked(question, network, case, loads, others))
            return


def _segments(asked: _Asked) -> Steps:
    for element in [*asked.loads, *asked.others]:
        yield step("sweep_segments", element=element, **asked.case)


def _isolate(asked: _Asked) -> Steps:
    if len(asked.others) == 1 and not asked.loads:
        yield step("isolate_link", link=asked.others[0], **asked.outage, **asked.case)


def _fire_flow(asked: _Asked) -> Steps:
    figures, nodes = asked.question.figures, [*asked.loads, *asked.others]
    yield step("fire_flow", residual=figures.get("pressure"), flow=figures.get("flow"), nodes=nodes, **asked.case)


def _simulate(asked: _Asked) -> Steps:
    for element in [*asked.loads, *asked.others] or [""]:
        yield step("simulate_outage", element=element, **asked.outage, **asked.case)


def _n_plus_1(asked: _Asked) -> Steps:
    order = 2 if "pairs" in asked.question.cues else 1
    for load in [] if asked.others else asked.loads or [""]:
        yield step("assess_reliability", load_id=load, order=order, **asked.outage, **asked.case)


def _sweep(asked: _Asked) -> Steps:
    question, network = asked.question, asked.network
    if asked.loads or question.nodes:
        yield from _n_plus_1(asked)
        return
    types = [type for kind in question.cues & _KINDS.keys() for type in _KINDS[kind]]
    is_on = situation_of(network, asked.case["scenario_id"], question.fail).in_service
    rows = zip(network.graph.references, network.elements, is_on, strict=False)
    elements = asked.others or [reference for reference, element, on in rows if on and element.type in types]
    if elements or not types:
        limit, order = int(question.figures.get("top", accounts.ROWS)), 2 if "pairs" in question.cues else 1
        yield step("sweep_failures", elements=elements, order=order, limit=limit, **asked.outage, **asked.case)


def _compare(asked: _Asked) -> Steps:
    question = asked.question
    ids = [*asked.loads, *asked.others]
    if set(question.nodes) - set(asked.loads) or (question.fail and question.open):
        return  # a comparison has no row for a plain node, and cannot set a failure against its remedy
    if question.names_a_case or ("compare" in question.cues and not question.figures):
        sides = question.scenarios or ([] if question.names_a_case else [each.id for each in asked.network.scenarios])
        yield step("compare_scenarios", scenarios=sides, fail=question.fail, open=question.open, ids=ids)


def _every(asked: _Asked) -> Steps:
    if asked.loads or asked.others:
        yield from _look_at(asked)
    elif not asked.question.open:
        yield step("analyze_all_scenarios", fail=asked.question.fail)


def _report(asked: _Asked) -> Steps:
    yield step("render_report", **asked.case)


def _lowest(asked: _Asked) -> Steps:
    if not (asked.loads or asked.others):
        reply = yield step("analyze_scenario", table="nodes", **asked.case)
        drawing = asked.network.graph.load_ids(asked.network.instant.loads) if "loads" in asked.question.cues else ()
        for row in [row for row in accounts.by_pressure(reply["data"] or {}) if row["node_id"] in drawing][:1]:
            yield step("explain_load", load_id=row["node_id"], **asked.case)


def _look_at(asked: _Asked) -> Steps:
    cues = asked.question.cues
    if ("of_a_load" in cues and not asked.loads) or ("of_a_link" in cues and not asked.others):
        return
    failing = []
    for load in asked.loads:
        reply = yield step("explain_load", load_id=load, **asked.case)
        if reply["ok"] and not in_service(reply["data"]["status"]):
            failing.append(load)
        elif reply["ok"] and "why" in cues and not (asked.question.names_a_case or "every" in cues):
            for each in asked.network.scenarios[:_SCENARIOS_SEARCHED]:  # it does not fail as the network is written
                yield step("explain_load", load_id=load, scenario_id=each.id)
    if asked.others or not asked.loads:
        reply = yield step("analyze_scenario", ids=asked.others, **asked.case)
        failing += [row["load_id"] for row in (reply["data"] or {}).get("loads", ()) if not in_service(row["status"])]
    for load in failing[:_LOADS_REMEDIED] if "remedy" in cues else ():
        yield step("suggest_remedies", load_id=load, **asked.case)


_INQUIRIES: list[tuple[set[str], set[str], Callable[[_Asked], Steps]]] = [
    # The cues that choose it, the further ones that it answers, and its steps.
    ({"segments"}, {"loads"}, _segments),
    ({"isolate"}, {*_OUTAGE, "loads"}, _isolate),
    ({"fire"}, {"flow", "of_a_load"}, _fire_flow),
    ({"n_plus_1"}, {"sweep", *_OUTAGE, "loads"}, _n_plus_1),
    ({"sweep", "pairs"}, {"top", *_OUTAGE, "valves", "pumps", "elements"}, _sweep),
    ({"simulate", *_OUTAGE}, {"loads"}, _simulate),
    ({"compare", "change"}, {"every", "loads", "of_a_link"}, _compare),
    ({"every"}, {"loads"}, _every),
    ({"report"}, set(), _report),
    ({"lowest"}, {"loads"}, _lowest),
    (set(), {"loads", "remedy", "of_a_load", "of_a_link"}, _look_at),
]
