"""The scripts and the style of a page, for a file that holds them and for a server that hands them out.

The scripts are JavaScript modules that import each other as `fluidgraph/NAME.js`. An import map says where those are.
"""

import base64
import json
from functools import cache
from importlib.resources import files

from fluidgraph_plugins.renderers.html.words import words

PREFIX = "fluidgraph/"
_STYLES = ("page.css", "map.css", "panel.css", "chart.css", "print.css")


def modules() -> dict[str, str]:
    """The source of each, by its name. `words.js` is made here, in the present language."""
    return _written() | {"words.js": f"export const words = {json.dumps(words())};\n"}


def inline_import_map() -> str:
    """One whose addresses hold the modules themselves."""
    encoded = {name: base64.b64encode(source.encode()).decode() for name, source in modules().items()}
    imports = {PREFIX + name: f"data:text/javascript;base64,{source}" for name, source in encoded.items()}
    return json.dumps({"imports": imports})


def style() -> str:
    return "".join(map(asset, _STYLES))


def asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


@cache
def _written() -> dict[str, str]:
    names = sorted(each.name for each in (files(__package__) / "assets").iterdir())
    return {name: asset(name) for name in names if name.endswith(".js")}
