"""What joins what in a document whose layout is known, with every link open."""

from collections.abc import Collection, Iterable, Iterator

from fluidgraph_core.diagnostics import Problem
from fluidgraph_core.document import Row
from fluidgraph_core.document.document import Document
from fluidgraph_core.model import ONE_WAY_TYPES, groups, neighbours_of, walk
from fluidgraph_core.phrases import listing


class Connectivity:
    """Nodes are given by their ids."""

    def __init__(self, document: Document) -> None:
        self._links, self._ids = document.links, [row.name for row in document.nodes]
        self._numbers = {id: number for number, id in enumerate(self._ids)}
        self._ends = [(self._numbers[link.values["from"]], self._numbers[link.values["to"]]) for link in self._links]
        self._neighbours = neighbours_of(len(self._ids), self._ends)

    def unreached(self, starts: Iterable[str], one_way: Collection[Row] = (), upstream: bool = False) -> set[str]:
        """The nodes to which no water can go from `starts` or, if `upstream`, from which none can come."""

        def passes(link: int, node: int, _other: int) -> bool:
            return self._ends[link][upstream] == node or self._links[link] not in one_way

        reached = walk(self._neighbours, [self._numbers[id] for id in starts], passes if one_way else None)
        return {id for id, number in self._numbers.items() if number not in reached}

    def by_group(self, rows: list[Row], key: str, among: set[str], message: str, advice: str) -> Iterator[Problem]:
        """A problem for each connected group of nodes `among`, at the first row whose `key` names one of them."""
        first = {self._numbers[row.values[key]]: row for row in reversed(rows) if row.values[key] in among}
        for group in groups(self._neighbours, sorted(first), lambda _link, _node, other: self._ids[other] in among):
            names = [self._ids[node] for node in group]
            context = {"nodes": names[:100], "count": len(names)}
            yield Problem(message.format(names=listing(names)), first[next(iter(group))].path, advice, context)


def one_way_links(document: Document) -> set[Row]:
    """Those that no scenario makes two-way."""
    freed = {row.id for row in document.elements("pipe") if row.parent and not row.values.get("check_valve")}
    checked = {row for row in document.links if row.values.get("check_valve") and row.id not in freed}
    return checked.union(document.elements(*ONE_WAY_TYPES))


def inflows(document: Document) -> list[str]:
    return [row.name for row in document.elements("junction") if _may_feed(row)]


def _may_feed(junction: Row) -> bool:
    further = (demand["flow"] for demand in junction.values.get("demands", ()))
    return any(flow < 0 for flow in (junction.values.get("demand", 0), *further))
