"""The search for small sets of actions that do most good. Every set that it returns has been tried as it stands."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import comb, inf
from typing import NamedTuple

WORTHWHILE = 0.01
"""The share of what doing nothing loses that an action must save."""
_BEAM = 12

Choice = tuple[int, ...]
"""The numbers of some candidates, in ascending order."""


class Outcome(NamedTuple):
    """Of two, the lesser is the better."""

    has_drawback: bool
    loss: float
    """Infinite where the plan has no solution."""


class Search:
    """`subjects` says what each candidate acts on, the most promising first. No set acts twice on one subject.

    For each size, all sets are tried where there are at most `budget`, and otherwise that many likely ones.
    """

    def __init__(
        self, trial: Callable[[Sequence[Choice]], Iterable[Outcome]], subjects: Sequence[Hashable], budget: int
    ) -> None:
        self._trial, self._subjects, self._budget = trial, subjects, budget
        self.tried: dict[Choice, Outcome] = {}
        self.exhaustive = True
        self._try([()])
        self.least_gain = WORTHWHILE * self.tried[()].loss

    def run(self, most: int, stop_when_solved: bool = False) -> "Search":
        count = len(self._subjects)
        for size in range(1, min(most, count) + 1):
            fits = comb(count, size) <= self._budget
            if (stop_when_solved or not fits) and self.is_solved:
                self.exhaustive = False
                break
            self.exhaustive &= fits
            if fits or size == 1:
                self._try(islice(self._possible(combinations(range(count), size)), self._budget))
            else:
                self._try(self._likely(size))
        return self

    @property
    def is_solved(self) -> bool:
        """Whether no further action could be worthwhile."""
        return any(self._solves(outcome) for outcome in self.tried.values())

    def best(self) -> list[Choice]:
        """The best of each size that is worth its further action, best first. Those with a drawback come last."""
        found: list[Choice] = []
        for has_drawback in (False, True):
            for size in range(1, max(map(len, self.tried)) + 1):
                to_beat = min(self.tried[each].loss for each in [(), *found] if len(each) <= size) - self.least_gain
                rivals = [
                    each
                    for each, outcome in self.tried.items()
                    if len(each) == size and outcome.has_drawback == has_drawback and outcome.loss <= to_beat
                ]
                found += islice(filter(self._needs_all, sorted(rivals, key=self._rank)), 1)
        return sorted(found, key=self._rank)

    def solutions(self) -> list[Choice]:
        """All the sets that leave next to no loss and have nothing to spare, the smallest first."""
        solving = [each for each, outcome in self.tried.items() if self._solves(outcome)]
        return sorted(filter(self._needs_all, solving), key=lambda each: (len(each), each))

    def thin_out(self) -> None:
        """Take at once all that no solution uses. If that is one, drop candidates from it until each is needed."""
        used, needed = set().union(*self.solutions()), list[int]()
        rest = [number for number in range(len(self._subjects)) if number not in used]

        def works(some: Sequence[int]) -> bool:
            self._try([choice := tuple(sorted(some))])
            return self._solves(self.tried[choice])

        if self.exhaustive and len(rest) <= max(map(len, self.tried)):
            return
        before = set(self.tried)
        if works(rest):
            while not works(needed):
                last = bisect_left(range(len(rest) - 1), True, key=lambda n: works([*rest[: n + 1], *needed]))
                needed.append(rest[last])
                del rest[last:]
        for choice in self.tried.keys() - before - {tuple(sorted(needed))}:
            del self.tried[choice]  # the steps on the way hold more than is needed

    def _solves(self, outcome: Outcome) -> bool:
        return not outcome.has_drawback and outcome.loss <= self.least_gain < inf

    def _rank(self, choice: Choice) -> tuple[bool, int, int, Choice]:
        """Losses that differ by rounding alone are a tie, which the more promising candidates win."""
        has_drawback, loss = self.tried[choice]
        return has_drawback, round(min(1e3 * loss / (self.least_gain or 1), 1e18)), len(choice), choice

    def _needs_all(self, choice: Choice) -> bool:
        self._try(lesser := list(combinations(choice, len(choice) - 1)))
        return all(self.tried[each].loss >= self.tried[choice].loss + self.least_gain for each in lesser)

    def _try(self, choices: Iterable[Choice]) -> None:
        if new := [choice for choice in dict.fromkeys(choices) if choice not in self.tried]:
            self.tried.update(zip(new, self._trial(new), strict=True))

    def _possible(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        """Less those that act twice on one subject, and those with a part that leaves nothing to gain."""
        solving = [set(each) for each, outcome in self.tried.items() if self._solves(outcome)]
        for choice in choices:
            is_sound = len({self._subjects[number] for number in choice}) == len(choice)
            if is_sound and not any(part.issubset(choice) for part in solving):
                yield choice

    def _likely(self, size: int) -> list[Choice]:
        """All sets of the first few candidates, since some help only together; then the best, each with one more."""
        nothing = self.tried[()].loss
        gains = {each[0]: nothing - outcome.loss for each, outcome in self.tried.items() if len(each) == 1}
        helpful = sorted((n for n, gain in gains.items() if gain >= self.least_gain), key=lambda n: -gains[n])
        partners = list(dict.fromkeys([*helpful[:_BEAM], *range(len(self._subjects))]))
        few = bisect_left(range(len(partners)), True, key=lambda count: comb(count + 1, size) > self._budget // 3)
        together = (tuple(sorted(each)) for each in combinations(partners[:few], size))

        smaller = sorted((each for each in self.tried if len(each) == size - 1), key=self._rank)
        unlike = {self._rank(each)[:2]: each for each in reversed(smaller) if self.tried[each].loss < nothing}
        leaders = [unlike[rank] for rank in sorted(unlike)[:_BEAM]]
        places = sorted(
            ((lead, other) for lead in range(len(leaders)) for other in range(len(partners))),
            key=lambda pair: (pair[0] + 1) * (pair[1] + 1),
        )
        extended = (tuple(sorted((*leaders[lead], partners[other]))) for lead, other in places)
        return list(islice(self._possible(dict.fromkeys([*together, *extended])), self._budget))
