"""The search for the least change that works. A trial gives its outcome, or None if the change is not enough.

More of a change does not always help, so whatever is returned has been tried as it stands.
"""

from bisect import bisect_left
from collections.abc import Callable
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
