"""The means by which one question is worked out. But for the engine's plugins, none bears on the answer."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sized
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from contextvars import copy_context
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self, TypedDict, TypeVar, cast

from fluidgraph_core import Engine, InputError, default_engine
from fluidgraph_core.language import _
from fluidgraph_plugins.cancelling import LOOK_SECONDS, Cancellation, Cancelled, interruptibly, watched_cancellation
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.execution.checkpoint import Checkpoint
from fluidgraph_plugins.execution.fingerprints import fingerprint
from fluidgraph_plugins.execution.workers import installation, remotely

T = TypeVar("T")
Shared = TypeVar("Shared")
Batch = TypeVar("Batch", bound=Sized)
Arrays = TypeVar("Arrays", bound=Mapping[str, Any])
Progress = Callable[[int, int], None]

_EXECUTOR_WORKERS = 32
"""An executor does not tell its size, so this many workers are kept busy unless `threads` says otherwise."""


class JobOptions(TypedDict, total=False):
    """The arguments of a `Job`."""

    threads: int | None
    executor: Executor | None
    checkpoint: str | os.PathLike[str] | None
    progress: Progress | None
    cancellation: Cancellation | None
    engine: Engine | None


class Job:
    """`threads` batches are worked on at a time, by default one for each processor, on `executor` if there is one.

    `checkpoint` is a file that keeps finished batches; given again, it resumes the work. `progress` is called from
    the caller's thread with the cases done and their total, first with none done, and ends the work if it raises.
    Inside `with job:`, `cancellation` stops all solving, and not only that in `map`.
    """

    def __init__(
        self,
        threads: int | None = None,
        executor: Executor | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        engine: Engine | None = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError.of("invalid_numeric_range", _("The number of threads must be 1 or more."))
        self.threads, self.executor, self.checkpoint, self.progress = threads, executor, checkpoint, progress
        self.engine = engine or default_engine()
        self.cancellation = cancellation or Cancellation(watched_cancellation())
        self.workers = threads or (_EXECUTOR_WORKERS if executor else os.cpu_count() or 1)
        self._done = self._total = 0
        self._saved: Checkpoint | None = None
        self._blocks: list[AbstractContextManager[None]] = []

    def __enter__(self) -> Self:
        self._blocks.append(self.cancellation.watched())
        self._blocks[-1].__enter__()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._blocks.pop().__exit__(None, None, None)

    def expect(self, cases: int) -> None:
        """Add to the total. A study may do so again for each round of its work."""
        self._total += cases
        self.advance(0)

    def advance(self, cases: int = 1) -> None:
        """Count work that was done outside `map`."""
        self.stop_if_cancelled()
        self._done += cases
        if self.progress:
            self.progress(self._done, self._total)

    def counted(self, steps: Collection[T]) -> Iterator[T]:
        """For work that cannot be batched. A step counts as done when the next is asked for."""
        self.expect(len(steps))
        for step in steps:
            yield step
            self.advance()

    def following(self, run: Callable[[], T], start: int, hours: int) -> T:
        """For one run over time, of which each hour counts as a case. They must have been expected."""
        reached, done = self.cancellation.seconds_reached, 0

        def report() -> None:
            nonlocal done
            if (now := min((int(reached[0]) - start) // HOUR, hours)) > done:
                more, done = now - done, now
                self.advance(more)

        reached[0] = 0
        with self:
            outcome = interruptibly(run, report if self.progress else None)
        if hours > done:
            self.advance(hours - done)
        return outcome

    def stop_if_cancelled(self) -> None:
        if self.cancellation.flag[0]:
            raise Cancelled

    def map(
        self,
        work: Callable[[Shared, Batch], Arrays],
        shared: Shared,
        batches: Iterable[Batch],
        total: int | None = None,
    ) -> Iterator[tuple[Batch, Arrays]]:
        """Each batch with `work(shared, batch)`, in their order. A batch counts for `len(batch)` cases.

        `work` is a function of a module that depends on its arguments alone, and returns numpy arrays by name. `shared`
        goes to each worker once. With the `total` of their cases, batches are drawn only as they are needed.
        """
        if total is None:
            batches = list(batches)
            total = sum(map(len, batches))
        coming = iter(batches)
        first = list(islice(coming, 2))
        coming, key_of = chain(first, coming), self._filing(work, shared)
        self.expect(total)
        waiting: deque[tuple[Batch, bytes, Future[Arrays] | Arrays]] = deque()
        with ExitStack() as stack:
            submit, ahead = self._submitter(stack, work, shared, several=len(first) > 1)
            stack.callback(lambda: [each.cancel() for *_rest, each in waiting if isinstance(each, Future)])
            while True:
                for batch in islice(coming, ahead - len(waiting)):
                    key = key_of(batch)
                    saved = cast(Arrays | None, self._saved and self._saved.get(key))
                    waiting.append((batch, key, submit(batch) if saved is None else saved))
                if not waiting:
                    return
                batch, key, outcome = waiting[0]
                if isinstance(outcome, Future):
                    outcome = self._awaited(outcome)
                    if self._saved:
                        self._saved.put(key, outcome)
                waiting.popleft()
                self.advance(len(batch))
                yield batch, outcome

    def _filing(self, work: object, shared: object) -> Callable[[object], bytes]:
        """How a batch's key in the checkpoint is made. The file belongs to what the job's first work shares."""
        if not self.checkpoint:
            return lambda batch: b""
        owner = fingerprint(shared, installation())
        self._saved = self._saved or Checkpoint(Path(self.checkpoint), owner)
        return lambda batch: fingerprint(owner, work, batch)

    def _submitter(
        self, stack: ExitStack, work: Callable[[Shared, Batch], Arrays], shared: Shared, several: bool
    ) -> tuple[Callable[[Batch], Future[Arrays]], int]:
        """The way to submit a batch, and how many to have under way."""
        if self.executor and not isinstance(self.executor, ThreadPoolExecutor):
            return stack.enter_context(remotely(self.executor, work, shared)), 2 * self.workers
        running = Cancellation(self.cancellation)

        def watched(batch: Batch) -> Arrays:
            with running.watched():
                return interruptibly(lambda: work(shared, batch))

        def here(batch: Batch) -> Future[Arrays]:
            future = Future[Arrays]()
            future.set_result(watched(batch))
            return future

        if not self.executor and (self.workers == 1 or not several):
            return here, 1
        pool = self.executor or stack.enter_context(ThreadPoolExecutor(self.workers))
        stack.callback(running.cancel)  # before the pool waits for its threads
        return lambda batch: pool.submit(copy_context().run, watched, batch), 2 * self.workers

    def _awaited(self, future: Future[Arrays]) -> Arrays:
        while not future.done():
            self.stop_if_cancelled()
            with suppress(TimeoutError):
                future.exception(LOOK_SECONDS)
        return future.result()
