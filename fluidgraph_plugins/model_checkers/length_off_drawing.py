from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.language import _
from fluidgraph_core.units import metres
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.drawing import Drawing
from fluidgraph_plugins.inspection.pipes import pipe_column

_CLOSE, _MOST_PIPES = 1.25, 0.7
"""A drawing is to scale if this share of the pipes agree with it within this factor."""
_USUAL_PIPES = 3


@model_checker(
    "length_off_drawing",
    group="values",
    explains=symptoms.beyond_the_pipe,
    parameters=[parameter("ratio", 5, "By what factor a pipe's length may differ from the drawn one.")],
)
def length_off_drawing(network: Network, ratio: float) -> Iterator[Problem]:
    """A pipe's length disagrees with the drawing, in a model that is drawn to scale.

    ## Why
    A length that was mistyped, or left at an editor's default, puts the pipe's loss and its failure rate out by as
    much. The scale is that of the median pipe, and counts if seven pipes in ten agree with it within a quarter. Bends
    that are not drawn seldom double a length. The difference must also pass three usual pipes, since stations are drawn
    out of scale.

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
    2 A B 30000 150 120
    3 B C 300 150 120
    4 A C 600 150 120
    [COORDINATES]
    R 0 0
    A 300 0
    B 600 0
    C 900 0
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
    4 A C 600 150 120
    [COORDINATES]
    R 0 0
    A 300 0
    B 600 0
    C 900 0
    [OPTIONS]
    UNITS LPS
    ```
    """
    lengths, spans = pipe_column(network, "length"), network.derived(Drawing).lengths
    known = np.flatnonzero((lengths > 0) & (spans > 0))
    if not len(known):
        return
    lengths, spans = lengths[known], spans[known]
    drawn = spans * np.median(lengths / spans)
    factors = np.maximum(lengths / drawn, drawn / lengths)
    if np.mean(factors < _CLOSE) < _MOST_PIPES:
        return
    for k in np.flatnonzero((factors > ratio) & (np.abs(lengths - drawn) > _USUAL_PIPES * np.median(lengths))).tolist():
        pipe, message = network.links[known[k]], _("{id} is {length} long, but is drawn {drawn} long.")
        yield Problem(
            message.format(id=pipe.id, length=metres(lengths[k]), drawn=metres(round(drawn[k], 1))),
            suggestion=_("Check its length, and where its ends are drawn."),
            field="length",
            elements=[pipe],
            cause=pipe.length,
        )
