from collections.abc import Iterator

from fluidgraph_core import LinkState, Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import kilopascals, litres_per_second
from fluidgraph_plugins.result_checkers import of_type, working


@result_checker("valve_setting_not_held")
def valve_setting_not_held(solved: Solved) -> Iterator[Problem]:
    """A control valve cannot do what it is set to.

    ## Why
    A PRV or FCV that is wide open gives less than its setting. A PSV that is shut still has too little pressure
    before it. A PSV or FCV that passes less than the fixed demand behind it leaves that zone without pressure.

    ## Example
    ```toml
    [[valves]]
    id = "V1"
    from = "J1"
    to = "L1"
    type = "prv"
    setting = "450 kPa"
    resistance = 0
    ```

    ## Fix
    ```toml
    [[valves]]
    id = "V1"
    from = "J1"
    to = "L1"
    type = "prv"
    setting = "350 kPa"
    resistance = 0
    ```
    """
    state, graph = solved.state, solved.network.graph
    for index, valve in working(solved, of_type(solved, "prv", "psv", "fcv")):
        if not valve.regulating or valve.setting is None:
            continue
        end, is_open = graph.end.item(index), state.link_state.item(index) == LinkState.OPEN
        held = graph.start.item(index) if valve.type == "psv" else end
        reached = state.flow.item(index) if valve.type == "fcv" else state.pressure.item(held)
        shown = litres_per_second if valve.type == "fcv" else kilopascals
        if index in state.limited_by.get(end, ()):
            message = _("{id} cannot hold its setting of {setting} and also pass the demand behind it.")
        elif reached < valve.setting - 1e-4 * abs(valve.setting) and (is_open or valve.type == "psv"):
            message = _("{id} cannot hold its setting of {setting}: it reaches {reached}.")
        else:
            continue
        yield Problem(
            message.format(id=valve.id, setting=shown(valve.setting), reached=shown(reached)),
            suggestion=_("Check the setting, and the supply before the valve."),
            context={"element": valve.id},
        )
