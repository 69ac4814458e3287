"""What each column of a table is for: naming elements, stating a key, or being carried along."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any, cast

from fluidgraph_core import Diagnostic, Key
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.document import IDENTITY, LINK_TABLES, Schema
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.readers._text import UNDECODED, fault_at
from fluidgraph_plugins.readers.data.cells import NOTHING, BadCell, NoUnit, decimal_mark, heading_of, value_of
from fluidgraph_plugins.readers.data.sheets import Record, Sheet

TABLES = {"link": tuple(LINK_TABLES), "node": ("nodes",)}
_ADDITIVE = ("customers", "demand", "required_flow", "min_flow", "emitter", "length")
_ACCOUNTS = ("account", "account_id", "account_number", "account_no")
_KINDS = {"link": "link", "pipe": "link", "node": "node", "junction": "node"}


def kind_named_by(heading: str) -> str | None:
    """`link` or `node`, for a column of ids."""
    return _KINDS.get(heading_of(heading).name.removesuffix("_id"))


def settable_keys(schema: Schema, *kinds: str) -> dict[str, Key]:
    keys = {name: key for kind in kinds for table in TABLES[kind] for name, key in schema.keys(table).items()}
    return {
        name: key for name, key in keys.items() if name not in IDENTITY and key.form not in ("labels", "row", "table")
    }


class Columns:
    """A sheet whose header is understood. Its faults gather in `diagnostics`, by default under `code`."""

    def __init__(self, sheet: Sheet, code: str = "invalid_table") -> None:
        self.sheet, self.diagnostics, self.errors = sheet, list[Diagnostic](), 0
        self.headings = {column: heading_of(cell) for column, cell in enumerate(sheet.header.cells) if cell}
        self._code, self._mark, self._without_unit = code, cast(str | None, ""), set[int]()
        self._check_encoding()

    def find_decimal_mark(self, numeric: Collection[int]) -> None:
        cells = (cell for record in self.sheet.records for column, cell in enumerate(record.cells) if column in numeric)
        self._mark = decimal_mark(cells, self.sheet.delimiter)

    def check_headings(self, counting: Collection[int]) -> None:
        """No two are the same. A column that counts is the same as another whatever their units."""
        names, seen = {self.headings[column].name for column in counting}, set()
        for column, heading in self.headings.items():
            if (name := heading.name if heading.name in names else heading.text) in seen:
                message = _("The table has two columns headed '{name}'.").format(name=name)
                self.report(self.sheet.header, column, message, _("Keep one of them."))
            seen.add(name)

    def report_only_carried(self, column: int, key: str) -> None:
        message = _("The column '{name}' is only carried along, and changes no result.")
        advice = _("To state {key}, head it so, with any unit in brackets, in a table of elements that take it.")
        message, advice = message.format(name=self.headings[column].text), advice.format(key=key)
        self.report(self.sheet.header, column, message, advice, "unused_data", "warning")

    def carried(self, record: Record, columns: Iterable[int]) -> dict[str, str]:
        cells = {self.headings[column].text: " ".join(record.cells[column].split()) for column in columns}
        return {name: text for name, text in cells.items() if text}

    def _check_encoding(self) -> None:
        records = (self.sheet.header, *self.sheet.records)
        if found := next(((r, c) for r in records for c, cell in enumerate(r.cells) if UNDECODED.search(cell)), None):
            message = _("Some cells, such as this, hold bytes that are not text in this encoding.")
            advice = _("Name the table's code page, as in --data-encoding cp1252 or --data-encoding gbk.")
            self.report(*found, message, advice, "legacy_encoding", "warning")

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
        code: str | None = None,
        severity: Severity = "error",
    ) -> None:
        field = self.headings[column].name if column in self.headings else None
        at = self.sheet.place(record, column)
        self.diagnostics.append(fault_at(at, code or self._code, message, advice, None, field, severity))
        self.errors += severity == "error"


class ElementColumns(Columns):
    """Those of a `--data` table, which gives values to the network's elements."""

    def __init__(self, sheet: Sheet, schema: Schema) -> None:
        super().__init__(sheet)
        ids = [(column, kind) for column, cell in enumerate(sheet.header.cells) if (kind := kind_named_by(cell))]
        self.id_column, self.kind = ids[0] if ids else (-1, "")
        self.keys = settable_keys(schema, *([self.kind] if self.kind else TABLES))
        # Rates are often stated by material and diameter, and nobody means to resize pipes by their material.
        self.stating = [c for c, h in self.headings.items() if h.name in self.keys and (ids or h.name != "diameter")]
        named = (column for column, heading in self.headings.items() if heading.name in _ACCOUNTS)
        self.account_column = next(named, None) if self.kind == "node" else None
        """With one, a node may have many rows."""
        self.others = [column for column in self.headings if column not in (*self.stating, self.id_column)]
        """The columns that are carried or, in a table without ids, matched."""
        keyed = {column: self.keys[h.name] for column, h in self.headings.items() if h.name in self.keys}
        self.find_decimal_mark([column for column, key in keyed.items() if key.form == "number"])
        for column, _kind in ids[1:]:
            advice = _("Rename all but the one that says which element a row is about.")
            self.report(sheet.header, column, _("The table has more than one column of ids."), advice)
        self.check_headings(self.stating)
        self._check_near_misses(schema)
        self._check_merged_counts()

    def _check_near_misses(self, schema: Schema) -> None:
        every_key = settable_keys(schema, *TABLES)
        names = Names(every_key, likeness=0.85)
        for column in self.others if self.kind else ():
            heading = self.headings[column]
            stems = [key for key in every_key if "_" in key and heading.name.startswith(f"{key}_")]
            if near := stems or names.nearest(heading.name):
                self.report_only_carried(column, near[0])

    def _check_merged_counts(self) -> None:
        counts = [column for column in self.stating if self.headings[column].name in _ADDITIVE]
        for record, column in product(self.sheet.records if self.sheet.merged else (), counts):
            if (record.line, column) in self.sheet.merged and any(record.cells[column : column + 1]):
                message = _("This cell is merged over several rows, and each of them is given all of it.")
                advice = _("If it is their total, split the cell and give each row its share.")
                self.report(record, column, message, advice, "conflicting_data", "warning")
