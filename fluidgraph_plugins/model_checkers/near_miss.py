import math
from collections.abc import Iterator

from fluidgraph_core import (
    Network,
    Problem,
    model_checker,
    parameter,
)
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection.drawing import Drawing


@model_checker(
    "near_miss",
    group="drawing",
    parameters=[parameter("gap", 0.01, "Widest gap, as a share of the median pipe's drawn length.")],
)
def near_miss(network: Network, gap: float) -> Iterator[Problem]:
    """A pipe ends next to a node, and is not joined to it.

    ## Why
    On the map the two look joined, but no water passes, so a loop is missing from every study. It comes from drawing
    without snapping, or from an import. A hundredth of a usual pipe is about a metre in a town. Nodes that a short way
    joins, as in a station, are left alone.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    D 41 0
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    4 A D 420 150 120
    [COORDINATES]
    R 0 0
    A 300 0
    B 600 0
    C 600 300
    D 599.8 300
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
    4 A C 420 150 120
    [COORDINATES]
    R 0 0
    A 300 0
    B 600 0
    C 600 300
    [OPTIONS]
    UNITS LPS
    ```
    """
    drawing, seen = network.derived(Drawing), set()
    for end, other in drawing.nearly_touching(gap * drawing.usual_length).items():
        if (other, end) not in seen:
            seen.add((end, other))
            node, near, pipe = (
                network.nodes[end],
                network.nodes[other],
                network.links[network.graph.neighbours[end][0][0]],
            )
            message = _("Pipe {pipe} ends at {id}, {distance:.3g} map units from {other}, and is not joined to it.")
            distance = math.dist(drawing.points[end], drawing.points[other])
            yield Problem(
                message.format(pipe=pipe.id, id=node.id, distance=distance, other=near.id),
                suggestion=_("Check whether the two are one node."),
                elements=[node, near, pipe],
            )
