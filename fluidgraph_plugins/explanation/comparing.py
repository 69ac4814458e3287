"""What changes for each load and link from one analysis to another."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from attrs import asdict, field, frozen

from fluidgraph_core import AnalysisResult, LoadResult, Presentable, RenderOptions, Status
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import SCHEMA_VERSION
from fluidgraph_plugins.explanation.comparison_report import comparison_report
from fluidgraph_plugins.reporting import Report
from fluidgraph_plugins.reporting.analysis import case_name
from fluidgraph_plugins.reporting.model import labelled

_ABSENT = N_("Not a load in {scenario}, so no change can be given.")
_NO_PRESSURE = N_("No pressure is held in {scenario}, so no change in pressure can be given.")
_NO_VALUES = {
    "UNREACHABLE": N_("Cut off in {scenario}, so there is no pressure or flow to compare."),
    "UNSUPPORTED": N_("Not solved in {scenario}, so there is no pressure or flow to compare."),
}


@frozen
class StatusChange:
    before: str | None
    after: str | None
    """None where the node is not a load in that analysis."""

    @property
    def worsening(self) -> int:
        """Steps down the scale of statuses; negative for a recovery."""
        if self.before is None or self.after is None:
            return 0
        return max(Status[self.after], Status.UNRATED) - max(Status[self.before], Status.UNRATED)


@frozen
class Change:
    before: float | None
    after: float | None
    delta: float | None

    @classmethod
    def of(cls, before: float | None, after: float | None) -> "Change":
        return cls(before, after, None if before is None or after is None else after - before)


@frozen
class LoadChange:
    load_id: str
    status: StatusChange
    pressure: Change
    flow: Change
    notes: tuple[str, ...]
    """Why a delta is null."""


@frozen
class StateChange:
    before: str
    after: str


@frozen
class LinkChange:
    link_id: str
    state: StateChange
    flow: Change
    velocity: Change
    loss: Change


@frozen
class Comparison(Presentable):
    before: AnalysisResult
    after: AnalysisResult
    loads: tuple[LoadChange, ...] = field(repr=False)
    """Worst first."""
    notes: tuple[str, ...]

    @property
    def links(self) -> list[LinkChange]:
        """Those on both sides: first the ones whose state changes, then by the change in flow."""
        earlier = {link.link_id: link for link in self.before.links}
        changes = (
            LinkChange(
                new.link_id,
                StateChange(old.state, new.state),
                Change.of(old.flow, new.flow),
                Change.of(old.velocity, new.velocity),
                Change.of(old.loss, new.loss),
            )
            for new in self.after.links
            if (old := earlier.get(new.link_id))
        )
        return sorted(changes, key=lambda link: (link.state.before == link.state.after, -abs(link.flow.delta or 0.0)))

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
        return comparison_report(self, options)


def compare(before: AnalysisResult, after: AnalysisResult) -> Comparison:
    sides = [(case_name(result), {load.load_id: load for load in result.loads}) for result in (before, after)]
    (_name, earlier), (_name, later) = sides
    changes = []
    for id in earlier | later:
        old, new = earlier.get(id), later.get(id)
        changes.append(
            LoadChange(
                id,
                StatusChange(old.status if old else None, new.status if new else None),
                Change.of(old.pressure if old else None, new.pressure if new else None),
                Change.of(old.flow if old else None, new.flow if new else None),
                tuple(_(why).format(scenario=name) for name, loads in sides if (why := _why_null(loads.get(id)))),
            )
        )
    changes.sort(key=_rank)
    return Comparison(before, after, tuple(changes), tuple(_notes(before, after, changes)))


def _why_null(load: LoadResult | None) -> str | None:
    if load is None:
        return _ABSENT
    return _NO_VALUES.get(load.status, _NO_PRESSURE) if load.pressure is None or load.flow is None else None


def _rank(change: LoadChange) -> tuple[bool, int, float]:
    worsening = change.status.worsening
    return not worsening, -worsening, -abs(change.pressure.delta or 0.0)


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
        "supported": result.topology.supported,
    }
