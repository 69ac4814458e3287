from collections.abc import Iterator

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.language import _
from fluidgraph_core.model import groups
from fluidgraph_core.units import metres
from fluidgraph_plugins.inspection import symptoms

_HABIT = 10
"""More patches than this show a survey with gaps, and make one finding."""


@model_checker(
    "elevation_zero",
    group="values",
    explains=symptoms.at_itself,
    parameters=[parameter("limit", "20 m", "Ground higher than this all around makes a zero suspect.")],
)
def elevation_zero(network: Network, limit: float) -> Iterator[Problem]:
    """A node has an elevation of zero, or none, among high ground.

    ## Why
    Editors write zero for an elevation that was never entered. The node then seems to have far more pressure than it
    has, so a failure that leaves it dry looks harmless. Under 20 m, a zero may be the shore.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 0 2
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
    nodes, neighbours = network.nodes, network.graph.neighbours
    junctions = {number for number, node in enumerate(nodes) if node.type in ("junction", "load")}
    zeros = {number for number in junctions if not nodes[number].elevation}
    patches = []
    for patch in groups(neighbours, sorted(zeros), lambda _link, _node, other: other in zeros):
        around = {other for node in patch for _link, other in neighbours[node] if other in junctions} - patch.keys()
        ground = min((nodes[other].elevation or 0.0 for other in around), default=0.0)
        if ground > limit and 2 * len(patch) < len(junctions):
            patches.append((ground, list(patch)))
    for ground, members in patches:
        message = _("{id} is at elevation zero, while the ground around it is at {ground} or more.")
        for node in (nodes[number] for number in members):
            yield Problem(
                message.format(id=node.id, ground=metres(ground)),
                suggestion=_("Check its elevation against the survey."),
                field="elevation",
                elements=[node],
                cause=members[0] if len(patches) <= _HABIT else -1,
            )
