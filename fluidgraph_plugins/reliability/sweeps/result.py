"""The result of a sweep, and its report."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from attrs import frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.running.study_result import StudyResult, untried_sentence
from fluidgraph_plugins.reliability.sweeps import tables
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.lead import case_caveats, harm_figures, worst_sentence
from fluidgraph_plugins.reliability.sweeps.map import case_map
from fluidgraph_plugins.reliability.sweeps.scores import case_scores
from fluidgraph_plugins.reporting import Column, Figure, Lead, Report, Section, Table
from fluidgraph_plugins.reporting.assumptions import elements_assumed
from fluidgraph_plugins.reporting.joining import by_element
from fluidgraph_plugins.reporting.model import Verbatim
from fluidgraph_plugins.studies import Excerpt, Scores
from fluidgraph_plugins.studies.results import Data

_MOST_IN_A_COMMAND = 50
"""A segment may hold thousands of links, and a command to fail them all would fill pages."""


@frozen(kw_only=True, repr=False)
class SweepResult(StudyResult):
    study: ClassVar[str] = "sweep"
    table_names: ClassVar[Sequence[str]] = ("cases", "elements", "affected", "playbook")
    main_table: ClassVar[str] = "cases"

    order: int
    examined: int
    """How many cases were judged. Above order 1, that is more than are listed."""
    cases: Sequence[SweepCase]
    """Worst first."""
    elements: tuple[str, ...] = ()
    """Those that were failed."""
    partial: bool = False
    """Whether others could have failed too."""

    @property
    def harmful(self) -> bool:
        return any(case.counts for case in self.cases)

    def summary(self) -> dict[str, Any]:
        return StudyResult.summary(self) | {"order": self.order, "examined": self.examined, "partial": self.partial}

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        return case_scores(data, are_sections=False)

    def reply_fields(self, excerpt: Excerpt) -> dict[str, Any]:
        return {
            "harmful_cases": sum(case.supported and case.harmful for case in self.cases),
            **({"tolerated_cases": count} if (count := sum(case.tolerated for case in self.cases)) else {}),
            **({"doubtful_cases": count} if (count := len(tables.doubtful(self.cases))) else {}),
            "unsolved_cases": sum(not case.supported for case in self.cases),
            "cases": excerpt.page_of_harm(
                self.cases, lambda case: case.harmful or case.counts or case.lasts_for is not None
            ),
        }

    def to_report(self, options: RenderOptions) -> Report:
        display, harmful = self.display(options), [case for case in self.cases if case.harmful]
        sections, counting = [], [case for case in self.cases if case.counts]
        if losing := [case for case in counting if (case.loads_harmed and case.fails) or not case.supported]:
            sections.append(Section(_("Failures that put loads out of service"), table=self._table(losing)))
        if stored := tables.on_storage(counting):
            note = _("The time left is until the first tank is empty at the present draw. It shortens if demand rises.")
            sections.append(Section(_("Failures that leave loads on storage"), [note], self._table(stored)))
        if tolerated := [case for case in harmful if case.tolerated]:
            title = _("Failures that take out only a spare load, or an exchanger with its own branch")
            sections.append(Section(title, table=self._table(tolerated)))
        label, rising = Column("failed", _("Failed"), element="either"), tables.rises(self.cases, self.base.density)
        sections += tables.doubt_section(counting, label, _name) + tables.lasting_section(self.cases, label, _name)
        sections += tables.rise_section(rising, label, _name)
        words = [
            *self._headline(harmful),
            untried_sentence(self._untried),
            *tables.tolerance(harmful),
            *tables.harms(counting, _name, display),
            tables.lasting_sentence(self.cases, _name),
            tables.rise_sentence(rising, _name, display),
        ]
        every = self._table(self.cases, whole=True).ranked(len(harmful), rest=len(harmful) + 1)
        named = {"cases": every} | ({"elements": by_element(every, self.base)} if self.order > 1 else {})
        tried = elements_assumed(self.elements, self.partial, bool(self.basis.groups))
        ends = _("Each link is taken as shut at both its ends; --segments shuts the valves that a repair really needs.")
        return Report(
            _("{network}: failure sweep of scenario {scenario}").format(
                network=self.base.network, scenario=self.case_name
            ),
            sentences([*self.before_any_failure(), *words, *self.what_was_not_judged()]),
            tables.tone_of(counting, self.passes and not (self.already_failing or self._untried)),
            display,
            [*sections, *self._follow_up(counting)],
            named | tables.affected_table(self.cases, Column("failed", _("Failed"), "reference"), _name),
            self.warnings,
            assumptions=[*self.assumptions(), sentences([tried, ends])],
            analysis=self.base,
            map=lambda: case_map(self, self.cases, self.elements),
            lead=self._lead(counting),
        )

    @property
    def _untried(self) -> int:
        return len(self.not_among(self.elements)) if self.partial else 0

    def _lead(self, counting: Sequence[SweepCase]) -> Lead:
        subject, untried = _("Failure sweep"), self._untried
        if self.timing.duration:
            subject = _("Sweep of outages of {duration}").format(duration=duration_text(self.timing.duration))
        tolerated = sum(case.tolerated for case in self.cases)
        label = _("Failures that interrupt service") if tolerated else _("Failures that do harm")
        figures = harm_figures(label, counting, self.examined)
        sentence, verdict = worst_sentence(counting, _name), None
        if self.passes:
            sentence = _("No failure that was tried harms a load.")
            if tolerated:
                sentence = _("No failure that was tried interrupts service.")
                figures.append(Figure(_("Take out only a spare or their own load"), tolerated))
            verdict = _("No harm in the {count:,} tried").format(count=self.examined) if untried else None
        if untried:
            figures.insert(1, Figure(_("Not tried"), untried, tone="warning"))
        if len(figures) < 2:
            figures.append(Figure(_("Loads"), len(self.basis.load_ids)))
        return Lead(subject, sentence, figures[:4], [*self.caveats(untried), *case_caveats(self.cases, _name)], verdict)

    def _table(self, cases: Sequence[SweepCase], whole: bool = False) -> Table:
        leading = [Column("failed", _("Failed"), element="either")]
        return tables.case_table(cases, self.timing, leading, lambda case: (_name(case),), whole)

    def _follow_up(self, harmful: Sequence[SweepCase]) -> Iterator[Section]:
        if (worst := tables.worst_of(harmful)) and len(worst.failed) <= _MOST_IN_A_COMMAND:
            command = self.command_for(worst.failed, worst.start, worst.first_harm)
            caveat = _("There, what is out already goes out with it, so the figures may differ.")
            differs = bool(worst.start and self.base.failed)
            yield Section(_("To explain the worst case"), [Verbatim(command), *[caveat] * differs])

    def _headline(self, harmful: Sequence[SweepCase]) -> Iterator[str]:
        sizes = [len(case.failed) for case in harmful if case.supported]
        if self.order > 1:
            sentence = _("Cases of up to {order} failures examined: {total:,}.")
            yield sentence.format(order=self.order, total=self.examined)
        if self.timing.over_time:
            sentence = _("Single failures of {duration} that do harm: {count:,} of {total:,}.")
        else:
            sentence = _("Single failures that do harm: {count:,} of {total:,}.")
        duration = duration_text(self.timing.duration or 0)
        yield sentence.format(duration=duration, count=sizes.count(1), total=len(self.elements))
        if self.order > 1:
            yield _("Combinations that hurt a load which no part of them hurts: {count:,}.").format(
                count=len(sizes) - sizes.count(1)
            )


def _name(case: SweepCase) -> str:
    return tables.together(case.failed)
