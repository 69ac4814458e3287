"""The cases of a sweep, of segments or of a reliability study, as a map shows them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from attrs import evolve

from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.tables import figure_columns, together
from fluidgraph_plugins.reporting.maps import Case, Effect, Map, Scale

Judged = TypeVar("Judged", bound=SweepCase)
_MARKS: dict[str, Any] = {
    "unreachable": "UNREACHABLE",
    "low_pressure": "LOW_PRESSURE",
    "worsened": "lost",
    "low_flow": "LOW_FLOW",
    "on_storage": "on_storage",
}


def mapped(case: SweepCase) -> Case:
    effects = []
    for kind, mark in _MARKS.items():
        if count := case.figures[kind]:
            spells = case.loads.spells.get(kind) if case.loads else None
            own = slice(2, 4) if kind == "unreachable" else slice(2)  # a load may be low long before it is cut off
            times = () if spells is None else spells[:, own].T.tolist()
            effects.append(Effect(mark, getattr(case.loads, kind, ()), *times, count=count))
    notes = []
    if case.storage_hours is not None and case.start is None:
        notes.append(_("The tanks last about {hours:.1f} h at the present draw.").format(hours=case.storage_hours))
    emptied = case.loads.emptied if case.loads else {}
    drawn = Case(together(case.failed), case.failed, (), effects, case.supported, notes, emptied)
    return drawn if case.taken_out is None else evolve(drawn, failed=case.taken_out, owners=())


def case_map(
    result: StudyResult, cases: Iterable[Judged], tried: Sequence[str] = (), shown: Callable[[Judged], Case] = mapped
) -> Map:
    columns = figure_columns(result.timing)
    keys = ("undelivered_volume", "undelivered_flow", "earliest_harm", "load_hours", "affected_flow")
    scales = [Scale(columns[key], "low" if key == "earliest_harm" else "high") for key in keys if key in columns]
    drawn = [evolve(shown(case), figures=[case.figures[scale.column.key] for scale in scales]) for case in cases]
    return Map(
        result.base, cases=drawn, case_scales=scales, tried=[id for id in tried if id not in result.basis.groups]
    )
