"""What patterns and controls make of a network at one time."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from fluidgraph_core.model.elements import CONTROL_VALVE_TYPES, Control, Link, Node
from fluidgraph_core.model.parts import NetworkParts
from fluidgraph_core.model.rules import Action

Factors = dict[str | None, float]

_DAY = 86400.0


def factors(network: NetworkParts) -> Factors:
    """Each pattern's factor at the network's instant; 1 for no pattern."""
    period = int((network.at + network.times.pattern_start) // network.times.pattern_step)
    return {None: 1.0} | {p.id: p.factors[period % len(p.factors)] for p in network.patterns}


def demands(nodes: Iterable[Node], factor: Factors, multiplier: float) -> Iterator[float]:
    for node in nodes:
        flow = (node.demand or 0.0) * factor[node.pattern]
        for further in node.demands:
            flow += further.flow * factor[further.pattern]
        yield flow * multiplier if node.required_flow is None else node.required_flow


def links_in_effect(network: NetworkParts, numbers: Iterable[int], factor: Factors) -> dict[int, Link]:
    """Some links after the speed patterns, and then the controls that act now. What went before is in the network."""
    links, index = {number: network.links[number] for number in numbers}, network.graph.link_index
    patterned = [Control(link=link.id, setting=factor[link.pattern]) for link in links.values() if link.pattern]
    for control in (*patterned, *(c for c in network.controls if index.get(c.link) in links and _acts(network, c))):
        links[index[control.link]] = commanded(links[index[control.link]], control)
    return links


def sources_in_effect(network: NetworkParts) -> dict[int, str | None]:
    """By node: the state that a control gives a source now."""
    graph, links = network.graph, len(network.links)
    on_sources = (control for control in network.controls if control.link not in graph.link_index)
    return {graph.target(control.link) - links: control.state for control in on_sources if _acts(network, control)}


def pressure_controls(network: NetworkParts) -> list[Control]:
    """The controls that only a solver can apply."""
    return [c for c in network.controls if c.pressure_above is not None or c.pressure_below is not None]


def commanded(link: Link, control: Control | Action) -> Link:
    """A link as a control leaves it."""
    if link.type == "inline_pump":
        speed = float(control.state == "open") if control.setting is None else control.setting
        return evolve(link, state="open", speed=speed) if speed > 0 else evolve(link, state="closed")
    if control.setting is None:
        return evolve(link, state=control.state or link.state, regulating=link.type not in CONTROL_VALVE_TYPES)
    if link.setting is None:
        return evolve(link, state="open" if control.setting > 0 else "closed")
    return evolve(link, state="open", regulating=True, setting=control.setting)


def _acts(network: NetworkParts, control: Control) -> bool:
    if control.time is not None:
        return round(control.time) == network.at
    if control.clock_time is not None:
        return round(network.at + network.times.clock_start - control.clock_time) % _DAY == 0
    if control.node is None or (control.level_above is None and control.level_below is None):
        return False
    tank = network.nodes[network.graph.node_index[control.node]]
    if tank.level is None or not tank.stores:  # EPANET always fires on a reservoir
        return True
    above = control.level_above is not None and tank.level >= control.level_above
    return above or (control.level_below is not None and tank.level <= control.level_below)
