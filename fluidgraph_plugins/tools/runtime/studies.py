"""The tool of a study, from its declaration."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from inspect import cleandoc
from pathlib import Path
from typing import Any, Protocol

from attrs import evolve, field, frozen, make_class

from fluidgraph_core import Engine, Network
from fluidgraph_core.options import Option
from fluidgraph_core.tools import Reply, Tool
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.audit.settings_file import nearest_settings
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.readers.data import TABLE_SUFFIXES
from fluidgraph_plugins.reliability.options.study import side_by_side
from fluidgraph_plugins.reliability.running.starts import averaging_starts
from fluidgraph_plugins.reliability.running.timing import timing_of
from fluidgraph_plugins.studies import CaseOptions, Excerpt, OutageOptions, Study
from fluidgraph_plugins.studies.values import checked_options
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput, Paging, ScenarioInput, argument_name, arguments_for
from fluidgraph_plugins.tools.runtime.progress import report_progress
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox
from fluidgraph_plugins.tools.runtime.times import with_times

_MOST_CASES = 2_000_000
_MOST_CASES_TIMES_LINKS = 2_000_000_000


class Workplace(Protocol):
    """What a study needs of the workspace."""

    sandbox: Sandbox
    whole: bool

    def network(self, given: NetworkInput) -> Network: ...

    def remembered(self, work: Callable[..., Any], network: Network, *inputs: Hashable) -> Any: ...


@frozen
class _Question:
    study: Study[Any]
    key: str
    """Tells it from others, since options need not be hashable."""
    options: Any = field(eq=False)
    scenarios: Sequence[str] = field(eq=False)


@cache
def tool_for(study: Study[Any]) -> Tool:
    has_case, told = issubclass(study.options, CaseOptions), study.tool
    fields = arguments_for(own_options(study))
    if told.element:
        fields[told.element[0]] = field(
            default=None, kw_only=True, type=str, metadata={"schema": {"description": told.element[1]}}
        )
    if study.no_instant:
        fields["at"] = field(default=None, kw_only=True, metadata={"schema": None})
    bases = (Paging, ScenarioInput if has_case else NetworkInput)
    arguments = make_class("Arguments", fields, bases, frozen=True, slots=True)

    def run(workspace: Workplace, given: Any) -> Reply:
        element = getattr(given, told.element[0]) if told.element else None
        reply: Reply = answer(study, workspace, given).to_reply(
            Excerpt(given.offset, given.limit, element, workspace.whole)
        )
        return Reply(with_times(reply.data), reply.warnings)

    required = (argument_name(option) for option in own_options(study) if option.required)
    positional = (*required, *["scenario_id"] * has_case)
    description = told.description or re.sub(r"\n(\n .*)+", "", study.description)  # less its examples of commands
    return Tool(
        told.name or study.run.__name__, cleandoc(description), arguments, run, positional=("path", *positional)
    )


def own_options(study: Study[Any]) -> list[Option]:
    """Those that its tool has beside the network and the case."""
    of_the_case = ("scenario", "fail") if issubclass(study.options, CaseOptions) else ()
    return [option for name, option in study.shown_in("tool").items() if name not in of_the_case]


def answer(study: Study[Any], workspace: Workplace, given: Any, scenarios: Sequence[str] = ()) -> Any:
    """For the arguments of its tool. With `scenarios`, it gives those options side by side."""
    stated = given.stated(*map(argument_name, own_options(study)))
    values = {option.name: stated[name] for option in own_options(study) if (name := argument_name(option)) in stated}
    network, versions = workspace.network(given), []
    if isinstance(given, ScenarioInput):
        values |= {"scenario": given.case.scenario, "fail": given.fail}
    if network.is_instant and "at" not in given.loading and values.keys() & {"start", "duration"}:
        network = network.derived(_as_written)  # an outage is meant, whatever instant an earlier call chose
    if "most_cases" in study.declared:
        values["most_cases"] = most_cases(network, _steps(network, values) if "start" in study.declared else 1)
    if study is audit:
        file = network.provenance and network.provenance.file
        settings = nearest_settings(file, workspace.sandbox.for_imports_of(Path(file or "")).holds)
        values["config"] = settings or {}
        versions.append(settings is not None and settings.stat().st_mtime_ns)

    def admit(name: str) -> Path:
        path = workspace.sandbox.find(name, TABLE_SUFFIXES)
        versions.append(path.is_file() and path.stat().st_mtime_ns)
        return path

    encoding = given.loading.get("data_encoding") or given.loading.get("encoding")
    options = checked_options(study.options, values, network, admit, encoding)
    question = _Question(study, repr((options, scenarios, versions)), options, scenarios)
    return workspace.remembered(_worked_out, network, question)


def _worked_out(engine: Engine, network: Network, question: _Question) -> Any:
    job = Job(progress=report_progress, engine=engine)
    if question.scenarios:
        return side_by_side(question.study, network, question.scenarios, question.options, job)
    return question.study.answer(network, question.options, job)


def _as_written(network: Network) -> Network:
    return network.origin or evolve(network, is_instant=False)


def _steps(network: Network, values: dict[str, Any]) -> float:
    timing = timing_of(network, OutageOptions(start=values.get("start"), duration=values.get("duration")))
    return max(
        1.0, len(averaging_starts(network, timing.starts)) * (timing.duration or 0) / network.times.hydraulic_step
    )


def most_cases(network: Network, steps: float = 1) -> int:
    """As many as a model can wait for. A case takes time in proportion to its links and steps.

    Every single failure is always allowed.
    """
    instants = min(_MOST_CASES, _MOST_CASES_TIMES_LINKS // max(1, len(network.links)))
    return max(len(network.elements), int(instants / steps))
