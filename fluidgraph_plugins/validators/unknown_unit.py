from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import bad_values_of, unit_advice
from fluidgraph_core.language import _
from fluidgraph_core.units import UnknownUnit
from fluidgraph_plugins.advice import with_cause


@validator("unknown_unit")
def unknown_unit(document: Document) -> Iterator[Problem]:
    """The unit of a quantity is not one that FluidGraph knows.

    ## Why
    A guess at a unit can be wrong by a factor of a thousand.

    ## Example
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "4 barr"
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "4 bar"
    ```
    """
    for bad_value in bad_values_of(document, UnknownUnit):
        message = _("The unit of {value} is not known.").format(value=bad_value.shown)
        yield Problem(message, bad_value.path, with_cause(unit_advice(bad_value.key), bad_value.value))
