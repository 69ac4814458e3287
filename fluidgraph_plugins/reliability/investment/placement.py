"""Where new valves do most. One is often useless until others close its segment, so the search is over segments.

It lists the pieces into which affordable valves could cut today's segments, and chooses some that cover the network.
A piece is solved only once its lower bound has made it worth choosing.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, combinations

import numpy as np

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.reliability.investment.blocks import Blocks, bits
from fluidgraph_plugins.reliability.investment.ledger import Ledger
from fluidgraph_plugins.reliability.investment.partitions import Partition, least_partition
from fluidgraph_plugins.reliability.investment.pieces import Pieces
from fluidgraph_plugins.reliability.investment.projects import Programme
from fluidgraph_plugins.reliability.investment.repairs import Design, RepairGoal
from fluidgraph_plugins.segments.valves import Valve

Score = Callable[[Sequence[int]], None]
"""Has the programme tried that makes these pieces."""

_FEW_BLOCKS = 10
_STEPS, _STEPS_NEARBY, _MOST_CELLS = 3_000_000, 40_000, 12_000_000
"""For listing pieces: in all regions, and around one new segment. The last bounds pieces times blocks."""
_MOST_PIECES = 12_000
"""Of one region. Choosing among more is quick only under a ceiling, and where no tank makes the bounds loose."""
_ROUNDS, _WIDENINGS, _SEEDS, _SOLVED_AHEAD, _HINTS = 10, 6, 12, 24, 400
_SOLVES_FOR_A_FAILURE, _LEAST_SOLVES = 12, 3000
_WORTH_A_ROUND = 1e-3
_POINTS_OF_THE_CURVE, _ROUNDS_OF_THE_CURVE = 8, 1


def place_valves(ledger: Ledger, goal: RepairGoal, base: Programme) -> bool:
    """Try programmes that add single valves to `base`. True if the best of them is proved to be among these."""
    design, budget = goal.design(base), max(ledger.budget - ledger.catalogue.cost(base), 0.0)
    design.found.solve(failure.repair for failure in design.failures if failure.repair)
    offered: dict[Valve, int] = {}
    for number, project in sorted(enumerate(ledger.catalogue.projects), key=lambda pair: -pair[1].cost):
        if project.is_one_valve and ledger.affords(base | {number}):
            offered[project.valves[0]] = number
    costs = {valve: ledger.catalogue.projects[number].cost for valve, number in offered.items()}
    affordable = sum(total <= budget * (1 + 1e-9) for total in accumulate(sorted(costs.values())))
    useful, is_whole = _worth_cutting(goal, design, [*offered], max(200, 5 * affordable))
    blocks = Blocks(design.situation, ledger.catalogue.valves(base) or [], {valve: costs[valve] for valve in useful})
    if not blocks.cuts:
        return is_whole

    def score(pieces: Sequence[int]) -> None:
        ledger.score(base.union(offered[valve] for valve in blocks.valves_between(pieces)))

    search = _Search(blocks, goal, design, budget, score)
    is_proved = search.run(affordable)
    search.draw_curve()
    return is_proved and is_whole and blocks.is_whole


def _worth_cutting(goal: RepairGoal, design: Design, valves: list[Valve], most: int) -> tuple[list[Valve], bool]:
    """The valves in the `most` segments that do most harm, and whether no other valve can make a difference."""
    index, harm, is_whole = design.situation.network.graph.link_index, defaultdict[int, float](float), True
    for failure in design.failures:
        if failure.kind == "link" and (value := goal.value(failure, design.found)):
            if (segment := design.sections.segment_of(failure.element)) is None:
                is_whole = False  # its repair shuts two segments, which pieces know nothing of
            for link in design.sections.around(failure.element).links if segment is None else [failure.element]:
                if (inside := design.sections.segment_of(link)) is not None:
                    harm[inside] += value
    kept = set(sorted(harm, key=harm.__getitem__, reverse=True)[:most])
    useful = [valve for valve in valves if design.sections.segment_of(index[valve.link]) in kept]
    return useful, is_whole and len(kept) == len(harm)


class _Search:
    def __init__(self, blocks: Blocks, goal: RepairGoal, design: Design, budget: float, score: Score) -> None:
        self._blocks, self._goal, self._budget, self._score, self._found = blocks, goal, budget, score, design.found
        self._pieces = pieces = Pieces(blocks, goal, design)
        solves = max(_SOLVES_FOR_A_FAILURE * len(design.found.known), _LEAST_SOLVES)
        self._most_solves = len(design.found.known) + solves
        inside = {link for segment in blocks.segments for link in segment.links}
        others = (
            f
            for f in design.failures
            if f.kind != "link" or (f.element not in inside and design.sections.segment_of(f.element) is not None)
        )
        self._floor = goal.figure(design, others) if goal.is_worst else 0.0
        """What no valve can bring the worst repair under."""
        pieces.add(blocks.regions)
        self._today = self._best = self._hints = np.arange(len(blocks.regions))
        pieces.solve(self._today.tolist())

    def run(self, affordable: int) -> bool:
        blocks, pieces = self._blocks, self._pieces
        large = [region for region in blocks.regions if region.bit_count() > _FEW_BLOCKS]
        small = (region for region in blocks.regions if region not in large)
        pieces.add(piece for region in small for piece in self._listed(region, affordable, _STEPS) or ())
        for region in large if self._found.evaluator.over_time else ():
            pieces.expect_from_blocks(region)
        unlisted, depths = list[int](), [depth for depth in (1, 2, 3, 4, 5, 6) if depth < affordable]
        for depth in (*depths, affordable):
            listing = [region for region in large if region not in unlisted]
            for region in listing:
                found = self._listed(region, depth, _STEPS // len(listing))
                pieces.add(found or ())
                unlisted += [region] * (found is None)
            if listing and self._goal.is_worst and depth < affordable:  # which leaves fewer pieces to list
                self._improve()
        is_least = self._improve()
        if unlisted:
            self._search_nearby(sum(unlisted), affordable)
        return is_least and not unlisted and not (large and self._found.evaluator.over_time)

    def draw_curve(self) -> None:
        """Try what is best for some smaller budgets."""
        spent = self._pieces.costs[self._best].sum()
        cheapest = min((cost for *_place, cost in self._blocks.cuts if cost), default=1.0)
        steps = np.unique(np.floor(np.linspace(0, spent / cheapest, _POINTS_OF_THE_CURVE + 1)[1:-1] + 1e-9)) * cheapest
        self._best = self._today
        for budget in steps[steps > 0].tolist():
            self._budget = budget
            self._improve(_ROUNDS_OF_THE_CURVE)

    def _listed(self, within: int, valves: int, steps: int) -> list[int] | None:
        """None if they are too many."""
        most = self._value(self._best) * (1 + 1e-9) if self._goal.is_worst else np.inf
        is_quick = self._goal.is_worst and not self._found.evaluator.over_time
        found, left = self._blocks.pieces(within, valves, self._pieces.weights, most, steps if is_quick else steps // 4)
        fitting = _MOST_CELLS // len(self._blocks.segments) if is_quick else _MOST_PIECES
        return found if left and len(found) <= fitting else None

    def _search_nearby(self, regions: int, affordable: int) -> None:
        """Cut each of the best segments so far anew, alone and with each neighbour."""
        blocks, seen = self._blocks, set[int]()
        for _round in range(_WIDENINGS):
            before = self._value(self._best)
            current = [piece for number in self._best.tolist() if (piece := self._pieces.sets[number]) & regions]
            pairs = (one | other for one, other in combinations(current, 2) if blocks.beside(one) & other)
            found = []
            for window in (window for window in (*current, *pairs) if window not in seen):
                seen.add(window)
                members = [*bits(window)]
                for first in members[:: -(-len(members) // _SEEDS)]:
                    for piece in blocks.grown(window, first, min(affordable, _SEEDS)):
                        found += [piece, *blocks.components(window & ~piece)]
                for depth in range(1, min(affordable, 4) + 1):
                    if (listed := self._listed(window, depth, _STEPS_NEARBY)) is None:
                        break
                    found += listed
            self._pieces.add(found)
            self._improve()
            if self._value(self._best) >= before * (1 - _WORTH_A_ROUND):
                return

    def _improve(self, rounds: int = _ROUNDS) -> bool:
        """Choose pieces and solve them, until all that are chosen are solved. True if no choice is better."""
        pieces = self._pieces
        for turn in range(rounds + 1):
            is_last = turn == rounds or len(self._found.known) >= self._most_solves
            allowed = pieces.is_solved if is_last else np.ones_like(pieces.is_solved)
            chosen, is_least, promising = self._choose(self._budget, allowed, self._best)
            if chosen is None:
                break
            self._hints = promising[:_HINTS]
            hoped = self._value(chosen)
            if not (was_solved := pieces.is_solved[chosen].all()):
                pieces.solve(
                    [*chosen.tolist(), *promising[~pieces.is_solved[promising]][: _SOLVED_AHEAD * (turn + 1)].tolist()]
                )
            if self._value(chosen) <= self._value(self._best):
                self._best = chosen
                self._score([pieces.sets[number] for number in chosen.tolist()])
            if was_solved or (chosen is self._best and self._value(chosen) <= hoped + self._goal.tolerance):
                return is_least and not is_last
        return False

    def _choose(self, budget: float, allowed: Flags, start: Ints) -> Partition:
        """`start` is a choice that the budget allows."""
        pieces = self._pieces
        shares = pieces.costs / (budget or 1e-300)
        allowed = allowed & (shares <= 0.5 + 1e-9) & np.isfinite(pieces.values)
        if not self._goal.is_worst:
            return least_partition(pieces.members, pieces.values, shares, allowed, np.union1d(start, self._hints))
        levels = np.unique(np.maximum(pieces.values[allowed], self._floor))
        levels, tried = levels[levels <= self._value(start)], dict[float, Partition]()

        def is_reached(level: float) -> bool:
            """Whether affordable valves leave no piece above it."""
            tried[level] = least_partition(pieces.members, None, shares, allowed & (pieces.values <= level), start)
            return tried[level].chosen is not None

        place = bisect_left(levels[:-1].tolist(), True, key=is_reached)
        if levels[place] not in tried:
            is_reached(levels[place])
        return tried[levels[place]]._replace(is_least=not place or tried[levels[place - 1]].is_least)

    def _value(self, chosen: Ints) -> float:
        return self._goal.total([self._floor, *self._pieces.values[chosen].tolist()])
