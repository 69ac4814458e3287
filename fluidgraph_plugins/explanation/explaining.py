"""One load's verdict, with the way its water takes and what it has to spare."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Protocol

from attrs import asdict, field, frozen

from fluidgraph_core import AnalysisResult, InputError, LoadResult, RenderOptions
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import kilopascals, listing, litres_per_second, sentences
from fluidgraph_core.presenting import Presentable
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_core.supply import SupplyPaths
from fluidgraph_plugins.reporting import Column, Report, Section, Table
from fluidgraph_plugins.reporting.analysis import case_name, display_of
from fluidgraph_plugins.reporting.ranking import margin, tone_of

_VERDICTS = {
    "NORMAL": N_("{load} is served in scenario {scenario}."),
    "UNRATED": N_("{load} is supplied in scenario {scenario}."),
    "LOW_FLOW": N_("{load} is short of flow in scenario {scenario}."),
    "LOW_PRESSURE": N_("{load} is short of pressure in scenario {scenario}."),
    "UNREACHABLE": N_("{load} receives no water in scenario {scenario}."),
    "UNSUPPORTED": N_("{load} has no verdict in scenario {scenario}."),
}


class Remedy(Protocol):
    """A change that restores a load."""

    @property
    def sentence(self) -> str: ...

    def to_dict(self) -> dict[str, Any]: ...


@frozen
class PathStep:
    """A link of the supply path. Flow and loss are signed in the direction of travel."""

    link_id: str
    type: str
    start: str
    end: str
    flow: float | None
    loss: float | None
    pressure: float | None
    """At `end`."""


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
    source: str | None
    source_pressure: float | None
    path: tuple[PathStep, ...] = field(repr=False)
    remedies: tuple[Remedy, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema_version": SCHEMA_VERSION,
            "network": self.analysis.network,
            "scenario_id": self.analysis.scenario_id,
            "failed": list(self.analysis.failed),
            **plain_rows([self.load])[0],
            "explanation": self.explanation,
            "margins": asdict(self.margins),
            "source": self.source,
            "source_pressure": self.source_pressure,
            "path": plain_rows(self.path),
            "remedies": [remedy.to_dict() for remedy in self.remedies],
        }

    def to_report(self, options: RenderOptions) -> Report:
        display, load = display_of(self.analysis, options), self.load
        verdict, path = self._verdict_table(), self._path_table()
        sections = [Section(_("Verdict"), table=verdict)]
        if self.remedies:
            sections.append(Section(_("Remedies"), items=[display.restate(r.sentence) for r in self.remedies]))
        if self.path:
            start = _("The water comes mainly from {source}, at {pressure}.").format(
                source=self.source, pressure=display.quantity("pressure", self.source_pressure)
            )
            losses = sorted((step for step in self.path if (step.loss or 0.0) > 0), key=lambda step: -(step.loss or 0.0))
            named = [f"{step.link_id} ({display.quantity('pressure', step.loss)})" for step in losses[:3]]
            largest = _("Largest losses on the way: {losses}.").format(losses=listing(named)) if named else None
            sections.append(Section(_("Supply path"), [sentences([start, largest])], path))
        return Report(
            _("{network}: load {load}").format(network=self.analysis.network, load=load.load_id),
            display.restate(self.explanation),
            tone_of([load.status]),
            display,
            sections,
            {"path": path, "verdict": verdict} if self.path else {"verdict": verdict, "path": path},
            self.analysis.warnings,
        )

    def _verdict_table(self) -> Table:
        load = self.load
        cells = [
            (Column("load_id", _("Load"), detail=True), load.load_id),
            (Column("status", _("Status"), "status"), load.status),
            (Column("pressure", _("Pressure"), "pressure"), load.pressure),
            (Column("min_pressure", _("Minimum"), "pressure"), load.min_pressure),
            (Column("pressure_margin", _("Margin"), "pressure", signed=True), self.margins.pressure),
            (Column("flow", _("Flow"), "flow"), load.flow),
            (Column("required_flow", _("Required"), "flow"), load.required_flow),
            (Column("min_flow", _("Minimum flow"), "flow", detail=True), load.min_flow),
            (Column("flow_margin", _("Flow margin"), "flow", signed=True, detail=True), self.margins.flow),
            (Column("isolation_point", _("Isolation point"), detail=True), load.isolation_point or ""),
        ]
        columns, row = zip(*cells, strict=True)
        return Table(columns, [row])

    def _path_table(self) -> Table:
        columns = [
            Column("link_id", _("Link")),
            Column("from", _("From")),
            Column("to", _("To")),
            Column("flow", _("Flow"), "flow"),
            Column("loss", _("Loss"), "pressure"),
            Column("pressure", _("Pressure after"), "pressure"),
        ]
        return Table(columns, [(s.link_id, s.start, s.end, s.flow, s.loss, s.pressure) for s in self.path])


def explain(result: AnalysisResult, load_id: str, remedies: Iterable[Remedy] = ()) -> Explanation:
    load = find_load(result, load_id)
    pressures = {node.node_id: node.pressure for node in result.nodes}
    path = tuple(
        PathStep(
            step.link.link_id,
            step.link.type,
            step.upstream,
            step.downstream,
            step.link.flow and (step.link.flow if step.link.start == step.upstream else -step.link.flow),
            step.loss,
            pressures.get(step.downstream),
        )
        for step in SupplyPaths(result.nodes, result.links).to(load.load_id)
    )
    source = path[0].start if path else None
    margins = Margins(margin(load.pressure, load.min_pressure), margin(load.flow, load.min_flow))
    words = sentences(_sentences(result, load, margins))
    return Explanation(result, load, words, margins, source, pressures.get(source or ""), path, tuple(remedies))


def find_load(result: AnalysisResult, reference: str) -> LoadResult:
    loads = {load.load_id: load for load in result.loads}
    reference = unicodedata.normalize("NFC", reference)
    if load := loads.get(reference) or loads.get(reference.removeprefix("node:")):
        return load
    near = nearest(reference, loads)
    if any(node.node_id == reference for node in result.nodes):
        message = _("'{id}' is a node that draws no water in this analysis, so it is not a load.")
    else:
        message = _("This analysis has no load '{id}'.")
    choices = _("Choose one of: {names}.").format(names=listing(list(loads)))
    suggestion = did_you_mean(near) if near or not loads else choices
    available = sorted(loads) if len(loads) <= 20 else near
    raise InputError.of("unknown_load", message.format(id=reference), suggestion, available_loads=available)


def _sentences(result: AnalysisResult, load: LoadResult, margins: Margins) -> Iterator[str | None]:
    yield _(_VERDICTS[load.status]).format(load=load.load_id, scenario=case_name(result))
    if load.status in ("NORMAL", "UNRATED") and load.flow is not None and load.pressure is not None:
        yield _("It receives {flow} at {pressure}.").format(
            flow=litres_per_second(load.flow), pressure=kilopascals(load.pressure)
        )
        if margins.pressure is not None and load.min_pressure is not None:
            yield _("That is {margin} above its minimum of {minimum}.").format(
                margin=kilopascals(max(margins.pressure, 0.0)), minimum=kilopascals(load.min_pressure)
            )
    yield load.reason
    yield result.topology.unsupported_reason
