"""A study of many failures: its evaluator, its times, and the job that works through its cases."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypedDict, TypeVar, Unpack

from attrs import evolve

from fluidgraph_core import Diagnostic, Network, Scenario
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.clock import Time
from fluidgraph_plugins.execution import Job, JobOptions
from fluidgraph_plugins.outages import Conditions, evaluator_for, warm_situation
from fluidgraph_plugins.reliability.running.batches import Batch, Request, judge
from fluidgraph_plugins.reliability.running.timing import timing_of
from fluidgraph_plugins.simulation.basis import basis_of, checked_demand

T = TypeVar("T")
_MOST_WARNINGS = 50


class OutageOptions(TypedDict, total=False):
    start: Time | None
    duration: Time | None
    demand: str
    marks_from: str | Scenario | None
    fail: Iterable[str]
    solver: str | None


class RunOptions(JobOptions, OutageOptions, total=False):
    """What every study takes."""


class FailureStudy:
    """Each failure is an outage over time, unless the network was loaded `at` an instant or nothing in it varies.

    What the scenario fails, and `fail`, are out throughout. `demand="fixed"` makes loads under their mark draw in
    full. `marks_from` names another scenario, or `base`, whose marks to judge by, so that the two can be compared.
    """

    def __init__(
        self,
        network: Network,
        scenario: str | Scenario | None = None,
        job: Job | None = None,
        *,
        start: Time | None = None,
        duration: Time | None = None,
        demand: str = "pressure",
        marks_from: str | Scenario | None = None,
        fail: Iterable[str] = (),
        solver: str | None = None,
    ) -> None:
        self.job, self.timing = job or Job(), timing_of(network, start, duration)
        engine, fail = self.job.engine, (fail,) if isinstance(fail, str) else tuple(fail)
        with self.job:
            situation = warm_situation(engine, network, scenario, fail)
            conditions = Conditions(engine, situation, self.timing.span, solver, checked_demand(demand))
            if marks_from is not None:
                other = evolve(conditions, situation=warm_situation(engine, network, marks_from, fail))
                conditions = evolve(conditions, marks_from=evaluator_for(other))
            self.evaluator = evaluator_for(conditions)
        self.network, self.basis = situation.network, basis_of(self.evaluator)
        self.warnings: list[Diagnostic] = []
        """The first that a plugin's topology checkers give on single cases."""

    @classmethod
    def of(cls, network: Network, scenario: str | Scenario | None, **options: Unpack[RunOptions]) -> "FailureStudy":
        means = {name: options.pop(name) for name in JobOptions.__optional_keys__ & options.keys()}  # type: ignore[misc]
        return cls(network, scenario, Job(**means), **options)  # type: ignore[misc]

    def judged(self, batches: Iterable[tuple[T, Ints]], total: int, detail: int) -> Iterator[tuple[T, Batch]]:
        """Judge labelled `[case, failure]` tables, `total` cases in all, and give them back in their order."""
        labels: deque[T] = deque()

        def requests() -> Iterator[Request]:
            for label, failures in batches:
                labels.append(label)
                yield Request(self.timing.cases(failures), int(detail))

        for request, arrays in self.job.map(judge, (self.evaluator, self.timing), requests(), total):
            batch = Batch(**arrays)
            self._note(request, batch)
            yield labels.popleft(), batch

    def _note(self, request: Request, batch: Batch) -> None:
        references = self.network.graph.references
        for case, warning in islice(batch.warnings(), _MOST_WARNINGS - len(self.warnings)):
            failed = listing([references[element] for element in request.cases.failures[case].tolist() if element >= 0])
            message = _("With {failed} failed: {message}").format(failed=failed, message=warning.message)
            self.warnings.append(evolve(warning, message=message))
