"""The rows of a network while tables give them values, and the cell that each value came from."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from attrs import fields_dict

from fluidgraph_core import Document, Key, Link, Node, Place
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import FRICTION_COEFFICIENTS, LINK_TABLES
from fluidgraph_core.interpreter import normal
from fluidgraph_core.language import _
from fluidgraph_plugins.readers._changing import changed
from fluidgraph_plugins.readers.data.cells import is_same
from fluidgraph_plugins.readers.data.columns import TABLES, ElementColumns
from fluidgraph_plugins.readers.data.sheets import Record

Element = tuple[str, int]
"""The table and the position of a row of the network."""
Cell = tuple[ElementColumns, Record, int]

_FOR_STUDIES = "min_flow min_pressure max_pressure customers critical failure_rate repair_time fed_by isolates x y"
_HYDRAULIC = {*fields_dict(Node), *fields_dict(Link)}.difference(_FOR_STUDIES.split())


class Elements:
    """The network is not checked yet, so what has the wrong shape is passed over and left to the validators."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.tables: dict[str, Any] = {
            n: list(t) if isinstance(t, list | tuple) else t for n, t in document.tables.items()
        }
        self.origins: dict[tuple[str, int, str], Cell] = {}
        self.added: dict[KeyPath, Cell] = {}
        """The rows that a cell has added to the network."""
        self.changed_laws: dict[tuple[ElementColumns, int], list[str]] = {}
        """For a table's column, the pipes to which it gives another law of friction."""

    def of(self, *kinds: str) -> Iterator[tuple[Element, Mapping[str, Any]]]:
        for table in (table for kind in kinds for table in TABLES[kind]):
            rows = self.tables.get(table)
            for index, row in enumerate(rows if isinstance(rows, list) else ()):
                if isinstance(row, Mapping):
                    yield (table, index), row

    def by_id(self, kind: str) -> dict[str, Element]:
        return {normal(row["id"]): element for element, row in self.of(kind) if isinstance(row.get("id"), str)}

    def row(self, element: Element) -> Mapping[str, Any]:
        row: Mapping[str, Any] = self.tables[element[0]][element[1]]
        return row

    def change(self, element: Element, values: Mapping[str, Any]) -> None:
        self.tables[element[0]][element[1]] = changed(self.row(element), values)

    def hydraulic_changes(self) -> Iterator[str]:
        """Each value that can change a flow and is no longer that of the network file, as `id.key`."""
        for table, index, name in self.origins:
            before, now = self._document.tables[table][index], self.tables[table][index]
            key = self.keys_of((table, index)).get(name)
            if key and name in _HYDRAULIC and not is_same(before.get(name, key.default), now.get(name)):
                yield f"{now.get('id')}.{name}"

    def type_of(self, element: Element) -> str:
        return str(self.row(element).get("type") or LINK_TABLES.get(element[0])).strip().lower()

    def keys_of(self, element: Element) -> dict[str, Key]:
        return self._document.schema.keys(element[0], self.type_of(element))

    def give(
        self,
        element: Element,
        table: ElementColumns,
        record: Record,
        columns: list[int],
        carried: Mapping[str, str] | None,
    ) -> None:
        change: dict[str, Any] = {"attributes": carried} if carried else {}
        keys = self.keys_of(element)
        for column in columns:
            name = table.headings[column].name
            value = table.value(record, column, keys.get(name) or table.keys[name])
            if value is not None and (value or name in keys):  # a tank has no customers, so its 0 says nothing
                self._check_replacing(element, name, value, (table, record, column))
                change[name], self.origins[*element, name] = value, (table, record, column)
        self.change(element, change)

    def _check_replacing(self, element: Element, name: str, value: Any, cell: Cell) -> None:
        (table, record, column), row = cell, self.row(element)
        if name in FRICTION_COEFFICIENTS and any(law in row for law in FRICTION_COEFFICIENTS if law != name):
            self.changed_laws.setdefault((table, column), []).append(str(row.get("id")))
        if (earlier := self.origins.get((*element, name))) and not is_same(row.get(name), value):
            sheet = earlier[0].sheet
            if sheet.name != table.sheet.name and (sheet.file, earlier[0].kind) == (table.sheet.file, table.kind):
                message = _("The sheet '{sheet}' gives '{id}' another {key} on line {line}. This one is used.")
                message = message.format(sheet=sheet.name, id=row.get("id"), key=name, line=earlier[1].line)
                table.report(record, column, message, _("Keep one of them."), "conflicting_data", "warning")

    def locate(self, path: KeyPath) -> Place | None:
        origin = self.origins.get(cast(Any, path[:3])) or self.added.get(path[:2])
        return origin[0].sheet.place(*origin[1:]) if origin else self._document.parsed.locate(path)
