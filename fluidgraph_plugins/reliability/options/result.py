"""Options side by side: their totals, and the elements that change most."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, Presentable, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.reliability.options.differences import differ, harm_by_load, new_elements
from fluidgraph_plugins.reporting import Column, Display, Figure, Lead, Report, Section, Table, Tone, maps, report_of
from fluidgraph_plugins.reporting.analysis import scenario_words
from fluidgraph_plugins.reporting.changes import scenario_assumed
from fluidgraph_plugins.reporting.joining import Several
from fluidgraph_plugins.reporting.model import labelled, merged, merged_assumptions
from fluidgraph_plugins.studies import Scores

_NAMED = 5


@frozen
class ElementChange:
    ids: tuple[str, ...]
    values: tuple[float | None, ...]
    """By option; null where it is unsolved or not listed."""
    changes: tuple[float | None, ...]
    """For each option after the first: its value less the first's. Null where either is not known."""


@frozen(kw_only=True, repr=False, eq=False, slots=False)
class OptionsResult(Presentable):
    main_table: ClassVar[str] = "options"

    network: str
    study: str
    names: Sequence[str]
    sides: Sequence[Scores]
    results: Sequence[Any]
    """Each option's own, unless any was read from a file."""
    same_marks: bool
    caveats: Sequence[Diagnostic]

    @property
    def passes(self) -> bool:
        return all(each.passes for each in self.sides)

    @property
    def warnings(self) -> list[Diagnostic]:
        own = [(name, result.warnings) for name, result in zip(self.names, self.results, strict=False)]
        return [*self.caveats, *(merged(own) if own else ())]

    @cached_property
    def totals(self) -> dict[Column, list[float | None]]:
        """The figures that every option has."""
        every = {
            column: [dict(side.totals).get(column) for side in self.sides] for column, _total in self.sides[0].totals
        }
        return {column: totals for column, totals in every.items() if None not in totals}

    @cached_property
    def measure(self) -> Column:
        """That by which elements are compared: the most telling one that every option has."""
        keys = set.intersection(*({column.key for column, _values in side.measures} for side in self.sides))
        return next(column for column, _values in self.sides[0].measures if column.key in keys)

    @cached_property
    def elements(self) -> list[ElementChange]:
        """Those that change, the largest change first, after any that is unsolved on some side alone."""
        tables = [values for side in self.sides for column, values in side.measures if column.key == self.measure.key]
        rows = []
        for ids in dict.fromkeys(ids for table in tables for ids in table):
            first, *others = (table.get(ids, self.sides[0].if_unlisted if len(ids) == 1 else None) for table in tables)
            if any(differ(first, other) for other in others):
                changes = (None if first is None or other is None else other - first for other in others)
                rows.append(ElementChange(ids, tuple(table.get(ids) for table in tables), tuple(changes)))
        unsolved = {ids for table in tables for ids, value in table.items() if value is None}
        return sorted(rows, key=lambda row: (row.ids not in unsolved, -max(abs(each or 0.0) for each in row.changes)))

    def to_dict(self) -> dict[str, Any]:
        totals = [{column.key: each[n] for column, each in self.totals.items()} for n in range(len(self.names))]
        return {
            "schema_version": 1,
            "network": self.network,
            "study": self.study,
            "same_marks": self.same_marks,
            "warnings": [warning.to_dict() for warning in self.warnings],
            "options": [{"name": name, **own} for name, own in zip(self.names, totals, strict=True)],
            "changes": [
                {"name": name, **{key: (total or 0) - (totals[0][key] or 0) for key, total in own.items()}}
                for name, own in zip(self.names[1:], totals[1:], strict=True)
            ],
            "measure": self.measure.key,
            "elements": [
                {"ids": [*row.ids], "values": [*row.values], "changes": [*row.changes]} for row in self.elements
            ],
        }

    def to_report(self, options: RenderOptions) -> Report:
        own = [report_of(result, evolve(options, table=None)) for result in self.results]
        display, analysis = (own[0].display, own[0].analysis) if own else (Display.of(options), None)
        totals = Table(
            [Column("name", _("Option")), *self.totals], [*zip(self.names, *self.totals.values(), strict=True)]
        )
        elements, title = self._element_table(), labelled(_("What changes most"), self.measure.title)
        sections = [Section(_("Totals"), table=totals), *([Section(title, table=elements)] if self.elements else [])]
        harm, colourings = harm_by_load(own), self._colourings()
        if harm and harm[1]:
            sections.insert(1, self._load_section(*harm))
            colourings = [*self._load_colourings(*harm), *colourings]
        if own:
            said = [
                labelled(scenario_words(name), report.conclusion) for name, report in zip(self.names, own, strict=True)
            ]
            sections.append(Section(_("Each option"), items=said))
        marks = [_("Marks: every option is judged by those of the first.")] * self.same_marks
        built = [
            annotation
            for name, report in zip(self.names[1:], own[1:], strict=False)
            if analysis and report.analysis
            for annotation in new_elements(analysis, report.analysis, name)
        ]
        return Report(
            _("{network}: options {names}").format(network=self.network, names=listing(self.names)),
            sentences(self._conclusion(display)),
            "good" if self.passes else "warning",
            display,
            sections,
            {"options": totals, "elements": elements},
            self.warnings,
            assumptions=[*marks, *self._assumptions(own)],
            analysis=analysis,
            map=(lambda: maps.Map(analysis, _("Changes"), colourings, beside=self.results, annotations=built))
            if analysis
            else None,
            lead=self._lead(harm[1] if harm else None),
        )

    def _assumptions(self, own: Sequence[Report]) -> list[str]:
        """What describes a scenario names it already."""
        described = [text for report in own if report.analysis for text in scenario_assumed(report.analysis)]
        others = [[text for text in report.assumptions if text not in described] for report in own]
        return [*merged_assumptions([*zip(map(scenario_words, self.names), others, strict=False)]), *described]

    def _lead(self, harm: dict[str, list[float]] | None) -> Lead:
        """The difference that the best of the other options makes, and to whom."""
        side, column = self.sides[0], self._deciding_total()
        before, *afters = self.totals[column]
        sign = 1 if side.more_is_better else -1
        # More flow is better, but more hydrants that fail are not.
        total_sign = sign if column.kind == self.measure.kind else -1
        best = max(range(len(afters)), key=lambda number: total_sign * (afters[number] or 0.0))
        name, change = self.names[best + 1], (afters[best] or 0.0) - (before or 0.0)
        gain = total_sign * change if differ(before, afters[best]) else 0.0
        if harm is None:
            gains = {" + ".join(row.ids): sign * (row.changes[best] or 0.0) for row in self.elements}
        else:
            gains = {load: each[0] - each[best + 1] for load, each in harm.items() if differ(each[0], each[best + 1])}
        better, worse = ([id for id, each in gains.items() if direction * each > 0] for direction in (1, -1))
        are_loads = harm is not None or side.element.element == "load"
        who = _("Loads") if are_loads else _("Hydrants") if side.element.element == "node" else _("Failures")
        tone: Tone | None = "good" if gain > 0 else "bad" if gain < 0 else None
        figures = [
            Figure(labelled(_("Change"), column.title), change if gain else 0, column.kind, tone=tone, signed=True),
            Figure(_("{figure}, with {name}").format(figure=column.title, name=name), afters[best], column.kind),
            Figure(_("{who} better off").format(who=who), len(better), tone="good" if better else None),
            Figure(_("{who} worse off").format(who=who), len(worse), tone="bad" if worse else None),
        ]
        verdict = (
            _("{name} helps") if gain > 0 else _("{name} makes it worse") if gain else _("{name} changes no total")
        )
        said = [
            _("It helps most at {ids}.").format(ids=listing(better, _NAMED)) if better else None,
            _("Worse off: {ids}.").format(ids=listing(worse, _NAMED)) if worse else None,
        ]
        return Lead(
            _("Options"),
            sentences(said) or _("No figure of any element differs."),
            figures,
            [*self._doubts(), *self._unsolved()],
            verdict.format(name=name),
            spans_scenarios=True,
        )

    def _deciding_total(self) -> Column:
        """The most telling one that any option changes."""
        changed = (
            column
            for column, (first, *others) in self.totals.items()
            if column.key != "unsolved" and any(differ(first, other) for other in others)
        )
        return next(changed, next(iter(self.totals)))

    def _load_section(self, measure: Column, harm: dict[str, list[float]]) -> Section:
        values = [Column(f"{measure.key}_{name}", name, measure.kind) for name in self.names]
        rows = [(load, first, *others, *(each - first for each in others)) for load, (first, *others) in harm.items()]
        table = Table([Column("load_id", _("Load"), element="load"), *values, *self._changes(measure)], rows)
        return Section(labelled(_("Loads that gain or lose"), measure.title), table=table)

    def _load_colourings(self, measure: Column, harm: dict[str, list[float]]) -> Iterator[maps.Colouring]:
        for number, column in enumerate(self._changes(measure), 1):
            scale = maps.Scale(evolve(column, key=f"load_{column.key}", title=labelled(column.title, measure.title)))
            changes = {load: each[number] - each[0] for load, each in harm.items() if differ(each[0], each[number])}
            yield maps.Colouring(scale, changes, of_loads=True)

    def __repr__(self) -> str:
        return f"<OptionsResult {self.network!r}: {', '.join(self.names)}>"

    def _conclusion(self, display: Display) -> Iterator[str]:
        def shown(column: Column, value: float | None) -> str:
            return display.quantity(column.kind, value) if display.label(column) else display.cell(column, value)

        yield from self._doubts()
        (column, (before, *afters)), gain = next(iter(self.totals.items())), 1 if self.sides[0].more_is_better else -1
        first = _("the network as it is") if self.names[0] == BASE else self.names[0]
        for number, (name, after) in enumerate(zip(self.names[1:], afters, strict=True)):
            figures = {"after": shown(column, after), "before": shown(column, before)}
            sentence = _("{figure}: {after} with {name}, against {before} with {first}.")
            yield sentence.format(figure=column.title, name=name, first=first, **figures)
            gains = [(gain * change, " + ".join(row.ids)) for row in self.elements if (change := row.changes[number])]
            (most, best), (least, worst) = max(gains, default=(0.0, "")), min(gains, default=(0.0, ""))
            if most > 0:
                yield _("It gains most at {id}, by {change}.").format(id=best, change=shown(self.measure, most))
            if least < 0:
                yield _("It loses most at {id}, by {change}.").format(id=worst, change=shown(self.measure, -least))
        yield from self._unsolved()

    def _doubts(self) -> Iterator[str]:
        if self.caveats:
            yield _("These results were not judged alike; see the warnings.")
        for name, result in zip(self.names, self.results, strict=False):
            yield from (labelled(name, each.message) for each in result.warnings if each.code == "harmed_already")
        if doubtful := [name for name, side in zip(self.names, self.sides, strict=True) if not side.is_judged]:
            yield _("Not every load could be judged, so there may be more harm with {names}.").format(
                names=listing(doubtful)
            )

    def _unsolved(self) -> Iterator[str]:
        if any(any(totals) for column, totals in self.totals.items() if column.key == "unsolved"):
            yield _("Some cases are unsolved, and the totals hold only what was found.")

    def _changes(self, measure: Column) -> list[Column]:
        title = _("Change") if len(self.names) == 2 else _("Change with {name}")
        kind = measure.kind
        return [
            Column(f"change_{name}", title.format(name=name), kind, signed=True, if_null=_("needs both options"))
            for name in self.names[1:]
        ]

    def _element_table(self) -> Table:
        reason = _("not solved, or not in this option")
        values = [Column(f"{self.measure.key}_{name}", name, self.measure.kind, if_null=reason) for name in self.names]
        rows = [(Several.of(row.ids, " + "), *row.values, *row.changes) for row in self.elements]
        return Table([self.sides[0].element, *values, *self._changes(self.measure)], rows)

    def _colourings(self) -> list[maps.Colouring]:
        side = self.sides[0]
        prefix = f"{side.element.element}:" if side.element.element in ("link", "node") else ""
        # A combination has no place of its own. The largest change comes last, and so wins where segments overlap.
        rows = [row for row in reversed(self.elements) if len(row.ids) == 1 or side.are_sections]
        return [
            maps.Colouring(
                maps.Scale(
                    evolve(column, title=labelled(column.title, self.measure.title)),
                    "low" if side.more_is_better else "high",
                ),
                {prefix + id: row.changes[number] for row in rows for id in row.ids},
                of_loads=side.element.element == "load",
            )
            for number, column in enumerate(self._changes(self.measure))
        ]
