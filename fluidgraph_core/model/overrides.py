"""What a change to an element's working does to the controls, rules and pattern that drive it."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from attrs import evolve

from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.language import _
from fluidgraph_core.model.elements import Control, Link, Pattern
from fluidgraph_core.model.parts import NetworkParts
from fluidgraph_core.model.rules import Action
from fluidgraph_core.phrases import listing

WORKING = ("state", "speed", "setting", "regulating")
Changes = Mapping[int, Mapping[str, Any]]
Command = TypeVar("Command", Control, Action)


def new_speeds(changes: Changes) -> dict[int, float]:
    """The pumps that are given a speed and no state. Each keeps its schedule, and has that speed whenever it runs."""
    return {k: values["speed"] for k, values in changes.items() if values.get("speed") and "state" not in values}


def held(changes: Changes) -> set[int]:
    """The elements whose working no pattern, control or rule may undo."""
    return {k for k, values in changes.items() if not values.keys().isdisjoint(WORKING)} - new_speeds(changes).keys()


def commands_after(network: NetworkParts, changes: Changes) -> dict[str, Any]:
    """The `controls` and `rules` that are left, where any may differ."""
    fixed, speeds = held(changes), new_speeds(changes)
    if not (fixed or speeds):
        return {}

    def left(commands: tuple[Command, ...]) -> tuple[Command, ...]:
        targets = ((command, network.graph.target(command.link)) for command in commands)
        return tuple(_at_speed(command, speeds.get(k)) for command, k in targets if k not in fixed)

    rules = tuple(evolve(rule, then=left(rule.then), otherwise=left(rule.otherwise)) for rule in network.rules)
    return {"controls": left(network.controls), "rules": rules}


def pattern_at_speed(patterns: tuple[Pattern, ...], pump: Link, speed: float) -> Pattern:
    """The pump's hours under a new id, since others may share its pattern."""
    factors = {pattern.id: pattern.factors for pattern in patterns}
    id = next(id for number in range(1, len(factors) + 2) if (id := f"speed{number}") not in factors)
    return Pattern(id=id, factors=tuple(speed if factor else 0.0 for factor in factors[pump.pattern or ""]))


def overridden(network: NetworkParts, changes: Changes) -> Iterator[Diagnostic]:
    """A warning for each element that the changes take away from what drives it."""
    graph = network.graph
    for element in sorted(held(changes)):
        lost = [
            _("control {number}").format(number=number) + (f" ({control.node})" if control.node else "")
            for number, control in enumerate(network.controls, 1)
            if graph.target(control.link) == element
        ]
        lost += [
            _("rule {id}").format(id=rule.id)
            for rule in network.rules
            if any(graph.target(action.link) == element for action in rule.then + rule.otherwise)
        ]
        if element < len(network.links) and (pattern := network.links[element].pattern):
            lost.append(_("speed pattern {id}").format(id=pattern))
        if lost:
            message = _("'{id}' stays as it is set, so these no longer act on it: {commands}.")
            message = message.format(id=graph.references[element], commands=listing(lost, 10))
            yield Diagnostic("controls_overridden", "warning", message)


def _at_speed(command: Command, speed: float | None) -> Command:
    starts_it = command.state == "open" if command.setting is None else command.setting > 0
    return evolve(command, state=None, setting=speed) if speed and starts_it else command
