from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.language import _
from fluidgraph_core.units import millimetres
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.pipes import STUB, highest_beside, pipe_column, sharing

_HABIT = 3


@model_checker(
    "unusual_diameter",
    group="values",
    explains=symptoms.at_itself,
    parameters=[
        parameter("most", "5 m", "Widest pipe."),
        parameter("ratio", 5, "How many times as wide as all its neighbours a pipe may be."),
    ],
)
def unusual_diameter(network: Network, most: float, ratio: float) -> Iterator[Problem]:
    """A pipe is wider than any main, or far wider than all the pipes that it joins.

    ## Why
    A digit too many, or millimetres typed for inches, takes away the pipe's loss and makes the network look stronger
    than it is. Few tunnels pass 5 m, and a true change of size is seldom more than threefold. The short, wide stubs
    with which models join tanks and pumps are left alone. [narrow_pipe](narrow_pipe.md) finds the opposite slip.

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
    2 A B 300 1500 120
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
    beside = np.fmax(*highest_beside(network, diameters))
    at_source = np.isin(graph.start, network.instant.sources) | np.isin(graph.end, network.instant.sources)
    is_stub = (pipe_column(network, "length") < STUB) & (at_source | (sharing(diameters) >= _HABIT))
    degrees = np.array([len(links) for links in graph.neighbours])
    # Against a single neighbour, that one may as well be the slip.
    is_outnumbered = (degrees[graph.start] + degrees[graph.end] > 3) | (diameters > 2 * np.nanmedian(diameters))
    is_odd = (diameters > ratio * beside) & is_outnumbered & ~at_source
    for number in np.flatnonzero(((diameters > most) | is_odd) & ~is_stub).tolist():
        pipe = network.links[number]
        if is_odd[number]:
            message = _("{id} is {diameter} wide, while the widest pipe that it joins is {beside}.")
        else:
            message = _("{id} is {diameter} wide; the limit is {limit}.")
        yield Problem(
            message.format(
                id=pipe.id,
                diameter=millimetres(diameters[number]),
                beside=millimetres(beside[number]),
                limit=millimetres(most),
            ),
            suggestion=_("Check its diameter, and the unit of that."),
            field="diameter",
            elements=[pipe],
            cause=None if is_odd[number] else pipe.diameter,
        )
