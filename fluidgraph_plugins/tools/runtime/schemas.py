"""JSON Schema for a tool's arguments, and the shapes in which providers want it."""

from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from attrs import NOTHING, fields, has, resolve_types

from fluidgraph_core.tools import Tool

Schema = dict[str, Any]
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


@cache
def schema_of(annotation: Any) -> Schema:
    """For an attrs class, a scalar, a `Literal` of strings, a list, tuple or `Mapping`, or a union of scalars."""
    origin, members = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        schemas = [schema_of(member) for member in members if member is not NoneType]
        return schemas[0] if len(schemas) == 1 else {"type": [schema["type"] for schema in schemas]}
    if origin is Literal:
        return {"type": "string", "enum": list(members)}
    if origin in (list, tuple):
        return {"type": "array", "items": schema_of(members[0])}
    if origin is Mapping:
        return {"type": "object", "additionalProperties": members[1] is Any or schema_of(members[1])}
    if has(annotation):
        arguments = [each for each in fields(resolve_types(annotation)) if each.metadata.get("schema", {}) is not None]
        return {
            "type": "object",
            "properties": {each.name: schema_of(each.type) | each.metadata.get("schema", {}) for each in arguments},
            "required": [each.name for each in arguments if each.default is NOTHING],
            "additionalProperties": False,
        }
    return {"type": JSON_TYPES[annotation]}


def types_of(schema: Schema) -> list[str]:
    return schema["type"] if isinstance(schema["type"], list) else [schema["type"]]


def is_free_form(schema: Schema) -> bool:
    """Whether it is an object whose keys are the caller's own."""
    return bool(schema.get("additionalProperties"))


def _strict(schema: Schema, optional: bool = False) -> Schema:
    """OpenAI's strict mode requires every property, so an optional one may be null."""
    strict = dict(schema)
    if is_free_form(schema):  # which strict mode cannot describe
        strict = {"type": "string", "description": f"{schema.get('description', '')} Send the object as JSON text."}
    if "items" in schema:
        strict["items"] = _strict(schema["items"])
    if "properties" in schema:
        properties = schema["properties"]
        strict["properties"] = {name: _strict(properties[name], name not in schema["required"]) for name in properties}
        strict["required"] = list(properties)
    if optional:
        strict["type"] = [*types_of(strict), "null"]
        if "enum" in schema:
            strict["enum"] = [*schema["enum"], None]
    return strict


def _anthropic(tool: Tool) -> Schema:
    return {"name": tool.name, "description": tool.description, "input_schema": schema_of(tool.arguments)}


def _openai(tool: Tool) -> Schema:
    parameters = _strict(schema_of(tool.arguments))
    function = {"name": tool.name, "description": tool.description, "parameters": parameters, "strict": True}
    return {"type": "function", "function": function}


def _mcp(tool: Tool) -> Schema:
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": schema_of(tool.arguments),
        "annotations": {"readOnlyHint": tool.risk == "read", "openWorldHint": False},
    }


FORMATS: dict[str, Callable[[Tool], Schema]] = {"anthropic": _anthropic, "openai": _openai, "mcp": _mcp}
