"""What a solver may offer for many cases. Each descriptor has the name of its solver."""

from collections.abc import Callable
from typing import Protocol

from attrs import frozen

from fluidgraph_core import Engine, Network, Situation, Solved
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.outages.cases import Cases
from fluidgraph_plugins.outages.harm import Baseline, Harm
from fluidgraph_plugins.outages.trace import Trace

Judge = Callable[[Ints, bool], Harm]
"""Takes `[case, failure]` element numbers, and whether the tables by load are wanted. Threads may share one."""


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

    def normal(self, baseline: Baseline) -> Trace: ...

    def network_at(self, seconds: int) -> Network:
        """With its tanks and links as normal running leaves them."""

    def evaluate(self, baseline: Baseline, cases: Cases, detailed: bool, spared: Flags) -> Harm:
        """With the tables by load if `detailed`. `spared` loads are not judged. Threads may call it side by side."""

    def trace(self, baseline: Baseline, case: Cases) -> Trace:
        """One case, after normal running up to its start."""

    def within(self, start: int, until: int) -> "Runs | None":
        """What `prepare` would give for these times, to the byte, or None if that takes more than is recorded here."""

    @property
    def nbytes(self) -> int:
        """What it holds that grows with its times."""


@frozen
class Stepper:
    """Runs a network over time. `fluidgraph_steppers` returns it."""

    name: str
    prepare: Callable[[Engine, Situation, int, int], Runs]
