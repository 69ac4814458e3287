"""What the results of all studies share: what was tried, and how the network stands before any further failure."""

import os
import shlex
import subprocess
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, ClassVar

from attrs import evolve, field, frozen

from fluidgraph_core import AnalysisResult, Diagnostic, RenderOptions, Situation
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.clock import DAY, duration_text, elapsed_text, time_text
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.starts import tries_every_start
from fluidgraph_plugins.reliability.running.timing import Timing
from fluidgraph_plugins.reporting import Display
from fluidgraph_plugins.reporting.analysis import case_name
from fluidgraph_plugins.simulation.basis import NAMED, OVER_TIME_SCHEMA, Basis
from fluidgraph_plugins.studies import Excerpt, Page, Result


@frozen(kw_only=True, repr=False)
class StudyResult(Result):
    """`main_table` names the attribute that holds its rows."""

    newest_schema: ClassVar[int] = OVER_TIME_SCHEMA

    base: AnalysisResult
    """At the instant, or as the first outage starts. `to_dict` gives only its name, scenario and topology."""
    timing: Timing
    every_start: bool
    """False where the starts were searched, and not all tried."""
    basis: Basis
    already_failing: tuple[str, ...]
    """Over time, these miss a pass mark at some time of normal running."""
    already_on_storage: tuple[str, ...]
    warnings: Sequence[Diagnostic]
    candidates: Sequence[str] = ()
    """Every failure that could have been tried."""
    situation: Situation | None = field(default=None, eq=False)
    """Where a case can be solved again on top of it, for the map: in a study of one instant."""
    arguments: tuple[str, ...] = ()
    """How the command line named the network and the scenario, if one did."""

    @property
    @abstractmethod
    def harmful(self) -> bool:
        """Whether any case that counts against its verdict does harm or is unsolved."""

    @property
    def fails_already(self) -> bool:
        """Over time, a verdict depends on harm alone, and the scenario's own counts."""
        return not self.basis.are_spare(self.basis.put_out if self.timing.over_time else self.already_failing)

    @property
    def passes(self) -> bool:
        """What `--strict` asks."""
        return self.basis.conclusive and not (self.harmful or self.fails_already or self.basis.flow_alone)

    def summary(self) -> dict[str, Any]:
        return {
            "schema_version": OVER_TIME_SCHEMA if self.timing.over_time else SCHEMA_VERSION,
            "study": self.study,
            "network": self.base.network,
            "scenario_id": self.base.scenario_id,
            "failed": list(self.base.failed),
            "time": None if self.timing.over_time else self.base.time,
            "start": min(self.timing.starts, default=None),
            "starts": list(self.timing.starts),
            "duration": self.timing.duration,
            "recovery": self.timing.recovery if self.timing.over_time else None,
            "every_start": self.every_start if self.timing.over_time else None,
            **self.basis.to_dict(),
            "warnings": [warning.to_dict() for warning in self.warnings],
            "topology": plain_rows([self.base.topology])[0],
            "already_failing": list(self.already_failing),
            "already_on_storage": list(self.already_on_storage),
            "flow_alone": list(self.basis.flow_alone),
            "passes": self.passes,
        }

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {self.main_table: [row.to_dict() for row in getattr(self, self.main_table)]}

    def to_reply(self, excerpt: Excerpt) -> Reply:
        loads = "Call simulate_outage." if self.timing.over_time else "Call analyze_scenario with table='loads'."
        shared = {
            "caveats": str(sentences([*self.basis.faults(), *self.what_was_not_judged()])) or None,
            "warnings": Page(self.warnings, share=0.1, how="Call analyze_scenario with table='warnings'."),
            "unjudged": Page(self.basis.unjudged, how=loads),
            "put_out": Page(self.basis.put_out, how=loads),
            "starts": Page(self.timing.starts, share=0.02, how="They are every hour from the first."),
            "flow_alone": Page(self.basis.flow_alone, how=loads),
            "already_failing": Page(self.already_failing, how=loads),
            "already_on_storage": Page(self.already_on_storage, how=loads),
        }
        return Reply(self.summary() | shared | self.reply_fields(excerpt), self.warnings)

    def reply_fields(self, excerpt: Excerpt) -> dict[str, Any]:
        """Its rows, and what a model would otherwise have to count."""
        return {self.main_table: excerpt.page(getattr(self, self.main_table))}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.base.network!r}, scenario {self.base.scenario_id!r}>"

    @property
    def case_name(self) -> str:
        return case_name(evolve(self.base, time=0.0) if self.timing.over_time else self.base)

    def display(self, options: RenderOptions) -> Display:
        return Display.of(options, self.base.density, self.basis.clock_start)

    def before_any_failure(self) -> Iterator[str]:
        """What a conclusion leads with."""
        yield from self.basis.faults()
        if not self.base.topology.supported:
            yield _("The network is not solved before any failure.")
            yield self.base.topology.unsupported_reason or ""
        unjudged = {*self.basis.unjudged, *self.basis.put_out}
        if failing := [id for id in self.already_failing if id not in unjudged]:
            over_time = _("Under their pass mark at times even before any failure: {loads}.")
            sentence = over_time if self.timing.over_time else _("Not served even before any failure: {loads}.")
            yield sentence.format(loads=listing(failing, NAMED))
        if self.already_on_storage and not self.timing.over_time:
            loads = listing(self.already_on_storage, NAMED)
            yield _("On tanks alone even before any failure: {loads}.").format(loads=loads)

    def what_was_not_judged(self) -> Iterator[str | None]:
        """What a conclusion ends with."""
        yield self.basis.unrated_sentence()
        yield from _without_plant(self.basis.flow_alone)
        if self.timing.is_screening:
            yield _(
                "One instant cannot show harm that comes later, as tanks drain or demand rises; "
                "leave out --at to follow each failure for a day."
            )

    def not_among(self, tried: Iterable[str]) -> list[str]:
        named = set(tried)
        return [name for name in self.candidates if name not in named]

    def caveats(self, untried: int = 0) -> list[str | None]:
        """What a page's lead would mislead without."""
        failed = _("Out of service throughout: {ids}.").format(ids=listing(self.base.failed, NAMED))
        return [
            untried_sentence(untried),
            failed if self.base.failed else None,
            sentences(self.before_any_failure()),
            sentences(self.what_was_not_judged()),
        ]

    def assumptions(self) -> list[str]:
        return [sentences([self._hours(), self._after_the_repair()]), *self.basis.assumptions()]

    def command_for(self, failed: Sequence[str], start: int | None, after: float | None) -> str:
        """The one that shows a case as its harm begins."""
        scenario = [] if self.base.scenario_id == BASE else ["-s", self.base.scenario_id]
        words = ["fluidgraph", "analyze", *(self.arguments or ["FILE", *scenario])]
        words += [word for id in (*self.base.failed, *failed) for word in ("--fail", id)]
        if start is not None:
            words += ["--from", elapsed_text(start), "--at", elapsed_text(start + (after or 0))]
        elif self.base.time:
            words += ["--at", elapsed_text(self.base.time)]
        if self.basis.outage_demand == "fixed":
            words += ["--demand", "fixed"]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def _after_the_repair(self) -> str | None:
        if self.timing.recovery:
            return _("Each is followed for {duration} after the repair.").format(
                duration=duration_text(self.timing.recovery)
            )
        if self.timing.over_time and any(node.type == "tank" for node in self.base.nodes):
            return _("Drained tanks can also do harm after the repair, which --recovery 0 does not follow.")
        return None

    def _hours(self) -> str:
        timing, clock_start = self.timing, self.basis.clock_start
        values = {
            "duration": duration_text(timing.duration or 0),
            "start": time_text(min(timing.starts, default=0), clock_start),
            "count": len(timing.starts),
            "time": time_text(self.base.time, clock_start),
        }
        if not self.every_start:
            sentence = _("Time: outages of {duration}, each from the worst start that a search of {count} hours found.")
        elif len(timing.starts) > 1 and timing.starts[1] - timing.starts[0] == DAY:
            sentence = _("Time: outages of {duration}, each from {start} on the worst of {count} days.")
        elif len(timing.starts) > 1:
            sentence = _("Time: outages of {duration}, each from the worst of all {count} starting hours.")
        elif timing.starts:
            sentence = _("Time: outages of {duration}, from {start} alone. Without --from, each takes its worst start.")
        elif timing.is_screening:
            sentence = _("Time: one instant, {time} from the start, with tanks and pumps as normal running has them.")
        elif timing.duration:
            sentence = _("Time: nothing varies, so one instant holds for all of an outage of {duration}.")
        else:
            sentence = _("Time: nothing varies, so one instant holds for any time.")
        return sentence.format(**values)


