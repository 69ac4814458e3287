from attrs import evolve, frozen

from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.reliability import SweepResult, sweep
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.studies import base_pages, bounded
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, ScenarioInput):
    order: int = argument("How many elements fail at once. Above 1, a large network needs elements.", 1, minimum=1)
    elements: tuple[str, ...] = argument("Try only the links and sources with these ids.", ())


@tool(Arguments, positional=("path", "scenario_id"))
def sweep_failures(workspace: Workspace, given: Arguments) -> Reply:
    """Fail every open link and running source in turn, and rank the failures by harm: finds the critical elements.

    Returns cases, worst first: the failed ids, how many loads each newly makes unreachable, low_pressure and low_flow,
    and their required flow as affected_flow (m³/s). on_storage counts loads left on tanks alone, for storage_hours:
    that is harm too. Loads in already_failing fail without it. A case with supported=false is unsolved, not harmless.
    To see a case's loads, pass its failed ids to analyze_scenario as fail.
    """
    network = workspace.network(given)
    result: SweepResult = workspace.remembered(bounded, network, sweep, given.case, given.order, given.elements)
    data = evolve(result, cases=()).to_dict() | {
        **base_pages(result),
        "harmful_cases": sum(case.supported and case.harmful for case in result.cases),
        "unsolved_cases": sum(not case.supported for case in result.cases),
        "cases": Page(result.cases, given.offset, given.limit, spell=lambda cases: [case.to_dict() for case in cases]),
    }
    return Reply(data, result.warnings)
