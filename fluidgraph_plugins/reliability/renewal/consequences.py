"""What one repair costs the customers, as a mean over the hours at which it may start."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from fluidgraph_core.arrays import Floats
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.outages import Cases, Evaluator
from fluidgraph_plugins.reliability.running.batches import Detail, padded
from fluidgraph_plugins.reliability.running.bits import pack
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.starts import averaging_starts


class Repair(NamedTuple):
    stopped: tuple[int, ...]
    seconds: int


class Consequence(NamedTuple):
    """Where a start is unsolved, these are what was found until then."""

    supported: bool
    customers_out: float
    """At the worst start."""
    customer_hours: float
    undelivered_volume: float
    harmed: list[int]
    """The loads that any start harms."""


def consequences(study: FailureStudy, repairs: Sequence[Repair], customers: Floats) -> dict[Repair, Consequence]:
    by_size = sorted(repairs, key=lambda repair: (-len(repair.stopped), repair.seconds))

    def batches() -> Iterator[Cases]:
        coming = iter(by_size)
        for failures in padded([list(each.stopped) for each in by_size], study.batch_size(Detail.LOADS)):
            seconds = np.array([next(coming).seconds for _case in failures])
            yield Cases.failing(failures, 0, seconds, seconds + study.timing.recovery)

    shared, found = (
        (study.evaluator, averaging_starts(study.network, study.timing.starts) or (0,), customers),
        list[Consequence](),
    )
    for _cases, means in study.job.map(_mean_over_starts, shared, batches(), len(by_size)):
        harmed = [np.flatnonzero(np.unpackbits(loads)).tolist() for loads in means["harmed"]]
        found += map(
            Consequence._make, zip(*(means[name].tolist() for name in Consequence._fields[:-1]), harmed, strict=True)
        )
    return dict(zip(by_size, found, strict=True))


def _mean_over_starts(shared: tuple[Evaluator, Sequence[int], Floats], cases: Cases) -> dict[str, Any]:
    evaluator, starts, customers = shared
    supported, harmed = np.ones(len(cases), bool), np.zeros((len(cases), len(customers)), bool)
    out, hours, volume = np.zeros((3, len(cases), len(starts)))
    for place, start in enumerate(starts):
        harm = evaluator.evaluate(cases.timed(start), True)
        supported &= harm.figures["supported"]
        harmed |= (now := harm.tables["grades"] > 0)
        out[:, place], hours[:, place] = now @ customers, evaluator.seconds_harmed(cases, harm) @ customers / HOUR
        volume[:, place] = np.nan_to_num(harm.figures["undelivered_volume"])
    return {
        "supported": supported,
        "customers_out": out.max(axis=1),
        "customer_hours": hours.mean(axis=1),
        "undelivered_volume": volume.mean(axis=1),
        "harmed": pack(harmed),
    }
