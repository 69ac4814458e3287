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
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: grid for name in shown if (grid := _grid(book.get_sheet_by_name(name, load_merged_cells=True)))}
        parts = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        return grids, [cell.decode() for part in parts if b' t="e"' in part for cell in _ERROR_CELL.findall(part)]
    except (CalamineError, BadZipFile):
        message = _("The file is not a sound Excel workbook.")
        raise refusal("unreadable_file", path, message, _("Open it and save it again as .xlsx.")) from None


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
