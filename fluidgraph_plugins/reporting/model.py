"""The parts of a report. Values stay in SI units until a format draws them through the report's display."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from attrs import Factory, evolve, field, frozen

from fluidgraph_core import Diagnostic
from fluidgraph_core.language import _, ngettext
from fluidgraph_core.phrases import sentences
from fluidgraph_core.results import LazyRows, unknown_table
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.display import Column, Display
from fluidgraph_plugins.reporting.maps import Map

Tone = Literal["good", "warning", "bad"]
Row = tuple[Any, ...]


@frozen
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    """Worst first. None is null; an empty string is a cell that does not apply."""

    @classmethod
    def lazy(cls, columns: Sequence[Column], rows: Callable[[], Iterable[Row]]) -> "Table":
        """A table that costs nothing unless it is drawn."""
        return cls(columns, LazyRows(lambda: list(rows())))


@frozen
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    table: Table | None = None
    items: Sequence[str] = ()
    detail: bool = False
    """Whether the terminal, which is short of room, leaves it out."""
    chart: Chart | None = None


@frozen
class Report:
    title: str
    conclusion: str
    tone: Tone
    display: Display
    sections: Sequence[Section] = ()
    tables: Mapping[str, Table] = Factory(dict)
    """What CSV and `--table` choose from. The first is the main one."""
    warnings: Sequence[Diagnostic] = ()
    map: Callable[[], Map] | None = field(default=None, kw_only=True)
    """Called only by a format that draws maps."""

    @property
    def all_sections(self) -> list[Section]:
        """The sections, closed by one for the warnings."""
        items = [self.display.restate(_worded(warning)) for warning in self.warnings]
        return [*self.sections, Section(_("Warnings"), () if items else [_("None.")], items=items, detail=not items)]

    def table(self, name: str | None = None) -> Table:
        chosen = name or next(iter(self.tables), "")
        if chosen not in self.tables:
            raise unknown_table(chosen, list(self.tables))
        return self.tables[chosen]


def first_rows(rows: Sequence[Any], top: int | None) -> tuple[Sequence[Any], str]:
    """The first rows, all of them if `top` is 0 or None, and a sentence that counts any others."""
    if not top or len(rows) <= top:
        return rows, ""
    left = len(rows) - top
    return rows[:top], ngettext("{count} more is not shown.", "{count} more are not shown.", left).format(count=left)


def stacked(label: Column, names: Sequence[str], tables: Sequence[Table]) -> Table:
    """Like tables as one, each row led by the name of its table."""
    return Table.lazy(
        [label, *tables[0].columns],
        lambda: ((name, *row) for name, table in zip(names, tables, strict=True) for row in table.rows),
    )


def merged(warnings: Sequence[tuple[str, Sequence[Diagnostic]]]) -> list[Diagnostic]:
    """The warnings of several named analyses: once if all of them share it, and otherwise with each name."""
    shared = set.intersection(*({str(warning) for warning in found} for _name, found in warnings))
    return [warning for warning in warnings[0][1] if str(warning) in shared] + [
        evolve(warning, message=labelled(name, warning.message))
        for name, found in warnings
        for warning in found
        if str(warning) not in shared
    ]


def labelled(label: str, text: str) -> str:
    return _("{label}: {text}").format(label=label, text=text)


def _worded(warning: Diagnostic) -> str:
    line = _("line {line}").format(line=warning.line) if warning.line else None
    return f"{sentences([warning.message, warning.suggestion])} [{', '.join(filter(None, (warning.code, line)))}]"
