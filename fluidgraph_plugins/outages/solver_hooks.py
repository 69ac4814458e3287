"""What a solver may offer for many cases. Each descriptor has the name of its solver."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fluidgraph_core import Engine, Network, Situation, Solved
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.outages.harm import Baseline, Harm
from fluidgraph_plugins.outages.trace import Trace

Judge = Callable[[Ints, bool], Harm]
"""Takes `[case, failure]` element numbers, and whether the tables by load are wanted. Threads may share one."""
OUTAGE = np.dtype([("start", np.int64), ("repair", np.int64), ("until", np.int64)])
"""A case's times, in seconds from the start of the run."""


@frozen
class BatchJudge:
    """A quicker way through many cases at one instant than solving each in turn. `fluidgraph_judges` returns it."""

    name: str
    prepare: Callable[[Solved, Baseline], Judge]


class Runs(Protocol):
    """Normal running between two times, and the outages within them."""

    loads: Ints
    """The nodes that ever draw water."""
    baseline: Baseline

    def normal(self) -> Trace: ...

    def network_at(self, seconds: int) -> Network:
        """With its tanks and links as normal running leaves them."""

    def judge(
        self, baseline: Baseline, failures: Ints, outages: NDArray[np.void], detailed: bool, spared: Flags, quick: bool
    ) -> Harm:
        """A `quick` case ends at its first harm. All run from the earliest start, in normal running until their own."""

    def trace(self, baseline: Baseline, failures: Ints, outage: NDArray[np.void]) -> Trace: ...


@frozen
class Stepper:
    """Runs a network over time. `fluidgraph_steppers` returns it."""

    name: str
    prepare: Callable[[Engine, Situation, int, int], Runs]
