"""Answering, from a few instants, the outages that leave the rest of a large network as it is.

Most pipes carry so little, or have such good ways round them, that their loss brings no load near its mark, and moves
the tanks by less than the network can bear. Such an outage harms only the dead end that it feeds. Any other is run.
"""

from functools import cached_property

import numpy as np
from attrs import frozen

from fluidgraph_core import Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.clock import DAY
from fluidgraph_plugins.outages import Baseline, Stop
from fluidgraph_plugins.outages.marks import CLEAR
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.kernels.records import Records
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.over_time.drift import Drift, Trial
from fluidgraph_plugins.solvers.looped.over_time.effects import Program
from fluidgraph_plugins.solvers.looped.over_time.quiet_links import QuietLinks
from fluidgraph_plugins.solvers.looped.over_time.span import Span

_LEAST_LINKS, _STEPS_FOR_AN_INSTANT = 300, 6
"""Screening pays only where a network has so many links, and its span so many steps for each instant that is tried."""
_OUT_OF_PHASE = 0.3
"""A trial that moves a tank by this share of its volume has upset the pumps' cycle, and stands only for a day's
outage at its own times."""
_UNAFFECTED = (s.TIME, s.CLOCK_TIME, s.SYSTEM_DEMAND, s.STATUS, s.SETTING)


@frozen(eq=False)
class Screened:
    """Those of a program's cases that need no run."""

    span: Span
    quiet: QuietLinks
    answered: Flags
    cases: Records
    links: Ints
    tank_shift: Floats
    tank_drawdown: Floats
    """These four are by case that is answered."""
    baseline: Baseline

    def write(self, tally: Tally) -> None:
        rows, cases, found = np.flatnonzero(self.answered), self.cases, self.quiet.found(self.links)
        figures, ends = found["figures"], np.minimum(cases["repair"], cases["until"])
        seconds, harms = (ends - cases["start"]).astype(float), figures["unreachable"] > 0
        figures["solved_for"] = cases["until"] - cases["start"]
        figures["harmed_for"] = figures["dry_for"] = seconds * harms
        figures["load_hours"] = figures["load_hours_dry"] = figures["unreachable"] * seconds / 3600
        figures["customer_hours"] = figures["dry_customer_hours"] = figures["customers"] * seconds / 3600
        figures["undelivered_volume"][harms] = self._drawn(self.links[harms], cases["start"][harms], ends[harms])
        if len(tally.stored):
            tally.stored[rows] = self.baseline.stored
        for link in np.unique(self.links[harms]).tolist() if len(tally.grades) else ():
            own = self.links == link
            cells, lasts = np.ix_(rows[own], self.quiet.plain.cut_off_by(link)), seconds[own, np.newaxis]
            tally.grades[cells], tally.dried[cells], tally.stored[cells] = Status.UNREACHABLE, True, False
            tally.first_harmed[cells] = tally.first_dry[cells] = 0.0
            tally.seconds_harmed[cells] = tally.seconds_dry[cells] = lasts
            tally.seconds_interrupted[cells] = lasts * (lasts >= self.baseline.longer_than)
        tally.figures[rows], tally.signals["margin_used"][rows] = figures, found["margin_used"]
        tally.signals["tank_shift"][rows], tally.signals["tank_drawdown"][rows] = self.tank_shift, self.tank_drawdown
        tally.signals["screened"][rows] = True

    def _drawn(self, links: Ints, starts: Ints, ends: Ints) -> Floats:
        """The volume that the loads beyond each link draw between two times."""
        steps, (distinct, place) = self.span.steps, np.unique(links, return_inverse=True)
        flows = self.quiet.plain.sum_cut_off(distinct, steps.required)
        so_far = np.cumsum(flows * np.diff(steps.times, append=steps.times[-1])[:, np.newaxis], axis=0)

        def by(times: Ints) -> Floats:
            rows = self.span.normal.rows_at(times) - self.span.rows.start
            before = np.where(rows > 0, so_far[rows - 1, place], 0.0)
            volume: Floats = before + flows[rows, place] * (times - steps.times[rows])
            return volume

        return by(ends) - by(starts)


