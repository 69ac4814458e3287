from fluidgraph_core import Document, Problem, validator


@validator("unmatched_waiver", "warning")
def unmatched_waiver(document: Document) -> tuple[Problem, ...]:
    """A waiver names no warning, or an exception in the settings names no element.

    ## Why
    It waives nothing, so whoever wrote it will still meet the finding, or an id has changed since. An exception counts
    if any of the files that are checked together has its element.

    ## Example
    ```inp
    [JUNCTIONS]
    hub 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120 ; fluidgraph: ignore high_velocty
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
    main lake hub 800 150 120 ; fluidgraph: ignore high_velocity
    [OPTIONS]
    UNITS LPS
    ```
    """
    return ()  # reported as `check` and `audit` apply the waivers
