from collections.abc import Iterator

from fluidgraph_core import Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_plugins.result_checkers import TRICKLE, of_type, working


@result_checker("pump_dead_headed")
def pump_dead_headed(solved: Solved) -> Iterator[Problem]:
    """An inline pump runs but moves no water.

    ## Why
    Its outlet is shut off, or the lift is more than it can give. A pump left so overheats. Behind one of constant
    power no finite head exists, so the pressure there is null.

    ## Example
    ```toml
    [fluid]
    density = 1000

    [[nodes]]
    id = "J2"
    type = "junction"

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "J2"
    power = "2 kW"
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
    power = "2 kW"
    ```
    """
    flow = solved.state.flow.item
    for index, pump in working(solved, [k for k in of_type(solved, "inline_pump") if not flow(k) > TRICKLE]):
        if solved.network.instant.forward[index] and index not in solved.state.standbys.values():
            yield Problem(
                _("{id} is dead-headed: it runs but moves no water.").format(id=pump.id),
                suggestion=_("Stop the pump, or open a way for its flow."),
                context={"element": pump.id},
            )
