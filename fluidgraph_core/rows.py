"""One reading of every value in a document, shared by all checks and by the model."""

import math
import unicodedata
from collections.abc import Mapping
from typing import Any

from attrs import define

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.keys import Key
from fluidgraph_core.schema import CURVE_DIMENSIONS, LINK_TABLES, ROW_TABLES, SINGLE_TABLES, Schema
from fluidgraph_core.units import Dimension, to_si


@define
class Row:
    path: KeyPath
    type: str | None
    raw: Mapping[str, Any]
    """As written."""
    values: dict[str, Any]
    """The usable values alone: in SI units, keywords in lower case, `[defaults]` filled in."""


@define
class Misfit:
    """A value that its key cannot take."""

    path: KeyPath
    key: Key | None
    value: Any
    cause: Exception


class Rows(dict[str, list[Row]]):
    """The rows of each table. A table such as `[fluid]` has exactly one."""

    def __init__(self, tables: Mapping[str, Any], schema: Schema, min_pressure: float | str | None) -> None:
        self.misfits: list[Misfit] = []
        self._schema = schema
        self._density: float | None = None
        for table in SINGLE_TABLES:
            self[table] = [self._row((table,), table, None, tables.get(table, {}))]
            self._density = self["fluid"][0].values.get("density")
        defaults = {kind: dict(values) for kind, values in tables.get("defaults", {}).items()}
        if min_pressure is not None:
            defaults.setdefault("load", {})["min_pressure"] = min_pressure
        marks = {name: value for name, value in defaults.get("load", {}).items() if name.startswith("min_")}
        defaults["junction"] = marks | defaults.get("junction", {})
        for table in ROW_TABLES:
            self[table] = []
            for index, raw in enumerate(tables.get(table, ())):
                kind = str(raw.get("type", LINK_TABLES.get(table, ""))).lower() or None
                row = self._row((table, index), table, kind, defaults.get(kind, {}) | raw)
                row.raw = raw
                self[table].append(row)

    def _row(self, path: KeyPath, table: str, kind: str | None, raw: Mapping[str, Any]) -> Row:
        keys, values = self._schema.keys(table, kind), {}
        for name, value in raw.items():
            try:
                values[name] = self._value(keys[name], value, kind)
            except (KeyError, TypeError, ValueError) as cause:
                self.misfits.append(Misfit((*path, name), keys.get(name), value, cause))
        return Row(path, kind, raw, values)

    def _value(self, key: Key, value: Any, kind: str | None) -> Any:
        match key.form:
            case "number":
                return self._number(value, key.dimension)
            case "id":
                return unicodedata.normalize("NFC", value)
            case "choice":
                return value.lower()
            case "curve":
                across, up = CURVE_DIMENSIONS[kind or ""]
                return [(self._number(x, across), self._number(y, up)) for x, y in value]
            case "demands":
                return [self._row((), "demands", None, item).values for item in value]
        return value

    def _number(self, value: Any, dimension: Dimension) -> float:
        number = to_si(value, dimension, self._density) if isinstance(value, str) else float(value)
        if not math.isfinite(number):
            raise ValueError(value)
        return number
