from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Link, LinkState, Problem, Run, Solved, result_checker
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.language import _
from fluidgraph_core.units import kilopascals, litres_per_second
from fluidgraph_plugins.inspection.devices import SET_WITHIN, TRICKLE, regulated
from fluidgraph_plugins.result_checkers import of_type, working


def _problem(valve: Link, setting: float, reached: float | None, during: Span | None = None) -> Problem:
    shown = litres_per_second if valve.type == "fcv" else kilopascals
    if reached is None:
        message = _("{id} cannot hold its setting of {setting} and also pass the demand behind it.")
    else:
        message = _("{id} cannot hold its setting of {setting}: it reaches {reached}.")
    return Problem(
        message.format(id=valve.id, setting=shown(setting), reached=reached is not None and shown(reached)),
        suggestion=_("Check the setting, and the supply before the valve."),
        context={"element": valve.id},
        elements=[valve],
        during=during,
    )


def _over_run(run: Run) -> Iterator[Problem]:
    network, by_type = run.network, run.network.instant.links_by_type
    for number in (link for kind in ("prv", "psv", "fcv") for link in by_type.get(kind, ())):
        valve, setting, reached = network.links[number], run.setting(number), regulated(run, number)
        is_passing = run.flow[:, number] > TRICKLE
        is_working = run.is_on(number) & ~np.isnan(setting) & (is_passing | (valve.type != "prv"))
        shortfall = np.where(is_working, setting - SET_WITHIN * np.abs(setting) - reached, np.nan)
        if during := run.span(shortfall > 0):
            worst = int(np.nanargmax(shortfall))
            yield _problem(
                valve,
                setting.item(worst),
                reached.item(worst) if valve.type != "fcv" or is_passing[worst] else 0.0,
                during,
            )
        elif during := run.span(is_working & is_passing & np.isnan(run.pressure[:, network.graph.end[number]])):
            yield _problem(valve, float(np.nanmax(setting)), None, during)


@result_checker("valve_setting_not_held", over_run=_over_run)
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
        if index in state.limited_by.get(end, ()):
            yield _problem(valve, valve.setting, None)
        elif reached < valve.setting - 1e-4 * abs(valve.setting) and (is_open or valve.type == "psv"):
            yield _problem(valve, valve.setting, reached)
