from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import layout_is_known
from fluidgraph_core.interpreter.connectivity import Connectivity
from fluidgraph_core.language import _


@validator("needless_flow_only", "warning")
def needless_flow_only(document: Document) -> Iterator[Problem]:
    """`flow_only` is set, but there is no circuit without a plant unit.

    ## Why
    It changes nothing. In a circuit with a chiller or a boiler, only treated water counts, whatever this says.

    ## Example
    ```toml
    network.flow_only = true
    ```

    ## Fix
    ```toml
    network.flow_only = false
    ```
    """
    if not (document.options.get("flow_only") and layout_is_known(document)):
        return
    exchangers = document.elements("exchanger")
    untreated = Connectivity(document).unreached(
        row.values["to"] for row in exchangers if row.values.get("role") == "plant"
    )
    if untreated.isdisjoint(row.values["from"] for row in exchangers):
        message = _("flow_only changes nothing, since no exchanger is in a circuit without a plant unit.")
        yield Problem(message, ("network", "flow_only"), _("Delete it."))
