"""The tables and the chart of a run."""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from fluidgraph_core import Status
from fluidgraph_core.language import _
from fluidgraph_plugins.reporting import Column, Table
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.tables import term
from fluidgraph_plugins.simulation.events import Event
from fluidgraph_plugins.simulation.rows import LoadHistory, TankHistory


def worst_first(loads: Sequence[LoadHistory]) -> list[LoadHistory]:
    def badness(load: LoadHistory) -> tuple[float, ...]:
        lowest = load.lowest_pressure or 0.0
        return load.undelivered_volume or 0.0, load.hours_out or 0.0, Status[load.status], -lowest

    return sorted(loads, key=badness, reverse=True)


def load_table(loads: Sequence[LoadHistory]) -> Table:
    is_never_dry = all(load.dry_at is None for load in loads)
    columns = [
        Column("load_id", _("Load"), element="load"),
        Column("status", _("Worst status"), "status"),
        Column("first_out", _("First out"), "time"),
        Column("hours_out", _("Time out"), "hours"),
        Column("dry_at", _("First dry"), "time", detail=is_never_dry),
        Column("hours_dry", _("Time dry"), "hours", detail=True),
        Column("lowest_pressure", _("Lowest supplied"), "pressure"),
        Column("undelivered_volume", _("Undelivered"), "volume"),
        Column("first_harm", _("Harmed after"), "duration", detail=True),
        Column("first_dry", _("Dry after"), "duration", detail=True),
    ]
    return _table(columns, lambda: worst_first(loads))


def tank_table(tanks: Sequence[TankHistory]) -> Table:
    columns = [
        Column("node_id", _("Tank"), element="node"),
        Column("lowest_level", _("Lowest level"), "length"),
        Column("empty_at", _("Empty at"), "time"),
    ]
    return _table(columns, lambda: sorted(tanks, key=lambda tank: (tank.empty_at is None, tank.empty_at)))


def event_table(events: Sequence[Event]) -> Table:
    columns = [
        Column("time", _("Time"), "time"),
        Column("element", _("Element"), detail=True, element="either"),
        Column("state", _("State"), detail=True),
        Column("cause", _("Cause"), detail=True),
        Column("description", _("What happened")),
    ]
    return _table(columns, lambda: (evolve(each, state=term(each.state), cause=term(each.cause)) for each in events))


def level_table(times: Sequence[float], tanks: Sequence[TankHistory]) -> Table:
    columns = [
        Column("time", _("Time"), "time"),
        Column("node_id", _("Tank"), element="node"),
        Column("level", _("Level"), "length"),
    ]
    return Table.lazy(
        columns, lambda: ((time, tank.node_id, tank.levels[step]) for step, time in enumerate(times) for tank in tanks)
    )


def level_chart(
    times: Sequence[float], tanks: Sequence[TankHistory], bands: Sequence[tuple[float, float, str]] = ()
) -> Chart:
    lines = {tank.node_id: tank.levels for tank in tanks}
    return Chart(Column("time", _("Time"), "time"), Column("level", _("Level"), "length"), times, lines, bands=bands)


def _table(columns: Sequence[Column], rows: Callable[[], Iterable[object]]) -> Table:
    """A time that never came does not apply, and is not unknown."""

    def cell(row: object, column: Column) -> object:
        value = getattr(row, column.key)
        return "" if value is None and column.kind in ("time", "duration") else value

    return Table.lazy(columns, lambda: (tuple(cell(row, column) for column in columns) for row in rows()))
