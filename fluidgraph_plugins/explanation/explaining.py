"""One load's verdict, with the way its water takes and what it has to spare."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Protocol

from attrs import asdict, field, frozen

from fluidgraph_core import AnalysisResult, InputError, LoadResult, NodeResult, Presentable, RenderOptions
from fluidgraph_core.language import N_, _
from fluidgraph_core.options import check_type
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_core.units import kilopascals, litres_per_second
from fluidgraph_plugins.clock import elapsed_text
from fluidgraph_plugins.explanation.explanation_report import explanation_report
from fluidgraph_plugins.explanation.load_path import PathStep, path_to
from fluidgraph_plugins.reporting import Report
from fluidgraph_plugins.reporting.analysis import case_name
from fluidgraph_plugins.reporting.conclusion import standbys_of
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.reporting.outlook import after_outlook, harmed_later, outlook_for, outlook_sentences
from fluidgraph_plugins.reporting.ranking import margin

_VERDICTS = {
    "NORMAL": (N_("{load} is served in scenario {scenario}."), N_("{load} is served.")),
    "UNRATED": (N_("{load} is supplied in scenario {scenario}."), N_("{load} is supplied.")),
    "LOW_FLOW": (N_("{load} is short of flow in scenario {scenario}."), N_("{load} is short of flow.")),
    "HIGH_PRESSURE": (
        N_("{load} is under too much pressure in scenario {scenario}."),
        N_("{load} has too much pressure."),
    ),
    "LOW_PRESSURE": (N_("{load} is short of pressure in scenario {scenario}."), N_("{load} is short of pressure.")),
    "UNREACHABLE": (N_("{load} receives no water in scenario {scenario}."), N_("{load} receives no water.")),
    "UNSUPPORTED": (N_("{load} has no verdict in scenario {scenario}."), N_("{load} has no verdict.")),
}
"""With the scenario, and for where that goes without saying."""


class Remedy(Protocol):
    """A change that restores a load."""

    @property
    def sentence(self) -> str: ...

    def to_dict(self) -> dict[str, Any]: ...


@frozen
class Margins:
    """How far a load stands above its minimums; negative where it falls short."""

    pressure: float | None
    flow: float | None


@frozen
class Explanation(Presentable):
    main_table: ClassVar[str] = "path"

    analysis: AnalysisResult = field(repr=False)
    load: LoadResult
    explanation: str
    margins: Margins
    source: NodeResult | None
    path: tuple[PathStep, ...] = field(repr=False)
    remedies: tuple[Remedy, ...] = ()
    remedy_notes: tuple[str, ...] = ()
    """What the search for remedies left untried."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema_version": SCHEMA_VERSION,
            "network": self.analysis.network,
            "scenario_id": self.analysis.scenario_id,
            "failed": list(self.analysis.failed),
            **plain_rows([self.load])[0],
            "explanation": str(self.explanation),
            "outlook": outlook_for(self.analysis, self.load.load_id),
            "doubts": plain_rows(self.analysis.doubts),
            "margins": asdict(self.margins),
            "source": self.source.node_id if self.source else None,
            "source_pressure": self.source.pressure if self.source else None,
            "path": plain_rows(self.path),
            "remedies": [remedy.to_dict() for remedy in self.remedies],
            "remedy_notes": list(self.remedy_notes),
        }

    def to_report(self, options: RenderOptions) -> Report:
        remedies = [*(remedy.sentence for remedy in self.remedies), *self.remedy_notes]
        return explanation_report(self.analysis, self.load, self.explanation, remedies, self.source, self.path, options)


def explain(result: AnalysisResult, load_id: str, remedies: Iterable[Remedy] = ()) -> Explanation:
    check_type("result", result, AnalysisResult, _("Give a result, as analyze() returns it."))
    load = find_load(result, load_id)
    margins = Margins(margin(load.pressure, load.min_pressure), margin(load.useful_flow, load.min_flow))
    source, path = path_to(result, load)
    return Explanation(
        result, load, verdict_of(result, load), margins, source, path, tuple(remedies), engine=result.engine
    )


def find_load(result: AnalysisResult, reference: str) -> LoadResult:
    check_type("load_id", reference, str, _("Give an id, as text."))
    loads = {load.load_id: load for load in result.loads}
    reference = unicodedata.normalize("NFC", reference)
    if load := loads.get(reference) or loads.get(reference.removeprefix("node:").removeprefix("link:")):
        return load
    near = nearest(reference, loads)
    message = _("This analysis has no load '{id}'.")
    suggestion = (
        did_you_mean(near) if near or not loads else _("Choose one of: {names}.").format(names=listing([*loads]))
    )
    if any(node.node_id == reference for node in result.nodes):
        message = _("'{id}' is a node that draws no water in this analysis, so it is not a load.")
        suggestion = _("Its pressure is in the analysis's table of nodes.")
        if (later := harmed_later(result, reference).get(reference)) is not None:
            suggestion = _("It is harmed later: see it with --from {start} --at {time}.").format(
                start=elapsed_text(result.outlook.since if result.outlook else 0), time=elapsed_text(later)
            )
    available = sorted(loads) if len(loads) <= 20 else near
    raise InputError.of("unknown_load", message.format(id=reference), suggestion, available_loads=available)


def verdict_of(result: AnalysisResult, load: LoadResult, names_scenario: bool = True) -> str:
    """A load's verdict and its cause, in sentences ready to pass on."""
    naming, plain = _VERDICTS[load.status]
    verdict = _(naming if names_scenario else plain).format(load=load.load_id, scenario=case_name(result))
    now = sentences([verdict, *_sentences(result, load)])
    return after_outlook(result, outlook_sentences(result, load.load_id), now)


def _sentences(result: AnalysisResult, load: LoadResult) -> Iterator[str | None]:
    if load.status == "NORMAL" and load.is_exchanger and load.flow and load.min_flow:
        yield _("It passes {flow}, against a minimum of {minimum}.").format(
            flow=litres_per_second(load.flow), minimum=litres_per_second(load.min_flow)
        )
    elif load.status in ("NORMAL", "UNRATED") and load.flow is not None and load.pressure is not None:
        yield _("It receives {flow} at {pressure}.").format(
            flow=litres_per_second(load.flow), pressure=kilopascals(load.pressure)
        )
        if load.min_pressure is not None:
            yield _("That is {margin} above its minimum of {minimum}.").format(
                margin=kilopascals(max(load.pressure - load.min_pressure, 0.0)), minimum=kilopascals(load.min_pressure)
            )
    yield load.reason
    yield from standbys_of(result)
    yield from in_doubt(result.doubts)
    yield result.topology.unsupported_reason
