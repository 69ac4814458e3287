from collections.abc import Iterator

from fluidgraph_core import Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second
from fluidgraph_plugins.pump_curves import running_curve
from fluidgraph_plugins.result_checkers import TRICKLE, of_type, working


@result_checker("pump_off_curve")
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
        curve = running_curve(pump, pump.speed) if flow > TRICKLE else ()
        if curve and not curve[0][0] * (1 - 1e-6) <= flow <= curve[-1][0] * (1 + 1e-6):
            yield Problem(
                _("{id} runs at {flow}, but its curve only covers {low} to {high}.").format(
                    id=pump.id,
                    flow=litres_per_second(flow),
                    low=litres_per_second(curve[0][0]),
                    high=litres_per_second(curve[-1][0]),
                ),
                suggestion=_("Extend the curve from the maker's data, or check the demand that it serves."),
                context={"element": pump.id},
            )
