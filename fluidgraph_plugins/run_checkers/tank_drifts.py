from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Node, Problem, Run, parameter, run_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import metres
from fluidgraph_plugins.clock import DAY

_ONE_DAY = 3
"""A single day may only show that the starting level is not the usual one, so it must lose so many times as much."""


@run_checker(
    "tank_drifts",
    explains=lambda run, tank: {"tank_turnover": (tank,)},
    parameters=[parameter("limit", 0.1, "Most that a level may move in a day, as a share of the tank's range.")],
)
def tank_drifts(run: Run, limit: float) -> Iterator[Problem]:
    """A tank ends each day lower than the day before, or each day higher.

    ## Why
    Supply and demand do not balance, so what an outage does depends on the day that is chosen, and a longer run would
    empty or fill the tank. Calibration guides ask levels to return within about a tenth of the range. The last day
    counts, if every day moves the same way. A run of one day must lose three times as much, and a tank that its
    controls have refilled meanwhile, or have yet to act on, is left alone.

    ## Example
    ```inp
    [JUNCTIONS]
    A 20 17
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 5 0 6 20 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 20 11
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 5 0 6 20 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [OPTIONS]
    UNITS LPS
    ```
    """
    days = np.arange(0, run.times[-1] + 1, DAY)
    for column, node in enumerate(run.tanks.tolist() if len(days) > 1 else ()):
        tank, levels = run.network.nodes[node], run.levels[:, column]
        changes, depth = np.diff(np.interp(days, run.times, levels)), (tank.max_level or 0.0) - (tank.min_level or 0.0)
        is_steady = (changes * changes[-1] > 0).all() and abs(changes[-1]) > limit * depth
        if len(changes) == 1:
            refill = (levels - np.minimum.accumulate(levels)).max()
            is_steady = -changes[0] > max(_ONE_DAY * limit * depth, 2 * refill)
        if is_steady and not _is_awaited(run, tank, levels.item(-1), changes[-1] < 0):
            message = _("Tank {id} goes from {before} to {after} on the last day; the limit is {limit} a day.")
            before, after = map(metres, np.interp(days[-2:], run.times, levels))
            yield Problem(
                message.format(id=tank.id, before=before, after=after, limit=metres(limit * depth)),
                suggestion=_("Check what fills it, the controls of that, and the demands of its zone."),
                elements=[tank],
            )


def _is_awaited(run: Run, tank: Node, level: float, is_falling: bool) -> bool:
    """Whether a control will act further along its way, so that it only has a cycle of over a day."""
    low, high = ((tank.min_level or 0.0), level) if is_falling else (level, tank.max_level or 0.0)
    marks = (c.level_below if is_falling else c.level_above for c in run.network.controls if c.node == tank.id)
    return any(mark is not None and low < mark < high for mark in marks)
