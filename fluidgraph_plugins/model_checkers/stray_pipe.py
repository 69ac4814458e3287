from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection.drawing import Drawing

_TRUNKS = 4
_STANDS_OUT = 1.5


@model_checker(
    "stray_pipe", group="drawing", parameters=[parameter("limit", 5, "Most pipes that one straight piece may cross.")]
)
def stray_pipe(network: Network, limit: float) -> Iterator[Problem]:
    """A pipe runs straight across many others.

    ## Why
    A mistyped node joins two distant places, and gives the model a supply that the network lacks. Mains follow streets,
    and cross a few others at most between bends. Where trunk mains are drawn straight, a pipe must also cross half as
    many again as the fourth most crossing one.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 1
    B 40 1
    C 40 1
    D 40 1
    E 40 1
    F 40 1
    G 40 1
    H 40 1
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 200 150 120
    2 A B 200 150 120
    3 B C 200 150 120
    4 C D 200 150 120
    5 D E 200 150 120
    6 E F 200 150 120
    7 F G 200 150 120
    8 G H 200 150 120
    9 H R 200 150 120
    [COORDINATES]
    R 0 100
    A 20 0
    B 40 200
    C 60 0
    D 80 200
    E 100 0
    F 120 200
    G 140 0
    H 160 100
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 1
    B 40 1
    C 40 1
    D 40 1
    E 40 1
    F 40 1
    G 40 1
    H 40 1
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 200 150 120
    2 A B 200 150 120
    3 B C 200 150 120
    4 C D 200 150 120
    5 D E 200 150 120
    6 E F 200 150 120
    7 F G 200 150 120
    8 G H 200 150 120
    [COORDINATES]
    R 0 100
    A 20 0
    B 40 200
    C 60 0
    D 80 200
    E 100 0
    F 120 200
    G 140 0
    H 160 100
    [OPTIONS]
    UNITS LPS
    ```
    """
    drawing = network.derived(Drawing)
    long = np.flatnonzero(np.hypot(*(drawing.pieces[:, 1] - drawing.pieces[:, 0]).T) > drawing.usual_length / 2)
    if not len(long):
        return
    crossed = np.zeros(len(network.links), np.int64)
    np.maximum.at(crossed, drawing.owners[long], drawing.crossings(long))
    limit = max(limit, _STANDS_OUT * np.sort(crossed)[-_TRUNKS:].item(0))
    for number in np.flatnonzero(crossed > limit).tolist():
        pipe, message = (
            network.links[number],
            _("{id} runs straight across {count} other pipes; the limit is {limit:g}."),
        )
        yield Problem(
            message.format(id=pipe.id, count=crossed[number], limit=limit),
            suggestion=_("Check that it joins the right nodes, and where those are drawn."),
            elements=[pipe],
        )
