"""How much of the time that a state lasts its loads are out. It lasts the shortest repair time of its elements."""

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import Network
from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_core.model import rated_as
from fluidgraph_plugins.outages import Cases, Evaluator
from fluidgraph_plugins.reliability.running.starts import averaging_starts
from fluidgraph_plugins.reliability.running.timing import Timing


def shares_of_repair(
    evaluator: Evaluator, timing: Timing, cases: Cases, in_doubt: Flags
) -> tuple[NDArray[np.float32], Floats]:
    """[case, load]: the share in which it is out, with one more column for any load. By case: the share not simulated.

    Both are means over the starts, since a failure comes at any hour. Cases that are not `in_doubt` harm from none.
    """
    repair = evaluator.network.derived(_repair_times)[cases.failures].min(axis=1)
    repair = np.where(np.isfinite(repair), repair, timing.duration or 0)  # without rates, the state has no weight
    lasts = np.minimum(repair, timing.duration or 0).astype(np.int64)
    starts = averaging_starts(evaluator.network, timing.starts)
    seconds, known = np.zeros((len(cases), len(evaluator.loads) + 1)), np.where(in_doubt, 0.0, lasts * len(starts))
    repaired = cases.timed(duration=lasts, horizon=lasts + timing.recovery)[in_doubt]
    for start in starts if in_doubt.any() else ():
        harm = evaluator.evaluate(repaired.timed(start), True)
        any_load = np.nan_to_num(harm.figures["harmed_for"])
        seconds[in_doubt] += np.column_stack([evaluator.seconds_harmed(repaired, harm), any_load])
        known[in_doubt] += np.minimum(np.nan_to_num(harm.figures["solved_for"]), lasts[in_doubt])
    whole = repair * len(starts)
    return (seconds / whole[:, np.newaxis]).astype(np.float32), 1 - known / whole


def _repair_times(network: Network) -> Floats:
    rated = (rated_as(network, failure) for failure in range(len(network.graph.references)))
    return np.ceil([(each and each.repair_time) or np.inf for each in rated])
