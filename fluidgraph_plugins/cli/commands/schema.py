"""`fluidgraph schema`."""

from collections.abc import Mapping
from typing import Any

import click

from fluidgraph_core import Engine, Key
from fluidgraph_core.document import IDENTITY, ITEM_TABLES, ROW_TABLES, SINGLE_TABLES, TABLE_OF_TYPE, TYPES, Schema
from fluidgraph_core.interpreter import UNITS
from fluidgraph_plugins.cli.messages import print_json

Json = dict[str, Any]

_QUANTITY = {"type": "string", "pattern": r"\d.*[^\d\s]"}
_NUMBER = {"anyOf": [{"type": "number"}, _QUANTITY]}
_ID = {"type": "string", "pattern": r"\S"}
_BOUNDS: dict[str, Json] = {"any": {}, "positive": {"exclusiveMinimum": 0}, "non_negative": {"minimum": 0}}
_FORMS: dict[str, Json] = {
    "text": {"type": "string"},
    "texts": {"type": "array", "items": {"type": "string"}},
    "id": _ID,
    "ids": {"type": "array", "items": _ID},
    "flag": {"type": "boolean"},
    "numbers": {"type": "array", "items": _NUMBER},
    "curve": {"type": "array", "items": {"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2}},
    "labels": {"type": "object", "additionalProperties": {"type": "string"}},
    "table": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]},
    "changes": {"type": "object", "additionalProperties": {"$ref": "#/definitions/change"}},
}


@click.command("schema")
@click.pass_obj
def command(engine: Engine) -> None:
    """Print the JSON Schema of a network file for editors, with the keys of the installed plugins."""
    print_json(json_schema(engine.schema))


def json_schema(schema: Schema) -> Json:
    """It refuses no valid file. A key that `[defaults]` or an imported file could supply is therefore optional."""
    defaults = {kind: _table(_settable(schema.keys(TABLE_OF_TYPE[kind], kind))) for kind in TABLE_OF_TYPE}
    defaults["valve"] = _table(_settable(schema.keys("valves")))
    settable = sorted({name for table in TYPES for name in _settable(schema.keys(table))})
    settings = {name: _table(schema.keys(f"plugins.{name}")) for name in schema.plugins}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "FluidGraph network",
        **_closed(
            {table: _table(schema.keys(table)) for table in SINGLE_TABLES}
            | {table: {"type": "array", "items": _row(schema, table)} for table in ROW_TABLES}
            | {"defaults": _closed(defaults), "plugins": {"type": "object", "properties": settings}}
        ),
        "definitions": {
            **{table: _item(schema.keys(table)) for table in ITEM_TABLES},
            "change": {"type": "object", "propertyNames": {"enum": settable}},
        },
    }


def _row(schema: Schema, table: str) -> Json:
    types = TYPES.get(table, ())
    row = _table(schema.keys(table, types[0] if len(types) == 1 else None))
    row["required"] = ["link" if table == "controls" else "id"]
    if len(types) > 1:
        row["allOf"] = [
            {
                "if": {"properties": {"type": {"const": kind}}, "required": ["type"]},
                "then": {"propertyNames": {"enum": list(schema.keys(table, kind))}},
            }
            for kind in types
        ]
    return row


def _item(keys: Mapping[str, Key]) -> Json:
    return _table(keys) | {"required": [name for name, key in keys.items() if key.required]}


def _settable(keys: Mapping[str, Key]) -> dict[str, Key]:
    return {name: key for name, key in keys.items() if name not in IDENTITY}


def _table(keys: Mapping[str, Key]) -> Json:
    return _closed({name: _value(key) for name, key in keys.items()})


def _closed(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _value(key: Key) -> Json:
    unit = f" A bare number is in {UNITS[key.dimension][0]}." if key.dimension in UNITS else ""
    described: Json = {"description": key.doc + unit} | ({} if key.default in (None, ()) else {"default": key.default})
    if key.form == "number":
        return described | {"anyOf": [{"type": "number", **_BOUNDS[key.range]}, _QUANTITY]}
    if key.form == "choice":
        return described | {
            "anyOf": [{"enum": list(key.choices)}, {"type": "string", "pattern": _any_case(key.choices)}]
        }
    if key.form == "row":
        return described | {"allOf": [{"$ref": f"#/definitions/{key.name}"}]}
    if key.form in ("demands", "rows"):
        return described | {"type": "array", "items": {"$ref": f"#/definitions/{key.name}"}}
    return described | _FORMS[key.form]


def _any_case(words: tuple[str, ...]) -> str:
    """JSON Schema's patterns have no flag for it."""
    spelt = ("".join(f"[{letter.lower()}{letter.upper()}]" for letter in word) for word in words)
    return rf"^\s*({'|'.join(spelt)})\s*$"
