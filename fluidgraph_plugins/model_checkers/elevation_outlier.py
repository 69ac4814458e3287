from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.arrays import floats
from fluidgraph_core.language import _
from fluidgraph_core.units import metres
from fluidgraph_plugins.inspection import symptoms

_TYPICAL_STEPS = 4
"""In hills, a node must also stand out by so many of the model's own larger steps."""


@model_checker(
    "elevation_outlier",
    group="values",
    explains=symptoms.at_itself,
    parameters=[parameter("limit", "50 m", "Most that a node may lie above or below all its neighbours.")],
)
def elevation_outlier(network: Network, limit: float) -> Iterator[Problem]:
    """A node lies far above, or far below, all its neighbours.

    ## Why
    A slip of a digit or of the unit gives it a pressure that no gauge would show, and a wrong verdict in every study.
    Ground seldom rises and falls by 50 m from one junction to the next, which is more than a pressure zone usually
    spans. In a hilly model the limit grows to four times the step that nine in ten of its pipes stay under.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 420 2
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
    graph, is_pipe = network.graph, np.array([link.type == "pipe" for link in network.links], bool)
    heights = floats([node.elevation or None for node in network.nodes])  # a zero has its own rule
    heights[network.instant.sources] = np.nan
    steps = heights[graph.end] - heights[graph.start]
    known = np.abs(steps[is_pipe & ~np.isnan(steps)])
    limit = max(limit, _TYPICAL_STEPS * float(np.percentile(known, 90))) if len(known) > 20 else limit
    ends, rises = np.concatenate([graph.end, graph.start]), np.concatenate([steps, -steps])
    above, below = np.full((2, len(heights)), np.nan)
    np.fmin.at(above, ends, rises)
    np.fmin.at(below, ends, -rises)
    outliers = set(np.flatnonzero(np.fmax(above, below) > limit).tolist())
    middle = float(np.nanmedian(heights)) if outliers else 0.0
    for number in sorted(outliers):
        node, offset = network.nodes[number], abs(heights[number] - middle)
        if any(k in outliers and abs(heights[k] - middle) > offset for _link, k in graph.neighbours[number]):
            continue  # it stands out only against the true outlier
        if above[number] > 0:
            message = _("{id} is at {elevation}, {gap} above its highest neighbour; the limit is {limit}.")
        else:
            message = _("{id} is at {elevation}, {gap} below its lowest neighbour; the limit is {limit}.")
        gap = metres(max(above[number], below[number]))
        yield Problem(
            message.format(id=node.id, elevation=metres(heights[number]), gap=gap, limit=metres(limit)),
            suggestion=_("Check its elevation against the survey."),
            field="elevation",
            elements=[node],
        )
