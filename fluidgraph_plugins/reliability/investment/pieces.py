"""The segments that new valves could make, each with its cost and what its repairs would come to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.reliability.investment.blocks import Blocks, bits
from fluidgraph_plugins.reliability.investment.cutting_off import as_bits, customers_cut_off, sure_customers
from fluidgraph_plugins.reliability.investment.repairs import Design, RepairGoal
from fluidgraph_plugins.reliability.renewal.consequences import Repair
from fluidgraph_plugins.reliability.renewal.failures import Failure

_SAFETY = 0.9
"""A wider shutdown seldom does less harm than a part of it, and hardly ever by more than this."""
_CELLS_AT_ONCE = 50_000_000
"""Pieces times blocks."""


class Pieces:
    """A piece is a connected set of blocks. Its value is a lower bound until it `is_solved`."""

    def __init__(self, blocks: Blocks, goal: RepairGoal, design: Design) -> None:
        from scipy.sparse import csc_array, csr_array

        self._blocks, self._goal, self._found = blocks, goal, design.found
        failures, count = {failure.element: failure for failure in design.failures}, len(blocks.segments)
        self._stopped = [segment.stopped(design.situation.network) for segment in blocks.segments]
        self._failures = [[failures[k] for k in segment.links if k in failures] for segment in blocks.segments]
        exposures = [[self._exposure(failure) for failure in some] for some in self._failures]
        self._exposures = np.array([*map(goal.total, exposures)])
        """By block: what its failures come to for each customer whom their repairs cut off."""
        self._equivalents = np.zeros(count)
        """By block: how many customers cut off would do as much harm as shutting it alone, where that is known."""
        is_all_rated = all(len(some) == len(s.links) for some, s in zip(exposures, blocks.segments, strict=True))
        least, inside = is_all_rated * min(map(min, filter(None, exposures)), default=0.0), sure_customers(design.found)
        self.weights: list[float] = [least * inside[segment.nodes].sum().item() for segment in blocks.segments]
        """By block: the least that it adds to the worst repair of a piece."""
        cuts, ends = np.arange(len(blocks.cuts)), np.array([cut[1:3] for cut in blocks.cuts])
        signs = np.tile([1.0, -1.0], len(cuts))
        self._sides = csr_array((signs, (cuts.repeat(2), ends.ravel())), (len(cuts), count))
        self.sets: list[int] = []
        self.numbers: dict[int, int] = {}
        self.members: Any = csc_array((count, 0))
        self.costs: Floats = np.zeros(0)
        """Half that of the valves around each, since every valve has two sides."""
        self.values: Floats = np.zeros(0)
        self.is_solved: Flags = np.zeros(0, bool)
        self._exposed: Floats = np.zeros(0)
        self._guessed = 0
        """The blocks of the regions whose values are expected, and not bounded."""

    def add(self, pieces: Iterable[int]) -> None:
        new = [piece for piece in dict.fromkeys(pieces) if piece not in self.numbers]
        size = _CELLS_AT_ONCE // len(self._stopped) + 1
        for first in range(0, len(new), size):
            self._add(new[first : first + size])

    def _add(self, new: list[int]) -> None:
        from scipy.sparse import csc_array, hstack

        count = len(self._stopped)
        self.numbers |= {piece: number for number, piece in enumerate(new, len(self.sets))}
        self.sets += new
        packed = np.frombuffer(b"".join(piece.to_bytes(-(-count // 8), "little") for piece in new), np.uint8)
        within = np.unpackbits(packed.reshape(len(new), -1), axis=1, count=count, bitorder="little").T.copy()
        members, stopping = csc_array(within).astype(float), defaultdict[int, int](int)
        for flags, elements in zip(within, self._stopped, strict=True):
            these = as_bits(flags)
            for element in elements:
                stopping[element] |= these
        customers = np.maximum(customers_cut_off(self._found, stopping, len(new)), _most(members, self._equivalents))
        exposures = _most(members, self._exposures) if self._goal.is_worst else self._exposures @ members
        costs = np.array([cost for *_place, cost in self._blocks.cuts]) @ abs(self._sides @ members) / 2
        self.members, self.costs = hstack([self.members, members], "csc"), np.append(self.costs, costs)
        self.values = np.append(self.values, customers * exposures)
        self.is_solved = np.append(self.is_solved, exposures == 0)
        self._exposed = np.append(self._exposed, exposures)
        self._expect_from(np.flatnonzero(self.is_solved))

    def solve(self, numbers: Iterable[int]) -> None:
        """A piece that has a repair with no solution gets an infinite value, unless it is a segment today."""
        wanted = {number: self._repairs(self.sets[number]) for number in numbers if not self.is_solved[number]}
        self._found.solve(repair for repairs in wanted.values() for repair in repairs)
        for number, repairs in wanted.items():
            found = [(weight, self._found[repair]) for repair, weight in repairs.items()]
            value = self._goal.total(weight * self._goal.harm(each, self._found) for weight, each in found)
            is_known = all(each.supported for _weight, each in found) or self.sets[number] in self._blocks.regions
            self.values[number], self.is_solved[number] = value if is_known else np.inf, True
        self._expect_from(np.array([*wanted], np.int64))

    def expect_from_blocks(self, region: int) -> None:
        """Take its pieces to do about as much harm as any solved part, such as a block. That is no proof."""
        self._guessed |= region
        times = [f.repair.seconds for block in bits(region) for f in self._failures[block] if f.repair]
        seconds = min((each for each in times if self._goal.harm_of_one_cut_off(each, self._found)), default=0)
        repairs = {block: Repair(tuple(self._stopped[block]), seconds) for block in bits(region) if seconds}
        self._found.solve(repairs.values())
        for block, repair in repairs.items():
            harm = self._goal.harm(self._found[repair], self._found)
            self._equivalents[block] = _SAFETY * harm / self._goal.harm_of_one_cut_off(seconds, self._found)

    def _expect_from(self, solved: Ints) -> None:
        waiting = np.flatnonzero(~self.is_solved)
        by_block = self.members[:, waiting if self._guessed else []].tocsr()
        for number in solved.tolist():
            if self.sets[number] & self._guessed and 0 < self.values[number] < np.inf:
                blocks = [*bits(self.sets[number])]
                wider = waiting[np.bincount(by_block[blocks].indices, minlength=len(waiting)) == len(blocks)]
                expected = _SAFETY * self.values[number] / self._exposed[number] * self._exposed[wider]
                self.values[wider] = np.maximum(self.values[wider], expected)

    def _repairs(self, piece: int) -> Mapping[Repair, float]:
        """Each with its weight."""
        stopped = tuple(sorted({element for block in bits(piece) for element in self._stopped[block]}))
        weights = defaultdict[int, list[float]](list)
        for failure in (failure for block in bits(piece) for failure in self._failures[block]):
            if failure.repair:
                weights[failure.repair.seconds].append(self._goal.weight(failure))
        return {Repair(stopped, seconds): self._goal.total(each) for seconds, each in weights.items()}

    def _exposure(self, failure: Failure) -> float:
        seconds = failure.repair.seconds if failure.repair else 0
        return max(self._goal.weight(failure) * self._goal.harm_of_one_cut_off(seconds, self._found), 1e-300)


def _most(members: Any, by_block: Floats) -> Floats:
    most: Floats = np.maximum.reduceat(by_block[members.indices], members.indptr[:-1])
    return most
