"""From what a model sent to a tool's typed arguments, or to every mistake in them at once."""

import json
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from cattrs.preconf.json import make_converter

from fluidgraph_core import Diagnostic, InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.tools import Tool
from fluidgraph_plugins.tools.runtime.schemas import Schema, is_free_form, schema_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

_converter = cache(make_converter)


def parse_arguments(tool: Tool, given: object) -> Any:
    """`given` is an object or its JSON text."""
    from jsonschema import Draft202012Validator

    schema = schema_of(tool.arguments)
    try:
        values = _plain(json.loads(given.strip() or "{}") if isinstance(given, str) else given, schema)
    except (ValueError, RecursionError) as error:
        message = _("The arguments are not valid JSON: {cause}.").format(cause=error)
        raise InputError([invalid(None, message, _("Send one complete JSON object."))]) from None
    values = {} if values is None else values
    errors = Draft202012Validator(schema).iter_errors(values)
    if mistakes := {mistake.field: mistake for error in errors for mistake in _mistakes(error)}:
        raise InputError(mistakes.values())
    return _converter().structure(values, tool.arguments)


def invalid(name: str | None, message: str, suggestion: str | None) -> Diagnostic:
    return Diagnostic("invalid_arguments", "error", message, field=name, suggestion=suggestion)


def _plain(value: Any, schema: Schema) -> Any:
    """As JSON Schema expects it. A null stands for an argument left out, and a free-form object may come as text."""
    if isinstance(value, str) and is_free_form(schema):
        value = json.loads(value.strip() or "{}")
    if isinstance(value, Mapping):
        known = schema.get("properties", {})
        return {name: _plain(item, known.get(name, {})) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item, schema.get("items", {})) for item in value]
    return None if type(value) in (int, float) and not abs(value) <= sys.float_info.max else value  # of no type


def _mistakes(error: "ValidationError") -> Iterator[Diagnostic]:
    """In the reader's language, and without quoting the value, which may be a whole network."""
    schema: Any = error.schema
    sent: Any = error.instance
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.path).lstrip(".")
    known, prefix = schema.get("properties", {}), name and f"{name}."
    if error.validator == "required":
        for key in (key for key in schema["required"] if key not in sent):
            message = _("The argument '{name}' is missing.").format(name=prefix + key)
            yield invalid(prefix + key, message, known[key].get("description"))
    elif error.validator == "additionalProperties":
        choices = _("Choose one of: {names}.").format(names=listing(list(known), 50))
        for key in (f"{prefix}{key}" for key in sent if key not in known):
            yield invalid(key, _("There is no argument '{name}'.").format(name=key), choices)
    else:
        message = _("'{name}' must keep to this JSON Schema: {rule}.")
        rule = json.dumps({error.validator: error.validator_value})
        yield invalid(name or None, message.format(name=name or "arguments", rule=rule), schema.get("description"))
