"""A progress bar on standard error, for a person at a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

_PATIENCE = 0.3
"""Seconds. Work that is done sooner shows no bar and does not pay for importing one."""

Progress = Callable[[int, int], None]


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Yields a function to call with the work done and the total."""
    watched, started = sys.stderr.isatty(), time.monotonic()
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(_bar(label)))

        def report(done: int, total: int) -> None:
            if watched and time.monotonic() - started > _PATIENCE:
                bar()(done, total)

        yield report


@contextmanager
def _bar(label: str) -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
