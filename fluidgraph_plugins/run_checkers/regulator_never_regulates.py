from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, run_checker
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.devices import SET_WITHIN, TRICKLE, regulated
from fluidgraph_plugins.inspection.zones import Zones

_UPHILL = 100e3
"""In pascals."""


@run_checker("regulator_never_regulates", explains=symptoms.at_itself)
def regulator_never_regulates(run: Run) -> Iterator[Problem]:
    """A PRV, PSV or FCV is always wide open or always shut.

    ## Why
    Its setting then has no effect. It may be in the wrong unit, or the valve may face the wrong way or be bypassed. A
    valve that stays shut because another between the same zones does the work is a standby, and is left alone.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 0
    B 10 2
    C 10 2
    [RESERVOIRS]
    R 120
    [PIPES]
    1 R A 300 150 120
    2 B C 300 150 120
    [VALVES]
    V A B 150 PRV 400
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 0
    B 10 2
    C 10 2
    [RESERVOIRS]
    R 120
    [PIPES]
    1 R A 300 150 120
    2 B C 300 150 120
    [VALVES]
    V A B 150 PRV 40
    [OPTIONS]
    UNITS LPS
    ```
    """
    network, zones = run.network, run.network.derived(Zones)
    valves = [k for k in zones.devices("prv", "psv", "fcv") if (run.is_on(k) & ~np.isnan(run.setting(k))).any()]
    flowing = {k: run.flow[:, k] > TRICKLE for k in valves}
    working = {zones.sides(k) for k in valves if flowing[k].any()}
    for number in valves if run.is_complete else ():
        valve, setting = network.links[number], run.setting(number)
        if (np.abs(regulated(run, number) - setting) <= SET_WITHIN * np.abs(setting)).any():
            continue
        if flowing[number].any():
            message = _("{id} is wide open whenever it passes water, so its setting has no effect.")
        elif (run.loss([number]) < -_UPHILL).all():
            message = _("{id} never opens: the head at its outlet is always far above that at its inlet.")
        elif zones.sides(number) not in working:
            message = _("{id} never opens.")
        else:
            continue
        yield Problem(
            message.format(id=valve.id),
            suggestion=_("Check its setting, the unit of that, and the order of its two nodes."),
            elements=[valve],
        )
