from collections.abc import Iterator

from fluidgraph_core import Network, Problem, model_checker
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.units import metres
from fluidgraph_plugins.inspection import symptoms

_ROUNDING = 0.001
"""In metres."""


@model_checker("control_never_acts", group="controls", priority=1, explains=symptoms.at_itself)
def control_never_acts(network: Network) -> Iterator[Problem]:
    """A control or a rule waits for a level that its tank cannot reach.

    ## Why
    The pump then never stops, or never starts. Usually the level was typed as a height above the datum, or the tank was
    changed and its controls were not.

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
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 65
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
    for path, link, node, level, is_above in _waits(network):
        tank = network.nodes[network.graph.node_index[node]]
        if not tank.stores or tank.max_level is None or tank.min_level is None:
            continue
        if is_above and level > tank.max_level + _ROUNDING:
            message, bound = (
                _("The order to {link} waits for {tank} to rise to {level}, but the tank is full at {bound}."),
                tank.max_level,
            )
        elif not is_above and level < tank.min_level - _ROUNDING:
            message, bound = (
                _("The order to {link} waits for {tank} to fall to {level}, but the tank is empty at {bound}."),
                tank.min_level,
            )
        else:
            continue
        yield Problem(
            message.format(link=link, tank=tank.id, level=metres(level), bound=metres(bound)),
            path,
            _("A level counts from the tank's floor. Check it against the tank's range."),
            elements=[network.elements[network.graph.target(link)], tank],
            cause=(link, node, level),
        )


def _waits(network: Network) -> Iterator[tuple[KeyPath, str, str, float, bool]]:
    """Each condition on a level: where it is, what it acts on, what it watches, the level, and whether it is a rise."""
    for row, control in enumerate(network.controls):
        for key in ("level_above", "level_below"):
            if control.node and (level := getattr(control, key)) is not None:
                yield ("controls", row, key), control.link, control.node, level, key == "level_above"
    for row, rule in enumerate(network.rules):
        for place, premise in enumerate(rule.when):
            is_level = premise.attribute in ("level", "head") and premise.relation not in ("=", "<>")
            if is_level and premise.node and premise.value is not None:
                floor = network.instant.elevation[network.graph.node_index[premise.node]] * (
                    premise.attribute == "head"
                )
                yield (
                    ("rules", row, "when", place),
                    rule.then[0].link,
                    premise.node,
                    premise.value - floor,
                    ">" in premise.relation,
                )
