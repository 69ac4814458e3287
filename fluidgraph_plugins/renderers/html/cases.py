"""The cases of a map: how much harm each element does, and to whom."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_core.units import figure
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.scales import Grades, worded
from fluidgraph_plugins.reporting import Display
from fluidgraph_plugins.reporting.maps import Case, Effect, Map
from fluidgraph_plugins.reporting.terminal import printable


class CaseData:
    def __init__(self, map_: Map, graph: Graph, display: Display) -> None:
        self._map, self._graph, self._display = map_, graph, display
        self._cases = map_.cases or ()
        harmful = [case for case in self._cases if _harms(case)]
        self._harm_alone = {graph.referenced[owner] for case in harmful for owner in case.owners}
        self._unrated = any(load.status == "UNRATED" for load in map_.analysis.loads)
        self._grades = [
            Grades.of_harm(scale, (case.figures[number] for case in harmful), display)
            for number, scale in enumerate(map_.case_scales)
        ]

    def to_dict(self) -> dict[str, Any]:
        titles = [scale.column.title for scale in self._map.case_scales]
        return {"cases": list(map(self._row, self._cases)), "caseFigures": titles}

    def colourings(self) -> Iterator[dict[str, Any]]:
        """For each scale: a case's mark on its links, or else on its nodes, and on any source among them."""
        graph, links = self._graph, len(self._graph.link_ids)
        unowned = ["not_examined"] * links + [""] * len(graph.node_ids)
        for name in self._map.tried:
            unowned[graph.referenced[name]] = "harmless"
        combined = {element for case in self._cases if not case.owners for element in self._elements(case.failed)}
        for number, grades in enumerate(self._grades):
            marks = list(unowned)
            for case in self._cases:
                owners, mark = self._elements(case.owners), self._mark(case, number)
                has_links = min(owners, default=links) < links
                for owner in owners:
                    if owner < links or owner - links in graph.sources or not has_links:
                        marks[owner] = mark
            for element in combined:
                marks[element] = "combined" if marks[element] == "harmless" else marks[element]
            column, labels = grades.scale.column, grades.labels | {"harmless": self._harmless()}
            yield {"key": column.key, "title": column.title, "labels": labels, "marks": marks}

    def _harmless(self) -> str:
        return _("No harm found, but pressure not judged") if self._unrated else _("No harm found")

    def _elements(self, names: Sequence[str]) -> list[int]:
        return [self._graph.referenced[name] for name in names]

    def _mark(self, case: Case, number: int = 0) -> str:
        if not case.solved:
            return "unsolved"
        if not _harms(case):
            return "drains" if case.effects or case.emptied else "harmless"
        value = case.figures[number] if case.figures else None
        return "ungraded" if value is None else self._grades[number].mark(value)

    def _row(self, case: Case) -> dict[str, Any]:
        scales, mark = self._map.case_scales, self._mark(case)
        figures = [
            worded(scale.column, value, self._display) for scale, value in zip(scales, case.figures, strict=True)
        ]
        together = _harms(case) and not case.owners and self._harm_alone.isdisjoint(self._elements(case.failed))
        note = _("On tanks") if mark == "drains" else next(iter(figures), "")
        emptied = sorted(case.emptied.items(), key=lambda pair: pair[1])
        return {
            "name": printable(case.name),
            "number": case.number,
            "mark": mark,
            "note": _("{figure}, only together").format(figure=note) if together else note,
            "summary": printable(
                sentences([*_summary(case, together, self._unrated), *map(self._display.restate, case.notes)])
            ),
            "figures": figures if mark != "harmless" else [],
            "failed": self._elements(case.failed),
            "owners": self._elements(case.owners),
            "valves": list(map(self._graph.valve_element, case.valves)),
            "emptied": [(self._graph.node_elements[tank], _hours(seconds)) for tank, seconds in emptied],
            "effects": [self._effect(effect) for effect in case.effects if effect.count],
        }

    def _effect(self, effect: Effect) -> dict[str, Any]:
        loads = np.fromiter(map(self._graph.load_elements.__getitem__, effect.loads), int)
        order = np.argsort(loads)

        def hours(seconds: Sequence[float]) -> list[float]:
            ordered = list(map(_hours, np.asarray(seconds)[order].tolist())) if len(seconds) else []
            return ordered if len(set(ordered)) > 1 else ordered[:1]

        times = {"begins": hours(effect.begins), "lasts": hours(effect.lasts)}
        return {"mark": effect.mark, "count": effect.count, "loads": _runs(loads[order]), **times}


def _losses(case: Case) -> list[Effect]:
    return [effect for effect in case.effects if effect.count and effect.mark != "on_storage"]


def _harms(case: Case) -> bool:
    return bool(_losses(case) or any(case.figures[:1]))


def _summary(case: Case, together: bool, unrated: bool) -> Iterator[str]:
    if not case.solved:
        yield _("This case was not solved, so it is not known to be harmless.")
    elif not _harms(case):
        yield _("It takes no further load out of service.")
        if unrated:
            yield _("Pressure is not judged at loads that have no minimum.")
    if losses := _losses(case):
        yield _("Loads harmed: {count:,}.").format(count=sum(effect.count for effect in losses))
    if begins := [min(effect.begins) for effect in losses if len(effect.begins)]:
        later = _("Harm begins after {hours:g} h.").format(hours=_hours(min(begins)))
        yield later if min(begins) else _("Harm begins at once.")
    if together:
        yield _("None of these failures does that alone.")


@lru_cache(maxsize=4096)
def _hours(seconds: float) -> float:
    return float(figure(seconds / 3600, 1))


def _runs(elements: Any) -> list[int]:
    """Ascending numbers as how many to skip and how many to take, in turns. Neighbours tend to fail together."""
    edges = np.setxor1d(elements, elements + 1, assume_unique=True)
    return list(np.diff(edges, prepend=0).tolist())
