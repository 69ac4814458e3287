"""From what a model sent to a tool's typed arguments, or to every mistake in them at once."""

import json
import math
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from cattrs import Converter
from cattrs.preconf.json import make_converter

from fluidgraph_core import Diagnostic, InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.tools import Tool
from fluidgraph_plugins.tools.runtime.schemas import Schema, schema_of, types_of


def parse_arguments(tool: Tool, given: object) -> Any:
    """`given` is an object or its JSON text. A null stands for an argument left out."""
    try:
        values = _without_nulls(json.loads(given.strip() or "{}") if isinstance(given, str) else given)
    except (ValueError, RecursionError) as error:
        message = _("The arguments are not valid JSON: {cause}.").format(cause=error)
        raise InputError([invalid(None, message, _("Send one complete JSON object."))]) from None
    values = {} if values is None else values
    if mistakes := list(_mistakes(schema_of(tool.arguments), values, "")):
        raise InputError(mistakes)
    return _converter().structure(values, tool.arguments)


def invalid(name: str | None, message: str, suggestion: str | None) -> Diagnostic:
    return Diagnostic("invalid_arguments", "error", message, field=name, suggestion=suggestion)


@cache
def _converter() -> Converter:
    return make_converter()


def _without_nulls(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value


def _mistakes(schema: Schema, value: Any, name: str) -> Iterator[Diagnostic]:
    if wrong := _bad_value(schema, value, name or "arguments"):
        yield invalid(name or None, wrong, schema.get("description"))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _mistakes(schema["items"], item, f"{name}[{index}]")
    elif isinstance(value, dict):
        known, prefix = schema["properties"], name and f"{name}."
        for key in schema["required"]:
            if key not in value:
                message = _("The argument '{name}' is missing.").format(name=prefix + key)
                yield invalid(prefix + key, message, known[key].get("description"))
        for key, item in value.items():
            if key in known:
                yield from _mistakes(known[key], item, prefix + key)
            else:
                message = _("There is no argument '{name}'.").format(name=f"{prefix}{key}")
                yield invalid(f"{prefix}{key}", message, _choose_from(list(known)))


def _bad_value(schema: Schema, value: Any, name: str) -> str | None:
    if not any(_is(kind, value) for kind in types_of(schema)):
        return _("'{name}' must be of JSON type {types}.").format(name=name, types=" | ".join(types_of(schema)))
    if value not in schema.get("enum", [value]):
        return _("'{name}' must be one of: {choices}.").format(name=name, choices=listing(schema["enum"], 50))
    low, high = schema.get("minimum", -math.inf), schema.get("maximum", math.inf)
    if _is("number", value) and not low <= value <= high:
        return _("'{name}' must lie within {range}.").format(name=name, range=f"[{low}, {high}]")
    return None


def _is(kind: str, value: Any) -> bool:
    if kind in ("number", "integer"):
        finite = type(value) in (int, float) and abs(value) <= sys.float_info.max
        return finite and (kind == "number" or value == int(value))
    return isinstance(value, {"string": str, "boolean": bool, "array": list, "object": dict}[kind])


def _choose_from(names: list[str]) -> str:
    return _("Choose one of: {names}.").format(names=listing(names, 50))
