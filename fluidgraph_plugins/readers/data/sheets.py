"""From a CSV file, an Excel workbook or a DataFrame to rows of text under a header."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, InputError, Place, Source
from fluidgraph_core.interpreter import normal
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.plugins import check_encoding, refusal
from fluidgraph_plugins.readers._text import fault_at, place, text_of
from fluidgraph_plugins.readers.data.cells import heading_of, is_quantity
from fluidgraph_plugins.readers.data.excel import Number, Worksheet, read_workbook
from fluidgraph_plugins.readers.data.frames import Table, grid_of

HEADER_WITHIN = 50
_DELIMITERS = ",;\t|"
_GUARDED = re.compile(r"'[-+=@\d]")
_REMARKS = ("comment", "comments", "note", "notes", "remark", "remarks", "备注")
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
    merged: frozenset[tuple[int, int]] = frozenset()
    """The line and the column of each cell that is merged with those under it."""

    def place(self, record: Record, column: int) -> Place:
        before = f"{self.name}: " if self.name else ""
        cells = [" ".join(cell.split()) for cell in record.cells]
        start = len(before) + sum(len(cell) + len(self.delimiter) for cell in cells[:column])
        return place(record.line, start + 1, before + self.delimiter.join(cells), self.file)


def read_sheets(
    table: Table,
    opener: Source,
    is_known: Callable[[str], bool],
    advice: str,
    least_columns: int = 2,
    code: str = "invalid_table",
) -> tuple[list[Sheet], list[Diagnostic]]:
    """Each table of a file, and warnings of what was passed over. A header is the row with most known headings.

    `advice` and `code` are for a table in which none is found.
    """

    def score(record: Record) -> int:
        return sum(map(is_known, record.cells)) if sum(map(bool, record.cells)) >= least_columns else 0

    if isinstance(table, str | PathLike):
        file, (unheaded, passed_over) = str(table), _in_file(opener.open(Path(table)), score)
    else:
        file, passed_over = "<table>", []
        unheaded = [_of_worksheet(file, "", Worksheet(grid_of(table)))]
    found = {sheet.name: _headed(sheet, score, is_known) for sheet in unheaded}
    if not (sheets := [sheet for sheet in found.values() if sheet and sheet.records]):
        raise refusal(code, Path(file), _("The table has no header row, or nothing under it."), advice)
    if unread := [name for name, sheet in found.items() if not sheet]:
        passed_over.append(_("Sheets without a header row are not read: {names}.").format(names=listing(unread)))
    advice = _("Check that they hold nothing that is needed.")
    warnings = [Diagnostic("unused_data", "warning", text, suggestion=advice, file=file) for text in passed_over]
    return sheets, [*warnings, *(warning for sheet in sheets for warning in _hashes_read(sheet))]


def _in_file(source: Source, score: Callable[[Record], int]) -> tuple[list[Sheet], list[str]]:
    """Its sheets with all their rows and no header yet, and sentences on what could not be read."""
    content, file = source.content, str(source.path)
    if isinstance(content, bytes) and content.startswith(_OLD_EXCEL):
        message = _("The workbook has a password, or is in the old .xls format.")
        raise refusal("unreadable_file", source.path, message, _("Save it as .xlsx without a password, or as CSV."))
    if isinstance(content, bytes) and content.startswith(b"PK\3\4"):
        worksheets, lost = read_workbook(content, source.path)
        return [_of_worksheet(file, name, worksheet) for name, worksheet in worksheets.items()], lost
    check_encoding(encoding := source.options.get("data_encoding") or source.encoding or "utf-8-sig")
    text = text_of(source, encoding, "backslashreplace", _("Save it again as UTF-8, or give --data-encoding utf-16."))
    top = "\n".join(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN])[: csv.field_size_limit() - 1]
    delimiter = max(_DELIMITERS, key=lambda d: max(map(score, _records(top, d, source, False))))
    return [Sheet(file, "", delimiter, Record(0, []), [*_records(text, delimiter, source, True)])], []


def _of_worksheet(file: str, name: str, worksheet: Worksheet) -> Sheet:
    records = map(Record, count(1), ([*map(_trimmed, row)] for row in worksheet.grid))
    return Sheet(file, name, " | ", Record(0, []), [*records], worksheet.merged)


def _headed(sheet: Sheet, score: Callable[[Record], int], is_known: Callable[[str], bool]) -> Sheet | None:
    filled = [record for record in sheet.records if any(record.cells)]
    header = max(islice(filled, HEADER_WITHIN), key=score, default=None)
    if header is None or not score(header):
        return None
    is_known, headings = cache(is_known), _headings(header)
    known = [column for column, cell in enumerate(header.cells) if is_known(cell)]
    below = []
    for record in filled:
        if _is_comment(record, known):
            continue
        if not _is_header(record, header, is_known):
            below += [record] * (record.line > header.line)
        elif _headings(record) != headings:
            first, second = sorted([record, header])
            message = _("This header differs from that on line {line}.").format(line=first.line)
            advice = _("Keep one table in each file or worksheet.")
            raise InputError([fault_at(sheet.place(second, 0), "invalid_table", message, advice)])
    return evolve(sheet, header=header, records=below)


def _headings(record: Record) -> dict[int, tuple[str, str]]:
    return {column: heading_of(cell)[1:] for column, cell in enumerate(record.cells) if cell}


def _is_header(record: Record, header: Record, is_known: Callable[[str], bool]) -> bool:
    """Whether a row has no number and either two known headings, or one in the column that the header has it in."""
    if record.cells == header.cells:
        return True
    if any(map(is_quantity, record.cells)) or sum(map(bool, record.cells)) < 2:
        return False
    known = {column: heading_of(cell).name for column, cell in enumerate(record.cells) if is_known(cell)}
    above = _headings(header) if known and record.line > header.line else {}
    return len(set(known.values())) > 1 or any(
        column in above and above[column][0] == known[column] for column in known
    )


def _is_comment(record: Record, known: list[int]) -> bool:
    """A row whose first cell is free text may begin with # and still be a row."""
    return record.cells[0].startswith("# ") and (0 in known or not any(record.cells[max(known) :]))


def _hashes_read(sheet: Sheet) -> Iterator[Diagnostic]:
    doubtful = (record for record in sheet.records if record.cells[0].startswith("# "))
    if heading_of(sheet.header.cells[0]).name not in _REMARKS and (record := next(doubtful, None)):
        message = _("Rows such as this begin with #, but fill the table's columns, and so are read.")
        advice = _("Delete any that is meant as a comment.")
        yield fault_at(sheet.place(record, 0), "conflicting_data", message, advice, severity="warning")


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
    text = normal(text).strip("\0").strip().strip("\u200b\ufeff\x1a")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text[bool(_GUARDED.match(text)) :]
