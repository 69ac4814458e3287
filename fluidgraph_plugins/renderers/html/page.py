"""The page itself: the template, with its style, script and data inlined."""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import current_language
from fluidgraph_plugins.renderers.html.contents import Contents
from fluidgraph_plugins.renderers.html.views import overview_of, views_of
from fluidgraph_plugins.renderers.html.words import words
from fluidgraph_plugins.reporting import report_of
from fluidgraph_plugins.reporting.terminal import printable

_ROWS_AT_FIRST = 30
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def page_of(result: Any, options: RenderOptions) -> str:
    whole = report_of(result, options)
    views, overview, contents = list(views_of(whole, options)), overview_of(whole), Contents()
    texts, script = words(), _script()
    maps = [view.map and contents.map_of(view.map, view.report) for view in views]
    shown = [(view, list(contents.sections_of(view.report.all_sections, view.report.display))) for view in views]
    summary = list(contents.sections_of(islice(overview.sections, 1), overview.display)) if overview else []
    held = {"graphs": contents.graphs, "tables": contents.tables, "charts": contents.charts}
    return _template().render(
        language=current_language(),
        words=texts,
        title=(overview or views[0].report).title,
        overview=overview,
        summary=summary,
        views=shown,
        rows_at_first=_ROWS_AT_FIRST if options.top is None else options.top or None,
        style=Markup("".join(_asset(f"{name}.css") for name in ("page", "map", "chart", "print"))),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_packed({"words": texts, "maps": maps, **held}),
    )


def _packed(data: dict[str, Any]) -> str:
    """Deflated and in base 64, the data is a fraction of the size, and no id in it can end its element."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


@cache
def _script() -> str:
    """The modules as one, each after those that it imports. Their top-level names must therefore differ."""

    def needed(name: str) -> Sequence[str]:
        return [*(each for other in _IMPORT.findall(_asset(name)) for each in needed(other)), name]

    return "\n".join(_IMPORT.sub("", _asset(name)) for name in dict.fromkeys(needed("main.js")))


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.from_string(_asset("page.html"))
