"""Two analyses side by side."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from attrs import asdict, field, frozen

from fluidgraph_core import AnalysisResult, Presentable, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.options import check_type
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_plugins.explanation.changes import LinkChange, LoadChange, link_changes, load_changes
from fluidgraph_plugins.explanation.comparison_report import comparison_report
from fluidgraph_plugins.reporting import Report
from fluidgraph_plugins.reporting.model import labelled


@frozen
class Comparison(Presentable):
    before: AnalysisResult
    after: AnalysisResult
    loads: tuple[LoadChange, ...] = field(repr=False)
    """Worst first."""
    notes: tuple[str, ...]

    @property
    def links(self) -> list[LinkChange]:
        return link_changes(self.before, self.after)

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema_version": SCHEMA_VERSION,
            "before": _identity(self.before),
            "after": _identity(self.after),
            "notes": list(self.notes),
            "loads": [asdict(load) | {"notes": list(load.notes)} for load in self.loads],
            "links": [asdict(link) for link in self.links],
        }

    def to_report(self, options: RenderOptions) -> Report:
        return comparison_report(self.before, self.after, self.loads, self.notes, options)


def compare(before: AnalysisResult, after: AnalysisResult) -> Comparison:
    for name, result in (("before", before), ("after", after)):
        check_type(name, result, AnalysisResult, _("Give a result, as analyze() returns it."))
    changes = load_changes(before, after)
    return Comparison(before, after, tuple(changes), tuple(_notes(before, after, changes)), engine=after.engine)


def _notes(before: AnalysisResult, after: AnalysisResult, changes: list[LoadChange]) -> Iterator[str]:
    if before.network != after.network:
        yield _("These are results of two networks, {first} and {second}; loads are matched by id.").format(
            first=before.network, second=after.network
        )
    concerned = defaultdict(list)
    for change in changes:
        for note in change.notes:
            concerned[note].append(change.load_id)
    for note, ids in concerned.items():
        yield labelled(listing(ids), note)


def _identity(result: AnalysisResult) -> dict[str, Any]:
    return {
        "network": result.network,
        "scenario_id": result.scenario_id,
        "failed": list(result.failed),
        "time": result.time,
        "outlook": result.outlook and plain_rows([result.outlook])[0],
        "supported": result.topology.supported,
    }
