"""The report of one analysis."""

from collections.abc import Iterator
from functools import cache

from fluidgraph_core import AnalysisResult, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import LazyRows, RoundTrips, SupplyPaths
from fluidgraph_plugins.clock import time_text
from fluidgraph_plugins.reporting.assumptions import assumptions_of
from fluidgraph_plugins.reporting.conclusion import answer_of, conclusion_of, figures_of, findings_of
from fluidgraph_plugins.reporting.display import Column, Display
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.reporting.lead import Lead
from fluidgraph_plugins.reporting.maps import Map
from fluidgraph_plugins.reporting.model import Report, Row, Section, Table
from fluidgraph_plugins.reporting.outlook import tone_ahead
from fluidgraph_plugins.reporting.ranking import tone_of, worst_first
from fluidgraph_plugins.reporting.tables import link_table, load_table, node_table, source_table, term

# Every path in full would grow with the square of the network.
_MOST_PATHS = 50
_PATH_ENDS = 6


def analysis_report(result: AnalysisResult, options: RenderOptions) -> Report:
    display = display_of(result, options)
    conclusion, findings = conclusion_of(result), list(findings_of(result, display))
    loads, links, sources = load_table(result), link_table(result), source_table(result)
    sections = [
        Section(_("Scenario"), items=list(_scenario(result)), detail=True),
        Section(_("Network state"), LazyRows(lambda: list(_state(result))), sources, detail=True),
        _flow_paths(result),
        Section(_("Loads"), table=loads),
        Section(_("Pipes"), table=links, detail=True),
        Section(_("Reliability conclusion"), [conclusion], items=findings, detail=True),
    ]
    return Report(
        _("{network}: scenario {scenario}").format(network=result.network, scenario=case_name(result)),
        conclusion,
        tone_ahead(result, tone_of(load.status for load in result.loads)),
        display,
        sections,
        {"loads": loads, "links": links, "nodes": node_table(result), "sources": sources},
        result.warnings,
        assumptions=assumptions_of(result),
        analysis=result,
        map=lambda: Map(result),
        lead=Lead(instant_name(result), answer_of(result), figures_of(result), [sentences(in_doubt(result.doubts))]),
    )


def display_of(result: AnalysisResult, options: RenderOptions) -> Display:
    return Display.of(options, result.density, result.clock_start)


def instant_name(result: AnalysisResult) -> str:
    """What has failed and when, without the scenario."""
    name = _("{ids} failed").format(ids=listing(result.failed, 3)) if result.failed else _("Nothing failed")
    if result.time:
        name = _("{scenario} at {time}").format(scenario=name, time=time_text(result.time, result.clock_start))
    return name


def scenario_name(result: AnalysisResult) -> str:
    """As `case_name`, for a reader who does not know what the network as written is called."""
    return case_name(result, scenario_words(result.scenario_id))


def scenario_words(id: str) -> str:
    return _("As it is") if id == BASE else id


def case_name(result: AnalysisResult, name: str | None = None) -> str:
    """The scenario's id, with the time and the failures that set this analysis apart."""
    name = name or result.scenario_id
    if result.time:
        name = _("{scenario} at {time}").format(scenario=name, time=time_text(result.time, result.clock_start))
    if result.failed:
        name = _("{scenario} ({ids} failed)").format(scenario=name, ids=listing(result.failed, 3))
    return name


class _Routes:
    """Paths as the source, the links and the last node, with the middle of a long one counted but never walked."""

    def __init__(self, paths: SupplyPaths) -> None:
        self._paths = paths
        self._openings: dict[str, tuple[int, tuple[str, ...]]] = {}
        """By node: how many links lead to it, and the first names on the way."""
        for node, step in paths.last_step.items():
            if step is None:
                self._openings[node] = 0, (node,)
            else:
                count, first = self._openings[step.upstream]
                self._openings[node] = count + 1, (*first, step.link.link_id)[:_PATH_ENDS]

    def to(self, node: str) -> str | None:
        count, first = self._openings.get(node, (0, ()))
        if not count:
            return None
        if (skipped := count + 2 - 2 * _PATH_ENDS) > 1:
            opening, shown = [*first, _("({count} more links)").format(count=skipped)], _PATH_ENDS - 1
        else:
            opening, shown = [first[0]], count
        return " → ".join([*opening, *(step.link.link_id for step in self._paths.to(node, shown)), node])


def _abridged(links: list[str]) -> str:
    if (skipped := len(links) - 2 * _PATH_ENDS) > 1:
        links[_PATH_ENDS:-_PATH_ENDS] = [_("({count} more links)").format(count=skipped)]
    return " → ".join(links)


def _scenario(result: AnalysisResult) -> Iterator[str]:
    yield _("Network: {name}").format(name=result.network)
    if result.scenario_id != BASE:
        yield _("Scenario: {id}").format(id=result.scenario_id)
    if result.time:
        yield _("Time from the start: {time}").format(time=time_text(result.time, result.clock_start))
    yield _("Failed: {ids}").format(ids=listing(result.failed, 20)) if result.failed else _("Nothing has failed.")


def _state(result: AnalysisResult) -> Iterator[str]:
    topology = result.topology
    yield _("Nodes: {nodes}. Links: {links}. Loads: {loads}.").format(
        nodes=len(result.nodes), links=len(result.links), loads=len(result.loads)
    )
    if topology.supported:
        yield _("Solved by the {solver} solver.").format(solver=term(topology.solver))
    else:
        yield _("Not solved. {reason}").format(reason=topology.unsupported_reason or "")
    if topology.unsupported_elements:
        yield _("Elements concerned: {ids}.").format(ids=listing(topology.unsupported_elements, 20))
    if closed := [link.link_id for link in result.links if link.state == "closed"]:
        yield _("Closed links: {ids}.").format(ids=listing(closed, 20))


def _flow_paths(result: AnalysisResult) -> Section:
    def rows() -> Iterator[Row]:
        routes = _Routes(SupplyPaths(result.nodes, result.links))
        trips = cache(lambda: RoundTrips(result.nodes, result.links))
        for load in worst_first(result.loads)[:_MOST_PATHS]:
            if load.is_exchanger:
                route = _abridged([step.link.link_id for step in trips().through(load.load_id)]) if load.flow else None
            else:
                route = routes.to(load.load_id)
            yield load.load_id, route or load.reason or ""

    notes = [_("Where several routes feed a load, the one that carries the most water is shown.")]
    if len(result.loads) > _MOST_PATHS:
        notes.append(_("These are the {count} worst loads; `explain` gives the path of any.").format(count=_MOST_PATHS))
    table = Table.lazy([Column("load_id", _("Load"), "reference"), Column("path", _("Supply path"))], rows)
    return Section(_("Flow paths"), notes, table, detail=True)
