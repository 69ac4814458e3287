"""Gives each row of the user's tables to the elements that it is about, and remembers the cell of each value."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve

from fluidgraph_core import Dimension, Document, InputError, Parsed, Place, Source
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import LINK_TABLES
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names, did_you_mean
from fluidgraph_plugins.interpreter import normal
from fluidgraph_plugins.readers._changing import changed
from fluidgraph_plugins.readers.data.cells import heading_of
from fluidgraph_plugins.readers.data.columns import TABLES, Columns, kind_named_by, settable_keys
from fluidgraph_plugins.readers.data.sheets import Record, Sheet, read_sheets
from fluidgraph_plugins.units import parse

Element = tuple[str, int]
"""The table and the position of a row of the network."""

_MOST_GUESSES = 20


def joined(document: Document, source: Source, paths: list[Path]) -> Parsed:
    """A later table wins over an earlier one, and any table of ids over one that matches by other columns."""
    join = _Join(document)
    tables = [Columns(sheet, document.schema) for path in paths for sheet in join.sheets(source, path)]
    for table in tables:
        if table.kind:
            join.by_id(table)
    by_id = frozenset(join.origins)
    for table in tables:
        if not table.kind:
            join.by_match(table, by_id)
        join.diagnostics += table.diagnostics
    return evolve(document.parsed, tables=join.tables, locate=join.locate, diagnostics=tuple(join.diagnostics))


class _Join:
    def __init__(self, document: Document) -> None:
        self._parsed, self._schema = document.parsed, document.schema
        self._defaults = document.tables.get("defaults")
        self.diagnostics = list(document.parsed.diagnostics)
        self.tables = {name: list(t) if isinstance(t, list | tuple) else t for name, t in document.tables.items()}
        self.origins: dict[KeyPath, tuple[Sheet, Record, int]] = {}

    def locate(self, path: KeyPath) -> Place | None:
        origin = self.origins.get(path[:3])
        return origin[0].place(*origin[1:]) if origin else self._parsed.locate(path)

    def sheets(self, source: Source, path: Path) -> list[Sheet]:
        keys = settable_keys(self._schema, *TABLES)
        try:
            sheets, diagnostics = read_sheets(
                source.open(path), lambda cell: bool(kind_named_by(cell)) or heading_of(cell).name in keys
            )
        except InputError as error:
            sheets, diagnostics = [], list(error.diagnostics)
        self.diagnostics += diagnostics
        return sheets

    def by_id(self, table: Columns) -> None:
        kind, column = table.kind, table.id_column
        ids = {normal(row["id"]): element for element, row in self._elements(kind) if isinstance(row.get("id"), str)}
        names, lines, missed = Names(ids), dict[Element, int](), 0
        alike = cache(lambda: _grouped((_loose(name), element) for name, element in ids.items()))
        for record in table.records():
            name = record.cells[column]
            elements = [ids[name]] if name in ids else alike().get(_loose(name), [])
            if len(elements) != 1:
                missed += 1
                message = _("The network has no {kind} '{id}', so this row is not used.").format(kind=kind, id=name)
                advice = did_you_mean(names.nearest(name) if name and missed <= _MOST_GUESSES else [])
                table.report(record, column, message, advice, "unused_data", "warning")
            elif (line := lines.setdefault(elements[0], record.line)) != record.line:
                message = _("'{id}' has a row already, on line {line}.").format(id=name, line=line)
                table.report(record, column, message, _("Give each element one row, and add up its counts."))
            else:
                carried = {
                    table.headings[c].text: " ".join(record.cells[c].split()) for c in table.others if record.cells[c]
                }
                self._give(elements[0], table, record, table.stating, carried)

    def by_match(self, table: Columns, settled: frozenset[KeyPath]) -> None:
        """An empty cell matches anything, and a row that fills more cells wins over one that fills fewer."""
        traits = {element: self._traits(table, element, row) for element, row in self._elements(*TABLES)}
        groups = _grouped((values, element) for element, values in traits.items())
        advice = _("Head a column link or node. Without one, every column that is no key picks elements.")
        if not (table.others and table.stating):
            table.report(table.sheet.header, 0, _("Nothing says which elements the table's values are for."), advice)
            return
        for index, column in enumerate(table.others):
            if all(values[index] is None for values in groups):
                message = _("No element has a '{name}' to match.").format(name=table.headings[column].text)
                table.report(table.sheet.header, column, message, advice)
                return
        rows: dict[tuple[Any, ...], Record] = {}
        for record in table.records():
            wanted = tuple(self._wanted(table, record, column) for column in table.others)
            if (first := rows.setdefault(wanted, record)) is not record:
                message = _("Line {line} is about the same elements.").format(line=first.line)
                table.report(record, table.others[0], message, _("Keep one of them."))
        for wanted, record in sorted(rows.items(), key=lambda pair: -pair[0].count(None)):
            fitting = [g for g in groups if all(want in (None, has) for want, has in zip(wanted, g, strict=True))]
            fitting = fitting if wanted.count(None) < len(wanted) else []
            if not fitting:
                message, advice = _("No element matches this row, so it is not used."), did_you_mean([])
                table.report(record, table.others[0], message, advice, "unused_data", "warning")
            for element in (element for group in fitting for element in groups[group]):
                keys = self._schema.keys(element[0], self._type(element))
                names = {column: table.headings[column].name for column in table.stating}
                free = [column for column, name in names.items() if name in keys and (*element, name) not in settled]
                self._give(element, table, record, free, {})

    def _traits(self, table: Columns, element: Element, row: Mapping[str, Any]) -> tuple[Any, ...]:
        """What an element has for each column that a table matches by."""
        carried = row.get("attributes") if isinstance(row.get("attributes"), Mapping) else {}
        known = {"type": self._type(element)} | {name.lower(): text for name, text in (carried or {}).items()}
        diameter = row.get("diameter")
        with suppress(AttributeError):  # the validators speak of defaults that are no tables
            diameter = diameter or self._defaults.get(self._type(element)).get("diameter")  # type: ignore[union-attr]
        headings = (table.headings[column] for column in table.others)
        return tuple(_bore(diameter) if h.name == "diameter" else _loose(known.get(h.text)) for h in headings)

    def _wanted(self, table: Columns, record: Record, column: int) -> Any:
        if table.headings[column].name != "diameter":
            return _loose(record.cells[column])
        return (
            (_bore(table.value(record, column, table.keys["diameter"])) or math.nan) if record.cells[column] else None
        )

    def _give(self, element: Element, table: Columns, record: Record, columns: list[int], carried: Any) -> None:
        keys, change = self._schema.keys(element[0], self._type(element)), {"attributes": carried} if carried else {}
        for column in columns:
            name = table.headings[column].name
            if (value := table.value(record, column, keys.get(name) or table.keys[name])) is None:
                continue
            if not table.kind and _is_per_length(value) and element[0] != "pipes":  # a valve of that bore or material
                continue
            if name in keys or value:  # a tank has no customers, so its 0 or "no" says nothing
                change[name], self.origins[*element, name] = value, (table.sheet, record, column)
        rows = self.tables[element[0]]
        rows[element[1]] = changed(rows[element[1]], change)

    def _elements(self, *kinds: str) -> Iterator[tuple[Element, Mapping[str, Any]]]:
        for table in (table for kind in kinds for table in TABLES[kind]):
            rows = self.tables.get(table)
            for index, row in enumerate(rows if isinstance(rows, list) else ()):
                if isinstance(row, Mapping):
                    yield (table, index), row

    def _type(self, element: Element) -> str:
        return str(self.tables[element[0]][element[1]].get("type") or LINK_TABLES.get(element[0])).strip().lower()


def _grouped(pairs: Iterable[tuple[Any, Element]]) -> dict[Any, list[Element]]:
    groups = defaultdict(list)
    for key, element in pairs:
        groups[key].append(element)
    return groups


def _loose(text: object) -> str | None:
    """Text without what a spreadsheet changes: its letter case, and the zeros before and after a whole number."""
    whole = re.fullmatch(r"0*(\d{1,30})(?:[.,]0+)?", str(text))
    return whole[1] if whole else " ".join(str(text).split()).casefold() if text else None


def _bore(written: Any) -> float | None:
    """A diameter to a tenth of a millimetre."""
    with suppress(ValueError, TypeError):
        return round(parse(written)[0] if isinstance(written, str) else float(written), 4)
    return None


def _is_per_length(value: object) -> bool:
    with suppress(ValueError):
        return isinstance(value, str) and parse(value)[1] is Dimension.RATE_PER_LENGTH
    return False
