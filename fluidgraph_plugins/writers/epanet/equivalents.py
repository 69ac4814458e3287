"""A network and its scenario in EPANET's own terms, with the same heads and flows."""

from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from attrs import evolve

from fluidgraph_core import Link, Network, Node, Situation
from fluidgraph_core.model import Action, Demand, Pattern, Premise, Rule
from fluidgraph_plugins.readers.epanet.rules import TOLERANCE
from fluidgraph_plugins.readers.epanet.units import CFS, FOOT
from fluidgraph_plugins.writers.epanet.limits import friction_keys, pass_marks

Element = TypeVar("Element", Node, Link)

_MINOR_LOSS = 0.02517 * FOOT**5 / CFS**2
"""EPANET's h = this · K·q²/d⁴, in SI units."""
_SMOOTH = {"hazen_williams": 150.0, "roughness": 1e-9, "manning": 0.009}
_NO_LENGTH, _ANY_BORE = 1e-4, 0.1
"""For a link that is only a resistance: too short for friction to count, and a bore that its K makes up for."""
_SWAPPED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def in_epanet_terms(situation: Situation, usual_pattern: str) -> Network:
    """`usual_pattern` names the pattern that EPANET would give to a demand that has none."""
    network, out = situation.with_valves_stuck().network, situation.out_of_service
    stopped = {network.elements[number].id for number in out if number >= len(network.links)}
    stopped |= {node.id for node in network.nodes if node.state == "closed"}
    shut = {link.id for link in network.links if link.start in stopped or link.end in stopped}
    shut |= {network.links[number].id for number in out if number < len(network.links)}

    law = friction_keys(network)[0]
    pairs = zip(network.links, network.instant.links, strict=True)
    links = [_link(link, now.resistance, network.instant.weight, law) for link, now in pairs]
    links = [evolve(k, state="closed", check_valve=False, pattern=None) if _is_shut(k, shut) else k for k in links]
    nodes, patterns = [_node(node, network) for node in network.nodes], network.patterns
    if usual_pattern in (ids := {pattern.id for pattern in patterns}):
        constant = Pattern(id=unused_name("constant", ids), factors=(1.0,))
        if (steady := [_with_pattern(node, constant.id) for node in nodes]) != nodes:
            nodes, patterns = steady, (*patterns, constant)

    options = network.options
    if options.demand_model == "pressure" and options.full_flow_pressure is None:
        marks = iter(pass_marks(network))
        options = evolve(options, full_flow_pressure=next(marks, options.zero_flow_pressure + 1e4))
    return evolve(
        network,
        options=options,
        nodes=tuple(nodes),
        links=tuple(links),
        patterns=patterns,
        controls=tuple(control for control in network.controls if control.link not in shut),
        rules=tuple(_rules(network.rules, shut, links)),
    )


def unused_name(stem: str, taken: Collection[str]) -> str:
    return next(name for number in range(1, len(taken) + 2) if (name := f"{stem}{number}") not in taken)


def _is_shut(link: Link, shut: Collection[str]) -> bool:
    """EPANET has no closed check valve."""
    return link.id in shut or (link.check_valve and link.state == "closed")


def _node(node: Node, network: Network) -> Node:
    if node.pressure is not None:
        head = (node.elevation or 0.0) + node.pressure / network.instant.weight
        return _marked(evolve(node, type="reservoir", head=head))
    if node.required_flow is not None:
        flow = node.required_flow / network.options.demand_multiplier
        return evolve(node, type="junction", demand=flow, pattern=None, demands=())
    if node.volume_curve and not node.diameter:  # the curve counts only if there is a diameter
        return evolve(node, diameter=1.0)
    return node


def _with_pattern(node: Node, pattern: str) -> Node:
    if node.type != "junction":
        return node
    further = tuple(Demand(flow=d.flow, pattern=pattern) if d.flow and not d.pattern else d for d in node.demands)
    own = pattern if node.demand and not node.pattern else node.pattern
    return node if (own, further) == (node.pattern, node.demands) else evolve(node, pattern=own, demands=further)


def _link(link: Link, resistance: float | None, weight: float, law: str) -> Link:
    """A resistance becomes a minor loss, which also goes with the square of the flow."""
    if link.type == "inline_pump" or (resistance is None and link.diameter and link.type not in ("valve", "check")):
        return evolve(link, roughness=_SMOOTH["roughness"]) if link.roughness == 0 else link
    bore = link.diameter or _ANY_BORE
    added = (resistance or 0.0) / weight * bore**4 / _MINOR_LOSS
    link = _marked(evolve(link, diameter=bore, minor_loss=(link.minor_loss or 0.0) + added))
    if link.type == "valve":
        return evolve(link, type="tcv", setting=link.minor_loss, regulating=False)
    if link.type in ("pipe", "check"):
        one_way = link.check_valve or link.type == "check"
        return evolve(link, type="pipe", check_valve=one_way, length=_NO_LENGTH, **{law: _SMOOTH[law]})  # type: ignore[arg-type]
    return link


def _marked(element: Element) -> Element:
    """A tag tells the colleague that an element's numbers are not those of a data sheet."""
    return evolve(element, attributes={"tag": "equivalent", **(element.attributes or {})})


def _rules(rules: Iterable[Rule], shut: Collection[str], links: list[Link]) -> Iterator[Rule]:
    commanded = {action.link for rule in rules for action in (*rule.then, *rule.otherwise)} - set(shut)
    idle = [link.id for link in links if link.id not in commanded and not link.check_valve][:1]
    for rule in rules:
        then, otherwise = (tuple(a for a in part if a.link not in shut) for part in (rule.then, rule.otherwise))
        if then or otherwise:
            then = then or tuple(Action(link=name, state="active") for name in idle)  # a THEN that changes nothing
            yield evolve(rule, when=tuple(map(_premise, rule.when)), then=then, otherwise=otherwise)


def _premise(premise: Premise) -> Premise:
    """At equality EPANET's `<` holds and its `<=` does not."""
    if premise.tolerance or premise.attribute in ("time", "clock_time", "status"):
        return premise
    return evolve(premise, relation=_SWAPPED.get(premise.relation, premise.relation), tolerance=TOLERANCE)
