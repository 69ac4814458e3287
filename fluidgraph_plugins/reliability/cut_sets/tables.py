"""The tables of a reliability study."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.reliability.cut_sets.loads import Failures, LoadReliability, Outage, ServiceReliability
from fluidgraph_plugins.reliability.sweeps.tables import named, together, yes_or_no
from fluidgraph_plugins.reporting import Column, Table
from fluidgraph_plugins.reporting.model import Row
from fluidgraph_plugins.simulation.basis import NAMED


def load_table(loads: Sequence[LoadReliability], rated: bool, whole: bool, storage: bool = True) -> Table:
    """For loads, or else for services."""
    of_services = any(isinstance(load, ServiceReliability) for load in loads)
    columns = [
        Column("load_id", _("Service")) if of_services else Column("load_id", _("Load"), element="load"),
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
            Column("hours_per_year_low", _("Hours a year out of service, low"), "number"),
            Column("hours_per_year_high", _("Hours a year out of service, high"), "number"),
        ]
    if whole or (storage and any(load.outage.on_storage for load in loads)):
        columns.append(Column("storage_hours_per_year", _("Hours a year on storage"), "number"))
    if whole and any(load.own_failures for load in loads):
        columns.append(Column("own_failures", _("Own failures")))
    if whole and any(load.services for load in loads):
        columns.append(Column("services", _("Service")))

    def row(load: LoadReliability) -> Row:
        points, share, hours = load.single_points_of_failure, load.outage.unavailability, load.outage.hours_per_year
        cells = {
            "load_id": load.load_id,
            "n_plus_1": yes_or_no(load.n_plus_1),
            "single_points": len(points),
            "cut_sets": len(load.cut_sets),
            "unavailability_low": share and share.low,
            "unavailability_high": share and share.high,
            "hours_per_year_low": hours and hours.low,
            "hours_per_year_high": hours and hours.high,
            "storage_hours_per_year": load.outage.storage_hours_per_year,
        }
        if whole:
            cells |= {
                key: named(getattr(load, key)) for key in ("single_points_of_failure", "own_failures", "services")
            }
        else:
            cells["causes"] = sentences(_causes(load, storage))
        return tuple(cells[column.key] for column in columns)

    return Table.lazy(columns, lambda: map(row, loads))


def _causes(load: LoadReliability, storage: bool) -> Iterator[str]:
    if isinstance(load, ServiceReliability):
        yield _("It needs {needs} of {loads}.").format(needs=load.needs, loads=listing(load.loads))
    others = [failures for failures in load.cut_sets if not _is_own(load, failures)]
    if load.cut_sets == ((),):
        yield _("It is not served even before any failure.")
    elif others:
        yield _("Lost with: {cases}.").format(cases=listing(list(map(together, others))))
    if load.own_failures:
        yield _("Its own branch: {ids}.").format(ids=listing(load.own_failures))
    if storage and load.storage_sets:
        yield _("On tanks alone with: {cases}.").format(cases=listing(list(map(together, load.storage_sets)), NAMED))


def _is_own(load: LoadReliability, failures: Failures) -> bool:
    return len(failures) == 1 and failures[0] in load.own_failures


def cut_set_table(loads: Sequence[LoadReliability]) -> Table:
    def rows() -> Iterator[Row]:
        lost, stored, own = _("out of service"), _("on storage"), _("own branch")
        for load in loads:
            for effect, sets in ((lost, load.cut_sets), (stored, load.storage_sets)):
                for failures in sets:
                    yield load.load_id, together(failures), len(failures), own if _is_own(load, failures) else effect

    columns = [
        Column("load_id", _("Load"), element="load"),
        Column("failed", _("Failed"), "reference"),
        Column("order", _("Order"), "count"),
    ]
    return Table.lazy([*columns, Column("effect", _("Effect"))], rows)


def _importance_columns(element: Column) -> list[Column]:
    return [
        element,
        Column("birnbaum", _("Birnbaum"), "number"),
        Column("fussell_vesely", _("Fussell-Vesely"), "number"),
    ]


def element_table(any_load: Outage, loads: Sequence[LoadReliability], demands: Sequence[float]) -> Table:
    """Ranked by size, since the loss of any load counts a small branch as much as a trunk main."""
    affected: dict[str, float] = defaultdict(float)
    for load, demand in zip(loads, demands, strict=True):
        if hours := load.outage.hours_per_year:
            for each in load.outage.importance or ():
                affected[each.element] += (each.fussell_vesely or 0.0) * hours.low * HOUR * demand
    columns = _importance_columns(Column("element", _("Element"), element="either"))
    rows = [
        (each.element, each.birnbaum, each.fussell_vesely, affected[each.element]) for each in any_load.importance or ()
    ]
    size = Column("affected_volume_per_year", _("Demand affected a year"), "volume")
    return Table([*columns, size], sorted(rows, key=lambda row: -row[-1]))


def importance_table(loads: Sequence[LoadReliability]) -> Table:
    return Table.lazy(
        [
            Column("load_id", _("Load"), element="load"),
            *_importance_columns(Column("element", _("Element"), "reference")),
        ],
        lambda: (
            (load.load_id, each.element, each.birnbaum, each.fussell_vesely)
            for load in loads
            for each in load.outage.importance or ()
        ),
    )
