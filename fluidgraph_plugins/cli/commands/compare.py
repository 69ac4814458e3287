from functools import partial
from pathlib import Path

import click

from fluidgraph_core import Engine
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.options import (
    STRICT_EXIT,
    NetworkFile,
    network_options,
    solver_option,
    strict_option,
    typed_id,
    what_if_options,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.saved import is_saved, saved_file, saved_result
from fluidgraph_plugins.explanation import compare
from fluidgraph_plugins.explanation.saved import saved_data, study_of
from fluidgraph_plugins.reporting.outlook import passes
from fluidgraph_plugins.what_ifs import Changes, what_if


@click.command("compare")
@network_options
@click.argument("names", metavar="SCENARIO SCENARIO...", nargs=-1)
@what_if_options
@solver_option
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine,
    source: NetworkFile,
    names: tuple[str, ...],
    fail: tuple[str, ...],
    opened: tuple[str, ...],
    changes: Changes,
    solver: str | None,
    output: Output,
    strict: bool,
) -> None:
    """Show what changes for each load between scenarios.

    Each is compared with the first; `base` is the network as written. --fail, --open and --set apply to all
    but the first. Saved results serve as well, those of studies included:

    \b
      fluidgraph compare plant.toml normal pump_trip
      fluidgraph compare city.inp --fail 101
      fluidgraph compare before.json after.json
    """
    if is_saved(source.path):
        paths = [saved_file(path) for path in (source.path, *map(Path, names))]
        if _compared_as_studies(engine, paths, output, strict):
            return
        first, *others = map(saved_result, paths)
    elif len(names) > 1 or fail or opened or changes:
        network, ids = source.load(), [typed_id(name) for name in names]
        before = ids[0] if ids else None
        analyze = partial(engine.analyze, network, solver=solver, look_ahead=True)
        first = analyze(before)
        later: list[str | None] = [*ids[1:]] or [before]
        others = [analyze(what_if(id, opened, changes), fail=fail) for id in later]
    else:
        others = []
    if not others:
        raise click.UsageError(_("Name two scenarios, two saved results, or what fails with --fail."))
    comparisons = [compare(first, other) for other in others]
    output.emit(comparisons if len(comparisons) > 1 else comparisons[0])
    if strict and not all(map(passes, (first, *others))):
        raise SystemExit(STRICT_EXIT)


def _compared_as_studies(engine: Engine, paths: list[Path], output: Output, strict: bool) -> bool:
    if study_of(saved_data(paths[0])) is None:
        return False
    from fluidgraph_plugins.reliability import compare_studies  # scenarios do not need it

    output.emit(options := compare_studies(*paths, engine=engine))
    if strict and not options.passes:
        raise SystemExit(STRICT_EXIT)
    return True
