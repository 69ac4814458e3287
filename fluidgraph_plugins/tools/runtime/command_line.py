"""A tool's arguments as words on a command line."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import click
from attrs import fields_dict

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.tools import Tool
from fluidgraph_plugins.tools.runtime.arguments import invalid
from fluidgraph_plugins.tools.runtime.schemas import Schema, schema_of, types_of

_WORDS = "_words"
_CLICK_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool}


def arguments_from(tool: Tool, words: Sequence[str]) -> dict[str, Any]:
    try:
        values = _context(tool, words).params
    except click.UsageError as error:
        raise _wrong_usage(tool, error.format_message()) from None
    unnamed = values.pop(_WORDS)
    named = {name: value for name, value in values.items() if value not in (None, ())}
    places = [name for name in tool.positional if name not in named]
    if len(unnamed) > len(places):
        raise _wrong_usage(tool, _("'{word}' is one word too many.").format(word=unnamed[len(places)]))
    # Arguments that default to nothing, such as the path, are served last, and from the left.
    served = sorted(places, key=lambda name: fields_dict(tool.arguments)[name].default is None)[: len(unnamed)]
    return named | dict(zip(sorted(served, key=places.index), unnamed, strict=True))


def help_for(tool: Tool) -> str:
    return _context(tool, []).get_help()


def overview(tools: Iterable[Tool]) -> str:
    formatter = click.HelpFormatter()
    formatter.write_dl([(tool.name, tool.description.partition("\n")[0]) for tool in tools])
    return formatter.getvalue().rstrip()


def _context(tool: Tool, words: Sequence[str]) -> click.Context:
    schema = schema_of(tool.arguments)
    places = (name.upper() if name in schema["required"] else f"[{name.upper()}]" for name in tool.positional)
    params: list[click.Parameter] = [click.Argument([_WORDS], nargs=-1, metavar=" ".join(places))]
    params += [_option(name, described) for name, described in schema["properties"].items()]
    command = click.Command(tool.name, params=params, help=tool.description, add_help_option=False)
    return command.make_context(f"fluidgraph tool {tool.name}", list(words))


def _option(name: str, schema: Schema) -> click.Option:
    each = schema.get("items", schema)
    kind = "string" if "string" in types_of(each) else types_of(each)[0]
    return click.Option(
        [f"--{name.replace('_', '-')}"],
        type=_CLICK_TYPES.get(kind, json.loads),
        multiple="items" in schema,
        metavar="|".join(each["enum"]) if "enum" in each else None,
        help=schema.get("description"),
    )


def _wrong_usage(tool: Tool, message: str) -> InputError:
    return InputError([invalid(None, message, _("See: fluidgraph tool {name} --help").format(name=tool.name))])
