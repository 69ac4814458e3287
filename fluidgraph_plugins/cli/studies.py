"""What the commands that go through many failure cases share."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from attrs import frozen

from fluidgraph_core import Network, Scenario
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import note_input
from fluidgraph_plugins.cli.options import PATH, bundle, current_engine, scenario_options, typed_id
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.reliability import RunOptions, dask_executor

_LONG_STUDY = 1_000_000


@frozen
class StudyOptions:
    scenario: str | Scenario | None
    fail: tuple[str, ...]
    solver: str | None
    elements: tuple[str, ...]
    threads: int | None
    scheduler: str | None
    checkpoint: Path | None

    def chosen(self, network: Network) -> list[str] | None:
        """The ids given, split at commas unless the comma is part of an id."""
        lists = ([text] if network.graph.matches(text) else text.strip(", ").split(",") for text in self.elements)
        return [id.strip() for ids in lists for id in ids] or None

    @contextmanager
    def running(self, announce: bool) -> Iterator[RunOptions]:
        """`announce` states the number of cases before the work starts."""
        with ExitStack() as stack:
            executor = stack.enter_context(dask_executor(self.scheduler)) if self.scheduler else None
            if executor and not log.isEnabledFor(logging.DEBUG):  # Dask logs a traceback for each lost connection
                logging.getLogger("distributed").setLevel(logging.CRITICAL)
                logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            bar = stack.enter_context(progress_bar(_("Cases")))

            def progress(done: int, total: int) -> None:
                if announce and not done:
                    click.echo(_("Cases to examine: {total:,}.").format(total=total), err=True)
                    if total >= _LONG_STUDY and not self.checkpoint:
                        click.echo(_("With --checkpoint FILE, an interrupted run can be resumed."), err=True)
                bar(done, total)

            yield RunOptions(
                fail=self.fail,
                solver=self.solver,
                engine=current_engine(),
                threads=self.threads,
                executor=executor,
                checkpoint=self.checkpoint and note_input(self.checkpoint),
                progress=progress,
            )


study_options = bundle(
    "study",
    StudyOptions,
    scenario_options,
    click.option(
        "--elements",
        metavar="ID,ID",
        type=typed_id,
        multiple=True,
        help="Fail only these links and sources. Repeatable.",
    ),
    click.option(
        "--threads", metavar="N", type=click.IntRange(1), help="Batches to solve at a time; one a processor by default."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
    click.option(
        "--checkpoint",
        metavar="FILE",
        type=PATH,
        help="Keep finished work in this file, and resume from it if it exists.",
    ),
)
