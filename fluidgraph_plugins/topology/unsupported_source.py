from collections.abc import Iterator

from fluidgraph_core import Obstacle, Situation, topology_checker
from fluidgraph_core.language import _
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
        yield Obstacle(
            _("The tree solver takes no reservoir or tank: {ids}.").format(
                ids=listing([network.nodes[node].id for node in others])
            ),
            tuple(len(network.links) + node for node in others),
            _(USE_AUTO),
        )
