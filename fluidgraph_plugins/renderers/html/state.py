"""An analysis as the map shows it: a mark for each element, the flows, and what a chosen load's panel needs."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import evolve

from fluidgraph_core import AnalysisResult, LinkResult, LoadResult, NodeResult
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.results import RoundTrips, SupplyPaths
from fluidgraph_plugins.explanation.explaining import verdict_of
from fluidgraph_plugins.renderers.html.circuits import sides_of
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.timeline import pressure_scale
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.reporting import Column, Table
from fluidgraph_plugins.reporting.joining import Elements, Particulars
from fluidgraph_plugins.reporting.maps import Colouring, Scale
from fluidgraph_plugins.reporting.outlook import harmed_later
from fluidgraph_plugins.reporting.ranking import in_service, worst_first
from fluidgraph_plugins.reporting.tables import link_table, load_table, node_table

_MOST_EXPLAINED = 1000
"""Past so many, a load that is served has its figures and no sentences, which would only repeat them."""
_STILL = 1e-9
"""In m³/s. A flow below it is rounding error and gets no arrow."""


def state_data(result: AnalysisResult, graph: Graph, wording: Wording) -> dict[str, Any]:
    """`symbols` and `verdicts` go by element, `lines`, `flows` and `lengths` by link, and the other lists by node."""
    later = harmed_later(result)
    ranked = sorted(
        worst_first(result.loads), key=lambda load: (in_service(load.status), later.get(load.load_id, math.inf))
    )
    loads = {graph.load_elements[load.load_id]: load for load in ranked}
    steps = SupplyPaths(result.nodes, result.links).last_step
    cut_off = _cut_off(result)
    lines = [_link_mark(link, cut_off) for link in result.links]
    symbols = [line if line in ("closed", "failed") else "" for line in lines]
    symbols += [_node_mark(node, cut_off) for node in result.nodes] + ["isolation"] * len(graph.valves)
    marks = {element: _load_mark(load) for element, load in loads.items()}
    for element, mark in (marks | {graph.load_elements[id]: "later" for id in later}).items():
        symbols[element] = "failed" if symbols[element] == "failed" else mark
    plain = {load.load_id for load in ranked[_MOST_EXPLAINED:] if in_service(load.status) and not load.on_storage}
    plain -= later.keys()
    minimums = (loads[node].min_pressure if node in loads else None for node in graph.node_elements.values())
    return {
        "lines": lines,
        "symbols": symbols,
        "loads": list(loads),
        "later": {graph.load_elements[id]: wording.quantity("time", time) for id, time in later.items()},
        "stopped": [graph.node_elements[node.node_id] for node in result.nodes if node.state not in (None, "open")],
        "flows": _flow_weights([link.flow or 0.0 for link in result.links]),
        "lengths": _plotted((link.length if link.type == "pipe" else 0.0 for link in result.links), wording, "length"),
        "feeders": [
            graph.link_elements[step.link.link_id] if (step := steps.get(id)) else None for id in graph.node_ids
        ],
        "trips": dict(_trips(result, graph)),
        "sides": sides_of(result, graph),
        "pressures": _plotted((node.pressure for node in result.nodes), wording),
        "minimums": _plotted(minimums, wording),
        "verdicts": {
            element: "" if load.load_id in plain else wording.restate(verdict_of(result, load, False))
            for element, load in loads.items()
        },
    }


def case_state_data(result: AnalysisResult, graph: Graph, wording: Wording) -> dict[str, Any]:
    """How the water runs in one case."""
    cut_off = _cut_off(result)
    flows = {graph.load_elements[load.load_id]: load.useful_flow for load in result.loads}
    return {
        "lines": [_link_mark(link, cut_off) for link in result.links],
        "flows": _flow_weights([link.flow or 0.0 for link in result.links]),
        "received": {load: wording.quantity("flow", flow) for load, flow in flows.items() if flow is not None},
    }


def change_data(before: AnalysisResult, after: AnalysisResult, graph: Graph, wording: Wording) -> dict[str, Any]:
    pressures = {node.node_id: node.pressure for node in before.nodes}
    statuses = {load.load_id: load.status for load in before.loads}
    changed = (load.load_id for load in after.loads if statuses.get(load.load_id, load.status) != load.status)
    return {
        "pressuresBefore": _plotted(map(pressures.get, graph.node_ids), wording),
        "changed": [graph.load_elements[id] for id in changed],
    }


def state_tables(result: AnalysisResult) -> list[Table]:
    """For the panel, where each link reads in the direction of its arrow."""
    along_flow = evolve(result, links=list(map(_along_flow, result.links)))
    return [load_table(result), node_table(result), link_table(along_flow), *_particulars(result)]


def _particulars(result: AnalysisResult) -> Iterator[Table]:
    """Sizes, and what the user's own tables say, such as a material."""
    elements = Elements(result)
    for kind, rows in (("link", elements.links), ("node", elements.nodes)):
        particulars, naming = Particulars(elements, {kind}, []), Column("id", "", element=kind)  # type: ignore[arg-type]
        cells = ((id, *("" if cell is None else cell for cell in particulars.cells(row))) for id, row in rows.items())
        if particulars.columns:
            yield Table([naming, *particulars.columns], list(cells))


