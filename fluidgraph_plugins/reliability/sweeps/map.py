"""The cases of a sweep, of segments or of a reliability study, as a map shows them."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from fluidgraph_core import AnalysisResult
from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.tables import together
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.reporting.maps import Case, Effect, Map, Scale

Judged = TypeVar("Judged", bound=SweepCase)


def mapped(case: SweepCase) -> Case:
    marks = ("UNREACHABLE", "LOW_PRESSURE", "LOW_FLOW", "on_storage")
    effects = [
        Effect(mark, getattr(case.loads, mark.lower(), ()), count=count)
        for mark in marks
        if (count := getattr(case, mark.lower()))
    ]
    notes = []
    if case.storage_hours is not None:
        notes.append(_("The tanks last about {hours:.1f} h at the present draw.").format(hours=case.storage_hours))
    return Case(together(case.failed), case.failed, (case.affected_flow,), effects, case.supported, notes)


def case_map(
    base: AnalysisResult, cases: Iterable[Judged], tried: Sequence[str] = (), shown: Callable[[Judged], Case] = mapped
) -> Map:
    scales = [Scale(Column("affected_flow", _("Demand affected"), "flow"))]
    return Map(base, cases=list(map(shown, cases)), case_scales=scales, tried=tried)
