"""For what share of the time that some failures overlap the loads are out.

Repairs have fixed lengths and start at random, so the failures of a combination are run staggered. What they do beyond
the sum of their parts (inclusion and exclusion), for each second that they overlap, is their *interaction*. A state's
share is the sum of the interactions of all its parts, itself included.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.model import rated_as
from fluidgraph_plugins.outages import Cases, Evaluator, Happening, spanning
from fluidgraph_plugins.reliability.running.services import service_outages
from fluidgraph_plugins.reliability.running.starts import averaging_starts
from fluidgraph_plugins.reliability.running.timing import Timing

_FINE, _COARSE = 96, 8
"""Staggerings that are run: where a combination is the first to harm some load, and where it only corrects a sum."""
_COMMON = 0.005
"""The odds of being down above which such a correction matters."""
_NOISE = 1e-3
"""Of an overlap. A failure that changes nothing still moves the time steps, and so another's harm by this little."""
_MOST_CELLS = 4_000_000


class Repairs:
    """Columns are the loads, the services, and the loss of any. Threads may share one."""

    def __init__(self, evaluator: Evaluator, timing: Timing) -> None:
        self._evaluator, self._timing = evaluator, timing
        network, self._longest = evaluator.network, timing.duration or 0
        self._starts = np.array(averaging_starts(network, timing.starts), np.int64)
        rated = [rated_as(network, failure) for failure in range(len(network.graph.references))]
        stated = np.array([(each and each.repair_time) or 0.0 for each in rated])
        self._odds: Floats = stated * np.array([(each and each.failure_rate) or 0.0 for each in rated])
        self._is_rated: Flags = stated > 0
        self._repair: Floats = np.where(self._is_rated, np.ceil(stated), self._longest)
        self._lasts: Ints = np.minimum(self._repair, self._longest).astype(np.int64)
        self._columns = len(evaluator.loads) + len(evaluator.services) + 1
        self._parts: dict[tuple[int, ...], Floats] = {}

    def shares(self, failures: Ints, harmful: Flags) -> tuple[NDArray[np.float32], Floats]:
        """[case, column]: the share in which it is out. By case: the share that is not simulated, or not solved.

        A case that is not `harmful` harms from no start when all its failures begin together and last the outage.
        """
        lasts, unrated = self._lasts[failures], (~self._is_rated[failures]).sum(axis=1)
        # A state with one failure that has no rates still weighs in the importance of that one.
        suspect = (harmful & (unrated <= 1)) | ((self._reach(lasts) > self._longest) & (unrated == 0))
        total = np.zeros((len(failures), self._columns + 1))
        total[suspect] = self._interactions(failures[suspect])
        total[suspect] += self._of_parts(failures[suspect])
        simulated = (lasts / self._repair[failures]).prod(axis=1)
        shares, unsolved = total[:, :-1].clip(0.0) * simulated[:, np.newaxis], total[:, -1].clip(0.0, 1.0)
        return shares.astype(np.float32), 1 - simulated * (1 - unsolved)

    @staticmethod
    def _reach(lasts: Ints) -> Ints:
        """The longest that some failure of a case can go on, if all overlap."""
        reach: Ints = np.sort(lasts, axis=1)[:, -2:].sum(axis=1)
        return reach

    def _of_parts(self, failures: Ints) -> Floats:
        """The sum of the interactions of each case's smaller parts."""
        total = np.zeros((len(failures), self._columns + 1))
        for size in range(1, failures.shape[1]):
            parts = [[*combinations(case, size)] for case in failures.tolist()]
            if new := sorted({part for own in parts for part in own if part not in self._parts}):
                self._parts.update(zip(new, self._interactions(np.array(new)), strict=True))
            for case, own in enumerate(parts):
                total[case] += sum(self._parts[part] for part in own)
        return total

    def _interactions(self, failures: Ints) -> Floats:
        """By [case, column], with one more column for the time that is not solved."""
        size, lasts = failures.shape[1], self._lasts[failures]
        together = np.zeros((len(failures), self._columns + 1))
        for start in self._starts.tolist() if len(failures) else ():
            together += self._seconds(self._outages(failures, start, self._reach(lasts)))
        if size == 1:
            shares: Floats = together / (len(self._starts) * lasts)
            return shares
        harms, by_parts = together > 0, self._of_parts(failures) > 0
        is_first = (harms & ~by_parts).any(axis=1)
        found = np.zeros_like(together)
        self._stagger(found, failures, np.asarray((harms | by_parts).any(axis=1) & ~is_first), _COARSE)
        # A whole number is exact: the failures have nothing to do with each other, or each does the same harm at once.
        varies = (np.abs(found - np.rint(found)) > _NOISE).any(axis=1)
        self._stagger(found, failures, is_first | (varies & (self._odds[failures].max(axis=1) > _COMMON)), _FINE)
        return np.where(np.abs(found) < _NOISE, 0.0, found)

    def _stagger(self, found: Floats, failures: Ints, chosen: Flags, count: int) -> None:
        cases, most = np.flatnonzero(chosen), max(1, _MOST_CELLS // (count * self._columns))
        for first in range(0, len(cases), most):
            found[cases[first : first + most]] = self._staggered(failures[cases[first : first + most]], count)

    def _staggered(self, failures: Ints, count: int) -> Floats:
        size, lasts = failures.shape[1], self._lasts[failures]
        begins = _staggerings(lasts, count).reshape(-1, size)
        ends, elements = begins + lasts.repeat(count, axis=0), failures.repeat(count, axis=0)
        starts = np.tile(self._starts[_spread(count, len(self._starts))], len(failures))
        excess = np.zeros((len(elements), self._columns + 1))
        for places in (list(part) for kept in range(1, size + 1) for part in combinations(range(size), kept)):
            # Most of the failures that harm together do nothing alone, which need not be run again.
            rows = np.array([len(places) > 1 or self._parts[each[places[0]],].any() for each in failures.tolist()])
            rows = rows.repeat(count)
            if not rows.any():
                continue
            cases = self._outages(elements[:, places], starts, ends.max(axis=1))
            repairs = cases.events.copy()
            cases.events["after"] = begins[:, places]
            repairs["after"], repairs["kind"] = ends[:, places], int(Happening.RESTORE)
            excess[rows] += (-1) ** (size - len(places)) * self._seconds(cases.adding(repairs)[rows])
        overlap = (ends.min(axis=1) - begins.max(axis=1)).reshape(-1, count).sum(axis=1, keepdims=True)
        interactions: Floats = excess.reshape(len(failures), count, -1).sum(axis=1) / np.maximum(overlap, 1)
        return interactions

    def _outages(self, failures: Ints, start: int | Ints, lasts: Ints) -> Cases:
        return Cases.failing(failures, start, lasts, lasts + self._timing.recovery)

    def _seconds(self, cases: Cases) -> Floats:
        evaluator, timing = self._evaluator, self._timing
        if cases.until.max() > timing.starts[-1] + timing.horizon:
            evaluator = spanning(evaluator, timing.starts[0], timing.starts[-1] + timing.horizon + self._longest)
        harm = evaluator.evaluate(cases, True)
        services = service_outages(evaluator, cases, harm).seconds
        unsolved = (cases.timing["duration"] - np.nan_to_num(harm.figures["solved_for"])).clip(0)
        return np.column_stack([evaluator.seconds_harmed(cases, harm), services, unsolved])


def _staggerings(lasts: Ints, count: int) -> Ints:
    """[case, trial, place]: when each failure begins, evenly over all the ways in which they can overlap.

    One is the last to begin, a short one the more often, and finds each of the others at any point of its repair.
    """
    size = lasts.shape[1]
    chances = (1 / lasts) / (1 / lasts).sum(axis=1, keepdims=True)
    even, bounds = (np.arange(count) + 0.5) / count, chances.cumsum(axis=1)
    last = (even[:, np.newaxis] > bounds[:, np.newaxis, :-1]).sum(axis=2)
    within = (np.take_along_axis(bounds, last, 1) - even) / np.take_along_axis(chances, last, 1)
    further = (np.arange(count)[:, np.newaxis] + 0.5) * np.sqrt(_primes(size - 2)) % 1
    points = np.dstack([np.zeros_like(within), within, np.broadcast_to(further, (len(lasts), *further.shape))])
    ages = np.take_along_axis(points, (np.arange(size) - last[..., np.newaxis]) % size, 2) * lasts[:, np.newaxis]
    begins: Ints = np.rint(ages.max(axis=2, keepdims=True) - ages).astype(np.int64)
    return begins


def _primes(count: int) -> list[int]:
    """Multiples of their roots fill a cube evenly."""
    return [n for n in range(2, 8 * count + 3) if all(n % factor for factor in range(2, n))][:count]


def _spread(count: int, places: int) -> Ints:
    """Places in an order that owes nothing to that of the trials, by the golden ratio."""
    order: Ints = np.argsort(np.argsort(np.arange(count) * (np.sqrt(5) - 1) / 2 % 1)) * places // count
    return order
