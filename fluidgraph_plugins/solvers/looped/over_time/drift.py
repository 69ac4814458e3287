"""How far the tanks may drift from normal running before anything comes of it.

Where every tank and load has room to spare, a small part of that room is safe. Beyond it, trials decide: normal running
is repeated with water added to some tanks and taken from others, at more than twice the rate that is then allowed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_plugins.clock import DAY
from fluidgraph_plugins.outages import Cases, Stop
from fluidgraph_plugins.outages.doubts import in_doubt
from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH
from fluidgraph_plugins.solvers.looped.over_time.driver import LEAST_MARGIN
from fluidgraph_plugins.solvers.looped.over_time.effects import drifting_program
from fluidgraph_plugins.solvers.looped.over_time.span import Span

SPARE, MOST_RISE = 1 / 3, 1.0
"""What a quiet failure may take: a share of any least margin, and metres by which any head rises."""
_MOST_UNTRIED, _UNTRIED_SHARE = 0.25, 0.1
"""Metres, and a share of the least room. It is small, since a level also moves the times at which pumps switch."""
_RATES, _SAFETY = (0.125, 0.25, 0.5, 1.0), 2.0
"""Metres a day, and how many times as fast a trial is at least."""


class Trial(NamedTuple):
    """One that has passed: the rate that it allows, and two of its `outages.SIGNALS`."""

    rate: float
    tank_shift: float
    tank_drawdown: float


class Drift:
    """Rates are of a tank's level in m/s, were nothing to pull it back."""

    def __init__(self, span: Span) -> None:
        self._span, tanks, points = span, span.model.plan.tanks, span.model.plan.points
        pieces = (np.diff(points[first:last], axis=0) for first, last in tanks[["first", "last"]].tolist())
        self.levels_per_volume: Floats = np.array([(piece[:, 1] / piece[:, 0]).max() for piece in pieces])
        """By tank: the most at any level."""
        self.least_range = float((points[tanks["last"] - 1, 1] - points[tanks["first"], 1]).min(initial=np.inf))
        filled = (span.steps.states.volume - tanks["min_volume"]) / (tanks["max_volume"] - tanks["min_volume"])
        room = min(filled.min(initial=1.0) * self.least_range, span.least_margins.loads.min(initial=np.inf))
        self.untried = float(min(_MOST_UNTRIED, _UNTRIED_SHARE * room)) if room >= LEAST_MARGIN else -1.0
        """The metres that need no trial; negative if none."""
        self._trials: dict[float, Trial | None] = {}

    def bears(self, rates: Floats) -> Flags:
        """For a day."""
        borne: Flags = rates * DAY <= self.untried
        for _trial, own in self.tried(np.where(borne, np.inf, rates)):
            borne |= own
        return borne

    def tried(self, rates: Floats) -> Iterator[tuple[Trial, Flags]]:
        """Each trial that passes, as all slower ones do, with the rates that it is the first to allow."""
        left = rates <= _RATES[-1] / DAY
        for rate in (each / DAY for each in _RATES if each > self.untried):
            if left.any() and rate not in self._trials:
                self._trials[rate] = self._try(rate)
            if not (left.any() and (trial := self._trials[rate])):
                return
            yield trial, left & (rates <= rate)
            left = left & (rates > rate)

    def _try(self, rate: float) -> Trial | None:
        """All tanks one way, and three ways to split them; each also reversed, and each pair a little faster."""
        span, (pair, reverse) = self._span, np.divmod(np.arange(WIDTH)[:, np.newaxis], 2)
        falls = (2 * np.arange(len(self.levels_per_volume)) >> pair & 1) ^ reverse
        flows = (1 - 2 * falls) * _SAFETY * rate * (1 + pair / WIDTH) / self.levels_per_volume
        nothing, seconds = np.zeros((WIDTH, 0), np.int64), span.until - span.start
        cases = Cases.failing(nothing, span.start, seconds, stop=Stop.AT_FIRST_HARM)
        program = drifting_program(span.normal.timed, cases, flows)
        loop = span.loop(program, evolve(span.baseline, pressure_driven=False))
        loop.counts_storage, loop.reserve = False, SPARE
        tally = loop.judge(np.arange(WIDTH), False)
        figures, emptied = tally.figures, ~np.isnan(tally.empty_at) & ~span.normal.empties(cases.start, cases.until)
        passed = figures["supported"] & np.isinf(figures["first_harm"]) & ~emptied.any(axis=1) & ~in_doubt(figures)
        if not passed.all() or figures["pressure_rise"].max() > _SAFETY * MOST_RISE:
            return None
        return Trial(rate, tally.signals["tank_shift"].max(), tally.signals["tank_drawdown"].max())
