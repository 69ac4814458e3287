from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, run_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second
from fluidgraph_plugins.inspection.zones import Zones


@run_checker("cut_off_load", priority=1)
def cut_off_load(run: Run) -> Iterator[Problem]:
    """Normal running leaves a load with no supply at some time.

    ## Why
    With nothing failed, a closed link, a one-way device or an empty tank stands between it and every source. Studies
    cannot judge it for those hours. The loads of a pressure zone make one finding.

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
    3 B C 300 150 120 0 CLOSED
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
    for load, flow, during in run.above(np.where(np.isnan(run.pressure[:, run.loads]), run.required, 0), 0):
        node = network.nodes[run.loads[load]]
        yield Problem(
            _("{id} needs up to {flow} while no supply reaches it.").format(id=node.id, flow=litres_per_second(flow)),
            suggestion=_("`fluidgraph explain` names what cuts it off at that time."),
            elements=[node],
            during=during,
            cause=zones.of_node[run.loads[load]],
        )
