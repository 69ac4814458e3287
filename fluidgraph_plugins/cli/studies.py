"""What the commands that go through many failure cases share."""

import json
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

import click
from attrs import define, evolve, frozen

from fluidgraph_core import Network, Scenario
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.cli.files import note_input
from fluidgraph_plugins.cli.options import (
    PATH,
    NetworkFile,
    bundle,
    current_engine,
    demand_option,
    for_option,
    typed_id,
)
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability import RunOptions, Valve, compare_options, dask_executor, read_valves
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reliability.running.timing import timing_of

Result = TypeVar("Result", bound=StudyResult)
_LONG_STUDY = 1_000_000
_LONG_WAIT = 15
_PACE_AFTER = 2
_SPEAK_EVERY = 60
"""These three are seconds."""
_SHAPING = ("min_pressure", "data", "encoding", "epanet_version", "scenario", "opened", "solver")


@define
class _Forecast:
    """Says how long a long study has to go: once beside a terminal's bar, and now and then in a log."""

    hint: str | None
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
            click.echo(sentences([words.format(done=done, total=total, time=duration_text(left)), self.hint]), err=True)
            self._spoken, self.hint = now, None


@frozen
class OutageOptions:
    start: str | None
    duration: str | None
    demand: str


@frozen
class StudyOptions:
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
    def running(self, announce: bool, hint: str | None = None) -> Iterator[RunOptions]:
        """`announce` states the number of cases before the work starts. `hint` is said if the work proves long."""
        with ExitStack() as stack:
            executor = stack.enter_context(dask_executor(self.scheduler)) if self.scheduler else None
            if executor and not log.isEnabledFor(logging.DEBUG):  # Dask logs a traceback for each lost connection
                logging.getLogger("distributed").setLevel(logging.CRITICAL)
                logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            bar = stack.enter_context(progress_bar(_("Cases")))

            forecast = _Forecast(hint)

            def progress(done: int, total: int) -> None:
                if announce and not done:
                    click.echo(_("Cases to examine: {total:,}.").format(total=total), err=True)
                    if total >= _LONG_STUDY and not self.checkpoint:
                        click.echo(_("With --checkpoint FILE, an interrupted run can be resumed."), err=True)
                bar(done, total)
                forecast(done, total)

            yield RunOptions(
                fail=self.fail,
                solver=self.solver,
                engine=current_engine(),
                threads=self.threads,
                executor=executor,
                checkpoint=self.checkpoint and note_input(self.checkpoint),
                progress=progress,
            )

    @contextmanager
    def outages(self, network: Network, outage: OutageOptions, announce: bool) -> Iterator[RunOptions]:
        over_time = timing_of(network, outage.start, outage.duration).over_time
        with self.running(announce, _("For a quick screening, use --at peak.") if over_time else None) as options:
            yield options | RunOptions(start=outage.start, duration=outage.duration, demand=outage.demand)


def listed_valves(network: Network, path: Path | None, source: NetworkFile) -> list[Valve] | None:
    return read_valves(network, note_input(path), source.reading.encoding) if path else None


def one_or_options(
    study: Callable[..., Any], network: Network, scenarios: Sequence[str | Scenario | None], **options: Any
) -> Any:
    """The result of a study or, where -s was repeated, its options side by side."""
    if len(scenarios) > 1:
        return compare_options(study, network, scenarios, **options)
    return study(network, scenario=scenarios[0], **options)


def as_typed(result: Result) -> Result:
    """So that the commands which its report suggests name the network and the scenario as the user did."""
    ctx = click.get_current_context()
    words = [str(ctx.params["path"])]
    for param in ctx.command.params:
        if param.name in _SHAPING and (given := ctx.params[param.name]):
            words += [str(word) for value in (given if param.multiple else [given]) for word in (param.opts[0], value)]
    for id, values in ctx.params["changes"].items():
        for key, value in values.items():
            words += ["--set", f"{id}.{key}={value if isinstance(value, str) else json.dumps(value)}"]
    return evolve(result, arguments=tuple(words))


outage_options = bundle(
    "outage",
    OutageOptions,
    click.option(
        "--from",
        "start",
        metavar="TIME",
        help="When each outage starts: 22:00, 10pm, or any for the worst of four. "
        "By default, at the start of the day with the peak demand.",
    ),
    for_option,
    demand_option,
)
threads_option = click.option(
    "--threads", metavar="N", type=click.IntRange(1), help="How many processors to use; all by default."
)
valves_option = click.option(
    "--valves", metavar="TABLE", type=PATH, help="The isolation valves, by link and node. By default the valve links."
)
study_options = bundle(
    "study",
    StudyOptions,
    click.option(
        "--elements",
        metavar="ID,ID",
        type=typed_id,
        multiple=True,
        help="Fail only these links and sources. Repeatable.",
    ),
    threads_option,
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
    click.option(
        "--checkpoint",
        metavar="FILE",
        type=PATH,
        help="Keep finished work in this file, and resume from it if it exists.",
    ),
)
