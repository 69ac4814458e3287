import math
from collections.abc import Iterator

import numpy as np

from fluidgraph_core import (
    Problem,
    Run,
    parameter,
    run_checker,
)
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import DAY


@run_checker(
    "tank_turnover",
    parameters=[parameter("limit", 0.05, "Least share of its working volume that a tank exchanges in a day.")],
)
def tank_turnover(run: Run, limit: float) -> Iterator[Problem]:
    """A tank exchanges hardly any of its water.

    ## Why
    Its water grows stale or, in a model, it is too wide or stands too low, and then seems to ride out any outage.
    Guides on water quality ask for 20 to 30% a day; the limit is well under that.
    What a tank exchanges is the mean of its inflow and its outflow.

    ## Example
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 100 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 2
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
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```
    """
    days, graph = run.times[-1] / DAY, run.network.graph
    for node in run.tanks.tolist() if run.is_complete and days else ():
        tank = run.network.nodes[node]
        low, high = tank.min_level or 0.0, tank.max_level or 0.0
        if curve := tank.volume_curve:
            volume = float(np.ptp(np.interp([low, high], [x for x, _y in curve], [y for _x, y in curve])))
        else:
            volume = math.pi / 4 * (tank.diameter or 0.0) ** 2 * (high - low)
        passed = (
            np.nansum(np.abs(run.flow[:, [link for link, _other in graph.neighbours[node]]]), axis=1)
            @ run.durations
            / 2
        )
        if passed < limit * volume * days:
            message = _("Tank {id} exchanges {share:.1%} of its working volume a day; the limit is {limit:.1%}.")
            yield Problem(
                message.format(id=tank.id, share=passed / volume / days, limit=limit),
                suggestion=_("Check its diameter and its levels, and the controls that fill it."),
                elements=[tank],
            )
