"""The cells of an Excel workbook, as text."""

import io
import re
import zlib
from collections.abc import Iterator
from datetime import timedelta
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.plugins import MOST_MEGABYTES, refusal
from fluidgraph_plugins.extras import require

Grid = list[list[str]]

MOST_CELLS = 20_000_000
"""calamine holds every cell up to the farthest, even the empty ones."""

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_ERROR_CELL = re.compile(rb'<c r="(\w+)"[^>]* t="e"')
_UNCALCULATED_CELL = re.compile(rb'<c r="(\w+)"(?![^>]* t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>')
"""calamine gives both as empty."""


class Number(str):
    """The text of a cell that Excel holds as a number, so that its point is surely a decimal point."""


class Worksheet(NamedTuple):
    grid: Grid
    merged: frozenset[tuple[int, int]] = frozenset()
    """The line and the column of each cell that is merged with those under it."""


def read_workbook(content: bytes, path: Path | None) -> tuple[dict[str, Worksheet], list[str]]:
    """Each visible worksheet that holds anything, and a sentence on the cells that were read as empty but are not."""
    require("excel", "python_calamine")
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        archive = ZipFile(io.BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > MOST_MEGABYTES * 10**6:
            message = _("The file is larger than the limit of {limit} MB.").format(limit=MOST_MEGABYTES)
            raise refusal("input_too_large", path, message, _("Save the one sheet as CSV."))
        parts = [archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")]
        if any(_area(part) > MOST_CELLS for part in parts):
            message = _("A sheet spans more than the limit of {limit} cells.").format(limit=f"{MOST_CELLS:,}")
            raise refusal("input_too_large", path, message, _("Delete any stray cell far from the table."))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {name: _worksheet(book.get_sheet_by_name(name, load_merged_cells=True)) for name in shown}
        return {name: sheet for name, sheet in sheets.items() if sheet.grid}, [*_lost_cells(parts)]
    except (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):  # as zipfile raises
        message = _("The file is not a sound Excel workbook.")
        raise refusal("unreadable_file", path, message, _("Open it and save it again as .xlsx.")) from None


def _area(xml: bytes) -> int:
    cells = _FILLED_CELL.findall(xml) or [(b"A", b"1")]
    letters = {column for column, _row in cells}
    width = max(sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in letters)
    return int(width * int(cells[-1][1]))


def _lost_cells(parts: list[bytes]) -> Iterator[str]:
    for sign, pattern, message in (
        (b' t="e"', _ERROR_CELL, _("Cells with an Excel error are read as empty: {names}.")),
        (b"<f", _UNCALCULATED_CELL, _("Formulas that were saved without their value are read as empty: {names}.")),
    ):
        if cells := [cell.decode() for part in parts if sign in part for cell in pattern.findall(part)]:
            yield message.format(names=listing(cells))


def _worksheet(sheet: Any) -> Worksheet:
    """A cell that is merged over several rows holds for each of them."""
    grid, merged = [[cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)], set()
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            row[column : column + 1] = grid[top][column : column + 1]
            merged.add((top + 1, column))
    return Worksheet(grid, frozenset(merged))


def cell_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds():.0f} s"
    return Number(f"{cell:.15g}") if isinstance(cell, Real) and not isinstance(cell, Integral) else str(cell)
