"""One reading of every value in a document, shared by all checks and by the model."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from attrs import evolve

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import (
    LINK_TABLES,
    ROW_TABLES,
    RULE_PARTS,
    SINGLE_TABLES,
    TABLES,
    TYPE_DEPENDENT,
    TYPES,
    Row,
    Rows,
)
from fluidgraph_core.document.document import Document
from fluidgraph_core.interpreter import bad_values
from fluidgraph_core.interpreter.defaults import Defaults
from fluidgraph_core.interpreter.values import ValueReader, is_list, normal, plain_test
from fluidgraph_core.interpreter.variants import apply_length, read_variants
from fluidgraph_core.model import ATTRIBUTES, LARGEST
from fluidgraph_core.model.keys import Key

_IN_UNITS_OF_OTHERS = {"when": ("value", "tolerance"), **dict.fromkeys(("controls", "then", "else"), ("setting",))}
"""Keys whose units follow from the link or the attribute that their row names."""
_MANY_ROWS = 20
"""With fewer, as in the check of one scenario, setting up the quick test costs more than it saves."""


class InterpretedRows(Rows):
    def __init__(self, document: Document) -> None:
        written, schema = document.tables, document.schema
        self._schema, self._reader = schema, ValueReader(schema)
        self.strays: dict[str, set[str]] = {}
        """For each table with rows that could not be read, the ids that those might have."""
        tables = {name: table for name, table in (self._reader.mapping(written, ()) or {}).items() if table is not None}
        if () in self._reader.bad_values:
            self.strays["nodes"] = set()
        for table in SINGLE_TABLES:
            self[table] = [self._section((table,), tables.get(table, {}))]
            self._reader.density = self["fluid"][0].values.get("density")
        self._reader.emitter_exponent = self["network"][0].values.get("emitter_exponent", 0.5)
        self._defaults = Defaults(tables.get("defaults", {}), document.pass_marks, schema, self._reader)
        self["defaults"] = self._defaults.sections
        self["plugins"] = list(self._plugin_settings(tables.get("plugins", {})))
        for name in tables:
            if name not in TABLES:
                self._set_aside(str(name), tables[name])
        for table in ROW_TABLES:
            self[table] = list(self._rows(table, tables.get(table, ())))
        self.links = [row for table in LINK_TABLES for row in self[table]]
        for part in RULE_PARTS:
            self[part] = [row for rule in self["rules"] if part in rule.values for row in self._items(rule, part)]
        for table, names in _IN_UNITS_OF_OTHERS.items():
            for row, name in product(self[table], names):
                self._read_late(row, self._schema.keys(table)[name])
        self.variants = read_variants(self["scenarios"], self.references, schema, self._reader)
        self.bad_values = self._reader.bad_values

    def _section(self, path: tuple[str, ...], written: Any) -> Row:
        keys = self._schema.keys(".".join(path))
        if (raw := self._reader.mapping(written, path)) is None:
            return Row(path, None, {}, {}, frozenset(keys))
        return Row(path, None, raw, *self._reader.table(keys, raw, path))

    def _plugin_settings(self, written: Any) -> Iterator[Row]:
        for name, raw in (self._reader.mapping(written, ("plugins",)) or {}).items():
            path = ("plugins", str(name))
            yield self._section(path, raw) if name in self._schema.plugins else Row(path, None, {}, {})

    def _set_aside(self, name: str, written: Any) -> None:
        """Note an unknown table, and keep the rules from missing what it holds."""
        meant = self._reader.unknown(bad_values.UnknownTable, (name,), written, TABLES)
        for table, rows in self.items():
            if table in SINGLE_TABLES:
                rows[0].faulty |= set(written if isinstance(written, Mapping) else [name])
        if meant == "defaults" and isinstance(written, Mapping):
            self._defaults.doubt(written)
        if ids := _ids_in(written):
            for table in [meant] if meant in ROW_TABLES else ROW_TABLES:
                self.strays.setdefault(table, set()).update(ids)

    def _rows(self, table: str, written: Any) -> Iterator[Row]:
        if not is_list(written):
            self._reader.note(bad_values.BadValue((table,), written, bad_values.NotRows))
            self.strays.setdefault(table, set()).update(_ids_in(written))
            return
        # A row that needs no reading is not copied, so from here on nothing may change its values in place.
        kinds = TYPES.get(table, ()) if len(written) >= _MANY_ROWS else ()
        tests = {kind: plain_test(self._schema.keys(table, kind)) for kind in kinds}
        usual = LINK_TABLES.get(table)
        for index, item in enumerate(written):
            kind = item.get("type", usual) if type(item) is dict and "id" in item else None
            if type(kind) is str and kind in tests and tests[kind](item):
                yield self._completed(Row((table, index), kind, item, item), kind)
                continue
            raw = self._reader.mapping(item, (table, index))
            row = None if raw is None else self._row(table, (table, index), raw)
            if row is None or "id" not in row.values:
                self.strays.setdefault(table, set()).update(_ids_in(item))
            if row:
                yield row

    def _row(self, table: str, path: KeyPath, raw: Mapping[str, Any]) -> Row:
        kind = self._type_of(table, raw)
        row = Row(
            path, kind, raw, *self._reader.table(self._schema.keys(table, kind), _readable(table, kind, raw), path)
        )
        if table == "groups":
            apply_length(row, self._reader)
        return self._completed(row, kind) if kind else row

    def _completed(self, row: Row, kind: str) -> Row:
        self._defaults.fill(row, kind)
        if "failure_rate" in row.values:
            apply_length(row, self._reader)
        return row

    def _type_of(self, table: str, raw: Mapping[str, Any]) -> str | None:
        if table not in ("nodes", "valves"):
            return LINK_TABLES.get(table)
        if isinstance(written := raw.get("type"), str):
            return kind if (kind := written.strip().casefold()) in TYPES[table] else None
        keys = self._schema.keys(table)
        misspelt = any(name not in keys and self._reader.meant(str(name), keys) == "type" for name in raw)
        return LINK_TABLES.get(table) if written is None and not misspelt else None

    def _items(self, rule: Row, part: str) -> list[Row]:
        items = [self._row(part, (*rule.path, part, index), raw) for index, raw in enumerate(rule.values[part])]
        rule.values[part] = tuple(item.values for item in items)
        return items

    def _read_late(self, row: Row, key: Key) -> None:
        """Read a value in the units of a premise's attribute, or of the setting of the link that the row names."""
        if (written := row.raw.get(key.name)) is None:
            return
        attribute, fitted = "setting" if key.name == "setting" else row.values.get("attribute"), None
        if attribute and attribute != "setting":
            fitted = evolve(key, dimension=ATTRIBUTES[attribute])
        elif attribute and (link := self.references.links.get(row.values.get("link", ""))) and link.type:
            keys = self._schema.keys(str(link.path[0]), link.type)
            fitted = keys.get("setting") or keys.get("speed")
        if (usable := fitted and self._reader.value(fitted, written, (*row.path, key.name))) is None:
            row.faulty |= {key.name}
        else:
            row.values[key.name] = usable


def _readable(table: str, kind: str | None, raw: Mapping[str, Any]) -> Mapping[str, Any]:
    """A row less the values whose units are not known yet."""
    waiting = None if kind else TYPE_DEPENDENT if table == "valves" else _IN_UNITS_OF_OTHERS.get(table)
    return {name: value for name, value in raw.items() if name not in waiting} if waiting else raw


def _ids_in(written: Any) -> set[str]:
    """Whatever might be the id of a row in something of the wrong shape, such as `[nodes.J1]` or `name = "J1"`."""
    found = set()
    for item in written if is_list(written) else [written]:
        for part in (*item, *item.values()) if isinstance(item, Mapping) else [item]:
            for name in part if is_list(part) else [part]:
                if isinstance(name, str) or (isinstance(name, int) and abs(name) < LARGEST):
                    found.add(normal(str(name)))
    return found
