from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import layout_is_known, loads_of
from fluidgraph_core.interpreter.connectivity import Connectivity, inflows, one_way_links
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES


@validator("unreachable_node", "warning")
def unreachable_node(document: Document) -> Iterator[Problem]:
    """No water can reach a node, even with every link open.

    ## Why
    It has no supply in any scenario, which usually means that a link is missing, or that a pump or a check valve is
    drawn backwards. Each group of such nodes is reported once.

    ## Example
    ```toml
    nodes = [{ id = "J2", type = "junction" }]
    ```
    ```toml
    valves = [{ id = "V1", type = "check", from = "L1", to = "J1", resistance = 5e8 }]
    ```

    ## Fix
    ```toml
    nodes = [{ id = "J2", type = "junction" }]
    valves = [{ id = "V2", from = "J1", to = "J2", resistance = 5e8 }]
    ```
    """
    sources = [row.name for row in document.nodes if row.type in SOURCE_TYPES]
    if not sources or not layout_is_known(document):
        return
    connectivity = Connectivity(document)
    unjoined = connectivity.unreached(sources)
    if one_way := one_way_links(document):
        unfed = connectivity.unreached([*sources, *inflows(document)], one_way) - unjoined
        message = _("Every way from a source to these nodes runs against a pump or a check valve: {names}.")
        advice = _("Check the direction: water passes such a link only from its first node to its second.")
        # Only groups with a load count: real models keep empty stubs behind check valves.
        yield from connectivity.by_group(loads_of(document) if unfed else [], "id", unfed, message, advice)
    if document.rows["exchangers"]:  # a whole circuit is left to `circuit_without_pressure`
        unjoined &= connectivity.unreached(row.values["from"] for row in document.rows["exchangers"])
    message, advice = _("Nothing joins these nodes to a source: {names}."), _("Add the missing link, or delete them.")
    yield from connectivity.by_group(document.nodes, "id", unjoined, message, advice)
