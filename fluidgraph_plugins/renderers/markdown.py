"""Markdown: the conclusion, then every section."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_plugins.reporting import Display, Section, report_of
from fluidgraph_plugins.reporting.model import Verbatim, first_rows
from fluidgraph_plugins.reporting.terminal import printable

# An underscore inside a word is no markup, so LOW_PRESSURE stays readable in the source.
_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@")
_SUSPECT = re.compile(r"[\\`*\[\]|~$#_@&<>]|//|www")
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=\s|$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _render(result: Any, options: RenderOptions) -> Iterator[str]:
    report = report_of(result, options)
    yield f"# {_escaped(report.title)}\n\n**{_escaped(report.conclusion.strip())}**\n"
    if report.assumptions:
        yield f"\n{_list(report.assumptions)}\n"
    for section in report.all_sections:
        yield from (f"\n{block}\n" for block in _blocks(section, report.display, options.top) if block)


def _blocks(section: Section, display: Display, top: int | None) -> Iterator[str]:
    yield f"## {_escaped(section.title)}"
    yield from map(_paragraph, section.paragraphs)
    if section.table and section.table.rows:
        columns = section.table.columns
        rows, left_out = first_rows(section.table.rows, 0 if section.whole else top)
        lines = [
            _row([display.heading(column) for column in columns]),
            _row(["---:" if column.numeric else "---" for column in columns]),
            *(_row([*map(display.cell, columns, row)]) for row in rows),
        ]
        yield from ("\n".join(lines), left_out)
    items, left_out = first_rows(section.items, top)
    yield from (_list(items), left_out)


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {_paragraph(item)}" for item in items)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells if _is_plain(' '.join(cells)) else map(_escaped, cells))} |"


def _paragraph(text: str) -> str:
    if isinstance(text, Verbatim):
        return f"    {printable(text)}"
    return _LIST_MARK.sub(r"\1\\\2", _escaped(text.strip()))


def _escaped(text: str) -> str:
    return text if _is_plain(text) else _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _is_plain(text: str) -> bool:
    """A quick test, which most rows of a large table pass."""
    return text.isprintable() and not _SUSPECT.search(text)


renderer = Renderer("markdown", _render, (".md", ".markdown"))
