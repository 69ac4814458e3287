"""CSV for Excel: one table in the display units, with a byte-order mark so that it is read as UTF-8."""

import csv
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_plugins.reporting import report_of
from fluidgraph_plugins.reporting.joining import joinable
from fluidgraph_plugins.reporting.terminal import printable

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def _render(result: Any, options: RenderOptions) -> Iterator[str]:
    report = report_of(result, options)
    table, display = joinable(report, options.table), report.display
    line = csv.writer(SimpleNamespace(write=str)).writerow  # it returns what `write` does: the line
    yield "\ufeff" + line(_field(display.field(column)) for column in table.columns)
    for row in islice(table.rows, options.top or None):
        yield line(map(_field, map(display.converted, table.columns, row)))


def _field(value: Any) -> Any:
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(_FORMULA_STARTS) + printable(value)
    return f"{value:.10g}" if isinstance(value, float) else value


renderer = Renderer("csv", _render, (".csv",))
