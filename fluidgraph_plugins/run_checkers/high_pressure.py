from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, parameter, run_checker
from fluidgraph_core.arrays import floats
from fluidgraph_core.language import _
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.inspection.zones import Zones


@run_checker(
    "high_pressure",
    parameters=[parameter("limit", "1000 kPa", "Highest pressure at a load that states no `max_pressure`.")],
)
def high_pressure(run: Run, limit: float) -> Iterator[Problem]:
    """Normal running puts a load at a very high pressure.

    ## Why
    A regulator may be missing from the model, or a node may be in the wrong zone. Common pipes and fittings are rated
    for 1000 kPa (PN 10, about 150 psi). Nodes that draw nothing, as on a rising main, are left alone. The loads of a
    pressure zone make one finding.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 190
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
    marks = np.nan_to_num(floats([network.nodes[node].max_pressure for node in run.loads.tolist()]), nan=limit)
    for load, highest, during in run.above(run.pressure[:, run.loads], marks * (1 + 1e-6)):
        node, message = (
            network.nodes[run.loads[load]],
            _("The pressure at {id} rises to {pressure}; the limit is {limit}."),
        )
        yield Problem(
            message.format(id=node.id, pressure=kilopascals(highest), limit=kilopascals(marks[load])),
            suggestion=_("Check its elevation, and the pump or regulator that feeds its zone."),
            context={"value": highest, "limit": marks.item(load)},
            elements=[node],
            during=during,
            cause=zones.of_node[run.loads[load]],
        )
