"""Gives each row of the user's tables to the elements that it is about."""

from collections import defaultdict
from pathlib import Path

from attrs import evolve

from fluidgraph_core import Document, InputError, Parsed, Source
from fluidgraph_core.interpreter import normal
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names, did_you_mean
from fluidgraph_plugins.readers.data.cells import heading_of, loose
from fluidgraph_plugins.readers.data.columns import TABLES, Columns, kind_named_by, settable_keys
from fluidgraph_plugins.readers.data.elements import Element, Elements
from fluidgraph_plugins.readers.data.matching import join_by_match
from fluidgraph_plugins.readers.data.sheets import read_sheets

_MOST_GUESSES = 20


def joined(document: Document, source: Source, paths: list[Path]) -> Parsed:
    """A later table wins over an earlier one, and any table of ids over one that matches by other columns."""
    keys, diagnostics = settable_keys(document.schema, *TABLES), list(document.parsed.diagnostics)

    def is_known(heading: str) -> bool:
        return bool(kind_named_by(heading)) or heading_of(heading).name in keys

    tables: list[Columns] = []
    for path in paths:
        try:
            sheets, warnings = read_sheets(source.open(path), is_known)
            tables += [Columns(sheet, document.schema) for sheet in sheets]
            diagnostics += warnings
        except InputError as error:
            diagnostics += error.diagnostics
    elements = Elements(document)
    for table in (table for table in tables if table.kind):
        _join_by_id(elements, table)
    settled = frozenset(elements.origins)
    for table in (table for table in tables if not table.kind):
        join_by_match(elements, table, settled)
    diagnostics += (diagnostic for table in tables for diagnostic in table.diagnostics)
    return evolve(document.parsed, tables=elements.tables, locate=elements.locate, diagnostics=tuple(diagnostics))


def _join_by_id(elements: Elements, table: Columns) -> None:
    ids = {normal(row["id"]): element for element, row in elements.of(table.kind) if isinstance(row.get("id"), str)}
    alike: dict[str | None, list[Element]] = defaultdict(list)
    for name, element in ids.items():
        alike[loose(name)].append(element)
    names, lines, missed, column = Names(ids), dict[Element, int](), 0, table.id_column
    for record in table.records():
        name = record.cells[column]
        meant = [ids[name]] if name in ids else alike.get(loose(name), [])
        if len(meant) != 1:
            missed += 1
            message = _("The network has no {kind} '{id}', so this row is not used.").format(kind=table.kind, id=name)
            advice = did_you_mean(names.nearest(name) if name and missed <= _MOST_GUESSES else [])
            table.report(record, column, message, advice, "unused_data", "warning")
        elif (line := lines.setdefault(meant[0], record.line)) != record.line:
            message = _("'{id}' has a row already, on line {line}.").format(id=name, line=line)
            table.report(record, column, message, _("Give each element one row, and add up its counts."))
        else:
            cells = {table.headings[other].text: " ".join(record.cells[other].split()) for other in table.others}
            elements.give(meant[0], table, record, table.stating, {name: text for name, text in cells.items() if text})
