"""HTML: one page that works offline, with the conclusion, a map to explore and tables that sort."""

from typing import Any

from fluidgraph_core import Renderer, RenderOptions


def _render(result: Any, options: RenderOptions) -> str:
    from fluidgraph_plugins.renderers.html.page import page_of  # it brings in jinja2

    return page_of(result, options)


renderer = Renderer("html", _render, (".html", ".htm"))
