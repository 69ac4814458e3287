"""What one repair costs the customers, as a mean over the hours at which it may start."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.clock import DAY, HOUR
from fluidgraph_plugins.outages import Study
from fluidgraph_plugins.reliability.running.batches import Detail, batch_size
from fluidgraph_plugins.reliability.running.run import Run
from fluidgraph_plugins.reliability.segments.study import padded

RECOVERY = DAY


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


def consequences(
    run: Run, repairs: Sequence[Repair], customers: Floats, progress: Callable[[int, int], None] | None
) -> dict[Repair, Consequence]:
    by_size = sorted(repairs, key=lambda repair: (-len(repair.stopped), repair.seconds))
    coming, found = iter(by_size), dict[Repair, Consequence]()
    tables = padded([list(repair.stopped) for repair in by_size], batch_size(run.study, Detail.LOADS))
    batches = [(failures, np.array([next(coming).seconds for _case in failures])) for failures in tables]
    with ThreadPoolExecutor(run.workers) as pool:
        try:
            judged = (each for batch in pool.map(lambda b: _judge(run, customers, *b), batches) for each in batch)
            for repair, consequence in zip(by_size, judged, strict=True):
                found[repair] = consequence
                if progress:
                    progress(len(found), len(by_size))
        finally:
            pool.shutdown(cancel_futures=True)
    return found


def _judge(run: Run, customers: Floats, failures: Ints, seconds: Ints) -> list[Consequence]:
    by_start = zip(*_starts(run, customers, failures, seconds), strict=True)
    supported, harmed, hours, volume = (np.stack(tables, axis=1) for tables in by_start)
    return [
        Consequence(
            bool(supported[case].all()),
            float((harmed[case] @ customers).max()),
            float(hours[case].mean()),
            float(volume[case].mean()),
            np.flatnonzero(harmed[case].any(axis=0)).tolist(),
        )
        for case in range(len(failures))
    ]


def _starts(
    run: Run, customers: Floats, failures: Ints, seconds: Ints
) -> Iterator[tuple[Flags, Flags, Floats, Floats]]:
    """By case: whether it was solved, the loads that it harms, its customer-hours and its undelivered volume."""
    study = run.study
    if isinstance(study, Study):
        harm = study.judge(failures, True)
        harmed = harm.harmed & harm.figures["supported"][:, np.newaxis]
        volume = np.nan_to_num(harm.figures["undelivered_flow"]) * seconds
        yield harm.figures["supported"], harmed, harmed @ customers * seconds / HOUR, volume
        return
    for start in run.timing.starts:
        harm = study.judge(failures, True, start=start, duration=seconds, until=start + seconds + RECOVERY)
        hours = np.nan_to_num(np.asarray(harm.seconds_harmed)) @ customers / HOUR
        yield (
            harm.figures["supported"],
            np.asarray(harm.harmed),
            hours,
            np.nan_to_num(harm.figures["undelivered_volume"]),
        )
