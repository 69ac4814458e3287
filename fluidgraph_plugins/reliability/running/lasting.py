"""How long a harmless outage could go on, where it is harmless only because a tank has not yet run out."""

from collections.abc import Callable

import numpy as np

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.clock import DAY, HOUR, WEEK
from fluidgraph_plugins.outages import Cases, Evaluator, Stop
from fluidgraph_plugins.reliability.running.starts import Figures, StartSearch

_DRAINING, _SHIFTED = 0.02, 0.1
"""Shares of a tank. An outage of a day is followed for a week if it ends with one lower by the first, or moves one by
the second on the way: a tank that is running out may meet its normal level just as the day ends."""


def times_to_harm(for_a_week: Callable[[], Evaluator], cases: Cases, search: StartSearch) -> Floats:
    """[case, start]: the seconds until an endless outage harms; infinity where it does not, or was not followed.

    A case that harms from one start is followed from all, and `search` then tries the one that lasts least.
    """
    lasts = np.full(search.tried.shape, np.inf)
    harmless = search.harmless & ~search.unsolved.any(axis=1)
    if not (harmless.any() and len(search.evaluator.tanks)) or (duration := cases.timing["duration"].max()) >= WEEK:
        return lasts

    def follow(wanted: Flags, seconds: Ints | int) -> Figures:
        """For so many `seconds`, which may be by case. Returns their signals, and zeros for the others."""
        places, chosen = np.nonzero(wanted.T)
        signals = np.zeros_like(search.signals)
        if len(chosen):
            own = np.broadcast_to(seconds, len(cases))[chosen]
            harm = for_a_week().evaluate(cases[chosen].timed(search.starts[places], own, own, Stop.AT_FIRST_HARM))
            first, signals[chosen, places] = harm.figures["first_harm"], harm.tables["signals"]
            by_a_tank = (first >= 0) & (harm.tables["signals"]["tank_shift"] >= _DRAINING)
            lasts[chosen, places] = np.where(by_a_tank, first, np.inf)
        return signals

    drawdown, screened = np.where(search.tried, _drawdown(search.signals), -1.0), search.signals["screened"]
    if duration >= DAY:  # screening's estimates are mostly too high, and a day is quicker than a week
        doubtful = _greatest(drawdown, harmless) & screened & (drawdown >= _DRAINING)
        drawdown[screened] = _drawdown(follow(doubtful, int(duration)))[screened]
    deepest, draining = _greatest(drawdown, harmless), drawdown >= _DRAINING
    if duration < DAY:  # it may have ended before the pump that it stops would have started
        draining |= follow(deepest & ~draining, DAY)["tank_shift"] >= _DRAINING
    follow(deepest & (draining | (search.figures["on_storage"] > 0)) & np.isinf(lasts), WEEK)
    ends = np.isfinite(lasts).any(axis=1)
    for others in (search.tried & ~deepest, ~search.tried):  # only for as long as they might last less
        hours = np.minimum(np.ceil(lasts.min(axis=1) / HOUR) + 1, WEEK // HOUR).astype(np.int64)
        follow(others & ends[:, np.newaxis], hours * HOUR)
    search.attempt(_greatest(-lasts, ends))
    overlooked = ends & ~search.harmless  # by the search, which must then find its worst start
    search.attempt(np.broadcast_to(overlooked[:, np.newaxis], lasts.shape))
    lasts[overlooked] = np.inf
    return lasts


def _drawdown(signals: Figures) -> Floats:
    either: Floats = np.maximum(signals["tank_drawdown"], signals["tank_shift"] * (_DRAINING / _SHIFTED))
    return either


def _greatest(values: Floats, wanted: Flags) -> Flags:
    """Flags the greatest value of each row that is wanted."""
    flags = np.zeros(values.shape, bool)
    flags[np.arange(len(values)), values.argmax(axis=1)] = wanted
    return flags
