"""A run over time as the page plays it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fluidgraph_core import Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.renderers.html.charts import chart_data, plotted
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.scales import Grades, unit_size
from fluidgraph_plugins.reporting import Column, Display
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.maps import Scale, Timeline
from fluidgraph_plugins.reporting.terminal import printable

MOST_VALUES = 1_500_000
"""The pressures and flows that a page holds over all its steps, which keeps it small enough to mail."""
_SAME_LEVEL = 1e-6


class TimelineData:
    def __init__(self, timeline: Timeline, graph: Graph, display: Display) -> None:
        self._timeline, self._graph, self._display = timeline, graph, display
        self._times = np.asarray(timeline.times, float)
        self._statuses = np.asarray(timeline.statuses, np.uint8)
        self._out: Flags = self._statuses >= Status.LOW_FLOW
        self._levels: Floats = np.asarray(timeline.levels, float)
        self._steps = _worst_steps(self._out.sum(axis=1), MOST_VALUES // (len(graph.link_ids) + len(graph.node_ids)))

    @property
    def opening_step(self) -> int:
        """The first of the worst, since a run that starts well must not look well."""
        return int(self._statuses[self._steps].sum(axis=1, where=self._out[self._steps]).argmax())

    def to_dict(self) -> dict[str, Any]:
        timeline, graph, steps = self._timeline, self._graph, self._steps
        tanks = [graph.node_elements[tank] for tank in timeline.tanks]
        loads = [graph.load_elements[load] for load in timeline.loads]
        thinned = _("The map has {shown} of the {total} steps: the worst of each stretch of time.")
        return {
            "hours": list(map(_hours, self._times[steps].tolist())),
            "clocks": list(map(self._clock, self._times[steps].tolist())),
            "note": thinned.format(shown=len(steps), total=len(self._times)) if len(steps) < len(self._times) else "",
            "outage": timeline.outage and list(map(_hours, timeline.outage)),
            "statuses": dict(zip(loads, map(_digits, self._statuses[steps].T), strict=True)),
            "empty": {
                tank: _digits(levels[steps] < levels.min() + _SAME_LEVEL)
                for tank, id, levels in zip(tanks, timeline.tanks, self._levels.T, strict=True)
                if id in timeline.emptied
            },
            # An element's own chart is of the first series that it has.
            "series": {
                "level": self._series(Scale(_level()), tanks, self._levels, graded=False),
                "pressure": self._series(pressure_scale(), [*graph.node_elements.values()], timeline.pressures),
                "flow": self._series(Scale(_flow()), [*graph.link_elements.values()], timeline.flows),
            },
            "mostFlow": max(plotted([np.abs(np.nan_to_num(timeline.flows)).max(initial=1e-9)], _flow(), self._display)),
            "charts": list(self._charts()),
            "out": list(self._loads_out(loads)),
            "events": [
                {
                    "hours": _hours(event.time),
                    "clock": self._clock(event.time),
                    "element": graph.referenced[event.element],
                    "state": event.state,
                    "text": printable(self._display.restate(event.text)),
                }
                for event in timeline.events
            ],
        }

    def _series(self, scale: Scale, elements: list[int], values: ArrayLike, graded: bool = True) -> dict[str, Any]:
        column, display, kept = scale.column, self._display, np.asarray(values, float)[self._steps]
        rows = dict(zip(elements, plotted(kept.T, column, display), strict=True))
        data: dict[str, Any] = {"title": column.title, "unit": display.label(column), "values": rows}
        if graded:
            grades = Grades.of_levels(scale, np.abs(kept) if column.kind == "flow" else kept, display)
            bounds = [bound / unit_size(column, display) for bound in grades.bounds]
            data["grades"] = {"bounds": bounds, "marks": grades.marks, "labels": grades.labels}
        return data

    def _charts(self) -> Iterator[dict[str, Any]]:
        time, hours = Column("hours", _("Time from the start"), "hours"), self._times / 3600
        count = Column("out", _("Loads out of service"), "count")
        data = chart_data(Chart(time, count, hours.tolist(), {"": self._out.sum(axis=1).tolist()}), self._display)
        yield data | {"stepped": True, "lines": [data["lines"][0] | {"style": "harm"}]}
        if levels := dict(zip(self._timeline.tanks, self._levels.T.tolist(), strict=True)):
            yield chart_data(Chart(time, _level(), hours.tolist(), levels), self._display)

    def _loads_out(self, loads: list[int]) -> Iterator[tuple[int, str, int, str]]:
        """Soonest first: each with the status, the step and the time with which it first goes out."""
        first = self._out.argmax(axis=0)
        for load in sorted(np.flatnonzero(self._out.any(axis=0)).tolist(), key=first.__getitem__):
            status, time = Status(self._statuses[first[load], load]), self._clock(self._times[first[load]])
            yield loads[load], status.name, int(self._out[self._steps, load].argmax()), time

    def _clock(self, seconds: float) -> str:
        return self._display.quantity("time", seconds)


def pressure_scale() -> Scale:
    return Scale(Column("pressure", _("Pressure"), "pressure"), "low")


def _level() -> Column:
    return Column("level", _("Tank level"), "length")


def _flow() -> Column:
    return Column("flow", _("Flow"), "flow")


def _worst_steps(loads_out: Ints, most: int) -> Ints:
    """No more than `most` steps: from each stretch, the one with the most loads out."""
    stretches = np.array_split(np.arange(len(loads_out)), min(max(most, 2), len(loads_out)))
    return np.array([stretch[loads_out[stretch].argmax()] for stretch in stretches])


def _hours(seconds: float) -> float:
    return round(seconds / 3600, 4)


def _digits(values: Any) -> str:
    return str((values.astype(np.uint8) + ord("0")).tobytes().decode())
