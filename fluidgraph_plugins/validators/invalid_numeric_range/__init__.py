from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import OutOfRange, bad_values_of, lacking
from fluidgraph_plugins.validators.invalid_numeric_range import links, network
from fluidgraph_plugins.validators.invalid_numeric_range.ranges import missing, out_of_range


@validator("invalid_numeric_range")
def invalid_numeric_range(document: Document) -> Iterator[Problem]:
    """A number is missing, out of range, NaN or infinite.

    ## Why
    No physical or business parameter is defaulted or inferred. Some numbers are needed only with others:

    - `[fluid] density` with any elevation, head, level, friction formula, minor loss, `kv`, `cv`, inline pump, gpv,
      tcv, pcv or leak, and `viscosity` with `roughness`.
    - An `elevation` on every node but a reservoir, once one node has it or there is a reservoir or a tank.
    - On a pipe, `resistance`, `kv` or `cv`, or `length` with one of `hazen_williams`, `roughness` and `manning`.
    - On a plain or check valve, `kv`, `cv`, `resistance` or `minor_loss`; with `minor_loss`, a `diameter`.
    - On an exchanger, `design_drop`, `kv`, `cv` or `resistance`, and `min_flow` unless it is a plant unit.

    A value that many elements share can be stated once, under `[defaults.<type>]`.

    ## Example
    ```toml
    [[nodes]]
    id = "L1"
    type = "load"
    required_flow = "2 L/s"
    min_flow = "-1.5 L/s"
    ```

    ## Fix
    ```toml
    [defaults.load]
    min_pressure = "300 kPa"

    [[nodes]]
    id = "L1"
    type = "load"
    required_flow = "2 L/s"
    min_flow = "1.5 L/s"
    ```
    """
    yield from network.missing_properties(document)
    for bad_value in bad_values_of(document, OutOfRange):
        if bad_value.key:
            yield out_of_range(bad_value, bad_value.key)
    for row, key in lacking(document):
        if key.form == "number":
            yield missing(row, key)
    yield from links.missing_numbers(document)
    yield from network.missing_elevations(document)
