"""Grading a column's values, so that each grade can have a mark and a label."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core.language import _
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.reporting.maps import Colouring, Scale

_HARM_SHARES = (1 / 100, 1 / 10, 1 / 2)
"""Where the grades of harm part, as shares of the largest value."""
_LARGE_CHANGE = 1 / 4
_LEVEL_QUANTILES = (0.1, 0.3, 0.6, 0.9)


@frozen
class Grades:
    scale: Scale
    wording: Wording
    bounds: Sequence[float]
    """Ascending, and round in the display unit. A value on a bound takes the better grade."""
    marks: Sequence[str]
    """One more than the bounds."""

    @classmethod
    def of_harm(cls, scale: Scale, values: Iterable[float | None], wording: Wording) -> "Grades":
        most = max(filter(None, values), default=0.0)
        bounds = _rounded([most * share for share in _HARM_SHARES], 1, scale.column, wording)
        marks = [f"harm{grade}" for grade in range(len(_HARM_SHARES) + 1)][-len(bounds) - 1 :]
        return cls(scale, wording, bounds, marks if scale.worst == "high" else marks[::-1])

    @classmethod
    def of_levels(cls, scale: Scale, values: Any, wording: Wording) -> "Grades":
        """Grades for what passes the scale's limit, and one more for all that fails it."""
        sign, limit = 1 if scale.worst == "high" else -1, scale.limit
        known = np.asarray(values, float)
        passing = known[sign * known < (np.inf if limit is None else sign * limit)]
        cuts = np.quantile(passing, _LEVEL_QUANTILES).tolist() if passing.size else []
        bounds = _rounded(cuts, 2, scale.column, wording)
        if limit is not None:
            bounds = [bound for bound in bounds if sign * bound < sign * limit]
        grades = np.linspace(0, len(_LEVEL_QUANTILES), len(bounds) + 1).round()
        marks = [f"level{grade:.0f}" for grade in grades] + ([] if limit is None else ["short"])
        return cls(scale, wording, sorted(bounds + ([] if limit is None else [limit])), marks[::sign])

    @classmethod
    def of_change(cls, scale: Scale, values: Iterable[float | None], wording: Wording) -> "Grades":
        """A large and a small gain, and a small and a large loss."""
        most = max(map(abs, filter(None, values)), default=1.0)
        [large] = _rounded([most * _LARGE_CHANGE], 1, scale.column, wording) or [1.0]
        marks = ["gain1", "gain0", "loss0", "loss1"]
        return cls(scale, wording, [-large, 0.0, large], marks if scale.worst == "high" else marks[::-1])

    def mark(self, value: float) -> str:
        return self.marks[(bisect_left if self.scale.worst == "high" else bisect_right)(self.bounds, value)]

    @property
    def labels(self) -> dict[str, str]:
        """By mark, worst first."""
        if not self.bounds:
            return {self.marks[0]: _("Any value")}
        bounds, high = (
            [self.wording.worded(self.scale.column, bound) for bound in self.bounds],
            self.scale.worst == "high",
        )
        labels = [
            (_("{value} or less") if high else _("Under {value}")).format(value=bounds[0]),
            *(_("{low} to {high}").format(low=low, high=high) for low, high in pairwise(bounds)),
            (_("Over {value}") if high else _("{value} or more")).format(value=bounds[-1]),
        ]
        return dict([*zip(self.marks, labels, strict=True)][:: -1 if high else 1])


def colouring_data(colouring: Colouring, graph: Graph, wording: Wording) -> dict[str, Any]:
    """`marks` goes by element, and `ranked` lists the elements. Each of `parts` is a heading, a stretch of that list,
    and how many in it fail.
    """
    scale, column = colouring.scale, colouring.scale.column
    numbers = graph.load_elements if colouring.of_loads else graph.referenced
    values = {numbers[name]: value for name, value in colouring.values.items() if name in numbers}
    grades = (Grades.of_change if column.signed else Grades.of_levels)(scale, list(values.values()), wording)
    examines_links = not column.signed and any(element < len(graph.link_ids) for element in values)
    marks = ["not_examined" if examines_links else ""] * len(graph.link_ids) + [""] * len(graph.node_ids)
    for element, value in values.items():
        marks[element] = "no_value" if value is None else "" if column.signed and not value else grades.mark(value)

    for name in (name for name in colouring.values if name in colouring.failing):
        marks[numbers[name]] = "short"

    def rank(element: int) -> tuple[bool, float]:
        if (value := values[element]) is None:
            return False, -np.inf
        return marks[element] != "short", -abs(value) if column.signed else -value if scale.worst == "high" else value

    ranked, title = sorted(values, key=rank), wording.restate(column.title)
    parts = {_("{title}, worst first").format(title=title): ranked}
    if column.signed:
        parts = {
            heading: [element for element in ranked if marks[element].startswith(kind)]
            for heading, kind in ((_("Better off"), "gain"), (_("Worse off"), "loss"), (_("Not known"), "no_value"))
        }
        parts = {_("{label}: {count}").format(label=k, count=len(some)): some for k, some in parts.items() if some}

    def failing(some: Sequence[int]) -> int:
        return sum(marks[element] in ("short", "no_value", "loss0", "loss1") for element in some)

    ends = list(accumulate(map(len, parts.values()), initial=0))
    return {
        "key": column.key,
        "title": title,
        "labels": ({"short": _("Fails")} if "short" in marks else {}) | grades.labels,
        "marks": marks,
        "ranked": [(element, wording.worded(column, values[element])) for some in parts.values() for element in some],
        "parts": [(heading, ends[n], ends[n + 1], failing(some)) for n, (heading, some) in enumerate(parts.items())],
    }


def unit_size(column: Column, wording: Wording) -> float:
    return 1.0 if column.kind in ("count", "number") else wording.unit(column.kind).size


def _rounded(values: Iterable[float], figures: int, column: Column, wording: Wording) -> list[float]:
    size = unit_size(column, wording)
    round_values = (float(f"{value / size:.{figures}g}") for value in values)
    return sorted({(round(value) if column.kind == "count" else value) * size for value in round_values} - {0.0})
