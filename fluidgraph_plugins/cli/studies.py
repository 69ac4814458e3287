"""The command of a study, from its declaration."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from attrs import evolve, fields_dict

from fluidgraph_core.language import _
from fluidgraph_core.options import Option
from fluidgraph_core.phrases import sentences
from fluidgraph_core.results import unknown_table
from fluidgraph_plugins.cli.files import inputs, note_input
from fluidgraph_plugins.cli.jobs import parallel_options, watched_job
from fluidgraph_plugins.cli.options import (
    LOADING,
    PATH,
    STRICT_EXIT,
    Decorator,
    NetworkFile,
    click_option,
    current_engine,
    network_options,
    several_scenario_options,
    stack,
    typed_id,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.outages import varies_with_time
from fluidgraph_plugins.studies import CaseOptions, Result, Study
from fluidgraph_plugins.studies.values import checked_options, split_ids
from fluidgraph_plugins.writers import refuse_input, refuse_unwritable

_OF_THE_CASE = ("scenario", "fail", "solver")
_SHAPING = (*(name for name in LOADING if name != "at"), "scenario", "opened", "solver")


def command_for(study: Study[Any], every: Iterable[Study[Any]]) -> click.Command:
    variants = [other for other in every if other.flag_of and other.flag_of[0] == study.name]

    def run(source: NetworkFile, output: Output, strict: bool, **values: Any) -> None:
        flagged = [variant for variant in variants if values.pop(f"as_{variant.name}")]
        exports = {name: path for name in study.exports if (path := values.pop(name))}
        if exports and len(values.get("scenario", ())) > 1:
            raise click.UsageError(
                _("{option} does not apply to {other}.").format(option=f"--{min(exports)}", other="-s ... -s")
            )
        for name, path in exports.items():
            refuse_unwritable(path)
            study.result.check_export(name, path, current_engine())
        result = _answer(_chosen(study, variants, flagged, values), source, output, values, [*exports.values()])
        output.emit(result)
        for name, path in exports.items():
            getattr(result, name)(path, inputs=inputs())
        if strict and not result.passes:
            raise SystemExit(STRICT_EXIT)

    decorate = stack(
        network_options,
        *_own_parameters(study, variants),
        *[several_scenario_options] * issubclass(study.options, CaseOptions),
        *[parallel_options] * study.parallel,
        *(click.option(f"--{name}", type=PATH, help=help) for name, help in study.exports.items()),
        output_options,
        click.option("--strict", is_flag=True, help="Exit with status 3 unless all is known to pass."),
    )
    help = re.sub(r"\n\n(?= )", "\n\n\b\n", study.description)  # so that click does not fold an example
    return click.command(study.name, help=help)(decorate(run))


def _own_parameters(study: Study[Any], variants: Sequence[Study[Any]]) -> Iterator[Decorator]:
    known = set(_OF_THE_CASE if issubclass(study.options, CaseOptions) else ())
    for each in (study, *variants):
        if each.flag_of:
            yield click.option(f"--{each.name}", f"as_{each.name}", is_flag=True, help=each.flag_of[1])
        for name, option in each.shown_in("command").items():
            if name not in known:
                is_argument = option.required and name in each.positional
                yield click.argument(name, type=typed_id) if is_argument else click_option(option)
                known.add(name)


def _is_given(value: Any, option: Option) -> bool:
    return value not in (None, (), option.default)


def _chosen(
    study: Study[Any], variants: Sequence[Study[Any]], flagged: Sequence[Study[Any]], values: dict[str, Any]
) -> Study[Any]:
    """An option that only a variant has chooses it, as its flag does."""
    declared = {name: option for each in (*variants, study) for name, option in each.shown_in("command").items()}
    given = [name for name, option in declared.items() if _is_given(values[name], option)]
    implied = [each for each in variants if any(name in each.declared and name not in study.declared for name in given)]
    chosen = [*flagged, *implied, study][0]
    unused = [f"--{each.name}" for each in flagged[1:]]
    if unused := unused + [declared[name].long_flag for name in given if name not in chosen.declared]:
        raise click.UsageError(
            _("{option} does not apply to {other}.").format(option=unused[0], other=f"--{chosen.name}")
        )
    return chosen


def _answer(
    study: Study[Any], source: NetworkFile, output: Output, values: dict[str, Any], exports: Sequence[Path]
) -> Any:
    if study.no_instant and source.reading.at is not None:
        raise click.UsageError(_(study.no_instant))
    scenarios = values.pop("scenario", ()) if issubclass(study.options, CaseOptions) else ()
    if len(scenarios) > 1 and not study.compares:
        raise click.UsageError(_("This study takes one scenario at a time."))
    if output.table and len(scenarios) < 2 and (known := study.result.table_names) and output.table not in known:
        raise unknown_table(output.table, list(known))
    network, given = source.load(), {"scenario": scenarios[0]} if scenarios else {}
    for name, option in study.shown_in("command").items():
        if option.on_for_maps and output.renderer.name == "html":
            given[name] = True
        elif _is_given(value := values.get(name), option):
            given[name] = split_ids(network, values[name]) if option.commas else value
    encoding = source.reading.options.get("data_encoding") or source.reading.options.get("encoding")
    options = checked_options(study.options, given, network, lambda name: note_input(Path(name)), encoding)
    for path in filter(None, (output.target, *exports)):
        refuse_input(path, inputs())
    could_screen = not (study.no_instant or network.is_instant) and "start" in study.declared
    hint = (
        _quicker(could_screen) if "start" in study.declared and study.parallel and varies_with_time(network) else None
    )
    means = values.get("threads"), values.get("scheduler"), values.get("checkpoint")
    with watched_job(*means, announce=getattr(options, "order", 1) > 1, hint=hint, of_cases=study.parallel) as job:
        if len(scenarios) < 2:
            return _as_typed(study.answer(network, options, job))
        from fluidgraph_plugins.reliability.options.study import side_by_side

        return side_by_side(study, network, scenarios, options, job)


def _as_typed(result: Result) -> Result:
    """So that the commands which its report suggests name the network and the scenario as the user did."""
    if "arguments" not in fields_dict(type(result)):
        return result
    ctx = click.get_current_context()
    words = [str(ctx.params["path"])]
    for param in ctx.command.params:
        if param.name in _SHAPING and (given := ctx.params[param.name]):
            words += [str(word) for value in (given if param.multiple else [given]) for word in (param.opts[0], value)]
    for id, values in ctx.params.get("changes", {}).items():
        for key, value in values.items():
            words += ["--set", f"{id}.{key}={value if isinstance(value, str) else json.dumps(value)}"]
    changes: dict[str, Any] = {"arguments": tuple(words)}
    return evolve(result, **changes)


def _quicker(could_screen: bool) -> str:
    one_start = _("One start is quicker, as with --from peak --recovery 0.")
    return sentences([one_start, _("For a quick screening, use --at peak.") if could_screen else None])
