"""How a command has a study's work done, and says how far it is."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic

import click
from attrs import define

from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.cli.files import note_input
from fluidgraph_plugins.cli.options import PATH, current_engine, stack
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.execution import Job, dask_executor

_LONG_STUDY = 1_000_000
_LONG_WAIT = 15
_PACE_AFTER = 2
_SPEAK_EVERY = 60
"""These three are seconds."""

parallel_options = stack(
    click.option("--threads", metavar="N", type=click.IntRange(1), help="How many processors to use; all by default."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
    click.option(
        "--checkpoint",
        metavar="FILE",
        type=PATH,
        help="Keep finished work in this file, and resume from it if it exists.",
    ),
)


@define
class _Forecast:
    """Says how long a long study has to go: once beside a terminal's bar, and now and then in a log."""

    hint: str | None
    of_cases: bool
    _since: tuple[float, int] | None = None
    _spoken: float | None = None

    def __call__(self, done: int, total: int) -> None:
        now = monotonic()
        if self._since is None:
            self._since = (now, done) if done else None  # the first batch pays for setting up
            return
        elapsed, due = now - self._since[0], self._spoken is None or now - self._spoken > _SPEAK_EVERY
        left = (total - done) * elapsed / max(1, done - self._since[1])
        if elapsed >= _PACE_AFTER and left > _LONG_WAIT and due and not (self._spoken and sys.stderr.isatty()):
            words = _("{done:,} of {total:,} cases are done; about {time} to go.")
            words = words if self.of_cases else _("{done:,} of {total:,} hours are done; about {time} to go.")
            click.echo(sentences([words.format(done=done, total=total, time=duration_text(left)), self.hint]), err=True)
            self._spoken, self.hint = now, None


@contextmanager
def watched_job(
    threads: int | None,
    scheduler: str | None,
    checkpoint: Path | None,
    announce: bool,
    hint: str | None,
    of_cases: bool,
) -> Iterator[Job]:
    """`announce` states the number of cases before the work starts. `hint` is said if the work proves long.

    A single run counts its hours, and not cases.
    """
    with ExitStack() as resources:
        executor = resources.enter_context(dask_executor(scheduler)) if scheduler else None
        if executor and not log.isEnabledFor(logging.DEBUG):  # Dask logs a traceback for each lost connection
            logging.getLogger("distributed").setLevel(logging.CRITICAL)
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        bar, forecast = (
            resources.enter_context(progress_bar(_("Cases") if of_cases else _("Hours"))),
            _Forecast(hint, of_cases),
        )

        def progress(done: int, total: int) -> None:
            if announce and not done:
                click.echo(_("Cases to examine: {total:,}.").format(total=total), err=True)
                if total >= _LONG_STUDY and not checkpoint:
                    click.echo(_("With --checkpoint FILE, an interrupted run can be resumed."), err=True)
            bar(done, total)
            forecast(done, total)

        yield Job(threads, executor, checkpoint and note_input(checkpoint), progress, engine=current_engine())
