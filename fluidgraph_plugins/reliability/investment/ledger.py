"""The programmes that have been tried, each by a study of its own, and the best of them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

from fluidgraph_plugins.reliability.investment.projects import Catalogue, Programme

_ROUNDING = 1e-9


class Goal(ABC):
    """What is to be made least."""

    tolerance: float
    """A smaller gain is none."""

    @abstractmethod
    def score(self, programme: Programme, bound: float) -> float | None:
        """Infinite for one that cannot be accepted. It may give None once it is sure to come out above the `bound`."""

    def figure_of(self, score: float) -> float:
        return score

    def gain_of(self, without: float, score: float) -> float:
        return without - score


class Ledger:
    def __init__(self, catalogue: Catalogue, goal: Goal, budget: float) -> None:
        self.catalogue, self.goal, self.budget = catalogue, goal, budget
        self.scores: dict[Programme, float] = {}
        self.tried: set[Programme] = set()
        self.best = Programme()
        self.score(self.best)

    def affords(self, programme: Iterable[int]) -> bool:
        return self.catalogue.cost(programme) <= self.budget * (1 + _ROUNDING)

    def score(self, programme: Programme, bound: float = math.inf) -> float:
        """Infinite for one that is over the budget, and perhaps for one that is above the `bound`."""
        if programme not in self.scores and self.affords(programme):
            found = self.goal.score(programme, bound) if self.catalogue.is_valid(programme) else math.inf
            self.tried.add(programme)
            if found is not None:
                self.scores[programme] = found
                self.best = programme if self._beats(programme, self.best) else self.best
        return self.scores.get(programme, math.inf)

    def gain(self, before: Programme, after: Programme) -> float:
        now = self.score(before)
        gain = now - self.score(after, now)
        return gain if gain > self.goal.tolerance else 0.0

    def pruned(self, programme: Programme) -> Programme:
        """Without any project that gains nothing. The dearest are the first to go."""
        while True:
            before = programme
            for number in sorted(programme, key=lambda number: (-self.catalogue.projects[number].cost, number)):
                if self.score(programme - {number}) <= self.score(programme) + self.goal.tolerance:
                    programme -= {number}
            if programme == before:
                return programme

    def frontier(self, programmes: Iterable[Programme]) -> list[Programme]:
        """Those that beat all cheaper ones, the cheapest first."""
        found = [Programme()]
        for each in sorted(
            self.scores.keys() & programmes, key=lambda p: (self.catalogue.cost(p), self.scores[p], sorted(p))
        ):
            if self.scores[each] < self.scores[found[-1]] - self.goal.tolerance:
                found.append(each)
        return found

    def _beats(self, one: Programme, other: Programme) -> bool:
        if abs(lead := self.scores[other] - self.scores[one]) > self.goal.tolerance:
            return lead > 0
        return (self.catalogue.cost(one), len(one)) < (self.catalogue.cost(other), len(other))
