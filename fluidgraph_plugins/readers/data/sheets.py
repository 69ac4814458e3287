"""From a CSV file or an Excel workbook to rows of text under a header."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple

from attrs import frozen

from fluidgraph_core import Diagnostic, InputError, Place, Source
from fluidgraph_core.interpreter import normal
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.plugins import refusal
from fluidgraph_plugins.readers._text import fault_at, place, text_of
from fluidgraph_plugins.readers.data.excel import Number, read_workbook

HEADER_WITHIN = 50
_DELIMITERS = ",;\t|"
_GUARDED = re.compile(r"'[-+=@\d]")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Record(NamedTuple):
    line: int
    cells: list[str]


@frozen
class Sheet:
    file: str
    name: str
    """A worksheet's name; empty for CSV."""
    delimiter: str
    header: Record
    records: list[Record]

    def place(self, record: Record, column: int) -> Place:
        before = f"{self.name}: " if self.name else ""
        cells = [" ".join(cell.split()) for cell in record.cells]
        start = len(before) + sum(len(cell) + len(self.delimiter) for cell in cells[:column])
        return place(record.line, start + 1, before + self.delimiter.join(cells), self.file)


def read_sheets(
    source: Source, is_known: Callable[[str], bool], least_columns: int = 2
) -> tuple[list[Sheet], list[Diagnostic]]:
    """Each table of a file, and warnings of what was passed over. A header is the row with most known headings."""

    def score(record: Record) -> int:
        return sum(map(is_known, record.cells)) if sum(map(bool, record.cells)) >= least_columns else 0

    content, passed_over = source.content, []
    if isinstance(content, bytes) and content.startswith(_OLD_EXCEL):
        message = _("The workbook has a password, or is in the old .xls format.")
        raise refusal("unreadable_file", source.path, message, _("Save it as .xlsx without a password, or as CSV."))
    if isinstance(content, bytes) and content.startswith(b"PK\3\4"):
        grids, errors = read_workbook(content, source.path)
        records = {
            name: map(Record, count(1), (list(map(_trimmed, row)) for row in grid)) for name, grid in grids.items()
        }
        found = {name: _sheet(source, name, " | ", rows, score) for name, rows in records.items()}
        if errors:
            passed_over.append(_("Cells with an Excel error are read as empty: {names}.").format(names=listing(errors)))
    else:
        text = text_of(source, source.encoding or "utf-8-sig", "backslashreplace")
        top = "\n".join(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN])[: csv.field_size_limit() - 1]
        delimiter = max(_DELIMITERS, key=lambda d: max(map(score, _records(top, d, source, False))))
        found = {"": _sheet(source, "", delimiter, _records(text, delimiter, source, True), score)}
    if not (sheets := [sheet for sheet in found.values() if sheet and sheet.records]):
        advice = _("Head one column link or node, and the others with keys such as customers or repair_time (h).")
        raise refusal("invalid_table", source.path, _("The table has no header row, or nothing under it."), advice)
    if unread := [name for name, sheet in found.items() if not sheet]:
        passed_over.append(_("Sheets without a header row are not read: {names}.").format(names=listing(unread)))
    advice = _("Check that they hold nothing that is needed.")
    return sheets, [
        Diagnostic("unused_data", "warning", m, suggestion=advice, file=str(source.path)) for m in passed_over
    ]


def _sheet(
    source: Source, name: str, delimiter: str, records: Iterable[Record], score: Callable[[Record], int]
) -> Sheet | None:
    filled = [record for record in records if any(record.cells)]
    header = max(islice(filled, HEADER_WITHIN), key=score, default=None)
    if header is None or not score(header):
        return None
    below = [r for r in filled if r.line > header.line and r.cells != header.cells and not r.cells[0].startswith("# ")]
    return Sheet(str(source.path), name, delimiter, header, below)


def _records(text: str, delimiter: str, source: Source, strict: bool) -> Iterator[Record]:
    reader, line = csv.reader(io.StringIO(text + "\n"), delimiter=delimiter, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            yield Record(line, [_trimmed(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        at = place(line, 1, text.split("\n")[line - 1], str(source.path))
        message = _("This row cannot be read as CSV: {cause}.").format(cause=error)
        raise InputError([fault_at(at, "invalid_table", message, _("Check its quotation marks."))]) from None


def _trimmed(text: str) -> str:
    """Less its spaces, and the ="…" or the apostrophe with which a spreadsheet is told to keep it as text."""
    if isinstance(text, Number):
        return text
    text = normal(text).strip().strip("\u200b\ufeff\x1a")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text[bool(_GUARDED.match(text)) :]
