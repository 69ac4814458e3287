"""The cases of a sweep, of segments or of a reliability study, as a map shows them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from attrs import evolve

from fluidgraph_core import AnalysisResult, Engine, Situation, default_engine
from fluidgraph_core.language import _
from fluidgraph_core.model import failure_named
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.tables import figure_columns, together
from fluidgraph_plugins.reporting.doubts import doubt_sentences
from fluidgraph_plugins.reporting.maps import Case, Effect, Map, Scale

Judged = TypeVar("Judged", bound=SweepCase)
_MOST_LINK_STATES = 120_000
"""Over all the cases of a map, which are solved again for it, the worst first."""
_MARKS: dict[str, Any] = {
    "unreachable": "UNREACHABLE",
    "low_pressure": "LOW_PRESSURE",
    "worsened": "lost",
    "high_pressure": "HIGH_PRESSURE",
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
            first = () if spells is None else spells[:, 0].tolist()
            effects.append(Effect(mark, getattr(case.loads, kind, ()), *times, count=count, harmed_from=first))
    notes = list(doubt_sentences(case.doubts))
    if case.storage_hours is not None and case.start is None:
        notes.append(_("The tanks last about {hours:.1f} h at the present draw.").format(hours=case.storage_hours))
    if case.lasts_for is not None:
        sentence = _("It is harmless only while the tanks last: {duration}.")
        notes.append(sentence.format(duration=duration_text(case.lasts_for)))
    emptied = case.loads.emptied if case.loads else {}
    drawn = Case(together(case.failed), case.failed, (), effects, case.supported, notes, emptied)
    drawn = evolve(
        drawn,
        drains=case.lasts_for is not None,
        excused=case.harmful and not case.counts,
        doubtful=bool(case.doubts) and not case.fails,
    )
    return drawn if case.taken_out is None else evolve(drawn, failed=case.taken_out, owners=())


def case_map(
    result: StudyResult, cases: Iterable[Judged], tried: Sequence[str] = (), shown: Callable[[Judged], Case] = mapped
) -> Map:
    columns = figure_columns(result.timing)
    keys = ("undelivered_volume", "undelivered_flow", "earliest_harm", "load_hours", "affected_flow")
    scales = [Scale(columns[key], "low" if key == "earliest_harm" else "high") for key in keys if key in columns]
    situation, drawn = result.situation, list[Case]()
    # A plant's flows are worth seeing case by case, and a standby must be seen to start.
    is_plant = bool(result.basis.standbys) or any(load.is_exchanger for load in result.base.loads)
    room = _MOST_LINK_STATES // max(len(result.base.links), 1) if situation and is_plant else 0
    for case in cases:
        own = evolve(shown(case), figures=[case.figures[scale.column.key] for scale in scales])
        if situation and len(drawn) < room and case.supported:
            own = evolve(own, state=partial(_state, result, situation, case.failed))
        elif result.basis.standbys:
            own = evolve(own, notes=[*own.notes, _("Standbys are drawn as they stand before the failure.")])
        drawn.append(own)
    untried = result.not_among(tried) if tried else []
    return Map(result.base, cases=drawn, case_scales=scales, tried=tried, untried=untried)


def _state(result: StudyResult, situation: Situation, failed: Sequence[str]) -> AnalysisResult:
    failures = [failure_named(situation.network, name) for name in failed]
    engine = result.engine if isinstance(result.engine, Engine) else default_engine()
    return engine.solve(situation.failing(failures)).result(())
