"""CSV for Excel: one table in the display units, with a byte-order mark so that it is read as UTF-8."""

import csv
from io import StringIO
from typing import Any

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_core.language import ENGLISH, current_language
from fluidgraph_plugins.reporting import Column, Display, report_of
from fluidgraph_plugins.reporting.terminal import printable

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def _render(result: Any, options: RenderOptions) -> str:
    report = report_of(result, options)
    table, display = report.table(options.table), report.display
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(_field(_heading(column, display)) for column in table.columns)
    writer.writerows(
        map(_field, map(display.converted, table.columns, row)) for row in table.rows[: options.top or None]
    )
    return "\ufeff" + text.getvalue()


def _heading(column: Column, display: Display) -> str:
    if current_language() != ENGLISH:
        return display.heading(column)
    return f"{column.key} ({display.label(column)})" if display.label(column) else column.key


def _field(value: Any) -> Any:
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(_FORMULA_STARTS) + printable(value)
    # Ten figures keep all that was computed and drop the noise of converting units.
    return f"{value + 0.0:.10g}" if isinstance(value, float) else value


renderer = Renderer("csv", _render, (".csv",))
