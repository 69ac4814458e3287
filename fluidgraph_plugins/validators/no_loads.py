from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import loads_of, nodes_are_known
from fluidgraph_core.language import _


@validator("no_loads", "warning")
def no_loads(document: Document) -> Iterator[Problem]:
    """The network has no load, no exchanger, and no junction with a demand.

    ## Why
    Nobody can lose service, so every failure looks harmless.

    ## Example
    ```toml
    nodes = [{ id = "L1", type = "junction" }]
    ```

    ## Fix
    ```toml
    nodes = [{ id = "L1", type = "junction", demand = "2 L/s" }]
    ```
    """
    nodes = document.nodes
    if any(row.values.get("role") != "plant" for row in document.rows["exchangers"]):
        return
    if nodes and nodes_are_known(document) and not loads_of(document) and not any(row.faulty for row in nodes):
        advice = _("Add a node of type load or an exchanger, or give a junction a demand.")
        yield Problem(_("The network has no loads."), ("nodes",), advice)
