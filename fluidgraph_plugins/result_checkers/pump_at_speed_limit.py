from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Link, Network, Problem, Run, Solved, result_checker
from fluidgraph_core.arrays import Floats
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.language import _
from fluidgraph_core.model import Hold
from fluidgraph_core.units import kilopascals

_MISSED = 200.0
"""Pascals. A run holds a pressure more closely than this."""


def _holding(network: Network) -> Iterator[tuple[int, Link, Hold]]:
    for number in network.instant.links_by_type.get("inline_pump", ()):
        if holds := network.links[number].holds:
            yield number, network.links[number], holds


def _held(network: Network, holds: Hold, pressure: Floats) -> Floats:
    """By step."""
    index = network.graph.node_index
    return pressure[:, index[holds.node]] - (pressure[:, index[holds.against]] if holds.against else 0.0)


def _problem(pump: Link, holds: Hold, reached: float, during: Span | None = None) -> Problem:
    if reached == reached:
        message = _("{id} runs at its limit of {percent:.0f}% speed, and holds {reached} for {pressure}.")
    else:
        message = _("{id} runs at its limit of {percent:.0f}% speed. The pressure that it holds is not known.")
    speed = pump.min_speed if reached > holds.pressure else pump.max_speed
    words = {"reached": kilopascals(reached), "pressure": kilopascals(holds.pressure)}
    return Problem(
        message.format(id=pump.id, percent=100 * speed, **words),
        suggestion=_("Check the pressure to hold, the pump's curve and its range of speeds."),
        context={"element": pump.id, "speed": speed},
        elements=[pump],
        during=during,
    )


def _over_run(run: Run) -> Iterator[Problem]:
    for number, pump, holds in _holding(run.network):
        reached = _held(run.network, holds, run.pressure)
        missed = np.where(run.flow[:, number] > 0, np.abs(reached - holds.pressure), 0.0)
        if during := run.span(missed > _MISSED):
            yield _problem(pump, holds, reached.item(np.nanargmax(missed)), during)


@result_checker("pump_at_speed_limit", over_run=_over_run)
def pump_at_speed_limit(solved: Solved) -> Iterator[Problem]:
    """A pump that is to hold a pressure runs at its `min_speed` or its `max_speed`.

    ## Why
    It has no control left. At its highest speed the pressure is under what it is to hold, and at its lowest above.

    ## Example
    ```toml
    fluid.density = 1000
    valves = [{ id = "V1", from = "J1", to = "L1", resistance = 5e8, state = "closed" }]

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "L1"
    curve = [["2 L/s", "30 m"]]
    holds = { node = "L1", pressure = "9 bar" }
    ```

    ## Fix
    ```toml
    fluid.density = 1000
    valves = [{ id = "V1", from = "J1", to = "L1", resistance = 5e8, state = "closed" }]

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "L1"
    curve = [["2 L/s", "30 m"]]
    holds = { node = "L1", pressure = "5 bar" }
    ```
    """
    for number, pump, holds in _holding(solved.network):
        if solved.links[number].at_speed_limit:
            yield _problem(pump, holds, _held(solved.network, holds, solved.state.pressure[np.newaxis]).item())
