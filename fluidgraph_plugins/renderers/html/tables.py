"""Tables as the page draws them."""

from collections.abc import Sequence
from typing import Any

from fluidgraph_core import Status
from fluidgraph_plugins.renderers.html.wording import Wording, column_data
from fluidgraph_plugins.reporting import Column, Section, Table
from fluidgraph_plugins.reporting.display import SWITCHABLE
from fluidgraph_plugins.reporting.nulls import reasons_for_nulls
from fluidgraph_plugins.reporting.ranking import in_service

_NAMING = {"from": "node", "to": "node", "node": "node", "valve": "valve"}
_VALVE_TYPES = ("prv", "psv", "fcv", "tcv", "pbv", "gpv", "pcv")
_JOINED_TYPES = ("inline_pump", "expansion_vessel")


def table_data(table: Table, wording: Wording) -> list[dict[str, Any]]:
    return [_column(table, at, wording) for at in range(len(table.columns))]


def rows_that_matter(section: Section) -> int:
    """How many of a table's first rows hold all that fails. Neither the screen nor paper stops short of them."""
    if not (table := section.table):
        return 0
    at = next((at for at, column in enumerate(table.columns) if column.kind == "status"), None)
    if at is None or section.whole:
        return 0 if section.detail and not section.whole else len(table.rows)
    statuses = enumerate((row[at] for row in table.rows), 1)
    return max((count for count, each in statuses if each not in Status.__members__ or not in_service(each)), default=0)


def _column(table: Table, at: int, wording: Wording) -> dict[str, Any]:
    column, values = table.columns[at], [row[at] for row in table.rows]
    if column.key == "type":
        values = list(map(_type_in_words, values))
    names = column.element or _NAMING.get(column.key) or ("either" if column.kind == "reference" else None)
    return column_data(column, values, wording) | {
        "key": column.key,
        "kind": "number" if column.numeric else column.kind,
        "minor": column.minor or (column.detail and all(value in (None, "") for value in values)),
        "names": names,
        "refers": column.kind == "reference",
        "title": wording.restate(column.title),
        "unit": wording.label(column),
        "ranks": _ranks(column, values),
        "statuses": [each if each in Status.__members__ else None for each in values]
        if column.kind == "status"
        else None,
        "hours": [each / 3600 if isinstance(each, int | float) else None for each in values]
        if column.kind == "time"
        else None,
        "prefixed": _prefixed(values, wording) if names else {},
        "reasons": reasons_for_nulls(table, at),
    }


def _type_in_words(name: Any) -> Any:
    """In English a type is its name in the file, such as `expansion_vessel` or `prv`."""
    return name.upper() if name in _VALVE_TYPES else name.replace("_", " ") if name in _JOINED_TYPES else name


def _prefixed(values: Sequence[Any], wording: Wording) -> dict[int, str]:
    """By row: the reference for which its cell has words, such as `link:60`."""
    named = ((row, value) for row, value in enumerate(values) if isinstance(value, str) and ":" in value)
    return {row: str(value) for row, value in named if value not in wording.ids}


def _ranks(column: Column, values: Sequence[Any]) -> list[int | None] | None:
    """What a column sorts by, where that is not its cells. A cell with no value has no rank."""
    if column.kind == "status":
        return [Status.__members__.get(value) for value in values]
    if not column.numeric or column.kind in SWITCHABLE:
        return None
    numbers = sorted({value for value in values if not isinstance(value, str | None)})
    return list(map({number: rank for rank, number in enumerate(numbers)}.get, values))
