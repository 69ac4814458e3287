"""A study of many failures: its evaluator, its times, and the job that works through its cases."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from math import isqrt
from typing import TypeVar

import numpy as np
from attrs import evolve

from fluidgraph_core import Diagnostic, Network
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import RunEvaluator, evaluator_for, warm_situation
from fluidgraph_plugins.reliability.running.batches import Batch, Request
from fluidgraph_plugins.reliability.running.branches import branch_owners
from fluidgraph_plugins.reliability.running.judging import Question, judge
from fluidgraph_plugins.reliability.running.starts import effort_of_a_day, tries_every_start
from fluidgraph_plugins.reliability.running.timing import timing_of
from fluidgraph_plugins.simulation.basis import basis_of, evaluator_under
from fluidgraph_plugins.studies import FailureOptions

T = TypeVar("T")
_MOST_WARNINGS = 50
_BATCH_CASES, _BATCH_OUTAGES, _BATCH_RUNS, _BATCH_CELLS = 1024, 256, 2048, 4_000_000
_BATCH_EFFORT = 1e8
"""Links times steps: about a second's solving."""


class FailureStudy:
    """Each failure is an outage over time, unless the network was loaded `at` an instant or nothing in it varies.

    What the scenario fails, and `fail`, are out throughout.
    """

    def __init__(self, network: Network, options: FailureOptions, job: Job, over_time: bool = False) -> None:
        """`over_time` runs a network in which nothing varies, too."""
        self.options, self.job, self.timing = options, job, timing_of(network, options, over_time)
        engine, fail = job.engine, options.fail
        with job:
            situation = warm_situation(engine, network, options.scenario, fail)
            self.evaluator = evaluator_under(options, engine, situation, self.timing.span)
            if options.marks_from is not None:
                first = warm_situation(engine, network, options.marks_from, fail)
                marks = evaluator_under(options, engine, first, self.timing.span)
                self.evaluator = evaluator_for(evolve(self.evaluator.conditions, marks_from=marks))
            if isinstance(self.evaluator, RunEvaluator):
                no_failure = self.timing.cases(np.full((1, 1), -1))
                self.evaluator.timetable.check(no_failure, to_its_end=len(self.timing.starts) == 1)
            self.network, self.basis = situation.network, basis_of(self.evaluator)
        self._question = Question(self.evaluator, self.timing, self.basis.is_critical)
        self.warnings: list[Diagnostic] = []
        """The first that a plugin's topology checkers give on single cases."""

    @property
    def has_spares(self) -> bool:
        """Whether a harmful case may be `tolerated`. Its batches then always have their sets of loads."""
        return self._question.has_spares

    @cached_property
    def owners(self) -> Ints:
        """Those of `branch_owners`."""
        return branch_owners(self.evaluator.situation, self.evaluator.loads)

    def batch_size(self, detail: int) -> int:
        """It depends on the network alone, so that sums over batches round alike however they are run."""
        starts, by_load = self.timing.starts, detail or self.basis.critical or self.has_spares
        if len(starts) > 1:
            runs = len(starts) if tries_every_start(self.network, starts) else 3 * isqrt(len(starts))
            return max(8, _BATCH_RUNS // runs)
        most = _BATCH_CASES
        if starts:  # the few outages that need a second run or a longer one share their lanes within a batch
            most = int(np.clip(_BATCH_EFFORT / max(effort_of_a_day(self.network), 1.0), _BATCH_OUTAGES, _BATCH_RUNS))
        return max(64, min(most, _BATCH_CELLS // max(1, len(self.evaluator.loads) if by_load else 0)))

    def judged(self, batches: Iterable[tuple[T, Ints]], total: int, detail: int) -> Iterator[tuple[T, Batch]]:
        """Judge labelled `[case, failure]` tables, `total` cases in all, and give them back in their order."""
        labels: deque[T] = deque()

        def requests() -> Iterator[Request]:
            for label, failures in batches:
                labels.append(label)
                yield Request(self.timing.cases(failures), int(detail))

        for request, arrays in self.job.map(judge, self._question, requests(), total):
            batch = Batch(**arrays)
            self._note(request, batch)
            yield labels.popleft(), batch

    def _note(self, request: Request, batch: Batch) -> None:
        references = self.network.graph.references
        for case, warning in islice(batch.warnings(), _MOST_WARNINGS - len(self.warnings)):
            failed = listing([references[element] for element in request.cases.failures[case].tolist() if element >= 0])
            message = _("With {failed} failed: {message}").format(failed=failed, message=warning.message)
            self.warnings.append(evolve(warning, message=message))
