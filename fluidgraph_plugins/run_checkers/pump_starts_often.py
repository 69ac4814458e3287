from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, parameter, run_checker
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import HOUR, time_text


@run_checker("pump_starts_often", parameters=[parameter("limit", 6, "Most starts within an hour.")])
def pump_starts_often(run: Run, limit: float) -> Iterator[Problem]:
    """A pump starts many times within an hour.

    ## Why
    Its levels to start and stop lie too close together, or its tank is too small in the model. Makers of large motors
    allow about six starts an hour. Such a model is also slow to run, and its answers hang on seconds.

    ## Example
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
    LINK P OPEN IF NODE T BELOW 2.99
    LINK P CLOSED IF NODE T ABOVE 3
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
    LINK P CLOSED IF NODE T ABOVE 3
    [OPTIONS]
    UNITS LPS
    ```
    """
    for number in run.network.instant.links_by_type.get("inline_pump", ()):
        on = run.is_on(number)
        starts = run.times[1:][on[1:] & ~on[:-1]]
        counts = np.searchsorted(starts, starts + HOUR) - np.arange(len(starts))
        if counts.max(initial=0) > limit:
            pump, message = (
                run.network.links[number],
                _("Pump {id} starts {count} times in the hour from {time}; the limit is {limit:g}."),
            )
            time = time_text(starts[counts.argmax()], run.network.times.clock_start)
            yield Problem(
                message.format(id=pump.id, count=counts.max(), time=time, limit=limit),
                suggestion=_("Check the levels at which it starts and stops, and the size of its tank."),
                elements=[pump],
            )