class Screen:
    """For the outages within a span."""

    def __init__(self, span: Span) -> None:
        self._span = span

    def screened(self, program: Program, baseline: Baseline) -> Screened | None:
        span, cases, effects = self._span, program.cases, program.effects
        if not (len(effects) and baseline.marks is span.normal.baseline.marks):
            return None
        effect = effects[cases["first"].clip(max=len(effects) - 1)]
        wanted = (cases["last"] == cases["first"] + 1) & (effect["kind"] == s.OUT) & (cases["until"] > cases["start"])
        wanted &= (effect["since"] == cases["start"]) & (effect["until"] == cases["repair"])
        wanted &= (effect["element"] < len(span.model.network.links)) & (cases["stop"] == Stop.NEVER)
        if not (wanted.any() and self._applies):
            return None
        cases, links = cases[wanted], effect["element"][wanted].astype(np.int64)
        found, seconds = self._quiet.found(links), np.minimum(cases["repair"], cases["until"]) - cases["start"]
        has_leeway = ~found["cuts_off_weak"] | (cases["repair"] >= cases["until"])
        quiet = found["quiet"] & has_leeway  # weak loads that were cut off have none left after the repair

        days, at_most = np.maximum(seconds / DAY, 1.0), found["most_rate"] * seconds / DAY  # as if over one day
        drift, fall = np.minimum(at_most, found["mean_rate"] * days), np.minimum(at_most, found["mean_fall"] * days)
        answered, (shift, drawdown) = np.zeros(len(cases), bool), np.zeros((2, len(cases)))
        for trial, own in self._drift.tried(np.where(quiet, drift, np.inf)):
            answered[own] = self._drift.bears(found["mean_rate"][own]) & self._is_as_tried(trial, cases[own])
            answered[own] &= found["margin_used"][own] <= self._drift.reserve / 2
            shift[own], drawdown[own] = trial.signals(drift[own], fall[own])
        wanted[wanted] = answered
        columns = cases[answered], links[answered], shift[answered], drawdown[answered]
        return Screened(span, self._quiet, wanted, *columns, baseline) if answered.any() else None

    @cached_property
    def _drift(self) -> Drift:
        return Drift(self._span)

    @cached_property
    def _quiet(self) -> QuietLinks:
        return QuietLinks(self._span, self._drift)

    @cached_property
    def _applies(self) -> bool:
        """Not where a small change can tip a control, or a verdict on something other than a head."""
        span, premises = self._span, self._span.normal.timed.stage.schedule.premises
        plan, scope = span.model.plan, span.model.scope
        if len(span.model.network.links) < _LEAST_LINKS or not span.normal.reaches(span.until) or len(plan.controls):
            return False
        of_tanks = (premises["attribute"] == s.HEAD) & (premises["target"] >= plan.topology.free)
        by_flow = scope.equipment.has_plant or scope.equipment.limited or not np.isnan(scope.min_flow).all()
        if by_flow or span.baseline.has_maximums or not (of_tanks | np.isin(premises["attribute"], _UNAFFECTED)).all():
            return False
        return len(span.steps.times) >= _STEPS_FOR_AN_INSTANT * len(span.groups)

    def _is_as_tried(self, trial: Trial, cases: Records) -> Flags:
        """A trial lasts the whole span. A case with other times may run a tank empty that in normal running comes
        near that, or be repaired just as a load dips under the least mark, when no leeway excuses that."""
        span, normal, starts, ends = self._span, self._span.normal, cases["start"], cases["until"]
        repairs = np.minimum(cases["repair"], ends)
        same: Flags = (starts == span.start) & (repairs == span.until)
        if trial.tank_shift > _OUT_OF_PHASE:
            return same & (span.until - span.start <= DAY)
        if same.all():
            return same
        at_risk = normal.empties(starts, ends + span.longest_step, trial.tank_shift) & ~normal.empties(starts, ends)
        return same | ~(at_risk.any(axis=1) | self._near_a_dip[normal.rows_at(repairs - 1) - span.rows.start])

    @cached_property
    def _near_a_dip(self) -> Flags:
        """By step: whether a load that dips about then is clear of its mark in this one or the next."""
        marks = self._span.marks
        near = ((marks["status"] >= Status.LOW_FLOW) & np.isnan(marks["head"]) & (marks["state"] == CLEAR)).any(axis=1)
        either: Flags = near | np.append(near[1:], near[-1:])
        return either
