"""Any document, written out as one TOML file."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from fluidgraph_core import Dimension, Document
from fluidgraph_core.document import LINK_TABLES, ROW_TABLES, Schema

_PREAMBLE = "# Bare numbers are SI: m, m³/s, Pa, s.\n"
_USUAL_UNITS = {Dimension.FLOW: ("L/s", 3), Dimension.PRESSURE: ("kPa", -3), Dimension.POWER: ("kW", -3)}
"""The unit in which engineers read a quantity, and the places by which it moves the decimal point."""
_WIDTH = 100


def toml_of(document: Document, name: str) -> str:
    tables = dict(document.tables)
    for table in tables.keys() & {"nodes", *LINK_TABLES}:
        tables[table] = [_with_units(document.schema, table, row) for row in tables[table]]
    about = {"name": name, **tables.pop("network", {}), "import": None, "data": None, "changed_by_data": None}
    if document.pass_marks:
        defaults = tables.get("defaults", {})
        tables["defaults"] = {**defaults, "load": {**defaults.get("load", {}), **document.pass_marks}}
    return to_toml({"network": {key: value for key, value in about.items() if value is not None}, **tables})


def _with_units(schema: Schema, table: str, row: Mapping[str, Any]) -> dict[str, Any]:
    """Only the decimal point moves, so each value reads back as the very same number."""
    keys, written = schema.keys(table, row.get("type", LINK_TABLES.get(table)).lower()), dict(row)
    for name, value in row.items():
        is_bore = table != "nodes" and name in ("diameter", "roughness")
        unit = ("mm", 3) if is_bore else _USUAL_UNITS.get(keys[name].dimension) if name in keys else None
        if unit and isinstance(value, float) and 1e-30 < abs(value) < 1e30:
            written[name] = f"{Decimal(repr(value)).scaleb(unit[1]).normalize():f} {unit[0]}"
    return written


def to_toml(tables: Mapping[str, Any]) -> str:
    """Settings first, then a block for each row."""
    import tomli_w

    blocks = [_PREAMBLE, tomli_w.dumps({name: table for name, table in tables.items() if name not in ROW_TABLES})]
    for name in ROW_TABLES:
        for row in tables.get(name, ()):
            blocks.append(f"[[{name}]]\n" + "".join(_pair(key, value) + "\n" for key, value in row.items()))
    return "\n".join(blocks)


def _pair(key: str, value: Any) -> str:
    """tomli-w gives each item of an array a line, which would make a column of every curve and pattern."""
    text = _inline(value)
    if isinstance(value, list) and len(text) > _WIDTH:
        text = "[\n" + "".join(f"   {line}\n" for line in _filled([_inline(item) for item in value])) + "]"
    return f"{_spelt(key)} = {text}"


@lru_cache(maxsize=256)
def _spelt(key: str) -> str:
    return _plain(key, 0).removesuffix(" = 0")


def _inline(value: Any) -> str:
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(key, item) for key, item in value.items()) + " }"
    return _plain("_", value).removeprefix("_ = ")


def _plain(key: str, value: Any) -> str:
    import tomli_w

    return tomli_w.dumps({key: value}).removesuffix("\n")


def _filled(items: list[str]) -> Iterator[str]:
    line = ""
    for item in items:
        if line and len(line) + len(item) > _WIDTH:
            yield line
            line = ""
        line += f" {item},"
    yield line
