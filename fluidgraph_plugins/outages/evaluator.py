"""What every study asks: what do these cases do to the loads? An instant is a run of no length."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from attrs import frozen

from fluidgraph_core import AnalysisResult, Engine, Situation
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.model import Services
from fluidgraph_plugins.cancelling import interruptibly
from fluidgraph_plugins.outages.cases import Cases
from fluidgraph_plugins.outages.groups import without_groups
from fluidgraph_plugins.outages.harm import LONGER_THAN, Baseline, Harm


@frozen(eq=False)
class Conditions:
    """All that an evaluator's answers depend on, and all that it takes to set one up on a worker."""

    engine: Engine
    situation: Situation
    span: tuple[int, int] | None = None
    """The seconds of the run within which all cases lie. With none, they are at the network's own instant."""
    solver: str | None = None
    demand: str = "pressure"
    """`fixed` keeps fixed demands whole at any pressure."""
    marks_from: "Evaluator | None" = None
    """That of another scenario, whose marks to judge by."""
    dry_below: float = 0.0
    """A harmed load at or under this pressure is dry."""
    longer_than: int = LONGER_THAN
    """The seconds from which a dry spell is an interruption."""


class Evaluator(ABC):
    """Judges cases against the network without them. Threads may share one."""

    over_time: ClassVar[bool]
    loads: Ints
    candidates: Ints
    """The links and sources that are in service, or that a control or a rule can bring in."""
    baseline: Baseline
    already_failing: Flags
    """By load: it misses a pass mark with no failure, at some time."""
    unjudged: Flags
    """By load: normal running cuts it off, or takes it below zero, at some time."""
    lost_already: Flags
    """By load: out of service with no failure. Over time none is, since a verdict depends on harm alone."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions, self.engine, self.situation = conditions, conditions.engine, conditions.situation
        self.network = conditions.situation.network

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.conditions,)

    @property
    def identity(self) -> object:
        return self.conditions

    @cached_property
    def load_ids(self) -> list[str]:
        return self.network.graph.load_ids(self.loads)

    @cached_property
    def failures(self) -> Ints:
        """The numbers of all that can fail: the `candidates`, their sticking open, and the groups that are not out."""
        graph, candidates = self.network.graph, set(self.candidates.tolist())
        stuck = {number for number, valve in graph.stuck_open.items() if valve in candidates}
        return np.append(self.candidates, sorted((stuck | graph.groups.keys()) - self.situation.failed)).astype(
            np.int64
        )

    @cached_property
    def services(self) -> Services:
        return Services(self.network, self.loads)

    @property
    def storage_is_harm(self) -> bool:
        """An instant cannot show whether the tanks last."""
        return not self.over_time

    def evaluate(self, cases: Cases, detailed: bool = False, spared: Flags | None = None) -> Harm:
        """With the tables by load if `detailed`. Over time, `spared` loads are not judged.

        A case's answer depends on no other case. A solver shares work within a call, so pass some hundreds at once.
        """
        spared_loads = np.zeros(len(self.loads), bool) if spared is None else spared
        return interruptibly(lambda: self._evaluate(without_groups(self.situation, cases), detailed, spared_loads))

    @abstractmethod
    def _evaluate(self, cases: Cases, detailed: bool, spared: Flags) -> Harm: ...

    @property
    @abstractmethod
    def base_solved(self) -> bool:
        """Whether the network has a solution with no failure, throughout."""

    @property
    def tanks(self) -> Ints:
        """The nodes whose levels are followed."""
        return np.zeros(0, np.int64)

    @abstractmethod
    def out_of_service(self, harm: Harm) -> Flags:
        """[case, load]: those that are harmed, and those `lost_already` that stay so."""

    @abstractmethod
    def seconds_harmed(self, cases: Cases, harm: Harm) -> Floats:
        """[case, load]"""

    @abstractmethod
    def analysis_at(self, seconds: int) -> AnalysisResult:
        """The network as a case that starts then finds it."""

    @abstractmethod
    def mean_demands(self) -> Floats:
        """By load, with no failure."""

    @property
    def nbytes(self) -> int:
        """What it holds that grows with its span."""
        return 0
