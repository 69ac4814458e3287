import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from fluidgraph_core import (
    Network,
    Problem,
    model_checker,
)
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.model import Action, Control
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.commands import commands_of, stops


@model_checker("contradictory_controls", group="controls", priority=1, explains=symptoms.at_itself)
def contradictory_controls(network: Network) -> Iterator[Problem]:
    """Two controls, or two rules, give one link opposite orders at once.

    ## Why
    Their order in the file then decides, and one of them is not what its author meant. Controls clash when they act at
    the same time, when the ranges in which one starts and the other stops overlap, or when the later one acts whenever
    the earlier does. A cut-out that follows the control which it overrides, with a narrower range, is sound. Rules
    clash when they have the same premises and priority.

    ## Example
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 5
    LINK P CLOSED IF NODE T ABOVE 2
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```
    """
    alike: dict[object, list[tuple[KeyPath, Control | Action]]] = defaultdict(list)
    for path, command in commands_of(network):
        if isinstance(command, Control):
            alike[command.link, command.node, command.time, command.clock_time, command.delay].append((path, command))
        else:
            rule = network.rules[int(path[1])]
            alike[command.link, rule.when, rule.priority, path[2]].append((path, command))
    for commands in alike.values():
        for (_path, first), (path, second) in combinations(commands, 2):
            if _clash(network, first, second):
                link = network.elements[network.graph.target(second.link)]
                if isinstance(second, Control) and second.node:
                    message = _("Two controls give {id} different orders at the same level or pressure of {node}.")
                    watched = [network.nodes[network.graph.node_index[second.node]]]
                else:
                    message, watched = _("{id} is given two different orders on the same condition."), []
                yield Problem(
                    message.format(id=link.id, node=watched and watched[0].id),
                    path,
                    _("Check the limits and the actions of both, and delete the one that is not meant."),
                    elements=[link, *watched],
                    cause=link.id,
                )
                break


def _clash(network: Network, first: Control | Action, second: Control | Action) -> bool:
    is_opposite = stops(network, first) != stops(network, second)
    if not (is_opposite or (first.setting and second.setting and first.setting != second.setting)):
        return False
    if not (isinstance(first, Control) and isinstance(second, Control) and first.node):
        return True
    (low, high), (later_low, later_high) = _range(first), _range(second)
    if later_low <= low and high <= later_high:
        return True
    is_same_way = math.isinf(low) == math.isinf(later_low)
    return is_opposite and not is_same_way and max(low, later_low) < min(high, later_high)


def _range(control: Control) -> tuple[float, float]:
    """The levels or pressures at which it acts."""
    above = control.pressure_above if control.level_above is None else control.level_above
    below = control.pressure_below if control.level_below is None else control.level_below
    return -math.inf if above is None else above, math.inf if below is None else below
