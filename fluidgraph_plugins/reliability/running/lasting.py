"""How long a harmless outage could go on, where it is harmless only because a tank has not yet run out."""

from collections.abc import Callable

import numpy as np

from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_plugins.clock import DAY, WEEK
from fluidgraph_plugins.outages import Cases, Evaluator, Stop
from fluidgraph_plugins.reliability.running.starts import StartSearch

_DRAINING, _SHIFTED = 0.02, 0.1
"""Shares of a tank. An outage of a day is followed for a week if it ends with one lower by the first, or moves one by
the second on the way: a tank that is running out may meet its normal level just as the day ends."""


def times_to_harm(for_a_week: Callable[[], Evaluator], cases: Cases, search: StartSearch) -> Floats:
    """[case, start]: the seconds until an endless outage harms; infinity where it does not, or was not tried."""
    lasts, rows = np.full(search.tried.shape, np.inf), np.arange(len(cases))
    harmless = np.isnan(search.earliest("first_harm")) & ~search.unsolved.any(axis=1)
    if not (harmless.any() and len(search.evaluator.tanks)) or (duration := cases.timing["duration"].max()) >= WEEK:
        return lasts

    def follow(wanted: Flags, seconds: int) -> Floats:
        """Returns how far each takes a tank from normal running."""
        places, chosen = np.nonzero(wanted.T)
        shift = np.zeros(lasts.shape)
        if len(chosen):
            harm = for_a_week().evaluate(
                cases[chosen].timed(search.starts[places], seconds, seconds, Stop.AT_FIRST_HARM)
            )
            first, shift[chosen, places] = harm.figures["first_harm"], harm.tables["signals"]["tank_shift"]
            lasts[chosen, places] = np.where((first >= 0) & (shift[chosen, places] >= _DRAINING), first, np.inf)
        return shift

    signals = search.signals
    drawdown = np.maximum(signals["tank_drawdown"], signals["tank_shift"] * (_DRAINING / _SHIFTED))
    drawdown[~search.tried] = -1.0
    deepest = np.zeros_like(search.tried)
    deepest[rows, drawdown.argmax(axis=1)] = harmless
    draining = drawdown >= _DRAINING
    if duration < DAY:  # it may have ended before the pump that it stops would have started
        draining |= follow(deepest & ~draining, DAY) >= _DRAINING
    follow(deepest & (draining | (search.figures["on_storage"] > 0)) & np.isinf(lasts), WEEK)
    follow(search.tried & ~deepest & np.isfinite(lasts).any(axis=1, keepdims=True), WEEK)
    return lasts
