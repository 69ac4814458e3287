"""An AnalysisResult as a reply: whole where it fits, and otherwise its totals and its worst rows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from fluidgraph_core import AnalysisResult, LinkResult, Network, NodeResult, Status
from fluidgraph_core.phrases import sentences
from fluidgraph_core.results import plain_rows
from fluidgraph_plugins.reporting.outlook import outlook_sentences
from fluidgraph_plugins.reporting.ranking import in_service, worst_first
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.times import with_times


def status_counts(result: AnalysisResult) -> dict[str, int]:
    """Worst first."""
    counts = Counter(load.status for load in result.loads)
    return {status: counts[status] for status in sorted(counts, key=Status.__getitem__, reverse=True)}


def naming(result: AnalysisResult) -> dict[str, Any]:
    return {"network": result.network, "scenario_id": result.scenario_id, "failed": result.failed} | _time(result)


def _time(result: AnalysisResult) -> dict[str, Any]:
    timed: dict[str, Any] = with_times({"time": result.time}, result.clock_start or 0.0)
    return timed


def heading(result: AnalysisResult) -> dict[str, Any]:
    """Everything but the tables."""
    bare = evolve(result, nodes=(), links=(), loads=(), warnings=()).to_dict()
    tables = ("loads", "nodes", "links", "warnings")
    leading = {"outlook": outlook(result), "status_counts": status_counts(result)}
    return {key: bare[key] for key in bare if key not in tables} | _time(result) | leading


def outlook(result: AnalysisResult) -> dict[str, Any] | None:
    """With the sentences that an answer must lead with."""
    if result.outlook is None:
        return None
    row: dict[str, Any] = with_times(plain_rows([result.outlook])[0], result.clock_start or 0.0, result.outlook.since)
    row["summary"] = str(sentences(outlook_sentences(result)))
    how = "Call simulate_outage."
    return row | {key: Page(row[key], share=0.2, how=how) for key in ("loads", "harmed_after", "draining_tanks")}


def pages(result: AnalysisResult) -> dict[str, Page]:
    return {
        "loads": Page(result.loads, rank=worst_first, spell=plain_rows),
        "nodes": Page(result.nodes, rank=_lowest_pressure_first, spell=plain_rows, share=0.25),
        "links": Page(result.links, rank=_failed_then_fastest, spell=_without_vertices, share=0.25),
        "warnings": Page(result.warnings, share=0.1),
    }


def _without_vertices(links: Sequence[LinkResult]) -> list[dict[str, Any]]:
    return plain_rows([evolve(link, vertices=()) if link.vertices else link for link in links])


def _lowest_pressure_first(nodes: Sequence[NodeResult]) -> list[NodeResult]:
    return sorted(nodes, key=lambda node: (node.pressure is not None, node.pressure or 0.0))


def _failed_then_fastest(links: Sequence[LinkResult]) -> list[LinkResult]:
    return sorted(links, key=lambda link: (link.state != "failed", -(link.velocity or 0.0)))


def totals(result: AnalysisResult, network: Network | None) -> dict[str, Any]:
    """What a model would otherwise add up. Customers and critical loads need the network, and are null without it."""
    solved, nodes = result.topology.supported, {node.id: node for node in network.nodes} if network else {}
    drawing = [load for load in result.loads if not load.is_exchanger]
    out = [load for load in result.loads if not in_service(load.status)]
    hit = [nodes[load.load_id] for load in out if not load.is_exchanger and load.load_id in nodes]
    counts_customers = solved and any(node.customers is not None for node in nodes.values())
    return {
        "loads_out": len(out) if solved else None,
        "customers_out": sum(1 if node.customers is None else node.customers for node in hit)
        if counts_customers
        else None,
        "critical_loads_out": [node.id for node in hit if node.critical] if solved and network else None,
        "required_flow": sum(load.required_flow for load in drawing),
        "flow": sum(load.flow or 0.0 for load in drawing) if solved else None,
    }
