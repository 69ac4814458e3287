"""The `group` column of a table, which makes its elements members of groups."""

import re
from collections.abc import Mapping
from typing import Any

from fluidgraph_core.interpreter import normal
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.suggestions import Names, did_you_mean, folded
from fluidgraph_plugins.readers.data.cells import NOTHING, ids_in
from fluidgraph_plugins.readers.data.columns import ElementColumns
from fluidgraph_plugins.readers.data.elements import Element, Elements
from fluidgraph_plugins.readers.data.sheets import Record

_HEADINGS = ("group", "groups", "group_id")


def join_groups(elements: Elements, table: ElementColumns, rows: Mapping[Element, list[Record]]) -> None:
    """A group that the network file lacks is added, without rates."""
    column = _column(table)
    if column is None or (groups := _Groups.of(elements, table, column)) is None:
        return
    shared = elements.by_id("link").keys() & elements.by_id("node").keys()
    unable: list[Record] = []
    for element, records in rows.items():
        id = normal(elements.row(element)["id"])
        for record in (record for record in records if record.cells[column].lower() not in NOTHING):
            if table.kind == "node" and elements.type_of(element) not in SOURCE_TYPES:
                unable.append(record)
            else:
                groups.add(f"{table.kind}:{id}" if id in shared else id, record)
    if unable:
        message = _("Only links and sources fail with a group, so for junctions and loads this is just carried along.")
        advice = _("Give the group to the links that lead to them, or give the column another heading.")
        table.report(unable[0], column, message, advice, "unused_data", "warning")


def lists_members(table: ElementColumns) -> bool:
    """Whether it holds ids and groups alone, so that an element may have a row for each of its groups."""
    return not table.stating and table.others == [_column(table)]


def check_rates_by_group(table: ElementColumns) -> None:
    """For a table without ids, in which the column picks elements."""
    rates = any(table.headings[column].name in ("failure_rate", "repair_time") for column in table.stating)
    if rates and (column := _column(table)) is not None:
        message = _("These rates go to each member by itself, and not to the failure of its group as a whole.")
        advice = _("State a group's own failure_rate and repair_time under [[groups]].")
        table.report(table.sheet.header, column, message, advice, "unused_data", "warning")


def _column(table: ElementColumns) -> int | None:
    return next((column for column in table.others if table.headings[column].name in _HEADINGS), None)


class _Groups:
    def __init__(self, elements: Elements, table: ElementColumns, column: int, rows: list[dict[str, Any]]) -> None:
        self._elements, self._table, self._column, self._rows = elements, table, column, rows
        self._index = {normal(str(row.get("id"))): index for index, row in enumerate(rows)}
        self._stated = Names(self._index)
        self._spellings = {folded(name): name for name in self._index}
        self._bare: dict[str, str] = {}
        self._members = {(index, str(member)) for index, row in enumerate(rows) for member in row["members"]}

    @classmethod
    def of(cls, elements: Elements, table: ElementColumns, column: int) -> "_Groups | None":
        """None where the file's own have the wrong shape, of which the validators speak."""
        written = elements.tables.get("groups") or []
        if not isinstance(written, list) or not all(
            isinstance(row, Mapping) and isinstance(row.get("members") or [], list | tuple) for row in written
        ):
            return None
        return cls(elements, table, column, [{**row, "members": [*(row.get("members") or ())]} for row in written])

    def add(self, member: str, record: Record) -> None:
        cell = normal(record.cells[self._column])
        for name in [cell] if cell in self._index else ids_in(cell):
            name = name if name in self._index else self._spellings.get(folded(name)) or self._new(name, record)
            if (self._index[name], member) not in self._members:
                self._members.add((self._index[name], member))
                self._rows[self._index[name]]["members"].append(member)
        self._elements.tables["groups"] = self._rows

    def _new(self, name: str, record: Record) -> str:
        # A group that a stray space or hyphen splits in two would look like redundancy.
        alike = self._bare.setdefault(re.sub(r"[\W_]", "", folded(name)), name)
        if near := self._stated.nearest(name) or [alike] * (alike != name):
            message = _("The network has no group '{id}', so this row starts a new one.").format(id=name)
            self._table.report(record, self._column, message, did_you_mean(near), "conflicting_data", "warning")
        self._index[name], self._spellings[folded(name)] = len(self._rows), name
        self._elements.added["groups", len(self._rows)] = (self._table, record, self._column)
        self._rows.append({"id": name, "members": []})
        return name
