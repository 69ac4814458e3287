from collections.abc import Iterator

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.commands import commands_of


@model_checker(
    "absurd_pump_speed",
    group="values",
    priority=2,
    explains=symptoms.in_its_zones,
    parameters=[parameter("limit", 2, "Highest speed, relative to that of the curve.")],
)
def absurd_pump_speed(network: Network, limit: float) -> Iterator[Problem]:
    """A pump is set to many times the speed of its curve.

    ## Why
    A speed is a ratio, so 75 is not 75% or 75 Hz but 75 times as fast, with 5,625 times the head. No drive runs a pump
    at twice its rated speed. The rule reads the pump's own speed, its pattern, and every control and rule.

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
    LINK P 75 IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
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
    LINK P 0.95 IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```
    """
    pumps = {link.id: link for link in network.links if link.type == "inline_pump"}
    highest = {pattern.id: max(pattern.factors) for pattern in network.patterns}
    speeds: list[tuple[str, float, KeyPath]] = [
        (pump.id, highest[pump.pattern] if pump.pattern else pump.speed, ()) for pump in pumps.values()
    ]
    speeds += [(c.link, c.setting or 0.0, (*path, "setting")) for path, c in commands_of(network) if c.link in pumps]
    for id, speed, path in speeds:
        if speed > limit:
            message = _("Pump {id} is set to a speed of {speed:g} times that of its curve; the limit is {limit:g}.")
            yield Problem(
                message.format(id=id, speed=speed, limit=limit),
                path,
                _("Write the speed as a ratio, not in percent, hertz or revolutions."),
                elements=[pumps[id]],
                cause=id,
            )
