from attrs import evolve, frozen

from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.reliability import SweepResult, sweep
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.outage_inputs import OutageInput
from fluidgraph_plugins.tools.runtime.studies import base_pages, bounded, studied
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, OutageInput, ScenarioInput):
    order: int = argument("How many elements fail at once. Above 1, a large network needs elements.", 1, minimum=1)
    elements: tuple[str, ...] = argument("Try only the links and sources with these ids.", ())


@tool(Arguments, positional=("path", "scenario_id"))
def sweep_failures(workspace: Workspace, given: Arguments) -> Reply:
    """Fail every link and source in turn for 24 h, and rank the failures by harm: finds the critical elements.

    start='any' tries four starts; at='peak' is a quick screening of one instant, which misses later harm.
    Returns cases, worst first: the failed ids, how many loads each makes unreachable, low_pressure, low_flow or
    worsened, first_harm (seconds into the outage) and undelivered_volume (m³), or at an instant undelivered_flow.
    affected_flow is those loads' demand, not what is lost. At an instant, on_storage (loads left on tanks alone) is
    harm too. Pass on caveats. A case with supported=false is unsolved, not harmless.
    To see a case's loads, pass its failed ids as fail, and its start, to simulate_outage.
    """
    network = studied(workspace.network(given), given, given.outage)
    result: SweepResult = workspace.remembered(
        bounded, network, sweep, given.case, given.outage, given.order, given.elements
    )
    data = evolve(result, cases=()).to_dict() | {
        "passes": result.passes,
        **base_pages(result),
        "harmful_cases": sum(case.supported and case.harmful for case in result.cases),
        "unsolved_cases": sum(not case.supported for case in result.cases),
        "cases": Page(result.cases, given.offset, given.limit, spell=lambda cases: [case.to_dict() for case in cases]),
    }
    return Reply(data, result.warnings)
