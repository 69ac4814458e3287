"""The cases of a map: how much harm each element does, and to whom."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import sentences
from fluidgraph_core.units import figure
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.scales import Grades
from fluidgraph_plugins.renderers.html.state import case_state_data
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.reporting.maps import Annotation, Case, Effect, Map, ValveSite

_NOTES = {"drains": N_("On tanks"), "doubtful": N_("In doubt"), "excused": N_("Does not count")}
_RANKS = {"unsolved": 0, "ungraded": 2, "doubtful": 3, "drains": 4, "excused": 5, "harmless": 6}
"""Where cases without a grade stand in a list. Those with one have 1."""


class CaseData:
    def __init__(self, map_: Map, graph: Graph, wording: Wording) -> None:
        self._map, self._graph, self._wording = map_, graph, wording
        self._cases = map_.cases or ()
        harmful = [case for case in self._cases if _harms(case)]
        self._harm_alone = {element for case in harmful for element in self._elements(case.owners)}
        self._unrated = any(load.status == "UNRATED" for load in map_.analysis.loads)
        self._untried = _unnamed(map_) if map_.untried is None else map_.untried
        self._grades = [
            Grades.of_harm(scale, (case.figures[number] for case in harmful if not case.excused), wording)
            for number, scale in enumerate(map_.case_scales)
        ]

    def to_dict(self) -> dict[str, Any]:
        titles = [scale.column.title for scale in self._map.case_scales]
        return {"cases": list(map(self._row, self._cases)), "caseFigures": titles, "untried": len(self._untried)}

    def colourings(self) -> Iterator[dict[str, Any]]:
        """For each scale: a case's mark on its links, or else on its nodes, and on any source among them.

        `order` ranks the cases that are not harmless by that scale, and `caseMarks` has their marks.
        """
        graph, links = self._graph, len(self._graph.link_ids)
        unowned = [""] * (links + len(graph.node_ids))
        for mark, names in (("not_examined", self._untried), ("harmless", self._map.tried)):
            for element in self._elements([name for name in names if not name.startswith("open:")]):
                unowned[element] = mark
        combinations = (case for case in self._cases if not case.owners and self._mark(case) != "harmless")
        combined = {element for case in combinations for element in self._elements(case.failed)}
        for number, grades in enumerate(self._grades):
            marks, own = list(unowned), [self._mark(case, number) for case in self._cases]
            order = sorted(range(len(own)), key=partial(self._rank, own, number))
            for at in reversed(order):  # an element may own several, and takes the mark of the worst
                owners = self._elements(self._cases[at].owners)
                has_links = min(owners, default=links) < links
                for owner in owners:
                    if owner < links or owner - links in graph.sources or not has_links:
                        marks[owner] = own[at]
            for element in combined:
                marks[element] = "combined" if marks[element] == "harmless" else marks[element]
            column, labels = grades.scale.column, grades.labels | {"harmless": self._harmless()}
            listed = [at for at in order if own[at] != "harmless"]
            ranking = {"figure": number, "order": listed, "caseMarks": [own[at] for at in listed]}
            title = _("Status") if isinstance(self._map.chosen, Case) else column.title  # a plan is drawn ungraded
            yield {"key": column.key, "title": title, "labels": labels, "marks": marks, **ranking}

    def _rank(self, marks: Sequence[str], number: int, at: int) -> tuple[int, float]:
        """The cases come in the order of the first scale."""
        mark, scale = marks[at], self._map.case_scales[number]
        if not mark.startswith("harm") or mark == "harmless":
            return _RANKS[mark], 0.0
        value = self._cases[at].figures[number] or 0.0
        return 1, 0.0 if not number else -value if scale.worst == "high" else value

    def _harmless(self) -> str:
        return _("No harm found, but pressure not judged") if self._unrated else _("No harm found")

    def _elements(self, names: Sequence[str]) -> list[int]:
        """A group is on no map."""
        return [element for name in names if (element := self._graph.referenced.get(name)) is not None]

    def _mark(self, case: Case, number: int = 0) -> str:
        if not case.solved:
            return "unsolved"
        if not _harms(case):
            drains = case.drains or case.effects or case.emptied
            return "doubtful" if case.doubtful else "drains" if drains else "harmless"
        if case.excused:
            return "excused"
        value = case.figures[number] if case.figures else None
        return "ungraded" if value is None else self._grades[number].mark(value)

    def _row(self, case: Case) -> dict[str, Any]:
        graph, wording, mark = self._graph, self._wording, self._mark(case)
        scales = zip(self._map.case_scales, case.figures, strict=True)
        failed, owners = self._elements(case.failed), self._elements(case.owners)
        is_plan = isinstance(self._map.chosen, Case)
        together = _harms(case) and not is_plan and not owners and self._harm_alone.isdisjoint(failed)
        emptied = sorted(case.emptied.items(), key=lambda pair: pair[1])
        state = case.state() if case.state else None
        started = [
            Annotation("started", [standby], standby, _("starts for {duty}").format(duty=duty))
            for standby, duty in (state.standbys if state else {}).items()
            if standby not in self._map.analysis.standbys
        ]
        shut = self._elements(case.shut) if case.shut else owners if case.valves else []
        return {
            "name": wording.restate(case.name),
            "number": case.number,
            "mark": mark,
            "note": mark in _NOTES and _(_NOTES[mark]),
            "together": together,
            "summary": sentences([*_summary(case, together, self._unrated), *map(wording.restate, case.notes)]),
            "figures": [
                wording.worded(scale.column, value) for scale, value in scales if mark != "harmless" or is_plan
            ],
            "failed": failed,
            "owners": owners,
            "shut": [element for element in shut if element < len(graph.link_ids)],
            "workedOn": self._elements(case.worked_on) or owners[: len(owners) == 1],
            "valves": list(map(graph.valve_element, case.valves)),
            "valveNotes": {graph.valve_element(each): wording.restate(_place(each)) for each in case.valves},
            "emptied": [(graph.node_elements[tank], _hours(seconds)) for tank, seconds in emptied],
            "effects": [self._effect(effect) for effect in case.effects if effect.count],
            "annotations": [annotation_data(each, graph, wording) for each in (*case.annotations, *started)],
            "state": state and case_state_data(state, graph, wording),
        }

    def _effect(self, effect: Effect) -> dict[str, Any]:
        loads = np.fromiter(map(self._graph.load_elements.__getitem__, effect.loads), int)
        order = np.argsort(loads)

        def hours(seconds: Sequence[float]) -> list[float]:
            ordered = list(map(_hours, np.asarray(seconds)[order].tolist())) if len(seconds) else []
            return ordered if len(set(ordered)) > 1 else ordered[:1]

        times = {"begins": hours(effect.begins), "lasts": hours(effect.lasts)}
        if len(effect.harmed_from) and list(effect.harmed_from) != list(effect.begins):
            times["since"] = hours(effect.harmed_from)
        return {"mark": effect.mark, "count": effect.count, "loads": _runs(loads[order]), **times}


def annotation_data(annotation: Annotation, graph: Graph, wording: Wording) -> dict[str, Any]:
    found = (
        graph.valve_element(each) if isinstance(each, ValveSite) else graph.referenced.get(each)
        for each in annotation.elements
    )
    said = {key: wording.restate(getattr(annotation, key)) for key in ("title", "note", "text")}
    return {"kind": annotation.kind, "elements": [element for element in found if element is not None], **said}


def _place(valve: ValveSite) -> str:
    """Where to find it, unless its name says so."""
    if valve.note or valve.node is None or valve.name == f"{valve.link}@{valve.node}":
        return valve.note
    return _("on {link}, next to {node}").format(link=valve.link, node=valve.node)


def _unnamed(map_: Map) -> list[str]:
    """A map that opens with a case is about that case, and leaves no other out."""
    if isinstance(map_.chosen, Case):
        return []
    cases = map_.cases or ()
    named = {*map_.tried, *(name for case in cases for name in (*case.failed, *case.owners))}
    named |= {valve.link for case in cases for valve in case.valves}
    links = (("link", link.link_id) for link in map_.analysis.links if link.state not in ("closed", "failed"))
    sources = (("node", node.node_id) for node in map_.analysis.nodes if node.state == "open")
    return [name for kind, id in (*links, *sources) if id not in named and (name := f"{kind}:{id}") not in named]


def _losses(case: Case) -> list[Effect]:
    return [effect for effect in case.effects if effect.count and effect.mark != "on_storage"]


def _harms(case: Case) -> bool:
    return bool(_losses(case) or any(case.figures[:1]))


def _summary(case: Case, together: bool, unrated: bool) -> Iterator[str]:
    if not case.solved:
        yield _("This case was not solved, so it is not known to be harmless.")
    elif case.doubtful and not _harms(case):
        yield _("It harms no load as computed, but is not known to be harmless.")
    elif not _harms(case):
        yield _("It takes no further load out of service.")
        if unrated:
            yield _("Pressure is not judged at loads that have no minimum.")
    if losses := _losses(case):
        yield _("Loads harmed: {count:,}.").format(count=sum(effect.count for effect in losses))
    if begins := [min([*effect.begins, *effect.harmed_from]) for effect in losses if len(effect.begins)]:
        later = _("Harm begins after {hours:g} h.").format(hours=_hours(min(begins)))
        yield later if min(begins) else _("Harm begins at once.")
    if case.excused and losses:
        yield _("It takes out only a spare load or its own, which the verdict does not count.")
    if together:
        yield _("None of these failures does that alone.")


@lru_cache(maxsize=4096)
def _hours(seconds: float) -> float:
    return float(figure(seconds / 3600, 1))


def _runs(elements: Any) -> list[int]:
    """Ascending numbers as how many to skip and how many to take, in turns. Neighbours tend to fail together."""
    edges = np.setxor1d(elements, elements + 1, assume_unique=True)
    return list(np.diff(edges, prepend=0).tolist())
