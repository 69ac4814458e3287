"""JSON: the whole result in SI units, one row of a table to a line."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from fluidgraph_core import Renderer, RenderOptions

# `indent` would switch the standard library to its slow encoder.
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode


def json_text(data: Any) -> str:
    return _indented(data, "") + "\n"


def _indented(value: Any, margin: str) -> str:
    inner = margin + "  "
    if isinstance(value, dict) and value:
        brackets, parts = "{}", [f"{_encode(str(key))}: {_indented(item, inner)}" for key, item in value.items()]
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        brackets, parts = "[]", [_encode(item) if margin else _indented(item, inner) for item in value]
    else:
        return _encode(value)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{margin}{brackets[1]}"


def _render(result: Any, options: RenderOptions) -> Iterator[str]:
    if not isinstance(result, Sequence):
        yield json_text(result.to_dict())
        return
    yield "["
    for number, each in enumerate(result):  # one at a time, since they may not all fit in memory
        yield f"{',' * bool(number)}\n  {_indented(each.to_dict(), '  ')}"
    yield "\n]\n"


renderer = Renderer("json", _render, (".json",))
