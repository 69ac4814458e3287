from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, parameter, run_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.inspection.zones import Zones


@run_checker(
    "low_pressure",
    parameters=[parameter("limit", "140 kPa", "Least pressure at a load that states no `min_pressure`.")],
)
def low_pressure(run: Run, limit: float) -> Iterator[Problem]:
    """Normal running takes a load under its minimum pressure.

    ## Why
    Either the network is weak there or the model is wrong, and studies can then count only further harm. 140 kPa, or 20
    psi, is the usual least pressure against contamination. The loads of a pressure zone make one finding. One that goes
    below zero is left to [negative_pressure](negative_pressure.md).

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 52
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
    network, zones = run.network, run.network.derived(Zones)
    marks = np.nan_to_num(network.instant.node_min_pressure[run.loads], nan=limit)
    pressure = np.where(run.required > 0, run.pressure[:, run.loads], np.nan)
    for load, lowest, during in run.below(pressure, marks * (1 - 1e-6)):
        if lowest >= -1.0:
            node, message = (
                network.nodes[run.loads[load]],
                _("The pressure at {id} falls to {pressure}; the limit is {limit}."),
            )
            yield Problem(
                message.format(id=node.id, pressure=kilopascals(lowest), limit=kilopascals(marks[load])),
                suggestion=_("Check its elevation, its zone and the losses on the way to it."),
                context={"value": lowest, "limit": marks.item(load)},
                elements=[node],
                during=during,
                cause=zones.of_node[run.loads[load]],
            )
