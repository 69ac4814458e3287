from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import AnalysisResult, Engine, Network, Status
from fluidgraph_core.model import BASE
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.reporting.ranking import in_service
from fluidgraph_plugins.tools.runtime import analyses
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput, Paging
from fluidgraph_plugins.tools.runtime.progress import report_progress
from fluidgraph_plugins.tools.runtime.workspace import Workspace

Result = dict[str, Any]
HOW = "Call analyze_scenario."


@frozen
class Arguments(Paging, NetworkInput):
    fail: tuple[str, ...] = argument("Ids of links or sources to fail on top of every scenario.", ())


@tool(Arguments, positional=("path",))
def analyze_all_scenarios(workspace: Workspace, given: Arguments) -> Reply:
    """Solve every scenario that the network lists, or the network as written if it lists none.

    Returns results, one for each scenario and shaped like that of analyze_scenario, and scenarios_with_failing_loads,
    a count. A large reply has the worst scenarios first, each with its status_counts and only its worst rows.
    """
    network = workspace.network(given)
    results = workspace.remembered(_solve_all, network, given.fail)
    data = {
        "network": network.name,
        "scenarios": len(results),
        "scenarios_with_failing_loads": sum(map(bool, map(_failing, results))),
        "results": Page(results, given.offset, given.limit, rank=_worst_first),
    }
    return Reply(data, network.warnings)


def _solve_all(engine: Engine, network: Network, fail: tuple[str, ...]) -> list[Result]:
    ids = [scenario.id for scenario in network.scenarios] or [BASE]
    results = []
    for id in ids:
        results.append(_sketch(engine.analyze(network, id, fail=fail, look_ahead=True)))
        report_progress(len(results), len(ids))
    return results


def _sketch(result: AnalysisResult) -> Result:
    """Rows give way to further scenarios."""
    pages = analyses.pages(result).items()
    return analyses.heading(result) | {name: evolve(page, share=page.share / 5, how=HOW) for name, page in pages}


def _failing(result: Result) -> int:
    """Now or, failing that, within the day."""
    now = sum(count for status, count in result["status_counts"].items() if not in_service(status))
    return now or (len(result["outlook"]["loads"].items) if result["outlook"] else 0)


def _worst_first(results: Sequence[Result]) -> list[Result]:
    return sorted(
        results, key=lambda result: (Status.UNSUPPORTED.name not in result["status_counts"], -_failing(result))
    )
