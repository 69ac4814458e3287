"""How much of the time that a state lasts its loads are out. It lasts the shortest repair time of its elements."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import Network
from fluidgraph_core.arrays import Floats
from fluidgraph_plugins.outages import Cases, Evaluator, Harm
from fluidgraph_plugins.reliability.running.timing import Timing


def shares_of_repair(
    evaluator: Evaluator, timing: Timing, cases: Cases, harms: Sequence[Harm]
) -> tuple[NDArray[np.float32], Floats]:
    """[case, load]: the share in which it is out, with one more column for any load. By case: the share not simulated.

    Both are means over the starts, since a failure comes at any hour.
    """
    repair = evaluator.network.derived(_repair_times)[cases.failures].min(axis=1)
    repair = np.where(np.isfinite(repair), repair, timing.duration or 0)  # without rates, the state has no weight
    seconds, known = np.zeros((len(cases), len(evaluator.loads) + 1)), np.zeros(len(cases))
    for start, harm in zip(timing.starts, harms, strict=True):
        out, first = _seconds_out(harm), harm.figures["first_harm"]
        out[first >= repair] = 0.0
        if (cut_short := (first < repair) & (repair < (timing.duration or 0))).any():
            lasts = repair[cut_short].astype(np.int64)
            out[cut_short] = _seconds_out(evaluator.evaluate(cases[cut_short].timed(start, lasts, lasts), True))
        seconds += out
        known += np.minimum(harm.figures["solved_for"], repair)
    whole = repair * len(harms)
    return (seconds / whole[:, np.newaxis]).astype(np.float32), 1 - known / whole


def _seconds_out(harm: Harm) -> Floats:
    seconds: Floats = np.column_stack([harm.tables["seconds_harmed"], harm.figures["harmed_for"]])
    return np.nan_to_num(seconds)


def _repair_times(network: Network) -> Floats:
    return np.ceil([element.repair_time or np.inf for element in network.elements])
