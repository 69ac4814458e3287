"""A result that is one table of harm by element, for a study that needs no report of its own."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

from attrs import frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import StudyResult, starting_point
from fluidgraph_plugins.reporting import Column, Figure, Lead, Report, Section, Table, maps
from fluidgraph_plugins.reporting.model import Row, labelled
from fluidgraph_plugins.studies import Excerpt, Scores
from fluidgraph_plugins.studies.results import Data, Values, is_judged, number, unsolved_total


@frozen(kw_only=True, repr=False)
class TableResult(StudyResult):
    """A subclass states its `study`, `title` and `columns`.

    The first column names an element. The second measures harm: zero is none, and None is not known.
    """

    title: ClassVar[str]
    columns: ClassVar[Sequence[Column]]
    main_table: ClassVar[str] = "rows"

    table: Table
    """Worst first."""

    @classmethod
    def of(cls, failures: FailureStudy, rows: Iterable[Row]) -> Self:
        ranked = sorted(map(tuple, rows), key=lambda row: (row[1] is not None, -(row[1] or 0)))
        return cls(table=Table(cls.columns, ranked), **starting_point(failures))

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [dict(zip((column.key for column in self.columns), row, strict=True)) for row in self.table.rows]

    @property
    def harmful(self) -> bool:
        return any(row[1] != 0 for row in self.table.rows)

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {"rows": self.rows}

    def reply_fields(self, excerpt: Excerpt) -> dict[str, Any]:
        return {"totals": self.totals, "rows": excerpt.page(self.rows)}

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        element, measure = cls.columns[:2]
        values: Values = {(str(row[element.key]),): number(row[measure.key]) for row in data["rows"]}
        totals = [
            (measure, sum(filter(None, values.values()))),
            (Column("harmful", _("Harmful cases"), "count"), sum(map(bool, values.values()))),
            unsolved_total([*values.values()].count(None)),
        ]
        return Scores(totals, element, [(measure, values)], bool(data["passes"]), is_judged=is_judged(data))

    def to_report(self, options: RenderOptions) -> Report:
        (element, measure), totals, title = self.columns[:2], self.totals, _(self.title)
        words = [
            _("Cases that do harm: {count:,} of {total:,}.").format(count=totals["harmful"], total=len(self.table.rows))
        ]
        if unsolved := totals["unsolved"]:
            words.append(_("Unsolved, and so not known to be harmless: {count:,}.").format(count=unsolved))
        prefix = f"{element.element}:" if element.element in ("link", "node") else ""
        colouring = maps.Colouring(maps.Scale(measure), {prefix + row[0]: row[1] for row in self.table.rows})
        figures = [Figure(_("Harmful cases"), totals["harmful"], of=len(self.table.rows))]
        figures.append(Figure(measure.title, totals[measure.key], measure.kind))
        return Report(
            labelled(self.base.network, labelled(title, self.case_name)),
            sentences([*self.before_any_failure(), *words, *self.what_was_not_judged()]),
            "good" if self.passes else "bad" if totals["harmful"] else "warning",
            self.display(options),
            [Section(title, table=self.table)],
            {"rows": self.table},
            self.warnings,
            assumptions=self.assumptions(),
            analysis=self.base,
            map=lambda: maps.Map(self.base, colourings=[colouring]),
            lead=Lead(title, "", figures),
        )
