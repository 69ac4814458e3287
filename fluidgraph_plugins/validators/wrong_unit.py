from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import bad_values_of, unit_advice
from fluidgraph_core.language import _
from fluidgraph_core.units import WrongUnit


@validator("wrong_unit")
def wrong_unit(document: Document) -> Iterator[Problem]:
    """A quantity has a unit of another dimension than its key.

    ## Why
    A flow cannot stand for a pressure. Given a density, a head such as `"20 m"` can, and a kinematic viscosity can
    stand for a dynamic one. Only a pipe's failure rate can be per length.

    ## Example
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "4 L/s"
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "4 bar"
    ```
    """
    for bad_value in bad_values_of(document, WrongUnit):
        message = _("{value} is in a unit that {key} cannot have here.").format(
            value=bad_value.shown, key=bad_value.name
        )
        yield Problem(message, bad_value.path, unit_advice(bad_value.key))
