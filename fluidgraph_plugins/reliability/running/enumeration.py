"""Every combination of failures up to an order, smallest first.

None is skipped. A further failure can restore a load, by shedding demand or tripping a control, so the verdict on a
combination proves nothing about those that contain it.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fluidgraph_core import InputError, Network
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import failure_named
from fluidgraph_plugins.outages import Evaluator
from fluidgraph_plugins.reliability.running.batches import Batch
from fluidgraph_plugins.reliability.running.bits import Bits
from fluidgraph_plugins.reliability.running.combinations import Combinations
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy

MOST_MEMO_BYTES = 2**30


@frozen(eq=False)
class Stretch:
    """Consecutive combinations of one size."""

    among: Combinations
    ranks: slice
    picks: Ints
    """[case, place]: positions among the elements that are studied."""


def failable(evaluator: Evaluator, chosen: Iterable[str] | None) -> Ints:
    """The numbers of the elements to fail."""
    if chosen is None:
        return evaluator.failures
    network = evaluator.network
    named = {failure_named(network, reference) for reference in ([chosen] if isinstance(chosen, str) else chosen)}
    for idle in sorted(named.difference(evaluator.failures.tolist())):
        message = _("'{id}' is out of service already, so its failure changes nothing.")
        advice = _("Leave it out, or choose a scenario that opens it.")
        raise InputError.of("not_in_service", message.format(id=network.graph.references[idle]), advice)
    return np.array(sorted(named), np.int64)


def contradictory(network: Network, cases: Ints) -> Flags:
    """By case: whether it has a valve both fail shut and stick open."""
    elements = np.arange(len(network.graph.references))
    elements[list(network.graph.stuck_open)] = list(network.graph.stuck_open.values())
    return np.asarray((np.diff(np.sort(elements[cases]), axis=1) == 0).any(axis=1))


def enumerated(
    study: FailureStudy, elements: Ints, order: int, total: int, detail: int
) -> Iterator[tuple[Stretch, Batch]]:
    def batches() -> Iterator[tuple[Stretch, Ints]]:
        for size in range(1, min(order, len(elements)) + 1):
            among = Combinations(len(elements), size)
            for ranks in among.stretches(study.batch_size(detail)):
                picks = among.picks(ranks)
                yield Stretch(among, ranks, picks), elements[picks]

    return study.judged(batches(), total, detail)


class Memo:
    """Something by load for each combination of one size, kept while the next size is worked through."""

    def __init__(self, of_no_failure: NDArray[Any], order: int) -> None:
        self._order, self._tables = order, {0: of_no_failure[np.newaxis]}

    def of_parts(self, stretch: Stretch) -> NDArray[Any]:
        """[case, place, ...]: what was kept for each combination without the element in that place."""
        return self._tables[stretch.among.size - 1][stretch.among.parts(stretch.picks)]

    def keep(self, stretch: Stretch, sets: NDArray[Any]) -> None:
        size, count = stretch.among.size, stretch.among.count
        if size == self._order:
            return
        if size not in self._tables:
            if count * sets[0].nbytes > MOST_MEMO_BYTES:
                message = _("Order {order} needs more than 1 GB to remember the smaller combinations.")
                advice = _("Lower the order, or choose fewer elements.")
                raise InputError.of("too_many_cases", message.format(order=self._order), advice, highest_order=size)
            self._tables = {size - 1: self._tables[size - 1], size: np.zeros((count, *sets.shape[1:]), sets.dtype)}
        self._tables[size][stretch.ranks] = sets


class Minimality:
    """Finds the loads that a combination hurts and no smaller part of it does, the empty part included."""

    def __init__(self, lost_already: Bits, order: int) -> None:
        self._memo = Memo(np.stack([lost_already, lost_already]), order)

    def first_hurt(self, stretch: Stretch, lost: Bits, lesser: Bits) -> tuple[Bits, Bits]:
        """[case, byte]: those that it is the first to put out of service, and the first to do a lesser harm.

        Losing service is a new harm even to a load that a smaller part leaves on storage, or makes worse.
        """
        hurt = np.stack([lost, lost | lesser], axis=1)
        by_parts = np.bitwise_or.reduce(self._memo.of_parts(stretch), axis=1)
        self._memo.keep(stretch, hurt | by_parts)
        return lost & ~by_parts[:, 0], lesser & ~lost & ~by_parts[:, 1]
