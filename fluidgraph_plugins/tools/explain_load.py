from attrs import frozen

from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.explanation import explain
from fluidgraph_plugins.tools.runtime.analyses import naming
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ResultInput
from fluidgraph_plugins.tools.runtime.workspace import Workspace

LOSSES_NAMED = 3


@frozen
class Arguments(Paging, ResultInput):
    load_id: str = argument("The id of the load.")


@tool(Arguments, positional=("path", "load_id", "scenario_id"))
def explain_load(workspace: Workspace, given: Arguments) -> Reply:
    """Say why one load is served or not. With load_id alone, it explains the last case.

    Returns status, reason, isolation_point (the element that keeps supply away), margins above the minimums (negative
    where short), the supply path from the source with each link's loss, its largest_losses, and explanation: a sentence
    ready to pass on. Numbers are in Pa and m³/s; null means no value, never zero.
    """
    result = workspace.result(given)
    data = naming(result) | explain(result, given.load_id).to_dict()
    del data["remedies"], data["remedy_notes"]  # none were sought, which an empty list would not say
    path = data.pop("path")
    losses = sorted((step for step in path if (step["loss"] or 0.0) > 0), key=lambda step: -step["loss"])
    data |= {"largest_losses": losses[:LOSSES_NAMED], "path": Page(path, given.offset, given.limit)}
    return Reply(data, result.warnings)
