from collections.abc import Iterator

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.language import _
from fluidgraph_core.units import metres


@model_checker(
    "dead_end_too_long",
    group="drawing",
    by_default=False,
    parameters=[parameter("limit", "300 m", "Longest way from the end of a branch to a loop or a source.")],
)
def dead_end_too_long(network: Network, limit: float) -> Iterator[Problem]:
    """A branch runs a long way from the nearest loop or source.

    ## Why
    Water grows stale in it, and one burst cuts off all that lies beyond. Many design standards allow about 300 m, but
    rural networks are mostly branches, so the rule is off until it is selected. Each branch makes one finding, at its
    furthest end.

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
    4 C R 900 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    neighbours, sources = network.graph.neighbours, set(network.instant.sources.tolist())
    degrees = [len(links) for links in neighbours]
    tips = [node for node, degree in enumerate(degrees) if degree == 1 and node not in sources]
    furthest, roots = {node: (0.0, node) for node in tips}, []
    for node in tips:  # which grows as branches are pruned
        degrees[node] = 0
        for link, inner in neighbours[node]:
            if degrees[inner]:
                degrees[inner] -= 1
                way = furthest[node][0] + (network.links[link].length or 0.0), furthest[node][1]
                furthest[inner] = max(furthest.get(inner, way), way)
                roots.append((inner, *way))
                if degrees[inner] == 1 and inner not in sources:
                    tips.append(inner)
    pruned = set(tips)
    for root, length, tip in roots:
        if root not in pruned and length > limit:
            end, message = (
                network.nodes[tip],
                _("The dead end {id} lies {length} along a branch from {root}; the limit is {limit}."),
            )
            yield Problem(
                message.format(id=end.id, length=metres(length), root=network.nodes[root].id, limit=metres(limit)),
                suggestion=_("Check whether the branch can be looped, or is flushed."),
                elements=[end],
            )
