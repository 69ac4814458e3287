"""What patterns and controls make of a network at one time."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from fluidgraph_core.model.elements import CONTROL_VALVE_TYPES, Control, Link, Node
from fluidgraph_core.model.parts import Parts

Factors = dict[str | None, float]

_DAY = 86400.0


def factors(network: Parts) -> Factors:
    """Each pattern's factor at the network's instant; 1 for no pattern."""
    period = int((network.at + network.times.pattern_start) // network.times.pattern_step)
    return {None: 1.0} | {p.id: p.factors[period % len(p.factors)] for p in network.patterns}


def demands(nodes: Iterable[Node], factor: Factors, multiplier: float) -> Iterator[float]:
    for node in nodes:
        flow = (node.demand or 0.0) * factor[node.pattern]
        for further in node.demands:
            flow += further.flow * factor[further.pattern]
        yield flow * multiplier if node.required_flow is None else node.required_flow


def links_in_effect(network: Parts, written: Sequence[Link], factor: Factors) -> Iterable[Link]:
    """Some links after the timed controls so far, then the speed patterns, then the controls that act now."""
    links = {link.id: link for link in written}
    acted = [(time, c) for c in network.controls if c.link in links and (time := _last_acted(network, c)) is not None]
    acted.sort(key=lambda pair: pair[0])
    patterned = [Control(link=link.id, setting=factor[link.pattern]) for link in written if link.pattern]
    earlier = [control for time, control in acted if time < network.at]
    for control in (*earlier, *patterned, *(control for time, control in acted if time == network.at)):
        links[control.link] = commanded(links[control.link], control)
    return links.values()


def pressure_controls(network: Parts) -> list[Control]:
    """The controls that only a solver can apply."""
    return [c for c in network.controls if c.pressure_above is not None or c.pressure_below is not None]


def commanded(link: Link, control: Control) -> Link:
    """A link as a control leaves it."""
    if link.type == "inline_pump":
        speed = float(control.state == "open") if control.setting is None else control.setting
        return evolve(link, state="open", speed=speed) if speed > 0 else evolve(link, state="closed")
    if control.setting is None:
        return evolve(link, state=control.state or link.state, regulating=link.type not in CONTROL_VALVE_TYPES)
    if link.setting is None:
        return evolve(link, state="open" if control.setting > 0 else "closed")
    return evolve(link, state="open", regulating=True, setting=control.setting)


def _last_acted(network: Parts, control: Control) -> float | None:
    """The latest time, up to the instant, at which a control acted."""
    if control.time is not None:
        return control.time if control.time <= network.at else None
    if control.clock_time is not None:
        time = network.at - (network.at + network.times.clock_start - control.clock_time) % _DAY
        return time if time >= 0 else None
    if control.node is None or (control.level_above is None and control.level_below is None):
        return None
    tank = network.nodes[network.graph.node_index[control.node]]
    if tank.level is None or not (tank.diameter or tank.volume_curve):  # EPANET always fires on a reservoir
        return network.at
    above = control.level_above is not None and tank.level >= control.level_above
    below = control.level_below is not None and tank.level <= control.level_below
    return network.at if above or below else None
