"""Running the batches of a study in order and in bounded memory, wherever they are judged."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from importlib.metadata import version
from typing import TypedDict, TypeVar

from fluidgraph_core import Engine, InputError, Network, Scenario, default_engine
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import situation_of
from fluidgraph_plugins.outages import Study
from fluidgraph_plugins.reliability.running.batches import Batch, batch_size, judge
from fluidgraph_plugins.reliability.running.checkpoint import open_checkpoint
from fluidgraph_plugins.reliability.running.workers import Recipe, Submit, submitter

T = TypeVar("T")
_EXECUTOR_WORKERS = 32
"""An executor does not tell its size, so this many workers are kept busy unless `threads` says otherwise."""


class RunOptions(TypedDict, total=False):
    """What every study takes. Only `fail` and `solver` have a bearing on the result."""

    fail: Iterable[str]
    """Elements that have failed already, beside those of the scenario."""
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
        threads, fail, solver = options.get("threads"), options.get("fail", ()), options.get("solver")
        if threads is not None and threads < 1:
            raise InputError.of("invalid_numeric_range", _("The number of threads must be 1 or more."))
        fail = (fail,) if isinstance(fail, str) else tuple(fail)
        self.study = Study(options.get("engine") or default_engine(), situation_of(network, scenario, fail), solver)
        self._recipe = Recipe(network, scenario, fail, solver, self.study.solved.solver)
        self._options, self._done = options, 0
        self._workers = threads or (_EXECUTOR_WORKERS if options.get("executor") else os.cpu_count() or 1)

    def judged(self, batches: Iterable[tuple[T, Ints]], total: int, detailed: bool) -> Iterator[tuple[T, Batch]]:
        """Judge labelled `[case, failure]` tables, `total` cases in all, and give them back in their order."""
        progress, path = self._options.get("progress"), self._options.get("checkpoint")
        goal = self._done + total  # a study may judge in several rounds
        with ExitStack() as stack:
            checkpoint = stack.enter_context(open_checkpoint(path, self._identity())) if path else None
            if progress:
                progress(self._done, goal)
            submit, ahead = self._start(stack, several=total > batch_size(self.study, detailed))
            waiting: deque[tuple[T, Ints, Batch | Future[Batch]]] = deque()
            stack.callback(lambda: [work.cancel() for *_, work in waiting if isinstance(work, Future)])
            coming = iter(batches)
            while True:
                for label, failures in coming:
                    saved = checkpoint.get(failures, detailed) if checkpoint else None
                    waiting.append((label, failures, saved or submit(failures, detailed)))
                    if len(waiting) >= ahead:
                        break
                if not waiting:
                    return
                label, failures, work = waiting.popleft()
                batch = work if isinstance(work, Batch) else work.result()
                if checkpoint and batch is not work:
                    checkpoint.put(failures, detailed, batch)
                self._done += len(failures)
                if progress:
                    progress(self._done, goal)
                yield label, batch

    def _identity(self) -> object:
        """All that a verdict depends on."""
        network, situation = self.study.network, self.study.situation
        model = (network.options, network.fluid, network.times, network.elements, network.patterns, network.controls)
        return (
            model,
            network.rules,
            network.settings,
            network.at,
            situation.out_of_service,
            self.study.solved.solver,
            version("fluidgraph"),
        )

    def _start(self, stack: ExitStack, several: bool) -> tuple[Submit, int]:
        """The way to submit a batch, and how many to have under way."""
        executor = self._options.get("executor")
        if executor is None and (self._workers == 1 or not several):
            return self._judge_here, 1
        executor = executor or stack.enter_context(ThreadPoolExecutor(self._workers))
        return stack.enter_context(submitter(executor, self.study, self._recipe)), 2 * self._workers

    def _judge_here(self, failures: Ints, detailed: bool) -> Future[Batch]:
        future: Future[Batch] = Future()
        future.set_result(judge(self.study, failures, detailed))
        return future
