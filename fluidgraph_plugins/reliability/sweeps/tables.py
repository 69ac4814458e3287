"""The tables and sentences that sweeps of elements and of segments share."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reporting import Column, Display, Table, Tone
from fluidgraph_plugins.reporting.model import Row

if TYPE_CHECKING:
    from fluidgraph_plugins.reliability.running.study_result import StudyResult

Case = TypeVar("Case", bound=SweepCase)
NAMED = 5


def case_table(cases: Sequence[Case], leading: Sequence[Column], lead: Callable[[Case], Row], whole: bool) -> Table:
    """`whole` keeps every column and every id, for a file; otherwise the table holds what a reader needs."""
    storage, lists = whole or any(case.on_storage for case in cases), any(case.loads for case in cases)
    columns = [
        Column("supported", _("Solved"), detail=all(case.supported for case in cases)),
        Column("unreachable", _("Cut off"), "count"),
        Column("low_pressure", _("Low pressure"), "count"),
        Column("low_flow", _("Low flow"), "count", detail=not any(case.low_flow for case in cases)),
        Column("affected_flow", _("Demand lost"), "flow"),
    ]
    if storage:
        columns += [
            Column("on_storage", _("On storage"), "count"),
            Column("storage_flow", _("Demand on storage"), "flow", detail=True),
            Column("storage_hours", _("Time left"), "hours"),
        ]
    if lists:
        columns.append(Column("loads", _("Loads"), "prose"))

    def row(case: Case) -> Row:
        cells = (*lead(case), yes_or_no(case.supported), case.unreachable, case.low_pressure, case.low_flow)
        cells += (case.affected_flow,)
        if storage:
            hours = "" if case.on_storage == 0 and not whole else case.storage_hours
            cells += (case.on_storage, case.storage_flow, hours)
        return (*cells, sentences(_who(case, whole))) if lists else cells

    return Table.lazy([*leading, *columns], lambda: map(row, cases))


def named(ids: Sequence[str], whole: bool = True) -> str:
    return listing(ids, len(ids) if whole else 4 * NAMED)


def together(failed: Sequence[str]) -> str:
    return " + ".join(failed)


def yes_or_no(answer: bool | None) -> str | None:
    return None if answer is None else _("yes") if answer else _("no")


def tone_of(cases: Sequence[SweepCase]) -> Tone:
    """Of the harmful cases."""
    return "bad" if any(case.affected_flow for case in cases) else "warning" if cases else "good"


def harms(cases: Sequence[Case], name: Callable[[Case], str], display: Display) -> Iterator[str]:
    """What stands out among the cases, which come worst first."""
    if worst := next((case for case in cases if case.affected_flow), None):
        yield _("The worst is {case}, which takes {flow} of demand out of service.").format(
            case=name(worst), flow=display.quantity("flow", worst.affected_flow)
        )
    if stored := [case for case in cases if case.on_storage]:
        by_flow = sorted(stored, key=lambda case: -(case.storage_flow or 0.0))
        yield _("These leave loads on tanks alone, and so supplied only for a time: {cases}.").format(
            cases=listing(list(map(name, by_flow)), NAMED)
        )
    if unsolved := [name(case) for case in cases if not case.supported]:
        yield not_solved(unsolved)


def not_solved(names: Sequence[str]) -> str:
    return _("Not solved, and so not known to be harmless: {cases}.").format(cases=listing(names, NAMED))


def before_any_failure(result: "StudyResult") -> Iterator[str]:
    if not result.base.topology.supported:
        yield _("The network is not solved before any failure.")
        yield result.base.topology.unsupported_reason or ""
    if result.already_failing:
        yield _("Not served even before any failure: {loads}.").format(loads=listing(result.already_failing, NAMED))
    if result.already_on_storage:
        loads = listing(result.already_on_storage, NAMED)
        yield _("On tanks alone even before any failure: {loads}.").format(loads=loads)


def _who(case: SweepCase, whole: bool) -> Iterator[str]:
    if loads := case.loads:
        for sentence, ids in (
            (_("Cut off: {loads}."), loads.unreachable),
            (_("Short of pressure: {loads}."), loads.low_pressure),
            (_("Short of flow: {loads}."), loads.low_flow),
            (_("On tanks alone: {loads}."), loads.on_storage),
        ):
            if ids:
                yield sentence.format(loads=named(ids, whole))
