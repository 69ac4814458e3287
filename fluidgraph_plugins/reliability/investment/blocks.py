"""The network cut at every valve that could be bought, and the segments that its blocks can be joined into.

A set of blocks is an integer, with a bit for each.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from fluidgraph_core import Situation
from fluidgraph_plugins.reliability.investment.coarsening import between_clusters
from fluidgraph_plugins.segments.boundaries import Segment, segments_of
from fluidgraph_plugins.segments.valves import Valve

_MOST_BLOCKS = 1000
"""In one of today's segments."""


def bits(blocks: int) -> Iterator[int]:
    while blocks:
        yield (lowest := blocks & -blocks).bit_length() - 1
        blocks ^= lowest


class Blocks:
    """Only those beside a valve that could be bought count. They are numbered breadth first."""

    def __init__(self, situation: Situation, valves: Sequence[Valve], offered: Mapping[Valve, float]) -> None:
        segments, sides = _cut(situation, valves, offered)
        kept = between_clusters(sides, _MOST_BLOCKS) if len(segments) > _MOST_BLOCKS else [*sides]
        self.is_whole = len(kept) == len(sides)
        """Whether every offered valve counts."""
        if not self.is_whole:
            segments, sides = _cut(situation, valves, dict.fromkeys(kept))
        near: dict[int, list[int]] = defaultdict(list)
        for one, other in sides.values():
            near[one].append(other)
            near[other].append(one)
        place: dict[int, int] = {}
        self.regions: list[int] = []
        """The segments as they are without the offered valves."""
        for first in (number for number in sorted(near) if number not in place):
            queue, before = [first], len(place)
            for number in queue:
                if number not in place:
                    place[number] = len(place)
                    queue += near[number]
            self.regions.append((1 << len(place)) - (1 << before))
        self.segments = [segments[number] for number in place]
        self.neighbours = [sum({1 << place[other] for other in near[number]}) for number in place]
        self.cuts = [(valve, place[one], place[other], offered[valve]) for valve, (one, other) in sides.items()]
        """Each valve, the blocks on its two sides, and its cost."""

    def valves_between(self, pieces: Iterable[int]) -> list[Valve]:
        piece_of = {block: piece for piece in pieces for block in bits(piece)}
        return [valve for valve, one, other, _cost in self.cuts if piece_of.get(one) != piece_of.get(other)]

    def beside(self, blocks: int) -> int:
        found = 0
        for block in bits(blocks):
            found |= self.neighbours[block]
        return found & ~blocks

    def components(self, blocks: int) -> Iterator[int]:
        while blocks:
            piece = edge = blocks & -blocks
            while edge := self.beside(edge) & blocks & ~piece:
                piece |= edge
            yield piece
            blocks ^= piece

    def pieces(
        self, within: int, valves: int, weights: Sequence[float], most: float, steps: int
    ) -> tuple[list[int], int]:
        """Every connected part of `within` that so many valves cut from the rest of it, and that weighs `most` at most.

        Also gives what is left of the `steps`. With none left, some parts are missing.
        """
        near, found = {block: self.neighbours[block] & within for block in bits(within)}, []
        for first in near:
            barred = within & ((1 << first) - 1)
            stack = [(1 << first, barred, near[first], (near[first] & barred).bit_count(), weights[first])]
            while stack and steps and stack[-1][3] <= valves:
                steps -= 1
                piece, barred, edge, cut, weight = stack.pop()
                if not (open_ := edge & ~piece & ~barred):
                    found.append(piece)
                    continue
                block = (bit := open_ & -open_).bit_length() - 1
                if (more := cut + (near[block] & piece).bit_count()) <= valves:
                    stack.append((piece, barred | bit, edge, more, weight))
                if (more := cut + (near[block] & barred).bit_count()) <= valves and weight + weights[block] <= most:
                    stack.append((piece | bit, barred, edge | near[block], more, weight + weights[block]))
        return found, steps

    def grown(self, within: int, first: int, valves: int) -> Iterator[int]:
        """For a part too large to list its `pieces`: those met as one block grows with the fewest valves around it."""
        piece, cut, touching, queue = 0, 0, Counter[int](), [(0, 0, first)]
        while queue:
            *_order, block = heapq.heappop(queue)
            if piece >> block & 1:
                continue
            more = (self.neighbours[block] & within).bit_count() - 2 * touching[block]
            if piece and more > 0 and cut <= valves:
                yield piece
            piece, cut = piece | 1 << block, cut + more
            for other in bits(self.neighbours[block] & within & ~piece):
                touching[other] += 1
                growth = (self.neighbours[other] & within).bit_count() - 2 * touching[other]
                heapq.heappush(queue, (growth, piece.bit_count(), other))


def _cut(
    situation: Situation, valves: Sequence[Valve], offered: Collection[Valve]
) -> tuple[list[Segment], dict[Valve, list[int]]]:
    """The segments with all the valves in place, and the two beside each that is offered."""
    segments, sides = segments_of(situation, [*valves, *offered]), defaultdict[Valve, list[int]](list)
    for number, segment in enumerate(segments):
        for valve in filter(offered.__contains__, segment.valves):
            sides[valve].append(number)
    return segments, sides
