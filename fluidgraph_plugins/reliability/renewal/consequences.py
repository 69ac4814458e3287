"""What one repair costs the customers, as a mean over the hours at which it may start."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from attrs import field, frozen

from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Cases, Evaluator
from fluidgraph_plugins.reliability.running.batches import padded
from fluidgraph_plugins.reliability.running.starts import averaging_starts
from fluidgraph_plugins.reliability.running.timing import Timing

_MOST_CASES, _MOST_CELLS = 1024, 2_000_000
_UNEVEN = 0.15
"""A repair gets every start where a sample of them varies by this share of all customers over all its hours."""


@frozen(cache_hash=True)
class Repair:
    stopped: tuple[int, ...] = field(eq=False)
    seconds: int
    _packed: bytes = field(init=False, repr=False)
    """Quick to compare. Every link of a segment looks its repair up, and the segment may be the whole network."""

    @_packed.default
    def _pack(self) -> bytes:
        return array("q", self.stopped).tobytes()


class Consequence(NamedTuple):
    """Where a start is unsolved, these are what was found until then."""

    supported: bool
    customers_out: float
    """At the worst start."""
    customer_hours: float
    dry_customer_hours: float
    interrupted_hours: float
    """The dry customer-hours that lie in long spells."""
    undelivered_volume: float
    harmed: Ints
    """The loads that any start harms."""
    hours: Floats
    dry_hours: Floats
    """These two are for each of them."""


_TOTALS = Consequence._fields[:6]


@frozen(eq=False)
class _Question:
    evaluator: Evaluator
    timing: Timing
    customers: Floats
    sample: Sequence[int]


class Consequences:
    """Each repair is solved once. What it comes to depends on no other, so any set of them adds up alike."""

    def __init__(self, evaluator: Evaluator, timing: Timing, job: Job) -> None:
        self.evaluator, self.timing, self._job = evaluator, timing, job
        network = evaluator.network
        counts = [network.nodes[node].customers for node in network.graph.drawing(evaluator.loads).tolist()]
        self.customers: Floats = np.ones(len(evaluator.loads))
        self.customers[: len(counts)] = [1.0 if count is None else count for count in counts]
        self.sample = averaging_starts(network, timing.starts) if timing.over_time else (0,)
        self.known: dict[Repair, Consequence] = {}

    def __getitem__(self, repair: Repair) -> Consequence:
        return self.known[repair]

    def minutes_per_property(self, customer_hours: float) -> float:
        return 60 * customer_hours / (self.customers.sum().item() or 1.0)

    def solve(self, repairs: Iterable[Repair]) -> None:
        new = sorted({*repairs}.difference(self.known), key=lambda r: (-len(r.stopped), r.stopped, r.seconds))
        if not new:
            return
        size = max(1, min(_MOST_CASES, _MOST_CELLS // max(1, len(self.customers))) // len(self.sample))

        def batches() -> Iterator[Cases]:
            coming = iter(new)
            for failures in padded([list(each.stopped) for each in new], size):
                seconds = np.array([next(coming).seconds for _case in failures])
                yield Cases.failing(failures, 0, seconds, seconds + self.timing.recovery)

        question, coming = _Question(self.evaluator, self.timing, self.customers, self.sample), iter(new)
        for _cases, means in self._job.map(_means, question, batches(), len(new)):
            for case, totals in enumerate(zip(*(means[name].tolist() for name in _TOTALS), strict=True)):
                loads = np.flatnonzero(means["harmed"][case])
                by_load = loads, means["hours"][case, loads], means["dry_hours"][case, loads]
                self.known[next(coming)] = Consequence._make((*totals, *by_load))


def _means(question: _Question, cases: Cases) -> dict[str, Any]:
    means, starts = _over_starts(question, cases, question.sample), question.timing.starts
    whole = question.customers.sum() * cases.timing["duration"] / HOUR
    for case in np.flatnonzero(means.pop("spread") > _UNEVEN * whole) if len(question.sample) < len(starts) else ():
        exact = _over_starts(question, cases[case : case + 1], starts)
        for name, column in means.items():
            column[case] = exact[name][0]
    return means


def _over_starts(question: _Question, cases: Cases, starts: Sequence[int]) -> dict[str, Any]:
    evaluator, customers = question.evaluator, question.customers
    tried = cases[np.tile(np.arange(len(cases)), len(starts))].timed(np.repeat(starts, len(cases)))
    harm = evaluator.evaluate(tried, True)
    if evaluator.over_time:
        dry, interrupted = (np.nan_to_num(harm.tables[name]) for name in ("seconds_dry", "seconds_interrupted"))
    else:
        dry = harm.tables["dried"] * (lasts := tried.timing["duration"][:, np.newaxis].astype(float))
        interrupted = dry * (lasts >= evaluator.conditions.longer_than)

    def by_start(table: Any) -> Any:
        return table.reshape(len(starts), len(cases), *table.shape[1:])

    def weighed(table: Any) -> Any:
        """Summed along a row, since the rounding of a matrix product depends on the rows beside it."""
        return np.ascontiguousarray(by_start((table * customers).sum(axis=1)).T)

    seconds, harmed = evaluator.seconds_harmed(tried, harm), harm.tables["grades"] > 0
    volumes = np.ascontiguousarray(by_start(np.nan_to_num(harm.figures["undelivered_volume"])).T)
    return {
        "supported": by_start(harm.figures["supported"]).all(axis=0),
        "customers_out": weighed(harmed).max(axis=1),
        "customer_hours": (hours := weighed(seconds) / HOUR).mean(axis=1),
        "dry_customer_hours": weighed(dry).mean(axis=1) / HOUR,
        "interrupted_hours": weighed(interrupted).mean(axis=1) / HOUR,
        "undelivered_volume": volumes.mean(axis=1),
        "spread": hours.std(axis=1),
        "harmed": by_start(harmed).any(axis=0),
        "hours": by_start(seconds).mean(axis=0) / HOUR,
        "dry_hours": by_start(dry).mean(axis=0) / HOUR,
    }
