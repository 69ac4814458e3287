from attrs import evolve, frozen

from fluidgraph_core import Engine, Link, Network, Node
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins import reliability
from fluidgraph_plugins.reliability import SegmentCase, SegmentResult, Valve
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.outage_inputs import Outage, OutageInput
from fluidgraph_plugins.tools.runtime.studies import ValvesInput, base_pages, run_options, studied
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, OutageInput, ValvesInput, ScenarioInput):
    element: str | None = argument("Show only the segments to shut for work on this link or node.", None)


@tool(Arguments, positional=("path", "scenario_id"))
def sweep_segments(workspace: Workspace, given: Arguments) -> Reply:
    """Shut each valve-bounded segment, for 24 h, as a repair does: which valves to close, and who loses service.

    Returns concurrently_maintainable (null where it is not known) and cases, worst first, each with its valves, links
    and nodes, the counts of sweep_failures and the ids behind them in loads. supported=false is unsolved, not harmless.
    """
    network = studied(workspace.network(given), given, given.outage)
    valves = given.valves(workspace, network, given.encoding)
    result = workspace.remembered(_sweep, network, given.case, given.outage, valves)
    cases = result.cases if given.element is None else _around(result, network.elements[network.find(given.element)])
    data = evolve(result, cases=()).to_dict() | base_pages(result)
    data["passes"] = result.passes
    data["concurrently_maintainable"] = result.concurrently_maintainable
    data["harmful_cases"] = sum(case.supported for case in result.obstacles)
    data["unsolved_cases"] = sum(not case.supported for case in result.cases)
    data["cases"] = Page(cases, given.offset, given.limit, spell=lambda shown: [case.to_dict() for case in shown])
    return Reply(data, result.warnings)


def _around(result: SegmentResult, element: Link | Node) -> list[SegmentCase]:
    if isinstance(element, Node):
        return [case for case in result.cases if element.id in case.nodes]
    return [case for case in result.cases if element.id in case.links or Valve(element.id) in case.valves]


def _sweep(
    engine: Engine, network: Network, case: WhatIf, outage: Outage, valves: tuple[Valve, ...] | None
) -> SegmentResult:
    return reliability.sweep_segments(network, case.scenario, valves=valves, **run_options(engine, case, outage))
