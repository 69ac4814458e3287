"""Text for a terminal: the conclusion, then the worst rows of what matters most, and how to see the rest."""

from collections.abc import Iterator
from typing import Any

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.renderers.text.grid import grid
from fluidgraph_plugins.renderers.text.pen import Pen
from fluidgraph_plugins.reporting import Display, Section
from fluidgraph_plugins.reporting.building import report_for_reading
from fluidgraph_plugins.reporting.model import Verbatim, first_rows
from fluidgraph_plugins.reporting.terminal import printable

_TOP = 15


def _render(result: Any, options: RenderOptions) -> str:
    (report, options), pen = report_for_reading(result, options), Pen(options.width, options.color)
    lines = [*pen.paragraph(report.title, "title"), *pen.paragraph(report.conclusion, report.tone)]
    unseen = dict(report.tables)
    for section in report.all_sections:
        if not section.detail:
            unseen = {name: table for name, table in unseen.items() if table is not section.table}
            if body := list(_body(section, report.display, pen, options)):
                lines += ["", *pen.paragraph(section.title, "title"), *body]
    if report.assumptions:
        lines += ["", *pen.paragraph(_("Assumptions"), "title")]
        lines += [line for assumption in report.assumptions for line in pen.paragraph(assumption, lead="- ")]
    if unseen and not options.table:
        hint = _("To see more: --table {tables}, or -o report.html").format(tables="|".join(unseen))
        lines += ["", *pen.paragraph(hint, "faint")]
    return "\n".join(lines) + "\n"


def _body(section: Section, display: Display, pen: Pen, options: RenderOptions) -> Iterator[str]:
    top = _TOP if options.top is None else options.top
    for paragraph in section.paragraphs:
        yield from [printable(paragraph)] if isinstance(paragraph, Verbatim) else pen.paragraph(paragraph)
    if section.table and section.table.rows:
        rows, left_out = first_rows(section.table.rows, 0 if section.whole else top)
        yield from grid(section.table.columns, rows, display, pen)
        yield from _rest(left_out, pen)
    items, left_out = first_rows(section.items, top)
    for item in items:
        yield from pen.paragraph(item, lead="- ")
    yield from _rest(left_out, pen)


def _rest(left_out: str, pen: Pen) -> list[str]:
    return pen.paragraph(sentences([left_out, _("--top 0 shows all.")]), "faint") if left_out else []


renderer = Renderer("text", _render, (".txt",))
