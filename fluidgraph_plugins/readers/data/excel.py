"""The cells of an Excel workbook, as text."""

import io
import re
from datetime import timedelta
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from fluidgraph_core.language import _
from fluidgraph_core.plugins import MOST_MEGABYTES, refusal
from fluidgraph_plugins.extras import require

Grid = list[list[str]]

MOST_CELLS = 20_000_000
"""calamine holds every cell up to the farthest, even the empty ones."""

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_ERROR_CELL = re.compile(rb'<c r="(\w+)"[^>]* t="e"')
"""calamine gives such a cell as empty."""


class Number(str):
    """The text of a cell that Excel holds as a number, so that its point is surely a decimal point."""


def read_workbook(content: bytes, path: Path | None) -> tuple[dict[str, Grid], list[str]]:
    """Each visible worksheet that holds anything, and the cells that hold an error such as #DIV/0!."""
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
        grids = {name: grid for name in shown if (grid := _grid(book.get_sheet_by_name(name, load_merged_cells=True)))}
        return grids, [cell.decode() for part in parts if b' t="e"' in part for cell in _ERROR_CELL.findall(part)]
    except (CalamineError, BadZipFile):
        message = _("The file is not a sound Excel workbook.")
        raise refusal("unreadable_file", path, message, _("Open it and save it again as .xlsx.")) from None


def _area(xml: bytes) -> int:
    cells = _FILLED_CELL.findall(xml) or [(b"A", b"1")]
    letters = {column for column, _row in cells}
    width = max(sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in letters)
    return int(width * int(cells[-1][1]))


def _grid(sheet: Any) -> Grid:
    """A cell that is merged over several rows holds for each of them."""
    grid = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            row[column : column + 1] = grid[top][column : column + 1]
    return grid


def _text(cell: object) -> str:
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds():.0f} s"
    return Number(f"{cell:.15g}") if isinstance(cell, float) else str(cell)
