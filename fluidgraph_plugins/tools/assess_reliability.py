from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.explanation.explaining import find_load
from fluidgraph_plugins.reliability import LoadReliability, ReliabilityResult, reliability
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.outage_inputs import OutageInput
from fluidgraph_plugins.tools.runtime.studies import base_pages, bounded, studied
from fluidgraph_plugins.tools.runtime.workspace import Workspace

_LISTS = ("single_points_of_failure", "cut_sets", "storage_sets", "importance")


@frozen
class Arguments(Paging, OutageInput, ScenarioInput):
    order: int = argument("The most elements that fail at once. A large network needs 1, or elements.", 2, minimum=1)
    elements: tuple[str, ...] = argument("Fail only the links and sources with these ids.", ())
    load_id: str | None = argument("Show this load alone; offset and limit then page its lists.", None)


@tool(Arguments, positional=("path", "scenario_id"))
def assess_reliability(workspace: Workspace, given: Arguments) -> Reply:
    """Find what each load depends on: its minimal cut sets, single points of failure, N+1 and availability.

    Returns loads, worst first. cut_sets harm a load within the outage, by default 24 h ([[]]: it fails already);
    storage_sets leave it on tanks alone.
    n_plus_1 is null where it is not known. unavailability and hours_per_year are low and high bounds: pass
    on both. They are null unless the file gives failure_rate and repair_time, which you must never estimate; elements
    in without_rates count as never failing. Combinations in unsolved are not known to be harmless.
    """
    network = studied(workspace.network(given), given, given.outage)
    result: ReliabilityResult = workspace.remembered(
        bounded, network, reliability, given.case, given.outage, given.order, given.elements
    )
    verdicts = Counter(load.n_plus_1 for load in result.loads)
    data = result.summary() | base_pages(result)
    data["n_plus_1_counts"] = {"yes": verdicts[True], "no": verdicts[False], "unknown": verdicts[None]}
    for key, ids in (("elements", result.elements), ("without_rates", result.without_rates)):
        data[key] = Page(ids, share=0.5, how="The command line lists them all.")
    if given.load_id is None:
        data["loads"] = Page(result.worst_first(), given.offset, given.limit, spell=_briefly)
    else:
        known = given.load_id in result.basis.load_ids  # even if it draws nothing as the outage starts
        load_id = given.load_id if known else find_load(result.base, given.load_id).load_id
        row = next(load for load in result.loads if load.load_id == load_id).to_dict()
        data["loads"] = [row | {key: Page(row[key], given.offset, given.limit) for key in _LISTS if row[key]}]
    return Reply(data, result.warnings)


def _briefly(loads: Sequence[LoadReliability]) -> list[dict[str, Any]]:
    rows = (load.to_dict() for load in loads)
    return [row | {key: Page(row[key], how="Call again with load_id.") for key in _LISTS if row[key]} for row in rows]
