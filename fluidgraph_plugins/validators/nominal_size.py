from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import NominalSize, bad_values_of
from fluidgraph_core.language import _


@validator("nominal_size")
def nominal_size(document: Document) -> Iterator[Problem]:
    """A diameter is given as a nominal size, such as `DN25` or `NPS 1`.

    ## Why
    A nominal size names a range of fittings, and is no measurement. The bore depends on the material and the wall
    thickness, and the loss on about its fifth power: a bore that is a tenth smaller loses two thirds more.

    ## Example
    ```toml
    pipes = [{ id = "Main", from = "P1", to = "J1", resistance = 1.6e9, diameter = "DN50" }]
    ```

    ## Fix
    ```toml
    pipes = [{ id = "Main", from = "P1", to = "J1", resistance = 1.6e9, diameter = "52.5 mm" }]
    ```
    """
    for bad in bad_values_of(document, NominalSize):
        message = _("{value} is a nominal size, not a bore.").format(value=bad.shown)
        yield Problem(message, bad.path, _("Give the inner diameter from the data sheet, with its unit."))
