from collections.abc import Iterator

from fluidgraph_core import Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import kilopascals


@result_checker("negative_pressure")
def negative_pressure(solved: Solved) -> Iterator[Problem]:
    """The solved pressure at some node is below that of the atmosphere.

    ## Why
    Under fixed demand this says that the demands cannot all be met: the figure shows by how much the network falls
    short, and no gauge would read it. At a high point it also means that the main would draw air or dirt in, so the
    flow beyond it is in doubt.

    ## Example
    ```toml
    [[valves]]
    id = "V1"
    from = "J1"
    to = "L1"
    resistance = 5e11
    ```

    ## Fix
    ```toml
    [[valves]]
    id = "V1"
    from = "J1"
    to = "L1"
    resistance = 5e8
    ```
    """
    pressure = solved.state.pressure
    nodes = (pressure < -1.0).nonzero()[0]  # a pascal is within the solver's accuracy
    if len(nodes):
        lowest = nodes.take(pressure.take(nodes).argsort(kind="stable")[:10]).tolist()
        ids = [solved.network.graph.node_ids[node] for node in lowest]
        yield Problem(
            _("Nodes at a negative pressure: {count}. The lowest is {id}, at {pressure}.").format(
                count=len(nodes), id=ids[0], pressure=kilopascals(pressure.item(lowest[0]))
            ),
            suggestion=_("Read it as a shortfall of supply, not as a pressure that a gauge would show."),
            context={"count": len(nodes), "lowest": ids},
        )
