"""Running a study for each of several scenarios, and comparing studies."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve

from fluidgraph_core import Diagnostic, InputError, Network, Presentable, Scenario
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import BASE, situation_of
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.explanation.saved import damaged, saved_data
from fluidgraph_plugins.reliability.options.result import OptionsResult
from fluidgraph_plugins.reliability.options.sides import Data, Side, side_of

_NEWEST_SCHEMA = 2
_MUST_AGREE = {
    "different_marks": (
        N_("These results were judged by different pass marks, so a change may be due to that alone ({keys})."),
        ("min_pressure", "unrated_loads", "residual", "keep", "flow", "max_velocity"),
    ),
    "different_hours": (
        N_("These results are of different hours, so a change may be due to that alone ({keys})."),
        ("time", "starts", "duration"),
    ),
    "different_studies": (
        N_("These studies were set up differently, so a change may be due to that alone ({keys})."),
        ("order", "partial", "outage_demand", "counts", "by_segment"),
    ),
}


def compare_options(
    study: Callable[..., Presentable], network: Network, scenarios: Sequence[str | Scenario | None], **options: Any
) -> OptionsResult:
    """Run `sweep`, `sweep_segments`, `risk` or `fire_flow` for each scenario. All use the marks of the first."""
    first, *others = [scenario or BASE for scenario in scenarios] or [BASE]
    for other in others:  # a slip in the last must not wait for the work on the first
        situation_of(network, other, engine=options.get("engine"))
    results = [study(network, scenario=first, **options)]
    for number, other in enumerate(others, 2):
        own = {"checkpoint": f"{path}.{number}"} if (path := options.get("checkpoint")) else {}
        results.append(study(network, scenario=other, marks_from=first, **options | own))
    return _compared(results, same_marks=True)


def compare_studies(*results: Presentable | str | PathLike[str]) -> OptionsResult:
    """Set results of one kind of study, or the JSON files that hold them, against the first."""
    return _compared(results, same_marks=False)


def is_study(path: str | PathLike[str]) -> bool:
    """Whether a saved result is one for `compare_studies`."""
    return _side(saved_data(path, _NEWEST_SCHEMA), path) is not None


def _compared(results: Sequence[Presentable | str | PathLike[str]], same_marks: bool) -> OptionsResult:
    data = [each.to_dict() if isinstance(each, Presentable) else saved_data(each, _NEWEST_SCHEMA) for each in results]
    names = [
        str(held["scenario_id"]) if isinstance(each, Presentable) else Path(each).stem
        for each, held in zip(results, data, strict=True)
    ]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    sides = [side for held, name in zip(data, results, strict=True) if (side := _side(held, name))]
    if len(sides) < max(len(results), 2) or len({side.study for side in sides}) > 1:
        message = _("Two or more results of the same study are needed: all sweeps, all risks or all fire flows.")
        raise InputError.of("invalid_result", message)
    live = [each for each in results if isinstance(each, Presentable)]
    return OptionsResult(
        engine=live[0].engine if live else None,
        network=str(data[0].get("network")),
        names=names,
        sides=sides,
        results=live if len(live) == len(results) else (),
        same_marks=same_marks,
        caveats=[] if same_marks else list(_differences(data)),
    )


def _side(data: Data, source: object) -> Side | None:
    try:
        return side_of(data)
    except (KeyError, TypeError, AttributeError, OverflowError) as error:
        [fault] = damaged([str(error.args[0]) if isinstance(error, KeyError) else _("a row")]).diagnostics
        raise InputError([evolve(fault, file=str(source))]) from None


def _differences(data: Sequence[Mapping[str, Any]]) -> Iterator[Diagnostic]:
    advice = _("Give the scenarios to one study, as in: fluidgraph sweep FILE -s base -s option")
    for code, (message, keys) in _MUST_AGREE.items():
        if differing := [key for key in keys if len({repr(held[key]) for held in data if key in held}) > 1]:
            yield Diagnostic(code, "warning", _(message).format(keys=listing(differing)), suggestion=advice)
    if len({repr(held.get("already_failing", held.get("already_low"))) for held in data}) > 1:
        message = _("Different loads miss their mark before any failure, and those are judged by a lower one.")
        yield Diagnostic("different_marks", "warning", message, suggestion=advice)
    if any("cases" in held and "min_pressure" not in held for held in data):
        message = _("A result of an earlier version does not record its pass marks, which may differ.")
        yield Diagnostic("different_marks", "warning", message, suggestion=advice)
