"""An HTML fragment with no script, which is how a result shows itself in a notebook."""

from collections.abc import Iterator
from html import escape
from typing import Any

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.reporting import Column, Display, Report, Section, report_of
from fluidgraph_plugins.reporting.model import first_rows

_TOP = 20


def _render(result: Any, options: RenderOptions) -> str:
    return fragment(report_of(result, options), options.top)


def fragment(report: Report, top: int | None) -> str:
    parts = [_tag("h4", report.title), f"<p>{_tag('strong', report.conclusion)}</p>"]
    parts += [_tag("p", sentences(report.assumptions))] if report.assumptions else []
    for section in report.all_sections:
        if not section.detail:
            parts += _section(section, report.display, _TOP if top is None else top)
    # Notebooks typeset whatever stands between two dollar signs, unless told not to.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *filter(None, parts), "</div>\n"])


def _section(section: Section, display: Display, top: int) -> Iterator[str]:
    yield _tag("h5", section.title)
    yield from (_tag("p", paragraph) for paragraph in section.paragraphs)
    if section.table and section.table.rows:
        columns = section.table.columns
        rows, left_out = first_rows(section.table.rows, 0 if section.whole else top)
        yield f"<table><thead><tr>{''.join(_cell('th', c, display.heading(c)) for c in columns)}</tr></thead><tbody>"
        for row in rows:
            cells = (_cell("td", c, display.cell(c, value)) for c, value in zip(columns, row, strict=True))
            yield f"<tr>{''.join(cells)}</tr>"
        yield from ("</tbody></table>", left_out and _tag("p", left_out))
    if section.items:
        items, left_out = first_rows(section.items, top)
        yield from (f"<ul>{''.join(_tag('li', item) for item in items)}</ul>", left_out and _tag("p", left_out))


def _cell(name: str, column: Column, text: str) -> str:
    return _tag(name, text, f' style="text-align:{"right" if column.numeric else "left"}"')


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(text)}</{name}>"


renderer = Renderer("notebook", _render)
