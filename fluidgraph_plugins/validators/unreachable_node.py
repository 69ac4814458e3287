from collections.abc import Collection, Iterable, Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.language import _
from fluidgraph_core.model import ONE_WAY_TYPES, SOURCE_TYPES
from fluidgraph_core.phrases import listing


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
    sources = [row.values["id"] for row in document.nodes if row.type in SOURCE_TYPES and row.id]
    if not sources or not document.layout_is_known:
        return
    unjoined = _neighbours(document, one_way=())
    _visit(sources, unjoined)
    if one_way := _one_way_links(document):
        yield from _behind_one_way_links(document, one_way, [*sources, *unjoined])
    message, advice = _("Nothing joins these nodes to a source: {names}."), _("Add the missing link, or delete them.")
    yield from _groups(document.nodes, unjoined, message, advice)


def _behind_one_way_links(document: Document, one_way: set[Row], starts: list[str]) -> Iterator[Problem]:
    """Only groups with a load count, since real models keep empty stubs behind check valves."""
    unfed = _neighbours(document, one_way)
    _visit([*starts, *(row.values["id"] for row in document.elements("junction") if _may_feed(row))], unfed)
    if unfed:
        around = _neighbours(document, one_way=())
        message = _("Every way from a source to these nodes runs against a pump or a check valve: {names}.")
        advice = _("Check the direction: water passes such a link only from its first node to its second.")
        yield from _groups(document.loads, {name: around[name] for name in unfed}, message, advice)


def _one_way_links(document: Document) -> set[Row]:
    """Those that no scenario makes two-way."""
    freed = {row.id for row in document.elements("pipe") if row.parent and not row.values.get("check_valve")}
    checked = {row for row in document.links if row.values.get("check_valve") and row.id not in freed}
    return checked.union(document.elements(*ONE_WAY_TYPES))


def _may_feed(junction: Row) -> bool:
    further = (demand["flow"] for demand in junction.values.get("demands", ()))
    return any(flow < 0 for flow in (junction.values.get("demand", 0), *further))


def _neighbours(document: Document, one_way: Collection[Row]) -> dict[str, list[str]]:
    around: dict[str, list[str]] = {name: [] for name in document.references.nodes}
    for link in document.links:
        start, end = link.values["from"], link.values["to"]
        around[start].append(end)
        if link not in one_way:
            around[end].append(start)
    return around


def _groups(nodes: list[Row], unvisited: dict[str, list[str]], message: str, advice: str) -> Iterator[Problem]:
    """A problem for each connected group of the unvisited, at the first of `nodes` in it."""
    for node in nodes if unvisited else ():
        if group := _visit([node.values["id"]], unvisited):
            context = {"nodes": group[:100], "count": len(group)}
            yield Problem(message.format(names=listing(group)), node.path, advice, context)


def _visit(starts: Iterable[str], unvisited: dict[str, list[str]]) -> list[str]:
    """Take the nodes that can be reached out of `unvisited`, and return them."""
    reached, waiting = [], list(starts)
    while waiting:
        if (name := waiting.pop()) in unvisited:
            reached.append(name)
            waiting += unvisited.pop(name)
    return reached
