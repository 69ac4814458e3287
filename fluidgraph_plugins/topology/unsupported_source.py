from collections.abc import Iterator
from functools import lru_cache

from fluidgraph_core import Obstacle, Situation, topology_checker
from fluidgraph_core.language import _, current_language
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.topology import USE_AUTO


@topology_checker("unsupported_source", solvers=["tree"], cost=0)
def unsupported_source(situation: Situation) -> Iterator[Obstacle]:
    """The tree solver was chosen, but a reservoir or a tank is in service.

    ## Why
    The tree solver works from a pump's fixed outlet pressure. `auto` hands other sources to the looped solver.

    ## Example
    ```toml
    [network]
    solver = "tree"

    [fluid]
    density = 1000

    [defaults.junction]
    elevation = 0

    [defaults.load]
    elevation = 0

    [[nodes]]
    id = "P1"
    type = "reservoir"
    head = "60 m"
    ```

    ## Fix
    ```toml
    [network]
    solver = "auto"

    [fluid]
    density = 1000

    [defaults.junction]
    elevation = 0

    [defaults.load]
    elevation = 0

    [[nodes]]
    id = "P1"
    type = "reservoir"
    head = "60 m"
    ```
    """
    network = situation.network
    if others := [node for node in situation.running.nonzero()[0].tolist() if network.nodes[node].type != "pump"]:
        ids, links = network.graph.node_ids, len(network.links)
        yield _refusal(tuple([ids[k] for k in others]), tuple([links + k for k in others]), current_language())


@lru_cache(4)
def _refusal(ids: tuple[str, ...], elements: tuple[int, ...], language: str) -> Obstacle:
    """Remembered, since under `auto` every what-if of a network with a tank or a reservoir comes here."""
    reason = _("The tree solver takes no reservoir or tank: {ids}.").format(ids=listing(ids))
    return Obstacle(reason, elements, _(USE_AUTO))
