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
from fluidgraph_plugins.renderers.html.scales import Grades
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.maps import Scale, Timeline

MOST_VALUES = 1_500_000
"""The pressures and flows that a page holds over all its steps, which keeps it small enough to mail."""
_NORMAL_SHARE = 1 / 4
"""Of that, on top, for the lines of normal running."""
_SAME_LEVEL = 1e-6


class TimelineData:
    def __init__(self, timeline: Timeline, graph: Graph, wording: Wording, share: float = 1.0) -> None:
        self._timeline, self._graph, self._wording = timeline, graph, wording
        self._times = np.asarray(timeline.times, float)
        self._statuses = np.asarray(timeline.statuses, np.uint8)
        self._out: Flags = self._statuses >= Status.LOW_FLOW
        self._levels: Floats = np.asarray(timeline.levels, float)
        most = int(share * MOST_VALUES / (len(graph.link_ids) + len(graph.node_ids)))
        self._steps = _worst_steps(self._out.sum(axis=1), most)

    @property
    def opening_step(self) -> int:
        """That at which the outage starts. Without one, the first of the worst, since a bad run must not look well."""
        if outage := self._timeline.outage:
            return min(int(np.searchsorted(self._times[self._steps], outage[0])), len(self._steps) - 1)
        return int(self._statuses[self._steps].sum(axis=1, where=self._out[self._steps]).argmax())

    def to_dict(self) -> dict[str, Any]:
        timeline, graph, steps = self._timeline, self._graph, self._steps
        tanks = [graph.node_elements[tank] for tank in timeline.tanks]
        loads = [graph.load_elements[load] for load in timeline.loads]
        thinned = _("The map has {shown} of the {total} steps: the worst of each stretch of time.")
        return {
            **self._lines(),
            "normal": TimelineData(normal, graph, self._wording, _NORMAL_SHARE)._lines(graded=False)
            if (normal := timeline.normal) and normal.times
            else None,
            "clockStart": self._wording.clock_start / 3600,
            "statusNames": [status.name for status in Status],
            "clocks": list(map(self._clock, self._times[steps].tolist())),
            "note": thinned.format(shown=len(steps), total=len(self._times)) if len(steps) < len(self._times) else "",
            "outage": timeline.outage and list(map(_hours, timeline.outage)),
            "statuses": dict(zip(loads, map(_digits, self._statuses[steps].T), strict=True)),
            "empty": {
                tank: _digits(levels[steps] < levels.min() + _SAME_LEVEL)
                for tank, id, levels in zip(tanks, timeline.tanks, self._levels.T, strict=True)
                if id in timeline.emptied
            },
            "mostFlow": plotted([np.abs(np.nan_to_num(timeline.flows)).max(initial=1e-9)], _flow(), self._wording),
            "charts": list(self._charts()),
            "out": self._lists(loads),
            "events": [
                {
                    "hours": _hours(event.time),
                    "clock": self._clock(event.time),
                    "element": graph.referenced[event.element],
                    "state": event.state,
                    "text": self._wording.restate(event.text),
                }
                for event in timeline.events
                if event.element in graph.referenced
            ],
        }

    def _lines(self, graded: bool = True) -> dict[str, Any]:
        timeline, graph = self._timeline, self._graph
        tanks = [graph.node_elements[tank] for tank in timeline.tanks]
        return {
            "hours": list(map(_hours, self._times[self._steps].tolist())),
            # An element's own chart is of the first series that it has.
            "series": {
                "level": self._series(Scale(_level()), tanks, self._levels, graded=False),
                "pressure": self._series(pressure_scale(), [*graph.node_elements.values()], timeline.pressures, graded),
                "flow": self._series(Scale(_flow()), [*graph.link_elements.values()], timeline.flows, graded),
            },
        }

    def _series(self, scale: Scale, elements: list[int], values: ArrayLike, graded: bool) -> dict[str, Any]:
        column, wording, kept = scale.column, self._wording, np.asarray(values, float)[self._steps]
        data: dict[str, Any] = {"title": column.title, "unit": wording.label(column), "elements": elements}
        if graded:
            grades = Grades.of_levels(scale, np.abs(kept) if column.kind == "flow" else kept, wording)
            bounds = plotted(grades.bounds, column, wording)
            data |= {"grades": {"bounds": bounds, "marks": grades.marks, "labels": grades.labels}}
        return data | {"values": plotted(kept.T, column, wording)}

    def _charts(self) -> Iterator[dict[str, Any]]:
        time, times = Column("time", _("Time"), "time"), self._times.tolist()
        count = Column("out", _("Loads out of service"), "count")
        data = chart_data(Chart(time, count, times, {"": self._out.sum(axis=1).tolist()}, stepped=True), self._wording)
        yield data | {"lines": [data["lines"][0] | {"style": "harm"}]}
        if levels := dict(zip(self._timeline.tanks, self._levels.T.tolist(), strict=True)):
            yield chart_data(Chart(time, _level(), times, levels), self._wording)

    def _lists(self, loads: list[int]) -> list[tuple[str, list[tuple[int, str, int, str]]]]:
        """The loads that the outage harms, then the others that go out. Each has its status, step and time."""
        harmed, ids = self._timeline.harmed, self._timeline.loads
        ever_out: list[int] = np.flatnonzero(self._out.any(axis=0)).tolist()
        begins = {load: self._times[self._out[:, load].argmax()] for load in ever_out}
        begins |= {load: harmed[id] for load, id in enumerate(ids) if harmed and id in harmed}
        rows: tuple[list[tuple[int, str, int, str]], ...] = [], []
        for load in sorted(begins, key=begins.__getitem__):
            out = self._out[:, load] & (self._times >= begins[load])
            first = out.argmax() if out.any() else min(np.searchsorted(self._times, begins[load]), len(out) - 1)
            step = out[self._steps].argmax() if out[self._steps].any() else np.abs(self._steps - first).argmin()
            row = loads[load], Status(self._statuses[first, load]).name, int(step), self._clock(begins[load])
            rows[harmed is not None and ids[load] not in harmed].append(row)
        title = _("Loads that go out of service") if harmed is None else _("Put out by the outage")
        return [(title, rows[0]), (_("Out in normal running too"), rows[1])]

    def _clock(self, seconds: float) -> str:
        return self._wording.quantity("time", seconds)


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
