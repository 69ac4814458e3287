"""From the problems that rules yield to findings: one for each cause, with the elements that it is about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import Factory, define, evolve

from fluidgraph_core import Diagnostic, Link, LinkResult, Network, Node, NodeResult, Problem
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.document import Row
from fluidgraph_core.language import _
from fluidgraph_core.model import named_by
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import duration_text, time_text

_NAMING_KEYS = ("element", "link_id", "node_id", "load_id")
"""Those of a context that name a problem's element, where it gives no `elements`."""
_NAMED = 5


class Element(NamedTuple):
    kind: str
    """`link` or `node`; empty for an id that the network lacks."""
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}" if self.kind else self.id

    def number_in(self, network: Network) -> int:
        graph = network.graph
        if self.kind == "node":
            return len(graph.start) + graph.node_index[self.id]
        return graph.link_index[self.id] if self.kind else -1


@define(eq=False)
class Finding:
    code: str
    severity: Severity
    problem: Problem
    elements: list[Element]
    symptoms: list["Finding"] = Factory(list)
    alike: list[Element] = Factory(list)
    """The culprits of the other problems with its cause."""
    worded: Diagnostic | None = None
    """Set where a reader or the engine has said it already."""


def elements_of(problem: Problem, links: Mapping[str, Any], nodes: Mapping[str, Any]) -> list[Element]:
    context = problem.context
    given = problem.elements or context.get("elements") or [context[key] for key in _NAMING_KEYS if context.get(key)]
    return [_element(each, links, nodes) for each in ([given] if isinstance(given, str) else given)]


def _element(given: object, links: Mapping[str, Any], nodes: Mapping[str, Any]) -> Element:
    match given:
        case Node(id=id) | NodeResult(node_id=id):
            return Element("node", id)
        case Link(id=id) | LinkResult(link_id=id):
            return Element("link", id)
        case Row():
            return Element("node" if given.path[0] == "nodes" else "link", given.name)
        case str():
            is_link, is_node = map(bool, named_by(given, links, nodes))
            kind = "link" if is_link else "node" if is_node else ""
            return Element(kind, given if given in links or given in nodes else given.removeprefix(f"{kind}:"))
    raise TypeError(f"a problem's elements are links, nodes or their ids, not {given!r}")


def by_cause(findings: Iterable[Finding]) -> list[Finding]:
    """The first with each cause stands for the others."""
    leading: dict[object, Finding] = {}
    for finding in findings:
        cause = finding.problem.cause
        first = leading.setdefault(finding if cause is None else (finding.code, cause), finding)
        if first is not finding:
            first.elements += finding.elements
            first.alike += finding.elements[:1]
            first.symptoms += finding.symptoms
    return list(leading.values())


def completed(finding: Finding, clock_start: float | None) -> Problem:
    """Its problem, with its times, its other elements and its symptoms. Without a clock, there is no run to time."""
    problem, elements = finding.problem, list(dict.fromkeys(finding.elements))
    said, context = [problem.message], {**problem.context, "elements": [element.id for element in elements]}
    if (during := problem.during) and clock_start is not None:
        context |= {"first_time": during.first, "duration": during.duration}
        when = (
            _("It is first so at {time}, and for {duration} in all.") if during.duration else _("It is so at {time}.")
        )
        said.append(when.format(time=time_text(during.first, clock_start), duration=duration_text(during.duration)))
    if alike := [element.id for element in dict.fromkeys(finding.alike) if element != elements[0]]:
        said.append(_("The same goes for {names}.").format(names=listing(alike, _NAMED)))
    if finding.symptoms:
        context["symptoms"] = symptoms = _symptoms(finding.symptoms)
        parts = [f"{symptom['code'].replace('_', ' ')} ({listing(symptom['elements'], 2)})" for symptom in symptoms]
        said.append(_("It may be the cause of: {symptoms}.").format(symptoms=listing(parts, len(parts))))
    return evolve(problem, message=sentences(said) if len(said) > 1 else problem.message, context=context)


def _symptoms(findings: Sequence[Finding]) -> list[dict[str, Any]]:
    ids: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in findings:
        ids[finding.code] |= dict.fromkeys(element.id for element in finding.elements)
    return [{"code": code, "elements": list(elements)} for code, elements in ids.items()]
