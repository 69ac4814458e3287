"""Finding available flows, many at a time."""

import numpy as np

from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.outages.fires import ACCURACY, FIRE, MOST_FLOW, Fires, TryFires

_LEAST_FLOW, _CLOSE = 1e-7, 1 + 1.01 * ACCURACY
_MOST_RISE, _MOST_FALL = 1.5, 8.0
"""A search rises in small steps, so as not to leap past flows that fail to those at which a control has helped."""


def fires_at(nodes: Ints, flows: Floats | float, failures: Ints | int = -1) -> Fires:
    fires = np.zeros(len(nodes), FIRE)
    fires["node"], fires["flow"], fires["failure"] = nodes, flows, failures
    return fires


def with_available_flows(try_fires: TryFires, guesses: Fires) -> Fires:
    """The same fires at their available flows, each with what limits it. They agree with guesses that were solved."""
    fires = guesses.copy()
    try_fires(fires, True)
    too_much = guesses["solved"] & ~guesses["holds"] & (fires["flow"] >= guesses["flow"])
    fires[too_much] = guesses[too_much]
    if (rest := ~fires["is_most"]).any():
        fires[rest] = _bisected(try_fires, fires[rest])
    just_under = guesses["holds"] & (fires["flow"] * _CLOSE >= guesses["flow"])
    fires["flow"] = np.where(just_under, np.maximum(fires["flow"], guesses["flow"]), fires["flow"])
    fires["limit"][fires["flow"] >= MOST_FLOW] = -1
    return fires


def _bisected(try_fires: TryFires, trials: Fires) -> Fires:
    """Step away from each guess until one flow holds and another does not, then close the gap."""
    low, high, step = np.zeros(len(trials)), np.full(len(trials), np.inf), ACCURACY
    found, going = trials.copy(), np.arange(len(trials))
    while len(going):
        try_fires(trials, False)
        holds = trials["holds"]
        low[going[holds]], high[going[~holds]] = trials["flow"][holds], trials["flow"][~holds]
        telling = ~holds | np.isinf(high[going])  # the least flow that fails shows what the limit is
        found[going[telling]] = trials[telling]
        under, over = low[going], high[going]
        rising = np.minimum(under * min(1 + step, _MOST_RISE), MOST_FLOW)
        falling = over / min(1 + step, _MOST_FALL)
        trials["flow"] = np.where(np.isinf(over), rising, np.where(under > 0, (under + over) / 2, falling))
        unsettled = (over > np.maximum(under * _CLOSE, _LEAST_FLOW)) & (under < MOST_FLOW)
        trials, going, step = trials[unsettled], going[unsettled], min(4 * step, _MOST_FALL)
    found["flow"] = low
    return found
