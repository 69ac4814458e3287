from attrs import frozen

from fluidgraph_core import Engine, Network
from fluidgraph_core.results import plain_rows
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.reliability import IsolationResult, Valve, isolate
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.outage_inputs import Outage, OutageInput
from fluidgraph_plugins.tools.runtime.studies import ValvesInput
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, OutageInput, ValvesInput, ScenarioInput):
    link: str = argument("The link to work on.")
    stuck: tuple[str, ...] = argument("Isolation valves that will not close, by name or as 'link@node'.", ())
    windows: bool = argument("Give the longest safe outage for each starting hour of the day, and best_start.", False)


@tool(Arguments, positional=("path", "link", "scenario_id"))
def isolate_link(workspace: Workspace, given: Arguments) -> Reply:
    """Plan the shutdown of one link for repair: the valves to close, who is off or runs low, and how long is safe.

    It lasts the link's repair_time, or else 24 h, unless duration is given. Returns valves, the links and loads_inside
    of the shut section, loads (those harmed outside it, the first first), tanks, and safe_duration: the seconds that
    it may last before anyone outside is harmed, null if safe for 7 days. Times are seconds from the start of the run.
    """
    network = workspace.network(given)
    asked = (given.outage, given.link, given.stuck, given.windows)
    result = workspace.remembered(
        _isolate, network, given.case, given.valves(workspace, network, given.encoding), *asked
    )
    data = result.summary()
    data["out_of_service"] = data.pop("failed")
    data |= {
        name: Page(data[name], share=0.1) for name in ("valves", "links", "loads_inside", "out_of_service", "unjudged")
    }
    data["loads"] = Page(result.harmed_outside, given.offset, given.limit, spell=plain_rows)
    tanks = [{name: value for name, value in row.items() if name != "levels"} for row in plain_rows(result.tanks)]
    data["tanks"] = Page(sorted(tanks, key=lambda tank: tank["empty_at"] is None), share=0.2)
    return Reply(data, result.warnings)


def _isolate(
    engine: Engine,
    network: Network,
    case: WhatIf,
    valves: tuple[Valve, ...] | None,
    outage: Outage,
    link: str,
    stuck: tuple[str, ...],
    windows: bool,
) -> IsolationResult:
    return isolate(
        network,
        link,
        case.scenario,
        valves=valves,
        stuck=stuck,
        windows=windows,
        fail=case.fail,
        engine=engine,
        **outage._asdict(),
    )
