from collections.abc import Iterator

from fluidgraph_core import Problem, Run, parameter, run_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import metres_per_second
from fluidgraph_plugins.inspection.stretches import stretches


@run_checker(
    "high_velocity",
    explains=lambda run, pipe: {"high_head_loss": (pipe,)},
    parameters=[parameter("limit", "3 m/s", "Highest velocity in a pipe.")],
)
def high_velocity(run: Run, limit: float) -> Iterator[Problem]:
    """Water runs very fast in a pipe.

    ## Why
    Fast flow wears linings and makes surges worse, and in a model it often marks a wrong diameter or demand. Design
    guides allow 1.5 to 2.5 m/s in normal running, and about 3 m/s at most. Pipes that follow each other make one
    finding.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 60
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 30 300 120
    2 A B 30 300 120
    3 B C 30 150 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 60
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 30 300 120
    2 A B 30 300 120
    3 B C 30 300 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    links = run.network.links
    fast = [found for found in run.above(run.velocity, limit) if links[found[0]].type == "pipe"]
    stretch = stretches(run.network, [number for number, _peak, _during in fast])
    for number, peak, during in fast:
        message = _("Water in {id} reaches {velocity}; the limit is {limit}.")
        yield Problem(
            message.format(id=links[number].id, velocity=metres_per_second(peak), limit=metres_per_second(limit)),
            suggestion=_("Check its diameter, and the demands beyond it."),
            context={"value": peak, "limit": limit},
            elements=[links[number]],
            during=during,
            cause=stretch[number],
        )
