from attrs import frozen

from fluidgraph_core import Engine, Network
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.reliability import RiskResult, Valve, risk
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.progress import report_progress
from fluidgraph_plugins.tools.runtime.studies import ValvesInput, base_pages
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, ValvesInput, ScenarioInput):
    duration: str | None = argument(
        "The repair time of links that state none, such as '8 h'. Only the user's figure.", None
    )


@tool(Arguments, positional=("path", "scenario_id"))
def assess_risk(workspace: Workspace, given: Arguments) -> Reply:
    """Rank links for renewal by the customer-hours that their failures cost in a year.

    It needs failure_rate and repair_time on links, from the file or from data. Returns the totals a year and links,
    worst first, each with failures_per_year, customers_out, critical_loads and customer_hours. Where counts is 'loads',
    no customers are stated and each load is one. A link with null figures lacks rates or is unsolved, not harmless.
    """
    network = workspace.network(given)
    result = workspace.remembered(
        _risk, network, given.case, given.valves(workspace, network, given.encoding), given.duration
    )
    data = result.summary() | base_pages(result)
    data["unranked_links"] = sum(not link.is_ranked for link in result.links)
    data["unsolved_links"] = sum(link.supported is False for link in result.links)
    data["links"] = Page(
        result.links, given.offset, given.limit, spell=lambda shown: [link.to_dict() for link in shown]
    )
    return Reply(data, result.warnings)


def _risk(
    engine: Engine, network: Network, case: WhatIf, valves: tuple[Valve, ...] | None, duration: str | None
) -> RiskResult:
    return risk(
        network,
        case.scenario,
        valves=valves,
        duration=duration,
        fail=case.fail,
        engine=engine,
        progress=report_progress,
    )
