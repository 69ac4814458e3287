import math
from collections.abc import Iterator

from fluidgraph_core import (
    Link,
    Network,
    Problem,
    model_checker,
)
from fluidgraph_core.language import _

_ALIKE = 0.05
_HABIT = 10
"""With more twins than this, they are the model's way of drawing twin mains, and make one finding."""


@model_checker("duplicate_pipe", group="drawing")
def duplicate_pipe(network: Network) -> Iterator[Problem]:
    """Two open pipes join the same nodes, by the same course and with the same size.

    ## Why
    A pipe that was imported twice doubles the capacity, and hides a single point of failure: either seems to cover for
    the other. Lengths within 5% count as the same. True twin mains are told apart by drawing one with a bend.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    4 B A 300 150 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    first: dict[object, Link] = {}
    twins = []
    for pipe in network.links:
        if pipe.type == "pipe" and pipe.state == "open" and pipe.length:
            is_forward = pipe.start < pipe.end
            course = (
                (pipe.start, pipe.end, pipe.vertices) if is_forward else (pipe.end, pipe.start, pipe.vertices[::-1])
            )
            other = first.setdefault((course, pipe.diameter, pipe.check_valve and is_forward + 1), pipe)
            if other is not pipe and math.isclose(pipe.length, other.length or 0.0, rel_tol=_ALIKE):
                twins.append((pipe, other))
    for pipe, other in twins:
        message = _("{id} repeats {other}: both join {start} and {end}, with the same size and course.")
        yield Problem(
            message.format(id=pipe.id, other=other.id, start=pipe.start, end=pipe.end),
            suggestion=_("Check that there are two pipes in the ground."),
            elements=[pipe, other],
            cause=len(twins) > _HABIT or None,
        )
