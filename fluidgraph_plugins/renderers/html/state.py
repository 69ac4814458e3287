"""An analysis as the map shows it: a mark for each element, the flows, and what a chosen load's panel needs."""

import math
from collections.abc import Iterable
from typing import Any

from fluidgraph_core import AnalysisResult, LinkResult, NodeResult
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_plugins.explanation import Comparison
from fluidgraph_plugins.explanation.explaining import verdict_of
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.reporting import Display
from fluidgraph_plugins.reporting.supply_paths import SupplyPaths
from fluidgraph_plugins.reporting.terminal import printable

_STILL = 1e-9
"""In m³/s. A flow below it is rounding error and gets no arrow."""


def state_data(result: AnalysisResult, graph: Graph, display: Display) -> dict[str, Any]:
    """`marks` goes by element, `flows` and `lengths` by link, and the other lists by node."""
    loads = {load.load_id: load for load in result.loads}
    by_node = [loads.get(id) for id in graph.node_ids]
    steps = SupplyPaths(result.nodes, result.links).last_step
    cut_off = _cut_off(result)
    node_marks = [
        ("on_storage" if load.on_storage and not load.violations else load.status)
        if load
        else _node_mark(node, cut_off)
        for node, load in zip(result.nodes, by_node, strict=True)
    ]
    return {
        "marks": [_link_mark(link, cut_off) for link in result.links] + node_marks,
        "stopped": [graph.node_elements[node.node_id] for node in result.nodes if node.state not in (None, "open")],
        "flows": _flow_weights([link.flow or 0.0 for link in result.links]),
        "lengths": [link.length if link.type == "pipe" else 0 for link in result.links],
        "feeders": [
            graph.link_elements[step.link.link_id] if (step := steps.get(id)) else None for id in graph.node_ids
        ],
        "pressureUnit": display.unit("pressure").label,
        "pressures": _plotted((node.pressure for node in result.nodes), display),
        "minimums": _plotted((load.min_pressure if load else None for load in by_node), display),
        "verdicts": [load and printable(display.restate(verdict_of(result, load))) for load in by_node],
    }


def change_data(comparison: Comparison, graph: Graph, display: Display) -> dict[str, Any]:
    before = {node.node_id: node.pressure for node in comparison.before.nodes}
    changed = (change.load_id for change in comparison.loads if change.status.worsening)
    return {
        "pressuresBefore": _plotted(map(before.get, graph.node_ids), display),
        "changed": [graph.node_elements[id] for id in changed if id in graph.node_elements],
    }


def _cut_off(result: AnalysisResult) -> set[str]:
    """Where a source runs and nothing was solved, no node is known to be cut off."""
    if not result.topology.supported and any(node.state == "open" for node in result.nodes):
        return set()
    return {node.node_id for node in result.nodes if node.outflow is None and node.pressure is None}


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


def _plotted(pressures: Iterable[float | None], display: Display) -> list[float | None]:
    unit = display.unit("pressure")
    return [None if pressure is None else round(pressure / unit.size, unit.decimals) for pressure in pressures]
