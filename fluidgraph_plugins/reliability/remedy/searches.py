"""Searches for the least change that works. A trial gives its outcome, or None if the change is not enough.

More of a change does not always help, so whatever is returned has been tried as it stands.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import comb
from typing import TypeVar

T = TypeVar("T")


def least_steps(trial: Callable[[int], T | None], guess: int, most: int) -> tuple[int, T] | None:
    """A number of steps, from 1 to `most`, that works where one step fewer does not, with its outcome."""
    too_few, enough = 0, min(max(guess, 1), most)
    while most < 1 or not (outcome := trial(enough)):
        if enough >= most:
            return None
        too_few, enough = enough, min(4 * enough, most)
    if enough - 1 > too_few and trial(enough - 1):  # a good guess is often exact
        enough = bisect_left(range(enough), True, too_few + 1, key=lambda steps: trial(steps) is not None)
        outcome = trial(enough) or outcome
    return enough, outcome


def largest_size(items: int, trials: int) -> int:
    """The size up to which every set of the items can be tried."""
    size = 0
    while size < items and (trials := trials - comb(items, size + 1)) >= 0:
        size += 1
    return size


def least_sets(
    trial: Callable[[Sequence[int]], T | None], items: Sequence[int], trials: int
) -> Iterator[tuple[Sequence[int], T]]:
    """Sets that work and have no item to spare, favouring the first items.

    Small sets are tried one by one while the trials last. One more is then sought among the items that none has used.
    """
    found: list[set[int]] = []
    size = largest_size(len(items), trials)
    for count in range(1, max(size, 1) + 1):
        for some in combinations(items[:trials], count):
            if not any(known.issubset(some) for known in found) and (outcome := trial(some)):
                found.append(set(some))
                yield some, outcome
    used = set().union(*found)
    rest = [item for item in items if item not in used]
    if len(rest) > size and trial(rest):
        yield _thinned(trial, rest)


def _thinned(trial: Callable[[Sequence[int]], T | None], rest: list[int]) -> tuple[Sequence[int], T]:
    """Of items that work together, keep the last of the shortest run that still works, until no more are needed."""
    needed: list[int] = []
    while not (outcome := trial(needed)):
        last = bisect_left(range(len(rest) - 1), True, key=lambda n: trial([*rest[: n + 1], *needed]) is not None)
        needed.insert(0, rest[last])
        del rest[last:]
    return needed, outcome
