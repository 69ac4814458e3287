from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import nodes_are_known
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES


@validator("no_source")
def no_source(document: Document) -> Iterator[Problem]:
    """The network has no pump, reservoir or tank.

    ## Why
    Nothing sets a pressure. An inline pump is no source: it lifts water that a source supplies.

    ## Example
    ```toml
    [[nodes]]
    id = "P1"
    type = "junction"
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "400 kPa"
    ```
    """
    # With exchangers, `circuit_without_pressure` says it better.
    if nodes_are_known(document) and not document.elements(*SOURCE_TYPES, "exchanger"):
        yield Problem(_("The network has no source."), ("nodes",), _("Add a node of type pump, reservoir or tank."))
