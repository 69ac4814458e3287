"""An Excel workbook: a sheet for the conclusion, assumptions and warnings, and one for each table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from fluidgraph_core import RenderOptions, Writer
from fluidgraph_core.language import _
from fluidgraph_plugins.extras import require
from fluidgraph_plugins.reporting import Column, Display, Report, report_of
from fluidgraph_plugins.reporting.joining import joinable
from fluidgraph_plugins.reporting.model import Row
from fluidgraph_plugins.reporting.terminal import printable, width

_MOST_ROWS = 1_048_575
"""Under the heading of one sheet. A longer table goes on in further sheets."""
_MOST_CHARACTERS = 16_000
"""Fits a cell, even if each takes two of its 32,767 UTF-16 units."""
_ROWS_FOR_WIDTHS = 200
_NARROWEST, _WIDEST = 8, 70
_CREATED = datetime(2000, 1, 1)
"""The same result gives the same bytes."""


def _write(result: Any, path: Path, options: RenderOptions) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    report = report_of(result, options)
    try:
        with Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
            book.set_properties({"created": _CREATED})
            _summary_sheet(book, report)
            for name in [options.table] if options.table else report.tables:
                table = joinable(report, name)
                for title, rows in _pages(name, islice(table.rows, options.top or None)):
                    _table_sheet(book, title, table.columns, rows, report.display)
    except FileCreateError as error:
        raise error.args[0] from None


def _summary_sheet(book: Any, report: Report) -> None:
    sheet = book.add_worksheet(_("Summary"))
    sheet.set_column(0, 0, 14, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 110, book.add_format({"text_wrap": True, "valign": "top"}))
    for number, (topic, text) in enumerate(report.summary):
        sheet.write_string(number, 0, topic)
        sheet.write_string(number, 1, _fitted(text))


def _pages(name: str, rows: Iterator[Row]) -> Iterator[tuple[str, Iterable[Row]]]:
    title = re.sub(r"[\[\]:*?/\\']", " ", name)[:27]  # what Excel allows in the name of a sheet
    yield title, islice(rows, _MOST_ROWS)
    for number in count(2):
        if (first := next(rows, None)) is None:
            return
        yield f"{title} {number}", chain([first], islice(rows, _MOST_ROWS - 1))


def _table_sheet(book: Any, title: str, columns: Sequence[Column], rows: Iterable[Row], display: Display) -> None:
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True, "bottom": 1})
    cells = ([*map(display.converted, columns, row)] for row in rows)
    sample = list(islice(cells, _ROWS_FOR_WIDTHS))
    for place, column in enumerate(columns):
        heading = _fitted(display.field(column))
        texts = (row[place] for row in sample if isinstance(row[place], str))
        room = max(_NARROWEST, width(heading) + 2, *map(width, texts))  # the filter's button takes two
        sheet.set_column(place, place, min(room, _WIDEST) + 1, book.add_format(_style(column, display)))
        sheet.write_string(0, place, heading, bold)
    number = 0
    # Never `write`, which would make a formula, a link or a number of a user's text.
    for number, row in enumerate(chain(sample, cells), 1):
        for place, value in enumerate(row):
            if isinstance(value, int | float):
                sheet.write_number(number, place, value)
            elif value:
                sheet.write_string(number, place, _fitted(value))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, number, len(columns) - 1)


def _style(column: Column, display: Display) -> dict[str, str]:
    """A text column stays text when it is edited. Numbers keep all their figures, and show those that matter."""
    if not column.numeric:
        return {"num_format": "@"} if column.kind != "prose" else {}
    decimals = display.unit(column.kind).decimals if display.label(column) else 0
    return {"num_format": "0." + "0" * decimals} if decimals else {}


def _fitted(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + _("… (cut short)")


writer = Writer("xlsx", _write, (".xlsx",), check=lambda network, options: require("excel", "xlsxwriter"))
