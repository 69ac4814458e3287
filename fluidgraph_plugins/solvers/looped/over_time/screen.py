"""Answering, from a few instants, the outages that leave the rest of a large network as it is.

Most pipes carry so little, or have such good ways round them, that their loss moves no tank and brings no load near
its mark. Each is solved at the steps of normal running in which it carries most, chosen so that every pump and valve
is seen in each of its states. If it is quiet at all of them, with room to spare, it harms only the dead end that it
feeds. Any other case is run in full.
"""

from functools import cached_property

import numpy as np
from attrs import frozen

from fluidgraph_core import Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.results import DOUBTS
from fluidgraph_plugins.outages import FIGURES, Baseline, Cases, Stop
from fluidgraph_plugins.outages.marks import CLEAR
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.kernels.records import Records
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.over_time.effects import Program, plain_program
from fluidgraph_plugins.solvers.looped.over_time.history import part
from fluidgraph_plugins.solvers.looped.over_time.normal import LEAST_MARGIN, NormalRun
from fluidgraph_plugins.solvers.looped.over_time.plain_links import PlainLinks

_LEAST_LINKS, _STEPS_FOR_AN_INSTANT = 300, 6
"""Screening pays only where a network has so many links, and its span so many steps for each instant that is tried."""
_SPARE = 1 / 3
"""The share of any load's least margin, or of the way to a vacuum, that a quiet failure may take."""
_SLIGHT = 0.01
"""One that takes no more at its greatest flow, and whose whole flow could move no tank, is not tried again."""
_MOST_DRIFT, _MOST_RISE = 0.25, 1.0
"""Metres: of any tank's level over the outage, were nothing to pull it back, and of any head."""
_DRIFT_SHARE = 0.1
"""Of the least margin. It is small, since a level also moves the times at which pumps switch."""
_VACUUM, _DAY = -10.0, 86400
_UNAFFECTED = (s.TIME, s.CLOCK_TIME, s.SYSTEM_DEMAND, s.STATUS, s.SETTING)
_QUIET = np.dtype(
    [
        ("known", bool),
        ("quiet", bool),
        ("margin_used", float),
        ("most_rate", float),
        ("mean_rate", float),
        ("figures", FIGURES),
    ]
)
"""By link. The rates are those at which it moves a tank's level, and the figures those of an instant."""


@frozen(eq=False)
class Screened:
    """Those of a program's cases that need no run."""

    screen: "Screen"
    answered: Flags
    cases: Records
    links: Ints
    drift: Floats
    """These three are by case that is answered."""
    baseline: Baseline

    def write(self, tally: Tally) -> None:
        rows, cases, found = np.flatnonzero(self.answered), self.cases, self.screen.found[self.links]
        figures, ends = found["figures"], np.minimum(cases["repair"], cases["until"])
        seconds, harms = (ends - cases["start"]).astype(float), figures["unreachable"] > 0
        figures["solved_for"] = cases["until"] - cases["start"]
        figures["harmed_for"] = figures["dry_for"] = seconds * harms
        figures["load_hours"] = figures["load_hours_dry"] = figures["unreachable"] * seconds / 3600
        figures["customer_hours"] = figures["dry_customer_hours"] = figures["customers"] * seconds / 3600
        if len(tally.stored):
            tally.stored[rows] = self.baseline.stored
        for link in np.unique(self.links[harms]).tolist():
            own, loads = self.links == link, self.screen.plain.cut_off_by(link)
            times, so_far = self.screen.drawn_by(loads)
            figures["undelivered_volume"][own] = np.interp(ends[own], times, so_far) - np.interp(
                cases["start"][own], times, so_far
            )
            if len(tally.grades):
                cells, lasts = np.ix_(rows[own], loads), seconds[own, np.newaxis]
                tally.grades[cells], tally.dried[cells], tally.stored[cells] = Status.UNREACHABLE, True, False
                tally.first_harmed[cells] = tally.first_dry[cells] = 0.0
                tally.seconds_harmed[cells] = tally.seconds_dry[cells] = lasts
                tally.seconds_interrupted[cells] = lasts * (lasts >= self.baseline.longer_than)
        tally.figures[rows], tally.signals["margin_used"][rows] = figures, found["margin_used"]
        tally.signals["tank_shift"][rows] = tally.signals["tank_drawdown"][rows] = self.drift / self.screen.least_range


