"""From a CSV file or an Excel workbook to rows of text under a header."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any, NamedTuple

from attrs import frozen

from fluidgraph_core import InputError, Place, Source
from fluidgraph_core.language import _
from fluidgraph_core.plugins import MOST_MEGABYTES, refusal
from fluidgraph_plugins.extras import require
from fluidgraph_plugins.interpreter import normal
from fluidgraph_plugins.readers._text import fault_at, place, text_of

HEADER_WITHIN = 50
_DELIMITERS = ",;\t|"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Number(str):
    """The text of a cell that Excel holds as a number, so that its point is surely a decimal point."""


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


def read_sheets(source: Source, is_known: Callable[[str], bool]) -> Iterator[Sheet | str]:
    """Each table of a file, or the name of a worksheet with none. A header is the row with most known headings."""
    content = source.content
    if isinstance(content, bytes) and content.startswith(_OLD_EXCEL):
        message = _("The workbook has a password, or is in the old .xls format.")
        raise refusal("unreadable_file", source.path, message, _("Save it as .xlsx without a password, or as CSV."))
    if isinstance(content, bytes) and content.startswith(b"PK\3\4"):
        for name, records in _worksheets(content, source):
            yield _sheet(source, name, " | ", records, is_known) or name
        return
    text = normal(text_of(source, source.encoding or "utf-8-sig", "backslashreplace"))
    top = "\n".join(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN])[: csv.field_size_limit()]
    delimiter = max(_DELIMITERS, key=lambda d: max(_score(r, is_known) for r in _records(top, d, source, False)))
    yield _sheet(source, "", delimiter, _records(text, delimiter, source, True), is_known) or ""


def _score(record: Record, is_known: Callable[[str], bool]) -> int:
    return sum(map(is_known, record.cells)) if sum(map(bool, record.cells)) > 1 else 0


def _sheet(
    source: Source, name: str, delimiter: str, records: Iterable[Record], is_known: Callable[[str], bool]
) -> Sheet | None:
    filled = [record for record in records if any(record.cells)]
    header = max(islice(filled, HEADER_WITHIN), key=lambda record: _score(record, is_known), default=None)
    if header is None or not _score(header, is_known):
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
    text = text.strip().strip("\u200b\ufeff\x1a")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else re.sub(r"^'(?=[-+=@\d])", "", text)


def _worksheets(content: bytes, source: Source) -> list[tuple[str, list[Record]]]:
    require("excel", "python_calamine")
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_MEGABYTES * 10**6:
            message = _("The file is larger than the limit of {limit} MB.").format(limit=MOST_MEGABYTES)
            raise refusal("input_too_large", source.path, message, _("Save the one sheet as CSV."))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in shown}
    except (CalamineError, zipfile.BadZipFile):
        message = _("The file is not a sound Excel workbook.")
        raise refusal("unreadable_file", source.path, message, _("Open it and save it again as .xlsx.")) from None
    return [
        (name, [Record(line, [_text(cell) for cell in cells]) for line, cells in enumerate(grid, 1)])
        for name, grid in grids.items()
        if grid
    ]


def _grid(sheet: Any) -> list[list[Any]]:
    """A cell that is merged over several rows holds for each of them."""
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            row[column : column + 1] = grid[top][column : column + 1]
    return grid


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds():.0f} s"
    return Number(f"{cell:.15g}") if isinstance(cell, float) else _trimmed(normal(str(cell)))
