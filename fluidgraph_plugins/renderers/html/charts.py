"""Charts as the page draws them."""

from typing import Any

import numpy as np

from fluidgraph_plugins.renderers.html.scales import unit_size
from fluidgraph_plugins.reporting import Column, Display
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.terminal import printable

_FIGURES = 4
_NOISE = 1e-9


def chart_data(chart: Chart, display: Display) -> dict[str, Any]:
    lines = chart.lines.items()
    return {
        "title": display.heading(chart.up),
        "across": display.heading(_as_span(chart.across)),
        "positions": plotted(chart.positions, _as_span(chart.across), display),
        "lines": [{"name": printable(name), "values": plotted(values, chart.up, display)} for name, values in lines],
        "whole": {"positions": chart.across.kind == "count", "values": chart.up.kind == "count"},
    }


def plotted(values: Any, column: Column, display: Display) -> list[Any]:
    """In the display unit and to four figures, as lists of the same shape. What is not known is None."""
    numbers = np.asarray(values, float)
    numbers = np.where(np.abs(numbers) < _NOISE, 0.0, numbers) / unit_size(column, display)
    with np.errstate(divide="ignore", invalid="ignore"):
        shift = 10.0 ** np.clip(_FIGURES - 1 - np.floor(np.log10(np.abs(numbers))), 0, 15)
    rounded = (np.rint(numbers * shift) / shift).astype(object)
    rounded[~np.isfinite(numbers)] = None
    return list(rounded.tolist())


def _as_span(column: Column) -> Column:
    """A time of the run is drawn as the hours since its start."""
    return Column(column.key, column.title, "duration") if column.kind == "time" else column
