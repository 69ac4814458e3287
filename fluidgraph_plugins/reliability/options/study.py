"""Running a study for each of several scenarios, and comparing studies."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve

from fluidgraph_core import Diagnostic, Engine, InputError, Network, Scenario, default_engine
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import BASE
from fluidgraph_core.options import check_type, wrong_type
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.explanation.saved import check_version, damaged, in_file, saved_data, study_of
from fluidgraph_plugins.reliability.options.result import OptionsResult
from fluidgraph_plugins.studies import Result, Scores, Study
from fluidgraph_plugins.studies.results import Data

Scenarios = Sequence[str | Scenario | None]

_MUST_AGREE = {
    "different_marks": (
        N_("These results were judged by different pass marks, so a change may be due to that alone ({keys})."),
        ("min_pressure", "dry_below", "unrated_loads", "residual", "keep", "flow", "max_velocity"),
    ),
    "different_hours": (
        N_("These results are of different hours, so a change may be due to that alone ({keys})."),
        ("time", "starts", "duration", "recovery", "until"),
    ),
    "different_studies": (
        N_("These studies were set up differently, so a change may be due to that alone ({keys})."),
        ("order", "partial", "outage_demand", "counts", "by_segment", "link"),
    ),
}


def compare_options(study: Study[Any], network: Network, scenarios: Scenarios, **options: Any) -> OptionsResult:
    """Run a study, such as `sweep`, for each scenario. Where it can, it judges all by the marks of the first."""
    check_type("study", study, Study, _("Give a study, such as sweep."))
    if isinstance(scenarios, str) or not isinstance(scenarios, Iterable):
        raise wrong_type("scenarios", scenarios, _("Give a list."))
    for scenario in (scenarios := [*scenarios]):
        check_type("scenarios", scenario, str | Scenario | None, _("Give an id, as text."))
    return side_by_side(study, network, scenarios, *study.asked(network, **options))


def side_by_side(study: Study[Any], network: Network, scenarios: Scenarios, options: Any, job: Job) -> OptionsResult:
    if not study.compares:
        raise _not_scored(study.name)
    first, *others = [scenario or BASE for scenario in scenarios] or [BASE]
    for other in others:  # a slip in the last must not wait for the work on the first
        job.engine.situation(network.origin or network, other)
    marks = {"marks_from": first} if "marks_from" in study.declared else {}
    results = [study.answer(network, evolve(options, scenario=first), job)]
    for number, other in enumerate(others, 2):
        checkpoint = job.checkpoint and f"{job.checkpoint}.{number}"
        own = Job(job.threads, job.executor, checkpoint, job.progress, job.cancellation, engine=job.engine)
        results.append(study.answer(network, evolve(options, scenario=other, **marks), own))
    return _compared(results, job.engine, same_marks=bool(marks))


def compare_studies(*results: Result | str | PathLike[str], engine: Engine | None = None) -> OptionsResult:
    """Set results of one study, or the JSON files that hold them, against the first."""
    return _compared(results, engine or default_engine(), same_marks=False)


def _compared(results: Sequence[Result | str | PathLike[str]], engine: Engine, same_marks: bool) -> OptionsResult:
    unlike = InputError.of("invalid_result", _("Two or more results of the same study are needed."))
    if not all(isinstance(each, Result | str | PathLike) for each in results):
        raise unlike
    data = [each.to_dict() if isinstance(each, Result) else saved_data(each) for each in results]
    studies = {
        each.study if isinstance(each, Result) else study_of(held) for each, held in zip(results, data, strict=True)
    }
    if len(results) < 2 or len(studies) > 1 or not (study := studies.pop()):
        raise unlike
    names = [
        str(held.get("scenario_id", study)) if isinstance(each, Result) else Path(each).stem
        for each, held in zip(results, data, strict=True)
    ]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    live = [each for each in results if isinstance(each, Result)]
    kind = type(live[0]) if live else engine.registry.get("studies", study).result
    if not kind.is_scored():
        raise _not_scored(study)
    return OptionsResult(
        engine=live[0].engine if live else engine,
        network=str(data[0].get("network")),
        study=study,
        names=names,
        sides=[
            kind.scores_of(held) if isinstance(each, Result) else _saved_scores(kind, held, each)
            for each, held in zip(results, data, strict=True)
        ],
        results=live if len(live) == len(results) else (),
        same_marks=same_marks,
        caveats=[] if same_marks else list(_differences(data)),
    )


def _saved_scores(kind: type[Result], data: Data, path: str | PathLike[str]) -> Scores:
    with in_file(path):
        check_version(data, kind.newest_schema)
        try:
            return kind.scores_of(data)
        except (KeyError, TypeError, AttributeError, OverflowError) as error:
            raise damaged([str(error.args[0]) if isinstance(error, KeyError) else _("a row")]) from None


def _not_scored(study: str) -> InputError:
    message = _("The study '{study}' has no figures by which to compare options.").format(study=study)
    return InputError.of("invalid_result", message, _("Run it for one scenario at a time."))


def _differences(data: Sequence[Data]) -> Iterator[Diagnostic]:
    advice = _("Give the scenarios to one study, as in: fluidgraph sweep FILE -s base -s option")
    for code, (message, keys) in _MUST_AGREE.items():
        if differing := [key for key in keys if len({repr(held[key]) for held in data if key in held}) > 1]:
            yield Diagnostic(code, "warning", _(message).format(keys=listing(differing)), suggestion=advice)
    if len({repr(held.get("already_failing", held.get("already_low"))) for held in data}) > 1:
        message = _("Different loads miss their pass mark before any failure, and those are judged by a lower one.")
        yield Diagnostic("different_marks", "warning", message, suggestion=advice)
    if any("cases" in held and not held.keys() & {"study", "min_pressure"} for held in data):
        message = _("A result of an earlier version does not record its pass marks, which may differ.")
        yield Diagnostic("different_marks", "warning", message, suggestion=advice)
