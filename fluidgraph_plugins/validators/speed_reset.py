from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("speed_reset", "warning")
def speed_reset(document: Document) -> Iterable[Problem]:
    """`OPEN` in the [STATUS] section of an .inp file discards a pump's stated speed.

    ## Why
    EPANET runs an opened pump at speed 1, whatever its row in [PUMPS] says. FluidGraph does the same, though it is
    seldom what was meant.

    ## Example
    ```inp
    [JUNCTIONS]
    hub 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [PUMPS]
    lift lake hub POWER 1 SPEED 0.8
    [STATUS]
    lift OPEN
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    hub 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [PUMPS]
    lift lake hub POWER 1 SPEED 0.8
    [STATUS]
    lift 0.8
    [OPTIONS]
    UNITS LPS
    ```
    """
    return ()  # reported while the file is read
