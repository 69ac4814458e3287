from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("unreadable_coordinates", "warning")
def unreadable_coordinates(document: Document) -> Iterable[Problem]:
    """Rows under [COORDINATES] or [VERTICES] cannot be read, most often because of decimal commas.

    ## Why
    The results are right as they are, but maps and GIS layers lack those points.

    ## Example
    ```inp
    [JUNCTIONS]
    hub 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [OPTIONS]
    UNITS LPS
    [COORDINATES]
    hub 150,5 200,25
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    hub 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [OPTIONS]
    UNITS LPS
    [COORDINATES]
    hub 150.5 200.25
    ```
    """
    return ()  # reported while the file is read
