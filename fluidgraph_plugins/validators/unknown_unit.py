from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.keys import unit_advice
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import with_cause
from fluidgraph_core.units import UnknownUnit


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
    for misfit in document.misfits(UnknownUnit):
        message = _("The unit of {value} is not known.").format(value=misfit.shown)
        yield Problem(message, misfit.path, with_cause(unit_advice(misfit.key), misfit.value))
