"""The report of a reliability study."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import figure, listing, sentences
from fluidgraph_plugins.reliability.sweeps.map import case_map
from fluidgraph_plugins.reliability.sweeps.tables import (
    NAMED,
    before_any_failure,
    named,
    not_solved,
    together,
    yes_or_no,
)
from fluidgraph_plugins.reporting import Column, Report, Section, Table
from fluidgraph_plugins.reporting.analysis import case_name, display_of
from fluidgraph_plugins.reporting.model import Row

if TYPE_CHECKING:
    from fluidgraph_plugins.reliability.cut_sets.result import LoadReliability, ReliabilityResult


def reliability_report(result: "ReliabilityResult", options: RenderOptions) -> Report:
    display, loads, rated = display_of(result.base, options), result.worst_first(), result.doubt is not None
    tables = {"loads": _load_table(loads, rated, whole=True), "cut_sets": _cut_set_table(loads)}
    sections = [Section(_("Loads"), table=_load_table(loads, rated, whole=False))]
    if rated:
        tables |= {"importance": _importance_table(loads), "elements": _element_table(result)}
        note = _("For the loss of any load. Birnbaum: how much an element's failure adds to the chance of that loss.")
        share = _("Fussell-Vesely: the share of the loss in which the element has a part.")
        if result.any_load.importance:
            sections.append(Section(_("Elements that matter most"), [sentences([note, share])], tables["elements"]))
    sections.append(Section(_("Basis"), items=list(_basis(result))))
    verdicts = Counter(load.n_plus_1 for load in loads)
    return Report(
        _("{network}: reliability of scenario {scenario}").format(
            network=result.base.network, scenario=case_name(result.base)
        ),
        display.restate(sentences([*before_any_failure(result), *_headline(result, verdicts)])),
        "bad" if verdicts[False] else "warning" if verdicts[None] or result.unsolved or result.partial else "good",
        display,
        sections,
        tables,
        result.warnings,
        map=lambda: case_map(result.base, result.cases, result.elements),
    )


def _headline(result: "ReliabilityResult", verdicts: Counter[bool | None]) -> Iterator[str]:
    yield _("Loads that withstand any single failure (N+1): {count:,} of {total:,}.").format(
        count=verdicts[True], total=len(result.loads)
    )
    if result.partial:
        yield _("That counts only failures of {ids}.").format(ids=listing(result.elements, NAMED))
    if verdicts[None]:
        yield _("Loads for which that is not known: {count:,}.").format(count=verdicts[None])
    if points := _commonest(point for load in result.loads for point in load.single_points_of_failure):
        yield _("Single points of failure, those of most loads first: {ids}.").format(ids=points)
    if points := _commonest(some[0] for load in result.loads for some in load.storage_sets if len(some) == 1):
        yield _("These leave loads on tanks alone, and so supplied only for a time: {cases}.").format(cases=points)
    if hours := result.any_load.hours_per_year:
        low, high = figure(hours.low, 2), figure(hours.high, 2)
        yield _("Expected hours a year in which failures put some load out of service: {hours}.").format(
            hours=low if low == high else _("{low} to {high}").format(low=low, high=high)
        )
    if stored := result.any_load.storage_hours_per_year:
        yield _(
            "For a further {hours} hours a year, failures leave loads on tanks alone. "
            "Any of these that outlast the tanks are lost as well."
        ).format(hours=figure(stored, 2))
    if unsolved := [together(failures) for failures in result.unsolved if failures]:
        yield not_solved(unsolved)


def _commonest(ids: Iterable[str]) -> str:
    return listing([id for id, _count in Counter(ids).most_common()], NAMED)


def _basis(result: "ReliabilityResult") -> Iterator[str]:
    yield _("Cases examined: {total:,}, with up to {order} of {elements:,} elements failed.").format(
        total=result.examined, order=result.order, elements=len(result.elements)
    )
    if result.doubt is None:
        yield _("Nothing in service has both a failure_rate and a repair_time, so unavailability has no value (null).")
        return
    yield _(
        "The high bounds include the chance of a state that was not examined ({unseen:.2g}) or not solved "
        "({unsolved:.2g})."
    ).format(unseen=result.doubt.not_enumerated, unsolved=result.doubt.unsolved)
    if result.without_rates:
        yield _("These have no rates and count as never failing: {ids}.").format(ids=listing(result.without_rates))


def _load_table(loads: Sequence["LoadReliability"], rated: bool, whole: bool) -> Table:
    columns = [
        Column("load_id", _("Load")),
        Column("n_plus_1", _("N+1")),
        Column("single_points", _("Single points"), "count"),
        Column("cut_sets", _("Cut sets"), "count"),
        Column("single_points_of_failure", _("Single points of failure"))
        if whole
        else Column("causes", _("Causes"), "prose"),
    ]
    if rated or whole:
        columns += [
            Column("unavailability_low", _("Unavailability, low"), "number", detail=True),
            Column("unavailability_high", _("Unavailability, high"), "number", detail=True),
            Column("hours_per_year_low", _("Hours a year, low"), "number"),
            Column("hours_per_year_high", _("Hours a year, high"), "number"),
        ]
    if whole or any(load.outage.on_storage for load in loads):
        columns.append(Column("storage_hours_per_year", _("Hours a year on storage"), "number"))

    def row(load: "LoadReliability") -> Row:
        points, share, hours = load.single_points_of_failure, load.outage.unavailability, load.outage.hours_per_year
        cells = (load.load_id, yes_or_no(load.n_plus_1), len(points), len(load.cut_sets))
        figures = (share.low, share.high, hours.low, hours.high) if share and hours else (None,) * 4
        causes = named(points) if whole else sentences(_causes(load))
        return (*cells, causes, *figures, load.outage.storage_hours_per_year)[: len(columns)]

    return Table.lazy(columns, lambda: map(row, loads))


def _causes(load: "LoadReliability") -> Iterator[str]:
    if load.cut_sets == ((),):
        yield _("It is not served even before any failure.")
    elif load.cut_sets:
        yield _("Lost with: {cases}.").format(cases=listing(list(map(together, load.cut_sets))))
    if load.storage_sets:
        yield _("On tanks alone with: {cases}.").format(cases=listing(list(map(together, load.storage_sets)), NAMED))


def _cut_set_table(loads: Sequence["LoadReliability"]) -> Table:
    def rows() -> Iterator[Row]:
        lost, stored = _("out of service"), _("on storage")
        for load in loads:
            for effect, sets in ((lost, load.cut_sets), (stored, load.storage_sets)):
                yield from ((load.load_id, together(failures), len(failures), effect) for failures in sets)

    columns = [Column("load_id", _("Load")), Column("failed", _("Failed")), Column("order", _("Order"), "count")]
    return Table.lazy([*columns, Column("effect", _("Effect"))], rows)


def _importance_columns() -> list[Column]:
    return [
        Column("element", _("Element")),
        Column("birnbaum", _("Birnbaum"), "number"),
        Column("fussell_vesely", _("Fussell-Vesely"), "number"),
    ]


def _element_table(result: "ReliabilityResult") -> Table:
    rows = [(each.element, each.birnbaum, each.fussell_vesely) for each in result.any_load.importance or ()]
    return Table(_importance_columns(), rows)


def _importance_table(loads: Sequence["LoadReliability"]) -> Table:
    return Table.lazy(
        [Column("load_id", _("Load")), *_importance_columns()],
        lambda: (
            (load.load_id, each.element, each.birnbaum, each.fussell_vesely)
            for load in loads
            for each in load.outage.importance or ()
        ),
    )
