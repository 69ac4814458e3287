"""How far the tanks may drift from normal running before anything comes of it.

A level also moves the times at which pumps switch, so no margin tells. Trials do: normal running is repeated with water
added to some tanks and taken from others, at twice the rate that is then allowed, and with every mark raised.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import require_fields

from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_plugins.clock import DAY
from fluidgraph_plugins.outages import FOREVER, Cases, Stop
from fluidgraph_plugins.outages.doubts import in_doubt
from fluidgraph_plugins.outages.harm import NOTABLE_RISE
from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH, Records, record
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.over_time.driver import TimeLoop
from fluidgraph_plugins.solvers.looped.over_time.effects import drifting_program, plain_program
from fluidgraph_plugins.solvers.looped.over_time.span import Span

MOST_RISE = 1.0
"""Metres by which a failure that is not run may raise a head."""
_RATES = tuple(metres / DAY for metres in (1 / 16, 1 / 8, 1 / 4, 1 / 2))
"""Those that are tried, the slowest first."""
_SAFETY = 2.0
_RESERVES, _LEAST_RESERVE = (2 / 3, 1 / 3), 0.1
"""Shares of each least margin, and the metres that the least of those must come to."""
_OUTCOME = record(floats="pressure_rise tank_shift tank_drawdown", flags="harmless")


class Trial(NamedTuple):
    """One that has passed: the rate that it allows, and two of its `outages.SIGNALS`."""

    rate: float
    tank_shift: float
    tank_drawdown: float

    def signals(self, rates: Floats, falls: Floats) -> tuple[Floats, Floats]:
        """About what those two would be for slower drifts."""
        return self.tank_shift * rates / (_SAFETY * self.rate), self.tank_drawdown * falls / (_SAFETY * self.rate)


class Drift:
    """Rates are of a tank's level in m/s, were nothing to pull it back."""

    def __init__(self, span: Span) -> None:
        self._span, tanks, points = span, span.model.plan.tanks, span.model.plan.points
        pieces = (np.diff(points[first:last], axis=0) for first, last in tanks[["first", "last"]].tolist())
        self.levels_per_volume: Floats = np.array([(piece[:, 1] / piece[:, 0]).max() for piece in pieces])
        """By tank: the most at any level."""
        self._trials: dict[float, Trial | None] = {}

    @cached_property
    def reserve(self) -> float:
        """The share of every least margin that is left even at the end of each step, when the tanks have sunk; or 0.

        Normal running is not judged there, but a case whose steps fall otherwise is.
        """
        span = self._span
        starts = span.steps.times[span.steps.times < span.until]
        nothing, seconds = np.zeros((len(starts), 0), np.int64), np.diff(starts, append=span.until)
        program = plain_program(span.normal.timed, Cases.failing(nothing, starts, FOREVER, seconds), nothing)
        loop, least = span.normal.loop_alone(program, span.baseline, span.least_margins), span.least_margins.loads
        shares = (share for share in _RESERVES if share * least.min(initial=np.inf) >= _LEAST_RESERVE)
        return next((share for share in shares if _with_raised_marks(loop, len(starts), share)[1].all()), 0.0)

    def bears(self, rates: Floats) -> Flags:
        borne = np.zeros(len(rates), bool)
        for _trial, own in self.tried(rates):
            borne |= own
        return borne

    def tried(self, rates: Floats) -> Iterator[tuple[Trial, Flags]]:
        """Each trial that passes, as all slower ones do, with the rates that it is the first to allow."""
        left = rates <= _RATES[-1]
        for rate in _RATES:
            if left.any() and rate not in self._trials:
                self._trials[rate] = self._try(rate) if self._has_room_for(rate) and self.reserve else None
            if not (left.any() and (trial := self._trials[rate])):
                return
            yield trial, left & (rates <= rate)
            left = left & (rates > rate)

    def _has_room_for(self, rate: float) -> bool:
        """Whether up to a day's drift would leave water in every tank that normal running never empties. Where it would
        not, a trial may pass by luck."""
        span = self._span
        levels = (span.steps.states.volume - span.model.plan.tanks["min_volume"]) * self.levels_per_volume
        at_risk = (levels < rate * (span.steps.times - span.start).clip(0, DAY)[:, np.newaxis]).any(axis=0)
        return not (at_risk & ~span.normal.empties(np.array([span.start]), np.array([span.until]))).any()

    def _try(self, rate: float) -> Trial | None:
        """All tanks one way, and three ways to split them; each also reversed, and each pair a little faster."""
        pair, reverse = np.divmod(np.arange(WIDTH)[:, np.newaxis], 2)
        falls = (2 * np.arange(len(self.levels_per_volume)) >> pair & 1) ^ reverse
        outcomes = self._run((1 - 2 * falls) * rate * (1 + pair / WIDTH), hastens=False)
        if outcomes["harmless"].all():
            outcomes = np.concatenate([outcomes, self._hastened.reshape(len(_RATES), 2)[_RATES.index(rate)]])
        # What even the slowest drift adds to a pressure comes of the pumps' timing, and not of any failure.
        most_rise = NOTABLE_RISE if rate == _RATES[0] else _SAFETY * MOST_RISE
        if not outcomes["harmless"].all() or outcomes["pressure_rise"].max() > most_rise:
            return None
        return Trial(rate, outcomes["tank_shift"].max(), outcomes["tank_drawdown"].max())

    @cached_property
    def _hastened(self) -> Records:
        """For each rate, all tanks fill and drain faster, and more slowly. That shifts the pumps' cycles most."""
        return self._run(np.outer(_RATES, (1, -1)).reshape(-1, 1), hastens=True)

    def _run(self, rates: Floats, hastens: bool) -> Records:
        """The `_OUTCOME`s of rates by [case, tank]."""
        span, flows = self._span, _SAFETY * rates / self.levels_per_volume
        nothing, seconds = np.zeros((len(flows), 0), np.int64), span.until - span.start
        cases = Cases.failing(nothing, span.start, seconds, stop=Stop.AT_FIRST_HARM)
        loop = span.loop(drifting_program(span.normal.timed, cases, flows, hastens))
        tally, unharmed = _with_raised_marks(loop, len(cases), self.reserve)
        emptied = (~np.isnan(tally.empty_at) & ~span.normal.empties(cases.start, cases.until)).any(axis=1)
        outcomes = require_fields(tally.signals, _OUTCOME)
        outcomes["harmless"], outcomes["pressure_rise"] = unharmed & ~emptied, tally.figures["pressure_rise"]
        return outcomes


def _with_raised_marks(loop: TimeLoop, cases: int, reserve: float) -> tuple[Tally, Flags]:
    """Also returns which cases harm nobody."""
    loop.counts_storage, loop.reserve = False, reserve
    tally = loop.judge(np.arange(cases), False)
    return tally, tally.figures["supported"] & np.isinf(tally.figures["first_harm"]) & ~in_doubt(tally.figures)
