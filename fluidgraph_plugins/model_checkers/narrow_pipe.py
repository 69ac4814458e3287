from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.language import _
from fluidgraph_core.units import millimetres
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.pipes import STUB, lowest_beside, pipe_column, sharing

_HABIT = 3
_BRANCH = 2.5
"""A branch, and a size that the model often uses, must be narrower by so much more."""


@model_checker(
    "narrow_pipe",
    group="values",
    explains=symptoms.beyond_the_pipe,
    parameters=[
        parameter("least", "3 mm", "Narrowest pipe."),
        parameter("ratio", 4, "How many times as wide as a pipe all its neighbours may be."),
    ],
)
def narrow_pipe(network: Network, least: float, ratio: float) -> Iterator[Problem]:
    """A pipe is far narrower than all the pipes that it joins, or narrower than any pipe.

    ## Why
    A lost digit, or inches typed for millimetres, throttles a main or as good as closes it. A quarter of the bore loses
    about a thousand times as much. Since services and cross-connections are narrow by design, a dead end must be two
    and a half times narrower still and of a size that the model seldom uses.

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
    2 A B 300 15 120
    3 B C 300 150 120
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
    diameters, graph = pipe_column(network, "diameter"), network.graph
    if np.isnan(diameters).all():
        return
    is_stub = (pipe_column(network, "length") < STUB) & (diameters > ratio * np.nanmedian(diameters))
    sides, is_rare = lowest_beside(network, np.where(is_stub, np.nan, diameters)), sharing(diameters) < _HABIT
    beside, degrees = np.fmin(*sides), np.array([len(links) for links in graph.neighbours])
    is_through = ~np.isnan(sides).any(axis=0)
    is_in_a_main = np.minimum(degrees[graph.start], degrees[graph.end]) == 2
    is_odd = (beside > ratio * diameters) & is_through & (is_rare | is_in_a_main)
    is_odd |= (beside > _BRANCH * ratio * diameters) & (is_rare | is_through)
    for number in np.flatnonzero(is_odd | (diameters < least)).tolist():
        pipe = network.links[number]
        if is_odd[number]:
            message = _("{id} is {diameter} wide, while the narrowest pipe that it joins is {beside}.")
        else:
            message = _("{id} is {diameter} wide; the limit is {limit}.")
        yield Problem(
            message.format(
                id=pipe.id,
                diameter=millimetres(diameters[number]),
                beside=millimetres(beside[number]),
                limit=millimetres(least),
            ),
            suggestion=_("Check its diameter, and the unit of that."),
            field="diameter",
            elements=[pipe],
            cause=None if is_rare[number] else pipe.diameter,
        )