class Screen:
    """For the outages between two times. What it learns of a link is kept, and depends on nothing else."""

    def __init__(self, normal: NormalRun, baseline: Baseline, start: int, until: int, least_margins: Floats) -> None:
        self._normal, self._baseline, self._until, self._least_margins = normal, baseline, until, least_margins
        self._model = model = normal.timed.model
        self._rows = slice(int(normal.rows_at(start)), int(normal.rows_at(until)) + 1)
        self._steps = part(normal.history, self._rows.start, self._rows.stop)
        self.found = np.zeros(len(model.network.links), _QUIET)
        self._margins_left: dict[int, float] = {}
        tanks, points = model.plan.tanks, model.plan.points
        self.least_range = float((points[tanks["last"] - 1, 1] - points[tanks["first"], 1]).min(initial=np.inf))

    def screened(self, program: Program, baseline: Baseline) -> Screened | None:
        cases, effects = program.cases, program.effects
        if not (len(effects) and baseline.marks is self._normal.baseline.marks and self._applies):
            return None
        effect = effects[cases["first"].clip(max=len(effects) - 1)]
        wanted = (
            (cases["last"] == cases["first"] + 1) & (effect["kind"] == s.OUT) & (effect["element"] < len(self.found))
        )
        wanted &= (
            (effect["since"] == cases["start"])
            & (effect["until"] == cases["repair"])
            & (cases["until"] > cases["start"])
        )
        links = effect["element"].astype(np.int64) * wanted
        wanted &= self.plain.flags[links]
        self._learn(np.unique(links[wanted & ~self.found["known"][links]]))
        found, seconds = self.found[links], np.minimum(cases["repair"], cases["until"]) - cases["start"]
        drift = np.minimum(found["most_rate"] * seconds, found["mean_rate"] * np.maximum(seconds, _DAY))
        wanted &= found["quiet"] & (drift <= self._most_drift)
        wanted &= (cases["stop"] == Stop.NEVER) | (found["figures"]["unreachable"] == 0)
        for times in (cases["start"], np.minimum(cases["repair"], cases["until"]) - 1, cases["until"] - 1):
            distinct, place = np.unique(times[wanted], return_inverse=True)
            left = np.array([self._margin_left(time) for time in distinct.tolist()])
            wanted[wanted] = found["margin_used"][wanted] < _SPARE * left[place]
        return Screened(self, wanted, cases[wanted], links[wanted], drift[wanted], baseline) if wanted.any() else None

    @cached_property
    def plain(self) -> PlainLinks:
        return PlainLinks(self._model, ~np.isnan(self._steps.flow.sum(axis=0)))

    def _margin_left(self, time: int) -> float:
        """A case is also sampled between the steps, when the tanks have sunk further. This is the least share of its
        least margin that any load has then, beyond what the tanks may drift; 1 if more."""
        if time not in self._margins_left:
            normal, row = self._normal, int(self._normal.rows_at(time))
            rows, volumes = slice(row, row + 1), normal.history.states.volume[row : row + 2]
            sinking = ((volumes[0] - volumes[-1]) * self._levels_per_volume).max(initial=0.0)
            margins = normal.margins(rows)[0] - sinking * (time > normal.history.times[row])
            if time > normal.history.times[row] and (margins - self._most_drift < _SPARE * self._least_margins).any():
                history, _tally, _stage, ending = normal.step_at(time)
                margins = margins if ending else normal.margins(rows, history.pressure[-1:])[0]
            drawing = np.isfinite(self._least_margins)
            shares = (margins[drawing] - self._most_drift) / self._least_margins[drawing]
            self._margins_left[time] = float(shares.min(initial=1.0))
        return self._margins_left[time]

    def drawn_by(self, loads: Ints) -> tuple[Ints, Floats]:
        """Some times, and the volume that these loads have drawn by each."""
        times = np.append(self._steps.times, self._until + 1)
        return times, np.append(
            0.0, np.cumsum(self._steps.required[:, loads].sum(axis=1, dtype=float) * np.diff(times))
        )

    @cached_property
    def _applies(self) -> bool:
        """Not where a small change can tip a control, a tank's emptying or a verdict on something other than a head."""
        model, steps, premises = self._model, self._steps, self._normal.timed.stage.schedule.premises
        plan, scope = model.plan, model.scope
        if len(self.found) < _LEAST_LINKS or not self._normal.reaches(self._until) or len(plan.controls):
            return False
        of_tanks = (premises["attribute"] == s.HEAD) & (premises["target"] >= plan.topology.free)
        by_flow = scope.equipment.has_plant or scope.equipment.limited or not np.isnan(scope.min_flow).all()
        if by_flow or self._baseline.has_maximums or not (of_tanks | np.isin(premises["attribute"], _UNAFFECTED)).all():
            return False
        if self._most_drift < _DRIFT_SHARE * LEAST_MARGIN:
            return False
        return len(steps.times) >= _STEPS_FOR_AN_INSTANT * len(self._groups)

    @cached_property
    def _most_drift(self) -> float:
        """Metres. No tank may come near empty by it, nor any load near its mark."""
        tanks, volume = self._model.plan.tanks, self._steps.states.volume
        above_empty = ((volume - tanks["min_volume"]) / (tanks["max_volume"] - tanks["min_volume"])).min(initial=1.0)
        least = min(above_empty * self.least_range, self._least_margins.min(initial=np.inf))
        return float(min(_MOST_DRIFT, _DRIFT_SHARE * least))

    @cached_property
    def _groups(self) -> list[Ints]:
        """The steps, in groups around a few that between them have every actuator in each of its states."""
        states = np.hstack([self._steps.states.variant, self._steps.states.mode])
        columns = [column == value for column in states.T for value in np.unique(column) if (column != value).any()]
        has = np.array([np.ones(len(states), bool), *columns]).T
        unseen, centres = np.ones(has.shape[1], bool), []
        while unseen.any():
            centres.append(has[(has & unseen).sum(axis=1).argmax()])
            unseen &= ~centres[-1]
        nearest = np.array([(has != centre).sum(axis=1) for centre in centres]).argmin(axis=0)
        return [np.flatnonzero(nearest == group) for group in range(len(centres))]

    @cached_property
    def _steady_loads(self) -> Flags:
        """Those that draw at every step, and always get all of it."""
        marks = self._normal.baseline.marks
        steady: Flags = self._steps.required.min(axis=0) > 0
        table = marks.table[self._rows]
        steady[marks.weak] &= ((table["state"] == CLEAR) & (table["shortfall"] == 0)).all(axis=0)
        return steady

    def _learn(self, links: Ints) -> None:
        if not len(links):
            return
        flows, lasts = self._steps.flow[:, links], np.diff(self._steps.times, append=self._until + 1)
        sizes, every = np.abs(flows), np.arange(len(links))
        rows = np.array([group[sizes[group].argmax(axis=0)] for group in self._groups])
        most = sizes[rows, every]
        volumes = np.array([lasts[group] @ sizes[group] for group in self._groups])
        shares = volumes / np.maximum(most, 1e-12) / lasts.sum()  # of the time, were it always to carry its most
        against = (flows * -np.sign(flows[sizes.argmax(axis=0), every])).argmax(axis=0)
        turns = (flows[against, every] * flows[sizes.argmax(axis=0), every] < 0) & (rows != against).all(axis=0)
        order = np.argsort(-most, axis=0, kind="stable")
        rows, shares = np.take_along_axis(rows, order, axis=0), np.take_along_axis(shares, order, axis=0)

        found, cut_off = np.zeros(len(links), _QUIET), [self.plain.cut_off_by(link) for link in links.tolist()]
        found["known"], found["quiet"] = True, [self._steady_loads[loads].all() for loads in cut_off]
        counts, slight = np.array([len(loads) for loads in cut_off]), np.zeros(len(links), bool)
        for turn, (at, share) in enumerate([*zip(rows, shares, strict=True), (against, np.zeros(len(links)))]):
            some = np.flatnonzero(found["quiet"] & ~slight & (turns if turn == len(rows) else True))
            figures, signals = self._instants(links[some], self._steps.times[at[some]])
            found["quiet"][some] = self._is_quiet(figures, signals, counts[some])
            found["margin_used"][some] = np.maximum(found["margin_used"][some], signals["margin_used"])
            found["most_rate"][some] = np.maximum(found["most_rate"][some], signals["level_rate"])
            found["mean_rate"][some] += np.where(found["quiet"][some], signals["level_rate"], 0.0) * share[some]
            found["quiet"] &= found["mean_rate"] * _DAY <= self._most_drift
            rise = found["figures"]["pressure_rise"]
            rise[some] = np.maximum(rise[some], figures["pressure_rise"])
            if not turn:
                found["figures"][some] = figures
                rates = np.array([most.max(axis=0), volumes.sum(axis=0) / lasts.sum()]) * self._levels_per_volume.max(
                    initial=0.0
                )
                slight[some] = self._is_quiet(figures, signals, counts[some], _SLIGHT) & (
                    rates[1, some] * _DAY <= self._most_drift
                )
                found["most_rate"][slight], found["mean_rate"][slight] = rates[:, slight]
        self.found[links] = found

    def _instants(self, links: Ints, times: Ints) -> tuple[Records, Records]:
        program = plain_program(self._normal.timed, Cases.failing(links[:, np.newaxis], times), links[:, np.newaxis])
        loop = self._normal.loop(program, self._baseline, self._least_margins)
        loop.counts_storage = False
        tally = loop.judge(np.argsort(times, kind="stable"), False)
        return tally.figures, tally.signals

    def _is_quiet(self, figures: Records, signals: Records, cut_off: Ints, spare: float = _SPARE) -> Flags:
        others = np.any([figures[name] for name in ("low_pressure", "low_flow", "worsened", *DOUBTS)], axis=0)
        quiet: Flags = figures["supported"] & (figures["unreachable"] == cut_off) & ~others
        quiet &= (signals["margin_used"] <= spare) & (signals["head_rise"] <= _MOST_RISE)
        quiet &= signals["head_fall"] <= spare * self._above_vacuum
        return quiet

    @cached_property
    def _levels_per_volume(self) -> Floats:
        """By tank: the most at any level."""
        points, tanks = self._model.plan.points, self._model.plan.tanks[["first", "last"]].tolist()
        pieces = (np.diff(points[first:last], axis=0) for first, last in tanks)
        return np.array([(piece[:, 1] / piece[:, 0]).max() for piece in pieces])

    @cached_property
    def _above_vacuum(self) -> float:
        """Metres, at the node that comes nearest to one without being there already."""
        lowest = np.fmin.reduce(self._steps.pressure, axis=0) / self._steps.weight - _VACUUM
        return float(lowest[lowest > 0].min(initial=np.inf))
