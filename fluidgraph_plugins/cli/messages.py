"""Diagnostics as a terminal shows them and as JSON holds them."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

import click

from fluidgraph_core import Diagnostic
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import encoded
from fluidgraph_plugins.cli.options import FORMAT
from fluidgraph_plugins.renderers.json import json_text
from fluidgraph_plugins.renderers.text.pen import Pen
from fluidgraph_plugins.reporting.terminal import printable, width

_NARROWEST, _WIDEST = 40, 120


def pen_for(stream: TextIO) -> Pen:
    if not stream.isatty():
        return Pen()
    columns = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST)
    return Pen(columns, color=not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")


def verdict(diagnostics: Sequence[Diagnostic]) -> dict[str, Any]:
    errors, warnings = ([d.to_dict() for d in diagnostics if d.severity == kind] for kind in ("error", "warning"))
    return {"ok": not errors, "errors": errors, "warnings": warnings}


def print_json(data: Any) -> None:
    click.echo(encoded(json_text(data)), nl=False)


def report_failure(ctx: click.Context, diagnostics: Sequence[Diagnostic]) -> None:
    if ctx.meta.get(FORMAT) == "json":
        print_json(verdict(diagnostics))
    else:
        show_diagnostics(diagnostics)


def show_diagnostics(diagnostics: Sequence[Diagnostic], err: bool = True) -> None:
    pen = pen_for(sys.stderr if err else sys.stdout)
    if diagnostics:
        click.echo("\n\n".join("\n".join(_lines(diagnostic, pen)) for diagnostic in diagnostics), err=err)


def _lines(diagnostic: Diagnostic, pen: Pen) -> Iterator[str]:
    style, severity = ("bad", _("error")) if diagnostic.severity == "error" else ("warning", _("warning"))
    # On one unbroken line, so that an editor can jump to the place.
    place = ":".join(str(part) for part in (diagnostic.file, diagnostic.line, diagnostic.column) if part)
    head = pen.styled(printable(f"{severity}[{diagnostic.code}]"), style)
    yield " ".join(filter(None, (place and printable(f"{place}:"), head, printable(diagnostic.location or ""))))
    yield from pen.paragraph(diagnostic.message, "title", lead="  ")
    if diagnostic.source_line and diagnostic.line:
        gutter = f"  {diagnostic.line} | "
        line, offset = _excerpt(diagnostic.source_line, diagnostic.column or 1, pen.width - len(gutter))
        yield pen.styled(gutter, "faint") + line
        yield pen.styled("| ".rjust(len(gutter)), "faint") + " " * offset + pen.styled("^", style)
    if diagnostic.suggestion:
        yield from pen.paragraph(diagnostic.suggestion, lead="  ")


def _excerpt(line: str, column: int, room: int) -> tuple[str, int]:
    """As much of a line as fits around a column, and how far in that column then stands."""
    line = line.rstrip("\r\n").replace("\t", " ")
    before, after = printable(line[: column - 1]), printable(line[column - 1 :])
    if width(before + after) > room:
        before = _clipped(before[::-1], max(room // 2, room - width(after)))[::-1]
        after = _clipped(after, room - width(before))
    return before + after, width(before)


def _clipped(text: str, room: int) -> str:
    if width(text) <= room:
        return text
    text = text[:room]
    while width(text) > room - 3:
        text = text[:-1]
    return text + "..."
