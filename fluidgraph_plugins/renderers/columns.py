"""One table of a report as a JSON object of columns, in SI units, as `pandas.DataFrame` takes it."""

import json
from typing import Any

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_plugins.reporting import report_of


def _render(result: Any, options: RenderOptions) -> str:
    table = report_of(result, options).table(options.table)
    rows = list(table.rows)[: options.top or None]
    columns = {
        column.key: [None if column.numeric and row[n] == "" else row[n] for row in rows]
        for n, column in enumerate(table.columns)
    }
    return json.dumps(columns, ensure_ascii=False, allow_nan=False, default=str) + "\n"


renderer = Renderer("columns", _render)
