from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("unused_volume_curve", "warning")
def unused_volume_curve(document: Document) -> Iterable[Problem]:
    """A tank in an .inp file has a volume curve and a diameter of 0.

    ## Why
    EPANET takes a tank of diameter 0 as a fixed head, even with a curve. FluidGraph does the same, so the tank never
    empties and the failures that it covers look harmless.

    ## Example
    ```inp
    [JUNCTIONS]
    mill 10 2
    [TANKS]
    tower 40 3 0 5 0 0 cone
    [PIPES]
    main tower mill 300 100 120
    [CURVES]
    cone 0 0
    cone 5 300
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    mill 10 2
    [TANKS]
    tower 40 3 0 5 9 0 cone
    [PIPES]
    main tower mill 300 100 120
    [CURVES]
    cone 0 0
    cone 5 300
    [OPTIONS]
    UNITS LPS
    ```
    """
    return ()  # reported while the file is read
