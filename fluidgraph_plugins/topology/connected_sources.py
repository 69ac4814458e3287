from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Obstacle, Situation, topology_checker
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.forests import forest_of
from fluidgraph_plugins.topology import USE_AUTO


@topology_checker("connected_sources", solvers=["tree"], cost=2)
def connected_sources(situation: Situation) -> Iterator[Obstacle]:
    """The tree solver was chosen, but open links join two running sources.

    ## Why
    How the sources share the demand takes iteration. `auto` hands such a scenario to the looped solver.

    ## Example
    ```toml
    [network]
    solver = "tree"

    [[nodes]]
    id = "P2"
    type = "pump"
    pressure = "400 kPa"

    [[valves]]
    id = "V2"
    from = "P2"
    to = "J1"
    resistance = 5e8
    ```

    ## Fix
    ```toml
    [network]
    solver = "auto"

    [[nodes]]
    id = "P2"
    type = "pump"
    pressure = "400 kPa"

    [[valves]]
    id = "V2"
    from = "P2"
    to = "J1"
    resistance = 5e8
    ```
    """
    network, parent = situation.network, forest_of(situation).parent
    joined: set[int] = set()
    for source in np.flatnonzero(situation.running).tolist():
        node = source
        while parent[node] >= 0 and node not in joined:
            joined |= {node}
            node = parent[node]
        if node != source:
            joined |= {node}
    if sources := sorted(node for node in joined if situation.running[node]):
        yield Obstacle(
            _("The tree solver cannot take sources that are joined: {ids}.").format(
                ids=listing([network.nodes[node].id for node in sources])
            ),
            tuple(len(network.links) + node for node in sources),
            _(USE_AUTO),
        )
