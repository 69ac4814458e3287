from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, parameter, run_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import metres
from fluidgraph_plugins.inspection.pipes import pipe_column
from fluidgraph_plugins.inspection.stretches import stretches


@run_checker(
    "high_head_loss",
    parameters=[
        parameter("limit", 100, "Highest loss of head, in metres per kilometre or feet per thousand."),
        parameter("least", "2 m", "A pipe that loses less head than this in all is left alone.", "non_negative"),
    ],
)
def high_head_loss(run: Run, limit: float, least: float) -> Iterator[Problem]:
    """A pipe loses head very steeply.

    ## Why
    It is a bottleneck, or its diameter, roughness or minor loss is wrong. Design guides aim at under 10 m per km; the
    limit is ten times that, so that it marks what a reviewer must see. Pipes that follow each other make one finding.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 4
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 100 40 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 4
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 100 100 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    network, lengths = run.network, pipe_column(run.network, "length")
    has_friction = [bool(link.hazen_williams or link.manning or link.roughness is not None) for link in network.links]
    pipes = np.flatnonzero((lengths > 0) & np.array(has_friction, bool))  # one that states its loss may stand for plant
    lost = np.where(np.abs(run.flow[:, pipes]) > 0, np.abs(run.loss(pipes)), 0) / network.instant.weight
    steep = list(run.above(lost, np.maximum(least, limit * lengths[pipes] / 1000)))
    stretch = stretches(network, [pipes.item(column) for column, _peak, _during in steep])
    for column, peak, during in steep:
        pipe, gradient = network.links[pipes[column]], 1000 * peak / lengths.item(pipes[column])
        message = _(
            "{id} loses up to {loss} of head, or {gradient:,.0f} per thousand of its length; the limit is {limit:g}."
        )
        yield Problem(
            message.format(id=pipe.id, loss=metres(peak), gradient=gradient, limit=limit),
            suggestion=_("Check its diameter, its roughness and its minor loss."),
            context={"value": gradient, "limit": limit},
            elements=[pipe],
            during=during,
            cause=stretch[pipes[column]],
        )
