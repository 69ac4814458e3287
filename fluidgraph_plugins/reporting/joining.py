"""Tables that a spreadsheet or a GIS can join: each row gains its element's plain id, kind and particulars."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve

from fluidgraph_core import AnalysisResult, LinkResult, NodeResult
from fluidgraph_core.language import _
from fluidgraph_core.model import STUCK_OPEN, named_by
from fluidgraph_plugins.reporting.display import Column
from fluidgraph_plugins.reporting.model import Report, Row, Streamed, Table

Element = LinkResult | NodeResult

_LONGEST = 250
IDENTITY = (Column("id", "id"), Column("kind", "kind"))
"""The same in every language, since a join is saved under these names."""


class Several(str):
    """A cell that names any number of elements, such as the failures of a combination."""

    ids: Sequence[str]

    @classmethod
    def of(cls, ids: Sequence[str], separator: str = ", ") -> "Several":
        cell = cls(separator.join(ids))
        cell.ids = ids
        return cell


class Elements:
    """Finds the links and nodes that a table's cells name."""

    def __init__(self, analysis: AnalysisResult) -> None:
        self.links: dict[str, Element] = {link.link_id: link for link in analysis.links}
        self.nodes: dict[str, Element] = {node.node_id: node for node in analysis.nodes}

    def named(self, cell: str | None, kind: str = "either") -> list[Element]:
        if isinstance(cell, Several):
            return [element for id in cell.ids for element in self.named(id, kind)]
        links, nodes = named_by(cell or "", {} if kind == "node" else self.links, {} if kind == "link" else self.nodes)
        stuck = self.links.get(cell.removeprefix(STUCK_OPEN)) if cell and kind != "node" else None
        return nodes or links or ([stuck] if stuck else [])

    def kinds_in(self, table: Table) -> set[str]:
        """Whether a table can be about links, nodes or both."""
        loads = {"node", "link"} if any(link.type == "exchanger" for link in self.links.values()) else {"node"}
        meanings = {"link": {"link"}, "node": {"node"}, "load": loads, "either": {"link", "node"}}
        return {kind for column in table.columns if column.element for kind in meanings[column.element]}

    def of_rows(self, table: Table) -> Iterator[tuple[Row, list[Element]]]:
        """Each row, with the elements that it is about."""
        marked = [(n, column.element) for n, column in enumerate(table.columns) if column.element]
        for row in table.rows:
            yield row, [element for n, kind in marked for element in self.named(row[n], kind)]

    def joinable(self, table: Table) -> Table:
        """The new columns come last, so that the others keep their places. A row of several elements has no id."""
        if not (kinds := self.kinds_in(table)):
            return table
        mentions = [n for n, column in enumerate(table.columns) if column.kind == "reference"]
        particulars = Particulars(self, kinds, table.columns)
        columns = [
            *table.columns,
            *IDENTITY,
            *particulars.columns,
            *(Column(key, key) for n in mentions for part in IDENTITY if (key := f"{table.columns[n].key}_{part.key}")),
        ]

        def rows() -> Iterator[Row]:
            for row, found in self.of_rows(table):
                mentioned = (cell for n in mentions for cell in identity(_only(self.named(row[n]))))
                yield *row, *identity(_only(found)), *particulars.cells(_only(found)), *mentioned

        return Table(columns, Streamed(rows))


class Particulars:
    """What the network says of an element: a link's length and diameter, and the columns of the user's own tables."""

    def __init__(self, elements: Elements, kinds: set[str], present: Sequence[Column]) -> None:
        links = [] if kinds == {"node"} else list(elements.links.values())
        nodes = [] if kinds == {"link"} else list(elements.nodes.values())
        taken = {column.key.casefold() for column in (*present, *IDENTITY)}
        sizes = [Column("length", _("Length"), "length"), Column("diameter", _("Diameter"), "diameter")]
        self._sizes = [column for column in sizes if links and column.key not in taken]
        self._carried = list(dict.fromkeys(name for element in (*links, *nodes) for name in element.attributes or ()))
        # A user's column never hides one of the result's.
        names = (f"{name} (data)" if name.casefold() in taken else name for name in self._carried)
        self.columns = [*self._sizes, *(Column(name, name) for name in names)]

    def cells(self, element: Element | None) -> list[Any]:
        carried = (element and element.attributes) or {}
        return [*(getattr(element, column.key, None) for column in self._sizes), *map(carried.get, self._carried)]


def joinable(report: Report, name: str | None = None) -> Table:
    """A table of the report, by default its main one, as a file for programs holds it."""
    table = report.table(name)
    if report.parts and (name is None or name in report.parts.first.tables):
        return report.parts.stacked(lambda part: joinable(part, name))
    return Elements(report.analysis).joinable(table) if report.analysis else table


def with_particulars(table: Table, analysis: AnalysisResult) -> Table:
    """With what each row's link is, after its name, for the formats that have room."""
    elements = Elements(analysis)
    particulars = Particulars(elements, {"link"}, table.columns)
    further = [evolve(column, detail=True) for column in particulars.columns]

    def rows() -> Iterator[Row]:
        for (name, *rest), found in elements.of_rows(table):
            yield name, *("" if cell is None else cell for cell in particulars.cells(_only(found))), *rest

    return Table.lazy([table.columns[0], *further, *table.columns[1:]], rows)


def by_element(table: Table, analysis: AnalysisResult) -> Table:
    """A table whose rows are each about several elements, with a row for every one of these."""
    elements = Elements(analysis)
    particulars = Particulars(elements, elements.kinds_in(table), table.columns)
    columns = [*IDENTITY, *(evolve(column, element=None) for column in table.columns), *particulars.columns]

    def rows() -> Iterator[Row]:
        for row, found in elements.of_rows(table):
            cells = repeatable(row, len(found))
            yield from ((*identity(element), *cells, *particulars.cells(element)) for element in found)

    return Table.lazy(columns, rows)


def repeatable(row: Row, times: int) -> Row:
    """A row that is repeated for each of its elements has its lists cut short, or it would grow with their square."""
    if times == 1:
        return row
    return tuple(f"{cell[:_LONGEST]}…" if isinstance(cell, str) and len(cell) > _LONGEST else cell for cell in row)


def identity(element: Element | None) -> tuple[str | None, str | None]:
    if isinstance(element, LinkResult):
        return element.link_id, "link"
    return (element.node_id, "node") if element else (None, None)


def _only(elements: Sequence[Element]) -> Element | None:
    return elements[0] if len(elements) == 1 else None
