from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, Solved, result_checker
from fluidgraph_core.language import N_, _
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.zones import Zones

_LIMIT = -1.0
"""A pascal is within the solver's accuracy."""
_ADVICE = N_("Read it as a shortfall of supply, not as a pressure that a gauge would show.")


def _over_run(run: Run) -> Iterator[Problem]:
    limits = np.full(len(run.network.nodes), _LIMIT, run.pressure.dtype)
    limits[run.network.instant.sources] = -np.inf  # a pattern may take a reservoir under its stated head
    for number, lowest, during in run.below(run.pressure, limits):
        node, zone = run.network.nodes[number], run.network.derived(Zones).of_node[number]
        message = _("The pressure at {id} falls below zero, to {pressure}.").format(
            id=node.id, pressure=kilopascals(lowest)
        )
        yield Problem(
            message, (), _(_ADVICE), {"value": lowest, "limit": 0.0}, elements=[node], during=during, cause=zone
        )


@result_checker("negative_pressure", over_run=_over_run, explains=symptoms.low_in_its_zone)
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
    nodes = (pressure < _LIMIT).nonzero()[0]
    if len(nodes):
        lowest = nodes.take(pressure.take(nodes).argsort(kind="stable")[:10]).tolist()
        ids = [solved.network.graph.node_ids[node] for node in lowest]
        yield Problem(
            _("Nodes at a negative pressure: {count}. The lowest is {id}, at {pressure}.").format(
                count=len(nodes), id=ids[0], pressure=kilopascals(pressure.item(lowest[0]))
            ),
            suggestion=_(_ADVICE),
            context={"count": len(nodes), "lowest": ids},
        )
