"""Workflow commands of GitHub Actions, which show each finding on its line of a pull request."""

from collections.abc import Iterator
from typing import Any

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.renderers._findings import verdict_of
from fluidgraph_plugins.reporting.terminal import printable

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def _render(result: Any, options: RenderOptions) -> Iterator[str]:
    data = verdict_of(result, options)
    for found in (*data["errors"], *data["warnings"]):
        given = {"file": found["file"], "line": found["line"], "col": found["column"], "title": found["code"]}
        properties = ",".join(f"{name}={_escaped(str(value), _IN_PROPERTY)}" for name, value in given.items() if value)
        text = _escaped(sentences([found["message"], found["suggestion"]]), _IN_MESSAGE)
        yield f"::{found['severity']} {properties}::{text}\n"
    for file in data.get("settings", ()):
        yield f"::notice::{_escaped(_('Settings: {file}.').format(file=file), _IN_MESSAGE)}\n"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return printable(text.translate(str.maketrans(escapes)))


renderer = Renderer("github", _render)
