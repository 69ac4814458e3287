from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Obstacle, Situation, topology_checker
from fluidgraph_core.arrays import Flags
from fluidgraph_core.language import _
from fluidgraph_core.model import pressure_controls
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.forests import forest_of
from fluidgraph_plugins.topology import USE_AUTO


@topology_checker("unsupported_element", solvers=["tree"])
def unsupported_element(situation: Situation) -> Iterator[Obstacle]:
    """The tree solver was chosen, but the pump reaches more than plain `resistance` links and fixed demands.

    ## Why
    Friction formulas, one-way links, control valves, pressure controls, standbys, exchangers and pressure-dependent
    outflow need the looped solver, which `auto` picks for them.

    ## Example
    ```toml
    [network]
    solver = "tree"
    demand_model = "pressure"
    ```

    ## Fix
    ```toml
    [network]
    solver = "auto"
    demand_model = "pressure"
    ```
    """
    network = situation.network
    special, always = network.derived(_beyond_the_tree_solver)
    if not special.any():
        return
    reached = np.zeros(len(network.nodes), bool)
    reached[forest_of(situation).order] = True
    touched = np.concatenate([situation.passable & reached[network.graph.start], reached])
    if elements := np.flatnonzero(special & (touched | always)).tolist():
        yield Obstacle(
            _("The tree solver takes only plain resistance links and fixed demands, unlike {ids}.").format(
                ids=listing([network.graph.references[element] for element in elements])
            ),
            tuple(elements),
            _(USE_AUTO),
        )


def _beyond_the_tree_solver(network: Network) -> tuple[Flags, Flags]:
    """By element: those that it cannot take, and among them those that matter even while closed."""
    instant = network.instant
    always = [link.type == "exchanger" or bool(link.leak_area or link.leak_expansion) for link in instant.links]
    links = [
        link.type not in ("pipe", "valve") or link.resistance is None or link.check_valve or bool(link.minor_loss)
        for link in instant.links
    ]
    nodes = np.array([bool(node.emitter) for node in network.nodes]) | (instant.demand < 0)
    if network.options.demand_model == "pressure":
        nodes[instant.loads] = True
    regardless = np.concatenate([np.array(always, bool), np.zeros_like(nodes)])
    regardless[[*instant.standbys, *(network.graph.target(c.link) for c in pressure_controls(network))]] = True
    return np.concatenate([np.array(links, bool), nodes]) | regardless, regardless
