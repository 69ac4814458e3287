from collections.abc import Iterator

from fluidgraph_core import Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.result_checkers import of_type


@result_checker("pump_at_speed_limit")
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
    network, pressure = solved.network, solved.state.pressure
    for number in of_type(solved, "inline_pump"):
        if (holds := network.links[number].holds) and (row := solved.links[number]).at_speed_limit:
            node, against = (network.graph.node_index.get(name or "") for name in (holds.node, holds.against))
            reached = pressure.item(node or 0) - (0.0 if against is None else pressure.item(against))
            if reached == reached:
                message = _("{id} runs at its limit of {percent:.0f}% speed, and holds {reached} for {pressure}.")
            else:
                message = _("{id} runs at its limit of {percent:.0f}% speed. The pressure that it holds is not known.")
            words = {"reached": kilopascals(reached), "pressure": kilopascals(holds.pressure)}
            yield Problem(
                message.format(id=row.link_id, percent=100 * (row.speed or 0.0), **words),
                suggestion=_("Check the pressure to hold, the pump's curve and its range of speeds."),
                context={"element": row.link_id, "speed": row.speed},
            )
