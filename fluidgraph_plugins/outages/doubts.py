"""A case's doubts as figures: for each code one integer, which holds a few of its elements and is 0 for none."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import Doubt
from fluidgraph_core.arrays import Flags
from fluidgraph_core.results import DOUBTS, Doubted

MAX_ELEMENTS, ELEMENT_BITS = 3, 21
"""Each is stored as its number plus one."""


def packed(elements: Iterable[int]) -> int:
    return sum(
        (element + 1) << (place * ELEMENT_BITS) for place, element in zip(range(MAX_ELEMENTS), elements, strict=False)
    )


def newly_doubted(doubted: Doubted, excused: Doubted) -> list[int]:
    """The figure for each code. Of a vacuum, only the lowest node is named."""
    new = {code: [each for each in doubted.get(code, ()) if each not in excused.get(code, ())] for code in DOUBTS}
    return [packed(elements[:1] if code == "vacuum" else elements) for code, elements in new.items()]


def in_doubt(figures: NDArray[np.void]) -> Flags:
    """For any table with some of the codes as fields."""
    flags: Flags = np.any([figures[code] != 0 for code in _codes(figures)], axis=0)
    return flags


def doubts_of(figures: NDArray[np.void], references: Sequence[str]) -> list[tuple[Doubt, ...]]:
    """By row."""
    doubts: list[tuple[Doubt, ...]] = [()] * len(figures)
    for code in _codes(figures):
        for row in np.flatnonzero(figures[code]).tolist():
            held = (figures[code].item(row) >> (place * ELEMENT_BITS) for place in range(MAX_ELEMENTS))
            elements = sorted(each % (1 << ELEMENT_BITS) - 1 for each in held if each)
            doubts[row] += (Doubt(code, tuple(references[element] for element in elements)),)
    return doubts


def merged(lists: Iterable[Iterable[Doubt]]) -> tuple[Doubt, ...]:
    """One for each code, with all their elements."""
    elements = {code: dict[str, None]() for code in DOUBTS}
    for doubts in lists:
        for doubt in doubts:
            elements[doubt.code] |= dict.fromkeys(doubt.elements)
    return tuple(Doubt(code, tuple(ids)) for code, ids in elements.items() if ids)


def has_vacuum(doubts: Iterable[Doubt]) -> bool:
    """Of the doubts that there are with no failure, this alone keeps a study from passing."""
    return any(doubt.code == "vacuum" for doubt in doubts)


def _codes(figures: NDArray[np.void]) -> list[str]:
    return [code for code in DOUBTS if code in (figures.dtype.names or ())]