def state_colourings(result: AnalysisResult) -> Iterator[Colouring]:
    """Those for which there are values."""
    pressures = {f"node:{node.node_id}": node.pressure for node in result.nodes if node.type not in SOURCE_TYPES}
    velocities = {f"link:{link.link_id}": link.velocity and abs(link.velocity) for link in result.links}
    for scale, values in (
        (pressure_scale(), pressures),
        (Scale(Column("velocity", _("Velocity"), "velocity")), velocities),
    ):
        if known := {name: value for name, value in values.items() if value is not None}:
            yield Colouring(scale, known)


def _trips(result: AnalysisResult, graph: Graph) -> Iterator[tuple[int, list[dict[str, int | None]]]]:
    """By exchanger: the nodes on the way through it and back, each with the link that leads to it."""
    if flowing := [load.load_id for load in result.loads if load.is_exchanger and load.flow]:
        trips, links = RoundTrips(result.nodes, result.links), graph.link_elements
        for id in flowing:
            steps = trips.through(id)
            way = [(steps[0].upstream, None), *((step.downstream, links[step.link.link_id]) for step in steps)]
            yield links[id], [{"node": graph.node_elements[node] - len(links), "link": link} for node, link in way]


def _along_flow(link: LinkResult) -> LinkResult:
    if not link.flow or link.flow > 0:
        return link
    drop, loss = (value and -value for value in (link.pressure_drop, link.loss))
    speed = link.velocity and abs(link.velocity)
    return evolve(link, start=link.end, end=link.start, flow=-link.flow, velocity=speed, pressure_drop=drop, loss=loss)


def _cut_off(result: AnalysisResult) -> set[str]:
    """Where a source runs and nothing was solved, no node is known to be cut off."""
    if not result.topology.supported and any(node.state == "open" for node in result.nodes):
        return set()
    return {node.node_id for node in result.nodes if node.outflow is None and node.pressure is None}


def _load_mark(load: LoadResult) -> str:
    return "on_storage" if load.on_storage and not load.violations else load.status


def _node_mark(node: NodeResult, cut_off: set[str]) -> str:
    if node.type in SOURCE_TYPES:
        return node.type
    if (node.outflow or 0.0) < -_STILL:
        return "inflow"
    return "dry_junction" if node.node_id in cut_off else "junction"


def _link_mark(link: LinkResult, cut_off: set[str]) -> str:
    if link.state in ("closed", "failed"):
        return link.state
    if link.flow is not None:
        return "open"
    return "dry" if link.start in cut_off or link.end in cut_off else "unknown"


def _flow_weights(flows: list[float]) -> list[int]:
    """From -9 to 9, for a link's width and its arrow."""
    most = max(map(abs, flows), default=0.0)
    return [int(math.copysign(math.ceil(9 * math.sqrt(abs(q) / most)), q)) if abs(q) > _STILL else 0 for q in flows]


def _plotted(values: Iterable[float | None], wording: Wording, kind: str = "pressure") -> dict[str, Any]:
    unit = wording.unit(kind)
    rounded = [None if value is None else round(value / unit.size, unit.decimals) for value in values]
    return {"measured": kind, "size": unit.size, "values": rounded}
