from collections.abc import Iterator
from typing import Any

import numpy as np

from fluidgraph_core import Link, Problem, Run, Solved, result_checker
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second
from fluidgraph_plugins.inspection.devices import TRICKLE
from fluidgraph_plugins.pump_curves import running_curve
from fluidgraph_plugins.result_checkers import of_type, working


def _problem(pump: Link, flow: float, speed: float, during: Span | None = None) -> Problem:
    curve, message = running_curve(pump, speed), _("{id} runs at {flow}, but its curve only covers {low} to {high}.")
    return Problem(
        message.format(
            id=pump.id,
            flow=litres_per_second(flow),
            low=litres_per_second(curve[0][0]),
            high=litres_per_second(curve[-1][0]),
        ),
        suggestion=_("Extend the curve from the maker's data, or check the demand that it serves."),
        context={"element": pump.id},
        elements=[pump],
        during=during,
    )


def _excess(pump: Link, flow: Any, speed: Any) -> Any:
    """How far a flow, or each of a column, lies outside the curve. It is negative inside."""
    curve = running_curve(pump, 1.0)
    return np.maximum(curve[0][0] * speed * (1 - 1e-6) - flow, flow - curve[-1][0] * speed * (1 + 1e-6))


def _over_run(run: Run) -> Iterator[Problem]:
    for number in run.network.instant.links_by_type.get("inline_pump", ()):
        if (pump := run.network.links[number]).curve:
            flow, speed = run.flow[:, number], run.setting(number)
            excess = np.where(run.is_on(number) & (flow > TRICKLE), _excess(pump, flow, speed), 0.0)
            if during := run.span(excess > 0):
                worst = int(np.nanargmax(excess))
                yield _problem(pump, flow.item(worst), speed.item(worst), during)


@result_checker("pump_off_curve", over_run=_over_run)
def pump_off_curve(solved: Solved) -> Iterator[Problem]:
    """An inline pump runs at a flow that its curve does not cover.

    ## Why
    The head there is not known. Beyond the last point the curve is extended, and may turn the pump into a loss;
    before the first point the pump is credited with that point's head and no more.

    ## Example
    ```toml
    [fluid]
    density = 1000

    [[nodes]]
    id = "L2"
    type = "load"
    required_flow = "5 L/s"
    min_flow = "4 L/s"
    min_pressure = "300 kPa"

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "L2"
    curve = [["2 L/s", "30 m"]]
    ```

    ## Fix
    ```toml
    [fluid]
    density = 1000

    [[nodes]]
    id = "L2"
    type = "load"
    required_flow = "5 L/s"
    min_flow = "4 L/s"
    min_pressure = "300 kPa"

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "L2"
    curve = [["5 L/s", "30 m"]]
    ```
    """
    links = solved.network.instant.links
    for index, pump in working(solved, [k for k in of_type(solved, "inline_pump") if links[k].curve]):
        flow = solved.state.flow.item(index)
        if flow > TRICKLE and _excess(pump, flow, pump.speed) > 0:
            yield _problem(pump, flow, pump.speed)
