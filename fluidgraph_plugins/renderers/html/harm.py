"""A sweep or a reliability study as the map shows it: how much harm each element does, and to whom."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.reliability import ReliabilityResult, SegmentCase, SegmentResult, SweepCase, SweepResult
from fluidgraph_plugins.reliability.sweeps.tables import together
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.reporting import Display
from fluidgraph_plugins.reporting.terminal import printable

_EFFECTS = {
    "UNREACHABLE": "unreachable",
    "LOW_PRESSURE": "low_pressure",
    "LOW_FLOW": "low_flow",
    "on_storage": "on_storage",
}
"""By mark, worst first: the field of a case that counts such loads."""
_GRADES = (1 / 100, 1 / 10, 1 / 2)
"""Where the grades of harm part, as shares of the worst case."""


@frozen
class _Case:
    name: str
    failed: Sequence[str]
    owners: Sequence[str]
    """The elements that stand for the case on the map; none for a combination."""
    lost: float | None
    """The demand that loses service; None where the case is unsolved."""
    effects: Sequence[tuple[str, int, tuple[str, ...]]] = ()
    """A mark, how many loads get it and, if the result lists them, which."""
    notes: Sequence[str] = ()
    segment: int | None = None


def harm_data(study: SweepResult | ReliabilityResult, graph: Graph, display: Display) -> dict[str, Any]:
    cases = list(map(_swept, study.cases)) if isinstance(study, SweepResult) else _cut_sets(study)
    bounds = _bounds(max((case.lost or 0.0 for case in cases if case.owners), default=0.0), display)
    labels = _grade_labels(bounds, display)
    if isinstance(study, SegmentResult):
        labels |= {"failed": _("Shut for the work"), "not_examined": _("Isolation valve")}
    runs = cache(lambda ids: _runs([graph.node_elements[id] for id in ids]))
    return {
        "labels": labels,
        # A sweep above order 1 leaves out its harmless cases.
        "unlisted": "harmless" if isinstance(study, SweepResult) and study.order > 1 else "not_examined",
        "cases": [
            {
                "name": printable(case.name),
                "segment": case.segment,
                "mark": _mark(case, bounds),
                "failed": [graph.referenced[id] for id in case.failed],
                "owners": [graph.referenced[id] for id in case.owners],
                "lost": display.quantity("flow", case.lost),
                "summary": printable(sentences([_summary(case, display), *case.notes])),
                "effects": [(mark, count, runs(ids)) for mark, count, ids in case.effects],
            }
            for case in cases
        ],
    }


def _swept(case: SweepCase) -> _Case:
    effects = [
        (mark, count, getattr(case.loads, field) if case.loads else ())
        for mark, field in _EFFECTS.items()
        if (count := getattr(case, field))
    ]
    notes = []
    if case.storage_hours is not None:
        notes.append(_("The tanks last about {hours:.1f} h at the present draw.").format(hours=case.storage_hours))
    if isinstance(case, SegmentCase):
        name = _("Segment {number}").format(number=case.segment)
        if case.valves:
            notes.append(_("Valves to close: {valves}.").format(valves=_(", ").join(map(str, case.valves))))
        owners = [*(f"link:{id}" for id in case.links), *(f"node:{id}" for id in case.nodes)]
        return _Case(name, case.failed, owners, case.affected_flow, effects, notes, case.segment)
    return _Case(together(case.failed), case.failed, _alone(case.failed), case.affected_flow, effects, notes)


def _cut_sets(study: ReliabilityResult) -> list[_Case]:
    """The study lists failures by load. The map needs loads by failure, worst first."""
    required = {load.load_id: load.required_flow for load in study.base.loads}
    hurt: dict[tuple[str, ...], dict[str, list[str]]] = {(id,): defaultdict(list) for id in study.elements}
    for load in study.loads:
        for mark, sets in (("lost", load.cut_sets), ("on_storage", load.storage_sets)):
            for failed in filter(None, sets):
                hurt.setdefault(failed, defaultdict(list))[mark].append(load.load_id)
    unsolved = dict.fromkeys(filter(None, study.unsolved))
    note = _("Loads that a part of this combination already harms are not counted.")
    cases = [
        _Case(
            together(failed),
            failed,
            _alone(failed),
            sum(required[id] for id in loads.get("lost", ())),
            [(mark, len(ids), tuple(ids)) for mark, ids in loads.items()],
            [note] if len(failed) > 1 else [],
        )
        for failed, loads in hurt.items()
        if failed not in unsolved
    ]
    cases.sort(key=lambda case: (not case.effects, len(case.failed), -(case.lost or 0.0)))
    return [_Case(together(failed), failed, _alone(failed), None) for failed in unsolved] + cases


def _alone(failed: Sequence[str]) -> Sequence[str]:
    return failed if len(failed) == 1 else ()


def _summary(case: _Case, display: Display) -> str:
    if case.lost is None:
        return _("This case was not solved, so it is not known to be harmless.")
    if case.lost:
        return _("It takes {flow} of demand out of service.").format(flow=display.quantity("flow", case.lost))
    return _("It takes no further load out of service.")


def _bounds(worst: float, display: Display) -> list[float]:
    """In SI units, but round in the display unit."""
    size = display.unit("flow").size
    return [float(f"{worst * share / size:.1g}") * size for share in _GRADES]


def _grade_labels(bounds: Sequence[float], display: Display) -> dict[str, str]:
    def labels() -> Iterator[str]:
        flows = [display.quantity("flow", bound) for bound in bounds]
        yield _("Loses under {flow}").format(flow=flows[0])
        yield from (_("Loses {low} to {high}").format(low=low, high=high) for low, high in pairwise(flows))
        yield _("Loses {flow} or more").format(flow=flows[-1])

    return {f"harm{grade}": label for grade, label in enumerate(labels())}


def _mark(case: _Case, bounds: Sequence[float]) -> str:
    if case.lost is None:
        return "unsolved"
    if case.lost:
        return f"harm{bisect_right(bounds, case.lost * (1 + 1e-9))}"
    return "drains" if case.effects else "harmless"


def _runs(elements: Sequence[int]) -> list[int]:
    """Ascending numbers as how many to skip and how many to take, in turns. Neighbours tend to fail together."""
    numbers = np.array(elements, int)
    edges = np.setxor1d(numbers, numbers + 1, assume_unique=True)
    return list(np.diff(edges, prepend=0).tolist())
