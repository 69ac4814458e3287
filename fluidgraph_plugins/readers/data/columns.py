"""What each column of a table is for: naming elements, stating a key, or being carried along."""

from collections.abc import Iterator
from typing import Any

from fluidgraph_core import Diagnostic, Key
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.document import IDENTITY, LINK_TABLES, Schema
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.readers._text import ENCODING_ADVICE, UNDECODED, fault_at
from fluidgraph_plugins.readers.data.cells import NOTHING, BadCell, NoUnit, decimal_mark, heading_of, value_of
from fluidgraph_plugins.readers.data.sheets import Record, Sheet

TABLES = {"link": tuple(LINK_TABLES), "node": ("nodes",)}
_KINDS = {"link": "link", "pipe": "link", "node": "node", "junction": "node"}


def kind_named_by(heading: str) -> str | None:
    """`link` or `node`, for a column of ids."""
    return _KINDS.get(heading_of(heading).name.removesuffix("_id"))


def settable_keys(schema: Schema, *kinds: str) -> dict[str, Key]:
    keys = {name: key for kind in kinds for table in TABLES[kind] for name, key in schema.keys(table).items()}
    return {name: key for name, key in keys.items() if name not in IDENTITY and key.form != "labels"}


class Columns:
    """A sheet whose header is understood. Its faults gather in `diagnostics`."""

    def __init__(self, sheet: Sheet, schema: Schema) -> None:
        self.sheet, self.diagnostics = sheet, list[Diagnostic]()
        self.headings = {column: heading_of(cell) for column, cell in enumerate(sheet.header.cells) if cell}
        ids = [(column, kind) for column, cell in enumerate(sheet.header.cells) if (kind := kind_named_by(cell))]
        self.id_column, self.kind = ids[0] if ids else (-1, "")
        self.keys = settable_keys(schema, *([self.kind] if self.kind else TABLES))
        # Rates are often stated by material and diameter, and nobody means to resize pipes by their material.
        self.stating = [c for c, h in self.headings.items() if h.name in self.keys and (ids or h.name != "diameter")]
        self.others = [column for column in self.headings if column not in (*self.stating, self.id_column)]
        """The columns that are carried or, in a table without ids, matched."""
        numeric = [c for c, h in self.headings.items() if h.name in self.keys and self.keys[h.name].form == "number"]
        cells = (cell for record in sheet.records for column, cell in enumerate(record.cells) if column in numeric)
        self._mark, self._without_unit = decimal_mark(cells, sheet.delimiter), set[int]()
        for column, _kind in ids[1:]:
            advice = _("Rename all but the one that says which element a row is about.")
            self.report(sheet.header, column, _("The table has more than one column of ids."), advice)
        self._check_headings(schema)
        self._check_encoding()

    def _check_headings(self, schema: Schema) -> None:
        seen, every_key = set(), settable_keys(schema, *TABLES)
        names = Names(every_key, likeness=0.85)
        for column, heading in self.headings.items():
            if (name := heading.name if column in self.stating else heading.text) in seen:
                message = _("The table has two columns headed '{name}'.").format(name=name)
                self.report(self.sheet.header, column, message, _("Keep one of them."))
            seen.add(name)
            stems = [key for key in every_key if "_" in key and heading.name.startswith(f"{key}_")]
            if self.kind and column in self.others and (near := stems or names.nearest(heading.name)):
                message = _("The column '{name}' is only carried along, and changes no result.").format(name=name)
                advice = _(
                    "To state {key}, head it so, with any unit in brackets, in a table of elements that take it."
                )
                self.report(self.sheet.header, column, message, advice.format(key=near[0]), "unused_data", "warning")

    def _check_encoding(self) -> None:
        records = (self.sheet.header, *self.sheet.records)
        if found := next(((r, c) for r in records for c, cell in enumerate(r.cells) if UNDECODED.search(cell)), None):
            message = _("Some cells, such as this, hold bytes that are not text in this encoding.")
            self.report(*found, message, _(ENCODING_ADVICE), "legacy_encoding", "warning")

    def records(self) -> Iterator[Record]:
        """The rows that fit under the header, each with a cell for every heading."""
        width = max(self.headings) + 1
        for record in self.sheet.records:
            if any(record.cells[width:]):
                advice = _("Give each column a heading. In CSV, put quotes around a cell that holds the delimiter.")
                self.report(record, width, _("The row has more cells than the header."), advice)
            else:
                yield Record(record.line, record.cells + [""] * (width - len(record.cells)))

    def value(self, record: Record, column: int, key: Key) -> Any:
        """None for a cell that is empty or at fault."""
        try:
            cell = record.cells[column]
            return None if cell.lower() in NOTHING else value_of(cell, self.headings[column], key, self._mark)
        except NoUnit as fault:
            if column not in self._without_unit:
                self.report(self.sheet.header, column, *fault.args)
            self._without_unit.add(column)
        except BadCell as fault:
            self.report(record, column, *fault.args)
        return None

    def report(
        self,
        record: Record,
        column: int,
        message: str,
        advice: str,
        code: str = "invalid_table",
        severity: Severity = "error",
    ) -> None:
        field = self.headings[column].name if column in self.headings else None
        at = self.sheet.place(record, column)
        self.diagnostics.append(fault_at(at, code, message, advice, None, field, severity))
