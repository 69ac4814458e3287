from collections.abc import Iterator

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection.drawing import Drawing


@model_checker(
    "dead_end_on_pipe",
    group="drawing",
    parameters=[parameter("gap", 0.01, "Widest gap, as a share of the median pipe's drawn length.")],
)
def dead_end_on_pipe(network: Network, gap: float) -> Iterator[Problem]:
    """A dead end stops on another pipe, which has no node there.

    ## Why
    It looks like a tee, but the other pipe was never split, so no water passes. The gap is that of
    [near_miss](near_miss.md).

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 600 150 120
    2 A B 300 150 120
    3 B C 420 150 120
    [COORDINATES]
    R 0 0
    A 600 0
    B 600 300
    C 300 0.2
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
    1 R C 300 150 120
    4 C A 300 150 120
    2 A B 300 150 120
    3 B C 420 150 120
    [COORDINATES]
    R 0 0
    A 600 0
    B 600 300
    C 300 0.2
    [OPTIONS]
    UNITS LPS
    ```
    """
    drawing = network.derived(Drawing)
    stopping = drawing.stopping_on_pipes(gap * drawing.usual_length)
    at_nodes = drawing.nearly_touching(gap * drawing.usual_length) if stopping else {}
    for end in sorted(stopping.keys() - at_nodes.keys()):
        node, pipe = network.nodes[end], network.links[stopping[end]]
        yield Problem(
            _("The dead end {id} stops on pipe {pipe}, and is not joined to it.").format(id=node.id, pipe=pipe.id),
            suggestion=_("Check whether there is a tee, and if so split the pipe there."),
            elements=[node, pipe],
        )
