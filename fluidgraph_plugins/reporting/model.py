"""The parts of a report. Values stay in SI units until a format draws them through the report's display."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any, TypeVar

from attrs import Factory, evolve, field, frozen

from fluidgraph_core import AnalysisResult, Diagnostic
from fluidgraph_core.language import _, ngettext
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import LazyRows, unknown_table
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.display import Column, Display
from fluidgraph_plugins.reporting.lead import Lead
from fluidgraph_plugins.reporting.lead import Tone as Tone
from fluidgraph_plugins.reporting.maps import Map

Row = tuple[Any, ...]
T = TypeVar("T")


class Streamed(Sequence[T]):
    """Items that are made afresh each time they are read, and so are never all in memory."""

    def __init__(self, items: Callable[[], Iterable[T]]) -> None:
        self._items = items

    @cached_property
    def _count(self) -> int:
        return sum(1 for _item in self)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items())

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(islice(self, index.start, index.stop, index.step))
        return next(islice(self, range(len(self))[index], None))


@frozen
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    """Worst first. None is null; an empty string is a cell that does not apply."""

    @classmethod
    def lazy(cls, columns: Sequence[Column], rows: Callable[[], Iterable[Row]]) -> "Table":
        """A table that costs nothing unless it is drawn."""
        return cls(columns, LazyRows(lambda: list(rows())))

    def ranked(self, count: int | None = None, rest: int | None = None) -> "Table":
        """With each row's rank. The rows after the first `count` all have the rank `rest`, or none."""
        return Table.lazy(
            [*self.columns, Column("rank", _("Rank"), "count", detail=True)],
            lambda: ((*row, rank if count is None or rank <= count else rest) for rank, row in enumerate(self.rows, 1)),
        )


class Verbatim(str):
    """A paragraph that is to be copied, such as a command, and so is never folded."""


@frozen
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    table: Table | None = None
    items: Sequence[str] = ()
    detail: bool = False
    """Whether the terminal, which is short of room, leaves it out."""
    chart: Chart | None = None
    whole: bool = False
    """Whether its table is of no use in part, as a list of valves to close, and so is never cut to its first rows."""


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
    assumptions: Sequence[str] = field(default=(), kw_only=True)
    """Sentences on the hours or the instant, the pass mark, the demand model and the elements that were tried."""
    analysis: AnalysisResult | None = field(default=None, kw_only=True)
    """Any analysis of the network. It gives the elements that tables name their sizes, shapes and carried columns."""
    lead: Lead | None = field(default=None, kw_only=True)
    """What a page opens with. Without one, that is the conclusion."""
    parts: "Parts | None" = field(default=None, kw_only=True)
    on_request: Mapping[str, Callable[[], Table]] = field(factory=dict, kw_only=True)
    """Further tables for `--table`, too large to be in every workbook and page."""

    @property
    def worded_warnings(self) -> list[str]:
        return [self.display.restate(_worded(warning)) for warning in self.warnings]

    @property
    def all_sections(self) -> Sequence[Section]:
        """The sections in the display units, closed by one for the warnings."""

        def restated(texts: Sequence[str]) -> Sequence[str]:
            return LazyRows(lambda: [*map(self.display.restate, texts)])

        def sections() -> Iterator[Section]:
            for section in self.sections:
                yield evolve(section, paragraphs=restated(section.paragraphs), items=restated(section.items))
            items = self.worded_warnings
            yield Section(_("Warnings"), () if items else [_("None.")], items=items, detail=not items)

        return Streamed(sections)

    @property
    def summary(self) -> list[Row]:
        """All that is said outside the tables, each text with its topic."""
        said = [(_("Report"), self.title), (_("Conclusion"), self.conclusion)]
        said += [(_("Assumptions"), assumption) for assumption in self.assumptions]
        shown = (section for section in self.all_sections if not section.detail)
        return [*said, *((section.title, text) for section in shown for text in (*section.paragraphs, *section.items))]

    def table(self, name: str | None = None) -> Table:
        chosen = name or next(iter(self.tables), "")
        if chosen in self.on_request:
            return self.on_request[chosen]()
        if chosen not in self.tables:
            raise unknown_table(chosen, [*self.tables, *self.on_request])
        return self.tables[chosen]


@frozen(slots=False)
class Parts:
    """The like reports of which a report is made, such as one for each scenario. Each is built when it is read."""

    label: Column
    names: Sequence[str]
    report: Callable[[int], Report]

    @cached_property
    def first(self) -> Report:
        return self.report(0)

    def __iter__(self) -> Iterator[tuple[str, Report]]:
        return ((name, self.report(number) if number else self.first) for number, name in enumerate(self.names))

    def stacked(self, table_of: Callable[[Report], Table]) -> Table:
        """A table of each as one, every row led by the name of its part."""
        rows = Streamed(lambda: ((name, *row) for name, report in self for row in table_of(report).rows))
        return Table([self.label, *table_of(self.first).columns], rows)

    @property
    def tables(self) -> dict[str, Table]:
        return {name: self.stacked(partial(Report.table, name=name)) for name in self.first.tables}


def first_rows(rows: Sequence[Any], top: int | None) -> tuple[Sequence[Any], str]:
    """The first rows, all of them if `top` is 0 or None, and a sentence that counts any others."""
    if not top or len(rows) <= top:
        return rows, ""
    left = len(rows) - top
    return rows[:top], ngettext("{count} more is not shown.", "{count} more are not shown.", left).format(count=left)


def merged(warnings: Sequence[tuple[str, Sequence[Diagnostic]]]) -> list[Diagnostic]:
    """The warnings of several named analyses: once if all of them share it, and otherwise with each name."""
    shared = set.intersection(*({str(warning) for warning in found} for _name, found in warnings))
    return [warning for warning in warnings[0][1] if str(warning) in shared] + [
        evolve(warning, message=labelled(name, warning.message))
        for name, found in warnings
        for warning in found
        if str(warning) not in shared
    ]


def merged_assumptions(assumptions: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    """Those of several named reports. One that only some make is led by their names."""
    makers: dict[str, list[str]] = {}
    for name, made in assumptions:
        for assumption in made:
            makers.setdefault(assumption, []).append(name)
    return [
        assumption if len(names) == len(assumptions) else labelled(listing(names, 3), assumption)
        for assumption, names in makers.items()
    ]


def labelled(label: str, text: str) -> str:
    return _("{label}: {text}").format(label=label, text=text)


def _worded(warning: Diagnostic) -> str:
    line = _("line {line}").format(line=warning.line) if warning.line else None
    return sentences([warning.message, warning.suggestion, f"[{', '.join(filter(None, (warning.code, line)))}]"])
