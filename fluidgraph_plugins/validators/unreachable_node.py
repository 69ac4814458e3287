from collections.abc import Iterable, Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.elements import SOURCE_TYPES
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("unreachable_node", "warning")
def unreachable_node(document: Document) -> Iterator[Problem]:
    """No links join a node to any source, whether they are open or closed.

    ## Why
    It has no supply in any scenario, which usually means that a link is missing. Each such island is reported once.

    ## Example
    ```toml
    nodes = [{ id = "J2", type = "junction" }]
    ```

    ## Fix
    ```toml
    nodes = [{ id = "J2", type = "junction" }]
    valves = [{ id = "V2", from = "J1", to = "J2", resistance = 5e8 }]
    ```
    """
    sources = [row.values["id"] for row in document.nodes if row.type in SOURCE_TYPES and row.id]
    if not sources or not document.layout_is_known:
        return
    unvisited: dict[str, list[str]] = {name: [] for name in document.references.nodes}
    for link in document.links:
        start, end = link.values["from"], link.values["to"]
        unvisited[start].append(end)
        unvisited[end].append(start)
    _visit(sources, unvisited)
    for node in document.nodes if unvisited else ():
        if island := _visit([node.values["id"]], unvisited):
            message = _("Nothing joins these nodes to a source: {names}.").format(names=listing(island))
            advice = _("Add the missing link, or delete them.")
            yield Problem(message, node.path, advice, {"nodes": island[:100], "count": len(island)})


def _visit(starts: Iterable[str], unvisited: dict[str, list[str]]) -> list[str]:
    """Take the nodes that can be reached out of `unvisited`, and return them."""
    reached, waiting = [], list(starts)
    while waiting:
        if (name := waiting.pop()) in unvisited:
            reached.append(name)
            waiting += unvisited.pop(name)
    return reached
