"""The combinations of some elements, numbered so that any stretch of them, or any part of one, is found at once."""

from collections.abc import Iterator
from math import comb

import numpy as np

from fluidgraph_core import InputError
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _


def count_cases(elements: int, order: int, most: int) -> int:
    """How many combinations of one to `order` elements there are. More than `most` are refused."""
    if order < 1:
        raise InputError.of("invalid_numeric_range", _("The order must be 1 or more."), order=order)
    total = 0
    for size in range(1, min(order, elements) + 1):
        total += comb(elements, size)
        if total > most:
            message = _("Order {order} over {elements:,} elements makes more than {most:,} cases, which is the limit.")
            raise InputError.of(
                "too_many_cases",
                message.format(order=order, elements=elements, most=most),
                _("Lower the order, or choose fewer elements."),
                highest_order=size - 1,
                most_cases=most,
            )
    return total


class Combinations:
    """Those of one size, in the combinatorial number system: ascending picks c₁, c₂… have the rank Σ C(cᵢ, i)."""

    def __init__(self, elements: int, size: int) -> None:
        self.size, self.count = size, comb(elements, size)
        self._binomials = np.ones((size + 1, elements), np.int64)
        for i in range(1, size + 1):
            self._binomials[i] = np.cumsum(self._binomials[i - 1]) - self._binomials[i - 1]

    def stretches(self, length: int) -> Iterator[slice]:
        return (slice(first, min(first + length, self.count)) for first in range(0, self.count, length))

    def picks(self, ranks: slice) -> Ints:
        """[case, place]: the ascending positions of the elements in each combination."""
        left = np.arange(ranks.start, ranks.stop)
        picks = np.empty((len(left), self.size), np.int64)
        for i in range(self.size, 0, -1):
            picks[:, i - 1] = np.searchsorted(self._binomials[i], left, "right") - 1
            left -= self._binomials[i, picks[:, i - 1]]
        return picks

    def parts(self, picks: Ints) -> Ints:
        """[case, place]: the rank, one size down, of each combination without the element in that place."""
        places = np.arange(self.size)
        staying, moving = self._binomials[places + 1, picks], self._binomials[places, picks]
        before = staying.cumsum(axis=1) - staying
        after = moving.sum(axis=1, keepdims=True) - moving.cumsum(axis=1)
        ranks: Ints = before + after
        return ranks
