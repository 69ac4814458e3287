from attrs import frozen

from fluidgraph_core import AnalysisResult
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.explanation import compare
from fluidgraph_plugins.reporting.analysis import case_name
from fluidgraph_plugins.reporting.model import merged
from fluidgraph_plugins.tools.runtime.analyses import status_counts, unknown_ids
from fluidgraph_plugins.tools.runtime.cases import Case
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput, Paging
from fluidgraph_plugins.tools.runtime.workspace import Workspace, conflict_with_saved, is_result_path


@frozen
class Arguments(Paging, NetworkInput):
    before: str = argument("A scenario id ('base' is the network as written), or the path of a saved result (.json).")
    after: str = argument("The scenario id or saved result to set against it.")
    fail: tuple[str, ...] = argument("Ids of links or sources to fail in 'after' only.", ())
    open: tuple[str, ...] = argument("Ids of links or sources to open, start or put back in 'after' only.", ())
    ids: tuple[str, ...] = argument("Show only the loads with these ids.", ())


@tool(Arguments, positional=("path", "before", "after"))
def compare_scenarios(workspace: Workspace, given: Arguments) -> Reply:
    """Show what changes for each load from one scenario to another. Use it instead of subtracting numbers.

    For a what-if, give before='base', after='base' and fail. Returns loads, worst first, each with status, pressure
    (Pa) and flow (m³/s) before and after; delta is after less before. A null delta is not "no change": one side has no
    value, and notes says why.
    """
    before = _side(workspace, given, given.before)
    after = _side(workspace, given, given.after, given.fail, given.open)
    comparison = compare(before, after)
    data = comparison.to_dict()
    data["before"]["status_counts"], data["after"]["status_counts"] = status_counts(before), status_counts(after)
    loads, ids = data.pop("loads"), set(given.ids)
    chosen = [load for load in loads if not ids or load["load_id"] in ids]
    data |= {
        "worsened": sum(change.status.worsening > 0 for change in comparison.loads),
        "improved": sum(change.status.worsening < 0 for change in comparison.loads),
        "loads": Page(chosen, given.offset, given.limit, total=len(loads)),
    }
    unknown = unknown_ids(given.ids, (load["load_id"] for load in chosen))
    return Reply(data, [*unknown, *merged([(case_name(side), side.warnings) for side in (before, after)])])


def _side(
    workspace: Workspace, given: Arguments, name: str, fail: tuple[str, ...] = (), open: tuple[str, ...] = ()
) -> AnalysisResult:
    if not is_result_path(name):
        return workspace.analyze(workspace.network(given), Case(name, fail, open))
    if fail or open:
        raise conflict_with_saved("fail" if fail else "open")
    return workspace.saved(name)
