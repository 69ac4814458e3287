from attrs import frozen

from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.explanation.explaining import find_load
from fluidgraph_plugins.reliability import search_remedies
from fluidgraph_plugins.tools.runtime.inputs import ScenarioInput
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(ScenarioInput):
    load_id: str = argument("The id of the failing load.")
    follows_analysis = True


@tool(Arguments, positional=("path", "load_id", "scenario_id"))
def suggest_remedies(workspace: Workspace, given: Arguments) -> Reply:
    """Find what would restore a failing load. With load_id alone, in the last case.

    Returns remedies, each verified by solving again, with a sentence ready to pass on and harms, the other loads that
    it would put out of service. None listed means that none was found, or that the load is not failing: suggest nothing
    of your own. Pass on remedy_notes too.
    """
    network = workspace.network(given)
    result = workspace.analyze(network, given.case)
    load = find_load(result, given.load_id)
    found = search_remedies(network, load.load_id, given.case.scenario, fail=given.fail, engine=workspace.engine)
    data = {"scenario_id": result.scenario_id, "failed": result.failed, "load_id": load.load_id, "status": load.status}
    remedies = [remedy.to_dict() for remedy in found.remedies]
    return Reply(data | {"reason": load.reason, "remedies": remedies, "remedy_notes": found.notes}, result.warnings)
