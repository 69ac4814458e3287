from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.language import _
from fluidgraph_core.model import ONE_WAY_TYPES, SOURCE_TYPES, groups, neighbours_of, walk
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
    sources = [number for number, row in enumerate(document.nodes) if row.type in SOURCE_TYPES]
    if not sources or not document.layout_is_known:
        return
    numbers = {row.id: number for number, row in enumerate(document.nodes)}
    ends = [(numbers[link.values["from"]], numbers[link.values["to"]]) for link in document.links]
    neighbours = neighbours_of(len(numbers), ends)

    def stranded(rows: list[Row], among: set[int], message: str, advice: str) -> Iterator[Problem]:
        """A problem for each connected group, at the first of `rows` in it."""
        first = {numbers[row.id]: row for row in reversed(rows) if numbers[row.id] in among} if among else {}
        for group in groups(neighbours, sorted(first), lambda _link, _node, other: other in among):
            names = [document.nodes[node].name for node in group]
            context = {"nodes": names[:100], "count": len(names)}
            yield Problem(message.format(names=listing(names)), first[next(iter(group))].path, advice, context)

    joined = set(walk(neighbours, sources))
    if one_way := _one_way_links(document):
        inflows = [numbers[row.id] for row in document.elements("junction") if _may_feed(row)]
        fed = walk(
            neighbours,
            sources + inflows,
            lambda link, node, _other: ends[link][0] == node or document.links[link] not in one_way,
        )
        message = _("Every way from a source to these nodes runs against a pump or a check valve: {names}.")
        advice = _("Check the direction: water passes such a link only from its first node to its second.")
        if unfed := joined.difference(
            fed
        ):  # only groups with a load count: models keep empty stubs behind check valves
            yield from stranded(document.loads, unfed, message, advice)
    message, advice = _("Nothing joins these nodes to a source: {names}."), _("Add the missing link, or delete them.")
    yield from stranded(document.nodes, set(numbers.values()) - joined, message, advice)


def _one_way_links(document: Document) -> set[Row]:
    """Those that no scenario makes two-way."""
    freed = {row.id for row in document.elements("pipe") if row.parent and not row.values.get("check_valve")}
    checked = {row for row in document.links if row.values.get("check_valve") and row.id not in freed}
    return checked.union(document.elements(*ONE_WAY_TYPES))


def _may_feed(junction: Row) -> bool:
    further = (demand["flow"] for demand in junction.values.get("demands", ()))
    return any(flow < 0 for flow in (junction.values.get("demand", 0), *further))
