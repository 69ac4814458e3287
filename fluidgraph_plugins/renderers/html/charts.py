"""Charts as the page draws them."""

from typing import Any

import numpy as np

from fluidgraph_plugins.renderers.html.scales import unit_size
from fluidgraph_plugins.renderers.html.wording import NOISE, Wording
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.reporting.charts import Chart

_FIGURES = 4


def chart_data(chart: Chart, wording: Wording) -> dict[str, Any]:
    across, say = chart.across, wording.restate

    def placed(*positions: float) -> list[Any]:
        return [plotted(position, across, wording) for position in positions]

    return {
        "title": say(chart.up.title) + wording.heading(chart.up).removeprefix(chart.up.title),
        "across": wording.heading(across),
        "timed": across.kind == "time" and {"clockStart": wording.clock_start / 3600},
        "positions": plotted(chart.positions, across, wording),
        "lines": [
            {"name": say(name), "values": plotted(each, chart.up, wording)} for name, each in chart.lines.items()
        ],
        "whole": {"positions": across.kind == "count", "values": chart.up.kind == "count"},
        "bands": [[*placed(start, end), say(label)] for start, end, label in chart.bands],
        "marks": [[*placed(position), say(label)] for position, label in chart.marks],
        "stepped": chart.stepped,
    }


def plotted(values: Any, column: Column, wording: Wording) -> dict[str, Any]:
    """In the display unit and to four figures, with the `size` of that unit. What is not known is None."""
    size, numbers = unit_size(column, wording), np.asarray(values, float)
    numbers = np.where(np.abs(numbers) < NOISE, 0.0, numbers) / size
    with np.errstate(divide="ignore", invalid="ignore"):
        shift = 10.0 ** np.clip(_FIGURES - 1 - np.floor(np.log10(np.abs(numbers))), 4 * (column.kind == "time"), 15)
    rounded = np.array(np.rint(numbers * shift) / shift, object)
    rounded[~np.isfinite(numbers)] = None
    return {"measured": column.kind, "size": size, "values": rounded.tolist()}
