"""What changes for each load and link from one analysis to another."""

from attrs import frozen

from fluidgraph_core import AnalysisResult, LoadResult, Status
from fluidgraph_core.language import N_, _
from fluidgraph_plugins.reporting.analysis import case_name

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


def load_changes(before: AnalysisResult, after: AnalysisResult) -> list[LoadChange]:
    """Worst first."""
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
    return sorted(changes, key=_rank)


def link_changes(before: AnalysisResult, after: AnalysisResult) -> list[LinkChange]:
    """Those on both sides: first the ones whose state changes, then by the change in flow."""
    earlier = {link.link_id: link for link in before.links}
    changes = (
        LinkChange(
            new.link_id,
            StateChange(old.state, new.state),
            Change.of(old.flow, new.flow),
            Change.of(old.velocity, new.velocity),
            Change.of(old.loss, new.loss),
        )
        for new in after.links
        if (old := earlier.get(new.link_id))
    )
    return sorted(changes, key=lambda link: (link.state.before == link.state.after, -abs(link.flow.delta or 0.0)))


def _why_null(load: LoadResult | None) -> str | None:
    if load is None:
        return _ABSENT
    return _NO_VALUES.get(load.status, _NO_PRESSURE) if load.pressure is None or load.flow is None else None


def _rank(change: LoadChange) -> tuple[bool, int, float]:
    worsening = change.status.worsening
    return not worsening, -worsening, -abs(change.pressure.delta or 0.0)
