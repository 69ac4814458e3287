"""Bounds on unavailability, and the importance of elements, summed over the states that a study goes through.

A state is the set of elements that are down. Elements fail independently, so its probability is that of no failure
times the odds λτ of each element in it. Nothing here takes failures to be monotone. Over time, a state counts for the
share of it in which a load is out, as `Repairs` finds that. A service is summed as one more load.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import Link, Node
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.model import Group
from fluidgraph_plugins.outages.doubts import in_doubt
from fluidgraph_plugins.reliability.cut_sets.result import Gap
from fluidgraph_plugins.reliability.running.batches import Batch
from fluidgraph_plugins.reliability.running.bits import Bits, members, pack
from fluidgraph_plugins.reliability.running.enumeration import Memo, Stretch

_LEAST_TO_MERGE = 1 << 20


def odds_of(element: Link | Node | Group | None) -> float | None:
    """Down against up, λτ; None without the rates."""
    rate, repair = (element.failure_rate, element.repair_time) if element else (None, None)
    return 0.0 if rate == 0 else None if rate is None or repair is None else rate * repair


def beyond_reach(odds: Floats, other_odds: Floats, order: int) -> float:
    """The probability that more than `order` of some elements are down, or any of the others.

    It is summed, not taken from 1, so it keeps its precision and is exactly zero at full order.
    """
    exactly = np.zeros(min(order, len(odds)) + 1)
    exactly[0], more = 1.0, 0.0
    for down in (odds[odds > 0] / (1 + odds[odds > 0])).tolist():
        more += exactly[-1] * down
        exactly[1:] = exactly[1:] * (1 - down) + exactly[:-1] * down
        exactly[0] *= 1 - down
    any_other = -np.expm1(-np.log1p(other_odds).sum())
    return float(any_other + (1 - any_other) * more)


class PairSums:
    """Sums by (load, element). Most pairs never occur, so only those that do are kept."""

    def __init__(self, elements: int) -> None:
        self._elements, self._waiting = max(1, elements), 0
        self._keys: list[Ints] = [np.empty(0, np.int64)]
        self._terms: list[Floats] = [np.empty(0)]

    def add(self, sets: Bits, picks: Ints, weights: Floats, shares: NDArray[Any] | None = None) -> None:
        """Add each `[case, place]` weight for the element in that place and every load in its set.

        `[case, place, load]` shares scale them.
        """
        rows, loads = members(sets.reshape(picks.size, -1))
        self._keys.append(loads * self._elements + picks.ravel()[rows])
        scale = 1.0 if shares is None else shares[*np.divmod(rows, picks.shape[1]), loads]
        self._terms.append(weights.ravel()[rows] * scale)
        self._waiting += len(rows)
        if self._waiting > max(_LEAST_TO_MERGE, len(self._keys[0])):
            self._merge()

    def by_load(self) -> dict[int, dict[int, float]]:
        self._merge()
        sums: dict[int, dict[int, float]] = {}
        for key, value in zip(self._keys[0].tolist(), self._terms[0].tolist(), strict=True):
            if value:
                sums.setdefault(key // self._elements, {})[key % self._elements] = value
        return sums

    def _merge(self) -> None:
        keys, slots = np.unique(np.concatenate(self._keys), return_inverse=True)
        self._keys, self._terms = [keys], [np.bincount(slots, np.concatenate(self._terms)).astype(float)]
        self._waiting = 0


class Availability:
    def __init__(
        self, odds: Floats, other_odds: Floats, order: int, down_already: Bits, base_solved: bool, bits: Ints
    ) -> None:
        """`odds` are those of the elements that are enumerated, and `other_odds` of the rest that could fail.

        `bits` says where in a set each column of a batch's shares is.
        """
        self._odds, self._bits = odds, bits
        self._all_up = float(np.exp(-np.log1p(odds).sum() - np.log1p(other_odds).sum()))
        self.low: Floats = np.where(np.unpackbits(down_already), self._all_up, 0.0)
        """By load: the probability of the states in which it is known to be out of service."""
        self.on_storage = np.zeros_like(self.low)
        """By load: that of the states which newly leave it in service on tanks alone."""
        self.not_enumerated = beyond_reach(odds, other_odds, order)
        self.unsolved = 0.0 if base_solved else self._all_up
        self.not_simulated = self.doubtful = 0.0
        self._out_in_doubt = np.zeros_like(self.low)
        """By load: the part of `low` that is also in `doubtful`."""
        self.birnbaum, self.in_cut_set = PairSums(len(odds)), PairSums(len(odds))
        self._down = Memo(down_already, order)
        self._shares = Memo(np.zeros(len(self.low), np.float32), order)
        self._solved = Memo(np.array([base_solved], np.uint8), order)
        self._blamed = Memo(np.zeros((0, len(down_already)), np.uint8), order)

    @property
    def doubt(self) -> Gap:
        return Gap(self.not_enumerated, self.unsolved, self.not_simulated, self.doubtful)

    @property
    def high(self) -> Floats:
        """All that is in doubt counts against the load."""
        served_in_doubt = np.maximum(self.doubtful - self._out_in_doubt, 0.0)
        return np.minimum(self.low + served_in_doubt + (self.not_enumerated + self.unsolved + self.not_simulated), 1.0)

    def add(self, stretch: Stretch, batch: Batch, down: Bits, stored: Bits, cut: Bits) -> None:
        """By case: the loads that are down, that are left on storage, and whose minimal cut set it is."""
        odds, solved, shares = self._odds[stretch.picks], batch.solved, self._shares_of(batch)
        chance = self._all_up * odds.prod(axis=1)
        doubt = chance * (~solved if shares is None else batch.unknown)
        self.unsolved += float(doubt[~solved].sum())
        self.not_simulated += float(doubt[solved].sum())
        stored = stored & ~down
        if shares is not None:  # one failure after another may harm where both at once do not, and the other way round
            down = pack(shares > 0)
        doubtful = in_doubt(batch.figures) & solved
        self.doubtful += float((chance - doubt)[doubtful].sum())
        sums = ((self.low, down, shares), (self._out_in_doubt, down * doubtful[:, np.newaxis], shares))
        for total, sets, scale in (*sums, (self.on_storage, stored, None)):
            cases, loads = members(sets)
            total += np.bincount(loads, chance[cases] * (1.0 if scale is None else scale[cases, loads]), len(total))
        self._add_birnbaum(stretch, solved, down, odds, shares)
        blamed = self._blame(stretch, cut) & down[:, np.newaxis]
        by_place = None if shares is None else np.broadcast_to(shares[:, np.newaxis], (*odds.shape, len(self.low)))
        self.in_cut_set.add(blamed, stretch.picks, np.broadcast_to(chance[:, np.newaxis], odds.shape), by_place)

    def _shares_of(self, batch: Batch) -> NDArray[Any] | None:
        """[case, bit]. At an instant, a load that is down is so throughout."""
        if not batch.shares.size:
            return None
        shares = np.zeros((len(batch.shares), len(self.low)), np.float32)
        shares[:, self._bits] = batch.shares
        return shares

    def _add_birnbaum(
        self, stretch: Stretch, solved: Flags, down: Bits, odds: Floats, shares: NDArray[Any] | None
    ) -> None:
        """Each state of the other elements counts for an element where its failure puts a load out, or back."""
        others = np.stack([np.delete(odds, place, axis=1).prod(axis=1) for place in range(odds.shape[1])], axis=1)
        known = solved[:, np.newaxis] & (self._solved.of_parts(stretch)[..., 0] > 0)
        weights = self._all_up * (1 + odds) * others * known
        with_it, without_it = down[:, np.newaxis], self._down.of_parts(stretch)
        if shares is None:
            self.birnbaum.add(with_it & ~without_it, stretch.picks, weights)
            self.birnbaum.add(without_it & ~with_it, stretch.picks, -weights)
        else:
            gains = shares[:, np.newaxis] - self._shares.of_parts(stretch)
            self.birnbaum.add(with_it | without_it, stretch.picks, weights, gains)
            self._shares.keep(stretch, shares)
        self._down.keep(stretch, down)
        self._solved.keep(stretch, solved[:, np.newaxis].astype(np.uint8))

    def _blame(self, stretch: Stretch, cut: Bits) -> Bits:
        """[case, place, byte]: the loads with a minimal cut set within the case that holds that element."""
        size = stretch.among.size
        blamed = np.repeat(cut[:, np.newaxis], size, axis=1)
        parts = self._blamed.of_parts(stretch)
        for left_out in range(size):
            blamed[:, :left_out] |= parts[:, left_out, :left_out]
            blamed[:, left_out + 1 :] |= parts[:, left_out, left_out:]
        self._blamed.keep(stretch, blamed)
        return blamed
