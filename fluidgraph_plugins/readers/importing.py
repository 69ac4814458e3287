"""`[network] import`: a TOML file, or plain data, laid over an .inp file, which stays as the utility keeps it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from attrs import evolve

from fluidgraph_core import Diagnostic, Document, InputError, Overlay, Parsed, Place, Source
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import LINK_TABLES, Schema, location_of
from fluidgraph_core.interpreter import normal
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names, did_you_mean
from fluidgraph_plugins.advice import with_cause
from fluidgraph_plugins.readers._changing import changed, merged
from fluidgraph_plugins.readers._text import fault_at

_IMPORT = ("network", "import")
_DEFINING = {"nodes": {"type"}} | {table: {"from", "to"} for table in LINK_TABLES}
"""A row with none of these keys can only be meant to change an element."""


def with_import(document: Document, source: Source) -> Parsed:
    wrapper, network = document.parsed, document.tables.get("network")
    if not isinstance(network, Mapping) or network.get("import") is None:
        return wrapper
    version = source.options.get("epanet_version") or network.get("epanet_version")
    try:
        imported = source.read(_target(network["import"], source), epanet_version=version)
    except InputError as error:
        at = wrapper.locate(_IMPORT)
        faults = [
            fault_at(at, fault.code, fault.message, fault.suggestion or "", location_of(_IMPORT), "import")
            if at and fault.line is None
            else fault
            for fault in error.diagnostics
        ]
        raise InputError([*wrapper.diagnostics, *faults]) from None
    merge = _Merge(imported, wrapper)
    merge.tables["network"] = {
        **merge.tables["network"],
        "import": str(network["import"]),
        "epanet_version": version and str(version),
    }
    return evolve(wrapper, tables=merge.tables, locate=merge.locate, diagnostics=tuple(merge.diagnostics))


overlay = Overlay("import", with_import, priority=1)


def _target(name: object, source: Source) -> Path:
    """Only an .inp file can be imported. Since that imports nothing, there are no cycles."""
    if not isinstance(name, str | PurePath) or Path(name).suffix.lower() != ".inp" or "\0" in str(name):
        advice = _('Name it relative to this file, as in import = "town.inp".')
        raise InputError.of("invalid_import", _("Only one .inp file can be imported."), advice)
    return source.path.parent / name if source.path else Path(name)


class _Merge:
    """Imported rows keep their order. A row with the id of one changes it, and any other row is added."""

    def __init__(self, imported: Parsed, wrapper: Parsed) -> None:
        self._imported, self._wrapper, self._schema = imported, wrapper, Schema()
        self._wrapper_rows: dict[KeyPath, KeyPath] = {}
        """For each merged row that the wrapper adds or changes, its path in the wrapper."""
        self.diagnostics = [*wrapper.diagnostics, *imported.diagnostics]
        self.tables = merged(imported.tables, wrapper.tables)
        for table, rows in wrapper.tables.items():
            if isinstance(rows, list | tuple) and isinstance(imported.tables.get(table, []), list):
                self.tables[table] = self._merged_rows(table, rows)

    def _merged_rows(self, table: str, added: Sequence[Any]) -> list[Any]:
        rows = list(self._imported.tables.get(table, ()))
        unchanged = {row["id"]: index for index, row in enumerate(rows) if "id" in row}
        known = Names(unchanged)
        for position, row in enumerate(added):
            name = row.get("id") if isinstance(row, dict) else None
            if self._is_stray(table, row):
                self.diagnostics.append(self._fault_of_stray(table, position, row["id"], known))
                continue
            index = unchanged.pop(normal(str(name)), len(rows)) if name is not None else len(rows)
            self._wrapper_rows[table, index] = table, position
            if index == len(rows):
                rows.append(row)
            else:
                change = _as_change(rows[index], row)
                rows[index] = changed(self._still_applying(table, rows[index], change), change)
        return rows

    def _is_stray(self, table: str, row: Any) -> bool:
        """Whether a row defines no element, and has the id of none that is imported or that a new link ends at."""
        if table not in _DEFINING or not isinstance(row, dict) or not isinstance(row.get("id"), str):
            return False
        return _DEFINING[table].isdisjoint(row) and normal(row["id"]) not in self._ids[table]

    @cached_property
    def _ids(self) -> dict[str, set[str]]:
        ids = {table: {row.get("id") for row in self._imported.tables.get(table, ())} for table in _DEFINING}
        for table in LINK_TABLES:
            for link in links if isinstance(links := self._wrapper.tables.get(table), list | tuple) else ():
                ids["nodes"] |= {normal(str(link.get(end))) for end in ("from", "to") if isinstance(link, dict)}
        return ids

    def _fault_of_stray(self, table: str, position: int, name: str, known: Names) -> Diagnostic:
        path = (table, position, "id")
        if home := next((other for other, ids in self._ids.items() if normal(name) in ids), None):
            advice = _("Move this row to [[{table}]].").format(table=home)
        else:
            near = known.nearest(name)
            advice = with_cause(did_you_mean(near), name, *near[:1])
        message = _("The imported file has no '{id}' among its {table}.").format(id=name, table=table)
        return fault_at(self._wrapper.locate(path), "invalid_import", message, advice, location_of(path), "id")

    def _still_applying(self, table: str, old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
        keys = set(old)
        if isinstance(kind := new.get("type"), str) and kind.lower() != old.get("type"):
            keys &= self._schema.keys(table, kind.lower()).keys() - {"setting"}
        return {key: value for key, value in old.items() if key in keys}

    def locate(self, path: KeyPath) -> Place | None:
        """The place in whichever file has more of the path; in the wrapper if both have as much."""
        own = path
        if path[:2] in self._wrapper_rows:
            own = self._wrapper_rows[path[:2]] + path[2:]
        elif len(path) > 1 and isinstance(path[1], int) and _depth(self._imported.tables, path) > 1:
            return self._imported.locate(path)
        if _depth(self._wrapper.tables, own) >= _depth(self._imported.tables, path):
            return self._wrapper.locate(own)
        return self._imported.locate(path)


def _as_change(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """A junction with a demand is a load already. To call it one, with no flow of its own, keeps that demand."""
    called_load = str(new.get("type")).strip().lower() == "load" and "required_flow" not in new
    return new | {"type": "junction"} if called_load and (old.get("demand") or old.get("demands")) else new


def _depth(value: Any, path: KeyPath) -> int:
    """How many steps of a path exist."""
    for depth, step in enumerate(path):
        try:
            value = value[step]
        except (LookupError, TypeError):
            return depth
    return len(path)
