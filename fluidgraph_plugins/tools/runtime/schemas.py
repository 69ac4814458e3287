"""JSON Schema for a tool's arguments, and the shapes in which providers want it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from attrs import NOTHING, fields, fields_dict, has, resolve_types

from fluidgraph_core.tools import Tool

Schema = dict[str, Any]
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
MOST_UNIONS, MOST_STRICT_TOOLS = 16, 20
"""Anthropic's limits for all the strict tools of a request. A nullable argument is a union."""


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
        strict = {"type": "string", "description": f"{schema.get('description', '')} As JSON text.".lstrip()}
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


def _anthropic(tool: Tool, schema: Schema) -> Schema:
    return {"name": tool.name, "description": _flowed(tool.description), "input_schema": schema}


def _openai(tool: Tool, schema: Schema) -> Schema:
    function = {"name": tool.name, "description": _flowed(tool.description), "parameters": _strict(schema)}
    return {"type": "function", "function": function | {"strict": True}}


def _lenient_openai(tool: Tool, schema: Schema) -> Schema:
    function = {"name": tool.name, "description": _flowed(tool.description), "parameters": schema}
    return {"type": "function", "function": function}


def _mcp(tool: Tool, schema: Schema) -> Schema:
    return {
        "name": tool.name,
        "description": _flowed(tool.description),
        "inputSchema": schema,
        "annotations": {"readOnlyHint": tool.risk == "read", "openWorldHint": False},
    }


FORMATS: dict[str, Callable[[Tool, Schema], Schema]] = {
    "anthropic": _anthropic,
    "openai": _openai,
    "openai-lenient": _lenient_openai,
    "mcp": _mcp,
}


def definitions(tools: Iterable[Tool], format: str) -> list[Schema]:
    """A model reads them all together, so an argument that several tools share is described by the first alone.

    One that is marked `listed_once` is not even named again, though every tool that has it still takes it.
    """
    described: list[tuple[str, Schema]] = []
    found = []
    for tool in tools:
        schema, properties = dict(schema_of(tool.arguments)), {}
        for name, each in schema["properties"].items():
            if (name, each) not in described:
                properties[name] = each
                described.append((name, each))
            elif not fields_dict(tool.arguments)[name].metadata.get("listed_once"):
                properties[name] = _bare(each)
            elif format != "openai":
                schema.pop("additionalProperties", None)
        if not schema["required"] and format == "mcp":
            del schema["required"]
        found.append(FORMATS[format](tool, schema | {"properties": properties}))
    return found


def _bare(schema: Schema) -> Schema:
    kept = {key: schema[key] for key in schema if key not in ("description", "minimum", "exclusiveMinimum")}
    return kept | {"additionalProperties": True} if is_free_form(schema) else kept


def for_any_endpoint(tools: Sequence[Tool]) -> list[Schema]:
    """In OpenAI's shape, and strict only within Anthropic's limits, since a gateway may pass them on to it."""
    strict = definitions(tools, "openai")
    unions = sum(_unions(each["function"]["parameters"]) for each in strict)
    return strict if unions <= MOST_UNIONS and len(tools) <= MOST_STRICT_TOOLS else definitions(tools, "openai-lenient")


def _unions(schema: Schema) -> int:
    inner = [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]
    return isinstance(schema["type"], list) + sum(map(_unions, inner))


def _flowed(text: str) -> str:
    return " ".join(text.split())
