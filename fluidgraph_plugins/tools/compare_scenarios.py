from typing import Any

from attrs import frozen

from fluidgraph_core import AnalysisResult
from fluidgraph_core.model import BASE
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.explanation import compare
from fluidgraph_plugins.reporting.analysis import case_name
from fluidgraph_plugins.reporting.model import merged
from fluidgraph_plugins.studies.replies import unknown_ids
from fluidgraph_plugins.tools.runtime.analyses import outlook, status_counts, totals
from fluidgraph_plugins.tools.runtime.cases import case_of
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, WhatIfInput, is_result_path
from fluidgraph_plugins.tools.runtime.workspace import Workspace, conflict_with_saved


@frozen
class Arguments(Paging, WhatIfInput):
    before: str = argument("A scenario id, or a saved result (.json). By default 'base', the network as written.", "")
    after: str = argument("The scenario id or saved result to set against it. By default the same.", "")
    scenarios: tuple[str, ...] = argument("Instead of before and after: several, each set against the first.", ())
    ids: tuple[str, ...] = argument("Show only the loads and links with these ids.", ())

    @property
    def sides(self) -> list[str]:
        """A lone scenario is set against the network as written, or against itself with the what-ifs."""
        named = [name for name in (self.before, *self.scenarios, self.after) if name]
        if len(named) > 1:
            return named
        only = named[0] if named else BASE
        return [only if self.what_ifs and not self.after else BASE, only]

    @property
    def needs_network(self) -> bool:
        return not all(map(is_result_path, self.sides))


@tool(Arguments, positional=("path", "before", "after"))
def compare_scenarios(workspace: Workspace, given: Arguments) -> Reply:
    """Show what changes for each load and link from one scenario to another. Use it instead of subtracting numbers.

    fail, open, set and demand_factor apply to every side but the first, so alone they show what a what-if changes.
    Returns totals, loads (worst first) and links, each figure with before, after and delta. A null delta is not
    "no change": notes says why. For more than two scenarios, comparisons holds one such for each after the first.
    """
    first, *others = given.sides
    results = [_side(workspace, given, first, {}), *(_side(workspace, given, name, given.what_ifs) for name in others)]
    comparisons = [_compared(results[0], after, given, share=1 / len(others)) for after in results[1:]]
    before, *afters = (
        totals(result, None if is_result_path(name) else workspace.network(given))
        for name, result in zip(given.sides, results, strict=True)
    )
    for comparison, after in zip(comparisons, afters, strict=True):
        comparison["totals"] = {key: _change(before[key], after[key]) for key in before}
    known = (row[f"{kind}_id"] for each in comparisons for kind in ("load", "link") for row in each[f"{kind}s"].items)
    warnings = [*unknown_ids(given.ids, known), *merged([(case_name(side), side.warnings) for side in results])]
    data = comparisons[0] if len(others) == 1 else {"comparisons": comparisons}
    return Reply({"network": results[0].network} | data, warnings)


def _change(before: Any, after: Any) -> dict[str, Any]:
    is_known = isinstance(before, int | float) and isinstance(after, int | float)
    return {"before": before, "after": after, "delta": after - before if is_known else None}


def _side(workspace: Workspace, given: Arguments, name: str, what_ifs: dict[str, Any]) -> AnalysisResult:
    if not is_result_path(name):
        network = workspace.network(given)
        return workspace.analyze(network, case_of(network, name, **what_ifs))
    if what_ifs:
        raise conflict_with_saved(min(what_ifs))
    return workspace.saved(name)


def _compared(before: AnalysisResult, after: AnalysisResult, given: Arguments, share: float) -> dict[str, Any]:
    comparison = compare(before, after)
    data = comparison.to_dict()
    for name, side in (("before", before), ("after", after)):
        data[name] |= {"outlook": outlook(side), "status_counts": status_counts(side)}
    data["worsened"] = sum(change.status.worsening > 0 for change in comparison.loads)
    data["improved"] = sum(change.status.worsening < 0 for change in comparison.loads)
    for kind, part in (("load", share), ("link", share / 3)):
        rows, ids = data[f"{kind}s"], set(given.ids)
        chosen = [row for row in rows if not ids or {row[f"{kind}_id"], f"{kind}:{row[f'{kind}_id']}"} & ids]
        data[f"{kind}s"] = Page(chosen, given.offset, given.limit, share=part, total=len(rows))
    return data
