"""`[defaults.<type>]` and the caller's pass marks: what an element has unless it states otherwise."""

from collections.abc import Iterator, Mapping
from typing import Any

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import ALTERNATIVES, IDENTITY, TABLE_OF_TYPE, TYPE_DEPENDENT, Row, Schema
from fluidgraph_core.interpreter import bad_values
from fluidgraph_core.interpreter.values import ValueReader

OPTION: KeyPath = ("(option)",)
"""Stands for the caller's pass marks, which are written in no file."""

_PASS_MARKS = ("min_pressure", "max_pressure", "min_flow")
_WITH_ALTERNATIVES = frozenset[str]().union(*ALTERNATIVES)


class Defaults:
    def __init__(self, written: Any, pass_marks: Mapping[str, object], schema: Schema, reader: ValueReader) -> None:
        self._schema, self._reader = schema, reader
        self._sections: dict[str, Mapping[str, Any]] = {}
        self._doubtful: dict[str, set[str]] = {kind: set() for kind in TABLE_OF_TYPE}
        self._by_type: dict[str, Row] = {}
        self.sections: list[Row] = []
        for name, raw in (reader.mapping(written, ("defaults",)) or {}).items():
            self._read_section(str(name), raw)
        self._option = Row(OPTION, None, {}, *reader.table(schema.keys("nodes"), pass_marks, OPTION))

    def fill(self, row: Row, kind: str) -> None:
        if kind not in self._by_type:
            self._by_type[kind] = self._combined(kind)
        below = self._by_type[kind]
        if below.values or below.faulty:
            _lay_over(row, below)
            row.origins = below.origins

    def doubt(self, misplaced: Mapping[str, Any]) -> None:
        """Take note of defaults under a wrong name, so that no element is said to lack what they state."""
        for name, written in misplaced.items():
            for kind in [name] if name in TABLE_OF_TYPE else TABLE_OF_TYPE:
                self._doubtful[kind].update(written if isinstance(written, Mapping) else [name])

    def _read_section(self, name: str, written: Any) -> None:
        """Read once for its own sake, so that a fault shows even where no element uses the section."""
        path = ("defaults", name)
        if name not in TABLE_OF_TYPE:
            meant = self._reader.unknown(bad_values.UnknownTable, path, written, TABLE_OF_TYPE)
            self.doubt({meant or name: written})
        elif (raw := self._reader.mapping(written, path)) is not None:
            self._sections[name] = raw = without_identity(raw, path, self._reader)
            kind = None if name == "valve" else name
            own = raw if kind else {key: value for key, value in raw.items() if key not in TYPE_DEPENDENT}
            values, faulty = self._reader.table(self._schema.keys(TABLE_OF_TYPE[name], kind), own, path)
            self._doubtful[name] |= faulty
            self.sections.append(Row(path, name, raw, values, faulty))

    def _combined(self, kind: str) -> Row:
        origins: dict[str, KeyPath] = {}
        combined = Row((), kind, {}, {}, origins=origins)
        for layer in self._layers(kind):
            for key in layer.values:
                if not combined.states(key) and layer.path:
                    origins[key] = (*layer.path, key) if layer.raw else layer.path
            _lay_over(combined, layer)
        return combined

    def _layers(self, kind: str) -> Iterator[Row]:
        """The strongest first."""
        table = TABLE_OF_TYPE[kind]
        keys = self._schema.keys(table, kind)
        if "min_pressure" in keys:
            yield self._option
        sections = {kind: keys.keys()} | ({"valve": keys.keys()} if table == "valves" else {})
        for name, taken in (sections | ({"load": _PASS_MARKS} if kind == "junction" else {})).items():
            raw = {key: value for key, value in self._sections.get(name, {}).items() if key in taken}
            values, faulty = self._reader.table(keys, raw, ("defaults", name))
            doubtful = self._doubtful[name].intersection(taken) - values.keys()
            yield Row(("defaults", name), kind, raw, values, faulty | doubtful)
        yield Row(
            (), kind, {}, {key.name: key.default for key in keys.values() if key.table and key.default is not None}
        )


def without_identity(raw: Mapping[str, Any], path: KeyPath, reader: ValueReader) -> dict[str, Any]:
    for name in IDENTITY.intersection(raw):
        reader.note(bad_values.BadValue((*path, name), raw[name], bad_values.FixedKey))
    return {name: value for name, value in raw.items() if name not in IDENTITY}


def _lay_over(row: Row, below: Row) -> None:
    """Fill a row from another, less what it states itself and the alternatives to that."""
    if not row.faulty and not below.faulty and _WITH_ALTERNATIVES.isdisjoint(below.values):  # most of a large file
        row.values = below.values | row.values
        return
    stated = row.values.keys() | row.faulty
    stated.update(*[group for group in ALTERNATIVES if not stated.isdisjoint(group)])
    row.values = row.values | {key: value for key, value in below.values.items() if key not in stated}
    if below.faulty:
        row.faulty |= below.faulty - stated