def untried_sentence(count: int) -> str | None:
    return _("Failures that were not tried: {count}.").format(count=count) if count else None


def starting_point(study: FailureStudy, warnings: Sequence[Diagnostic] = ()) -> dict[str, Any]:
    """The fields of `StudyResult`."""
    evaluator, ids = study.evaluator, study.basis.load_ids
    base = evaluator.analysis_at(min(study.timing.starts, default=0))
    return {
        "engine": study.evaluator.engine,
        "base": base,
        "timing": study.timing,
        "every_start": tries_every_start(study.network, study.timing.starts),
        "basis": study.basis,
        "candidates": tuple(study.network.graph.references[each] for each in evaluator.failures.tolist()),
        "situation": None if study.timing.over_time else evaluator.situation,
        "already_failing": tuple(compress(ids, evaluator.already_failing.tolist())),
        "already_on_storage": tuple(compress(ids, evaluator.baseline.stored.tolist())),
        "warnings": (*warnings, *_caveats(study), *base.warnings, *study.warnings),
    }


def _without_plant(loads: Sequence[str]) -> Iterator[str]:
    if loads:
        yield _(
            "No chiller or boiler is marked, so these may get only their own return water and still pass: {loads}."
        ).format(loads=listing(loads, NAMED))
        yield _(
            'Write each chiller or boiler under [[exchangers]] with role = "plant" and its required_flow, or state '
            "flow_only = true under [network]."
        )


def _caveats(study: FailureStudy) -> Iterator[Diagnostic]:
    if not study.evaluator.base_solved:
        at_an_instant = _(
            "The network is unsolved before any failure, so a case that does solve counts every load that fails in it."
        )
        over_time = _("Normal running has no solution at some time, and no outage can be judged from then on.")
        yield Diagnostic("base_unsolved", "warning", over_time if study.timing.over_time else at_an_instant)
    elif not study.timing.over_time and study.evaluator.situation.is_dry:
        message = _("No source runs, so every load is cut off already and no failure can add to that.")
        yield Diagnostic("base_without_source", "warning", message)
    if study.timing.is_screening:
        message = _("This is a screening of one instant, which misses harm that comes later.")
        yield Diagnostic("one_instant", "warning", message, suggestion=_("Leave out --at to study outages over time."))
    if said := [*_without_plant(study.basis.flow_alone)]:
        yield Diagnostic("no_plant_unit", "warning", said[0], suggestion=said[1])
    yield from study.basis.caveats()
