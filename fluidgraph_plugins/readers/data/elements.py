"""The rows of a network while tables give them values, and the cell that each value came from."""

from collections.abc import Iterator, Mapping
from typing import Any

from fluidgraph_core import Document, Key, Place
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import LINK_TABLES
from fluidgraph_plugins.readers._changing import changed
from fluidgraph_plugins.readers.data.columns import TABLES, Columns
from fluidgraph_plugins.readers.data.sheets import Record, Sheet

Element = tuple[str, int]
"""The table and the position of a row of the network."""


class Elements:
    """The network is not checked yet, so what has the wrong shape is passed over and left to the validators."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.tables: dict[str, Any] = {
            n: list(t) if isinstance(t, list | tuple) else t for n, t in document.tables.items()
        }
        self.origins: dict[KeyPath, tuple[Sheet, Record, int]] = {}

    def of(self, *kinds: str) -> Iterator[tuple[Element, Mapping[str, Any]]]:
        for table in (table for kind in kinds for table in TABLES[kind]):
            rows = self.tables.get(table)
            for index, row in enumerate(rows if isinstance(rows, list) else ()):
                if isinstance(row, Mapping):
                    yield (table, index), row

    def type_of(self, element: Element) -> str:
        return str(self.tables[element[0]][element[1]].get("type") or LINK_TABLES.get(element[0])).strip().lower()

    def keys_of(self, element: Element) -> dict[str, Key]:
        return self._document.schema.keys(element[0], self.type_of(element))

    def give(
        self, element: Element, table: Columns, record: Record, columns: list[int], carried: Mapping[str, str] | None
    ) -> None:
        change: dict[str, Any] = {"attributes": carried} if carried else {}
        keys = self.keys_of(element)
        for column in columns:
            name = table.headings[column].name
            value = table.value(record, column, keys.get(name) or table.keys[name])
            if value is not None and (value or name in keys):  # a tank has no customers, so its 0 says nothing
                change[name], self.origins[*element, name] = value, (table.sheet, record, column)
        rows = self.tables[element[0]]
        rows[element[1]] = changed(rows[element[1]], change)

    def locate(self, path: KeyPath) -> Place | None:
        origin = self.origins.get(path[:3])
        return origin[0].place(*origin[1:]) if origin else self._document.parsed.locate(path)
