from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Run, run_checker
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection import symptoms

_NEARLY = 0.001
"""In metres."""


@run_checker("tank_empties", explains=symptoms.once_it_is_empty)
def tank_empties(run: Run) -> Iterator[Problem]:
    """A tank runs empty in normal running.

    ## Why
    With nothing failed it has no reserve, so either the model lacks a supply or the network does. A tank that starts
    empty counts only once it has filled a little, or if it never does.

    ## Example
    ```inp
    [JUNCTIONS]
    A 20 25
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```
    """
    for column, tank in enumerate(run.network.nodes[node] for node in run.tanks.tolist()):
        is_empty = run.levels[:, column] <= (tank.min_level or 0.0) + _NEARLY
        has_held = np.logical_or.accumulate(~is_empty) | is_empty.all()
        if during := run.span(is_empty & has_held):
            yield Problem(
                _("Tank {id} runs empty.").format(id=tank.id),
                suggestion=_("Check what fills it, the controls of that, and the demands of its zone."),
                elements=[tank],
                during=during,
            )
