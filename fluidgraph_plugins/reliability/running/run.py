"""Running the batches of a study in order and in bounded memory, wherever they are judged."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from typing import TypedDict, TypeVar

from attrs import evolve

from fluidgraph_core import Diagnostic, Engine, InputError, Network, Scenario, default_engine
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.clock import Time
from fluidgraph_plugins.outages import Study
from fluidgraph_plugins.reliability.running.batches import Batch, batch_size, judge
from fluidgraph_plugins.reliability.running.checkpoint import open_checkpoint
from fluidgraph_plugins.reliability.running.recipe import Recipe, timing_of
from fluidgraph_plugins.reliability.running.workers import Submit, installation, submitter
from fluidgraph_plugins.simulation.basis import basis_of, checked_demand

T = TypeVar("T")
_MOST_WARNINGS = 50
_EXECUTOR_WORKERS = 32
"""An executor does not tell its size, so this many workers are kept busy unless `threads` says otherwise."""


class RunOptions(TypedDict, total=False):
    """What every study takes. Those from `threads` on have no bearing on the result."""

    start: Time | None
    """When each outage starts, or `any`; by default, at the start of the day that holds the peak demand."""
    duration: Time | None
    """By default 24 h."""
    demand: str
    """`fixed` makes loads under their mark draw in full."""
    marks_from: str | Scenario | None
    """Another scenario, or `base`, whose marks to judge by, so that the two can be compared."""
    fail: Iterable[str]
    """Elements that have failed already, beside those of the scenario. Both are out throughout."""
    solver: str | None
    engine: Engine | None
    threads: int | None
    """How many batches are judged at a time; by default, one for each processor."""
    executor: Executor | None
    checkpoint: str | os.PathLike[str] | None
    """A file that keeps finished batches. Given again, it resumes the study."""
    progress: Callable[[int, int], None] | None
    """Called from the caller's thread with the cases done and their total, first with none done."""


class Run:
    """One study with the means to judge its cases."""

    def __init__(self, network: Network, scenario: str | Scenario | None, options: RunOptions) -> None:
        if unknown := sorted(options.keys() - RunOptions.__optional_keys__):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
        threads = checked_threads(options.get("threads"))
        engine, fail = options.get("engine") or default_engine(), options.get("fail", ())
        fail, demand = (fail,) if isinstance(fail, str) else tuple(fail), options.get("demand", "pressure")
        self.timing = timing_of(network, options.get("start"), options.get("duration"))
        situation = engine.situation(network, scenario, fail)
        self.recipe = Recipe(engine, situation, self.timing, options.get("solver"), checked_demand(demand))
        if (other := options.get("marks_from")) is not None:
            first = evolve(self.recipe, situation=engine.situation(network, other, fail))
            self.recipe = evolve(self.recipe, marks_from=first)
        self.study = study = self.recipe.study()
        self.basis = basis_of(study, demand)
        self.base_solved = not study.solved.undecided if isinstance(study, Study) else study.normal.supported
        self.warnings: list[Diagnostic] = []
        """The first that a plugin's topology checkers give on single cases."""
        self._options, self._done = options, 0
        self.workers = threads or (_EXECUTOR_WORKERS if options.get("executor") else os.cpu_count() or 1)

    def judged(self, batches: Iterable[tuple[T, Ints]], total: int, detail: int) -> Iterator[tuple[T, Batch]]:
        """Judge labelled `[case, failure]` tables, `total` cases in all, and give them back in their order."""
        progress, path = self._options.get("progress"), self._options.get("checkpoint")
        goal = self._done + total  # a study may judge in several rounds
        with ExitStack() as stack:
            checkpoint = None
            if path:
                identity = self.recipe.identity(), installation(self.recipe.engine)
                checkpoint = stack.enter_context(open_checkpoint(path, identity))
            if progress:
                progress(self._done, goal)
            submit, ahead = self._start(stack, several=total > batch_size(self.study, detail))
            waiting: deque[tuple[T, Ints, Batch | Future[Batch]]] = deque()
            stack.callback(lambda: [work.cancel() for *_, work in waiting if isinstance(work, Future)])
            coming = iter(batches)
            while True:
                for label, failures in coming:
                    saved = checkpoint.get(failures, detail) if checkpoint else None
                    waiting.append((label, failures, saved or submit(failures, detail)))
                    if len(waiting) >= ahead:
                        break
                if not waiting:
                    return
                label, failures, work = waiting.popleft()
                batch = work if isinstance(work, Batch) else work.result()
                if checkpoint and batch is not work:
                    checkpoint.put(failures, detail, batch)
                self._note(failures, batch)
                self._done += len(failures)
                if progress:
                    progress(self._done, goal)
                yield label, batch

    def _note(self, failures: Ints, batch: Batch) -> None:
        references = self.study.network.graph.references
        for case, warning in islice(batch.warnings(), _MOST_WARNINGS - len(self.warnings)):
            failed = listing([references[element] for element in failures[case].tolist() if element >= 0])
            message = _("With {failed} failed: {message}").format(failed=failed, message=warning.message)
            self.warnings.append(evolve(warning, message=message))

    def _start(self, stack: ExitStack, several: bool) -> tuple[Submit, int]:
        """The way to submit a batch, and how many to have under way."""
        executor = self._options.get("executor")
        if executor is None and (self.workers == 1 or not several):
            return self._judge_here, 1
        executor = executor or stack.enter_context(ThreadPoolExecutor(self.workers))
        return stack.enter_context(submitter(executor, self.study, self.recipe)), 2 * self.workers

    def _judge_here(self, failures: Ints, detail: int) -> Future[Batch]:
        future: Future[Batch] = Future()
        future.set_result(judge(self.study, self.timing, failures, detail))
        return future


def checked_threads(threads: int | None) -> int | None:
    if threads is not None and threads < 1:
        raise InputError.of("invalid_numeric_range", _("The number of threads must be 1 or more."))
    return threads
