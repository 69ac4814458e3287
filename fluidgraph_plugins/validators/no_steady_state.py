from fluidgraph_core import Document, Problem, validator


@validator("no_steady_state", "warning")
def no_steady_state(document: Document) -> tuple[Problem, ...]:
    """The solver found no state that satisfies the equations.

    ## Why
    Valves or pressure controls may undo each other, or nothing may limit a flow. An unconverged number is never
    shown: the result is unsupported, and names the elements at fault.

    ## Example
    ```toml
    [[nodes]]
    id = "P2"
    type = "pump"
    pressure = "300 kPa"

    [[valves]]
    id = "V2"
    from = "P1"
    to = "P2"
    resistance = 0
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P2"
    type = "pump"
    pressure = "300 kPa"

    [[valves]]
    id = "V2"
    from = "P1"
    to = "P2"
    resistance = 5e8
    ```
    """
    return ()
