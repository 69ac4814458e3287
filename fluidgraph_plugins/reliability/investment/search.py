"""Finding the best programme: by trying every one where they are few, and else by searches that suit each kind."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations, islice, product

from fluidgraph_plugins.reliability.investment.ledger import Ledger
from fluidgraph_plugins.reliability.investment.projects import Programme

Specialist = Callable[[Programme], bool]
"""Tries programmes that add its kind of project to the one given. True if the best of them is proved to be tried."""

_MOST_PROGRAMMES = 2**12
_MOST_WORK = _MOST_PROGRAMMES * 200**2
"""Studies times the square of the network's elements, to which the time for a study of risk is about proportional."""
_LEAST_STUDIES, _STUDIES_FOR_A_PROJECT, _MIXTURES = 60, 6, 5


def try_all(ledger: Ledger, elements: int) -> bool:
    """False, with none tried, if they are too many. The cheapest come first, so most are given up early."""
    catalogue, programmes = ledger.catalogue, [Programme()]
    growing = programmes
    for number in sorted(range(len(catalogue.projects)), key=lambda number: catalogue.projects[number].cost):
        growing = [each for each in growing if ledger.affords(each | {number})]  # nor will it afford a later one
        more = [each | {number} for each in growing if not any(catalogue.clash(number, other) for other in each)]
        programmes, growing = programmes + more, growing + more
        if len(programmes) > _MOST_PROGRAMMES:
            return False

    def design(programme: Programme) -> tuple[int, ...]:
        return tuple(sorted(number for number in programme if catalogue.projects[number].changes))

    if len({*map(design, programmes)}) * elements**2 > _MOST_WORK:
        return False
    # Those that differ only in valves follow each other, and so share their repairs.
    for each in sorted(programmes, key=lambda p: (catalogue.cost(design(p)), design(p), catalogue.cost(p), sorted(p))):
        ledger.score(each, ledger.scores[ledger.best])
    return True


def search(ledger: Ledger, listed: Sequence[int], specialists: Sequence[Specialist], elements: int) -> None:
    """`listed` are the projects that are tried one by one. Each kind is searched alone, and then in mixtures."""
    local = _LocalSearch(ledger, listed, max(_MOST_WORK // 8 // elements**2, _LEAST_STUDIES))
    kinds, frontiers = [*specialists, *([local.extend] if listed else [])], []
    for kind in kinds:
        before = set(ledger.scores)
        kind(Programme())
        frontiers.append(ledger.frontier(ledger.scores.keys() - before))
    if len(kinds) > 1:
        for mixture in _mixtures(ledger, frontiers):
            ledger.score(mixture)
        for kind, frontier in zip(kinds, frontiers, strict=True):
            if others := ledger.best.difference(*frontier):
                kind(others)
        if listed:
            local.extend(ledger.best)
    local.exchange()


def _mixtures(ledger: Ledger, frontiers: Sequence[Sequence[Programme]]) -> list[Programme]:
    """Those that would be best if gains added up."""
    thinned = [[*each[:-1][:: -(-len(each) // 12)], each[-1]] for each in frontiers]
    found = {}
    for parts in product(*thinned):
        if ledger.affords(mixture := ledger.catalogue.joined(parts[0], sorted(Programme().union(*parts[1:])))):
            found[mixture] = sum(ledger.scores[part] for part in parts)
    return sorted(found, key=found.__getitem__)[:_MIXTURES]


class _LocalSearch:
    """Adds what gains most for its cost, be it one project or two that are of no use alone, and then exchanges."""

    def __init__(self, ledger: Ledger, listed: Sequence[int], studies: int) -> None:
        self._ledger, self._listed = ledger, listed
        self._left = max(studies, _STUDIES_FOR_A_PROJECT * len(listed))
        self._promise: dict[Programme, float] = {}
        """By move: its gain for its cost, when that was last found."""

    def extend(self, programme: Programme) -> bool:
        if self._promise:
            self._fill(programme, Programme())
            return False
        self._promise = {move: self._worth(programme, move) for number in self._listed if (move := Programme([number]))}
        idle = {number for move, worth in self._promise.items() if not worth for number in move}
        pairs = (pair for pair in combinations(self._listed, 2) if not idle.isdisjoint(pair))
        fitting = (pair for pair in pairs if self._ledger.affords(pair) and not self._ledger.catalogue.clash(*pair))
        for pair in islice(sorted(fitting, key=lambda pair: not idle.issuperset(pair)), max(self._left // 2, 0)):
            if (worth := self._worth(programme, move := Programme(pair))) > max(
                self._promise[Programme([n])] for n in pair
            ):
                self._promise[move] = worth
        strongest = min(self._promise, key=lambda move: self._ledger.scores.get(programme | move, math.inf))
        for start in (programme, programme | strongest):
            self._fill(start, Programme())
        return False

    def exchange(self) -> None:
        ledger, before = self._ledger, None
        while ledger.best != before:
            before = ledger.best
            for number in sorted(before.intersection(self._listed)):
                if self._left > 0 and ledger.best == before:
                    self._fill(before - {number}, Programme([number]))

    def _fill(self, programme: Programme, barred: Programme) -> None:
        """Gains mostly shrink as a programme grows, so a move is tried again only once it seems the best."""
        promise = {move: worth for move, worth in self._promise.items() if barred.isdisjoint(move)}
        fresh = set[Programme]()
        while promise and self._ledger.score(programme) < math.inf:
            move = max(promise, key=lambda each: (promise[each], each not in fresh))
            if move not in fresh and (promise[move] or self._left > 0):
                promise[move] = self._worth(programme, move)
                fresh.add(move)
            elif promise.pop(move):
                programme, fresh = self._ledger.catalogue.joined(programme, move), set()
            else:
                return

    def _worth(self, programme: Programme, move: Programme) -> float:
        ledger = self._ledger
        after = ledger.catalogue.joined(programme, move)
        self._left -= after not in ledger.tried and ledger.affords(after)
        more = ledger.catalogue.cost(after) - ledger.catalogue.cost(programme)
        return ledger.gain(programme, after) / max(more, 1e-12 * ledger.budget, 1e-100)
