from collections.abc import Iterator

from fluidgraph_core import Obstacle, Situation, topology_checker
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.forests import forest_of
from fluidgraph_plugins.topology import USE_AUTO


@topology_checker("loop", solvers=["tree"], cost=2)
def loop(situation: Situation) -> Iterator[Obstacle]:
    """The tree solver was chosen, but open links form a ring, parallel paths or a doubled link.

    ## Why
    The tree solver adds up the demands beyond each link. On a loop the split of the flow is unknown, so it declines
    and names every link on one. `auto` hands such a scenario to the looped solver.

    ## Example
    ```toml
    [network]
    solver = "tree"

    [[valves]]
    id = "V2"
    from = "J1"
    to = "L1"
    resistance = 5e8
    ```

    ## Fix
    ```toml
    [network]
    solver = "auto"

    [[valves]]
    id = "V2"
    from = "J1"
    to = "L1"
    resistance = 5e8
    ```
    """
    forest, graph = forest_of(situation), situation.network.graph
    if not forest.chords:
        return
    rank = {node: position for position, node in enumerate(forest.order)}
    on_loop = set(forest.chords)
    merged: dict[int, int] = {}

    def top(node: int) -> int:
        """Skip the links that are already known to lie on a loop."""
        passed = []
        while node in merged:
            passed.append(node)
            node = merged[node]
        merged.update(dict.fromkeys(passed, node))
        return node

    for chord in forest.chords:
        one, other = top(int(graph.start[chord])), top(int(graph.end[chord]))
        while one != other:
            if rank[one] < rank[other]:
                one, other = other, one
            on_loop.add(forest.parent_link[one])
            merged[one] = forest.parent[one]
            one = top(one)
    links = sorted(on_loop)
    yield Obstacle(
        _("The tree solver cannot take a loop: {ids}.").format(ids=listing([graph.references[k] for k in links])),
        tuple(links),
        _(USE_AUTO),
    )
