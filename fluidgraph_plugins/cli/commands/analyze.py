from functools import partial

import click

from fluidgraph_core import Engine, Scenario
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.options import (
    STRICT_EXIT,
    NetworkFile,
    demand_option,
    from_option,
    network_options,
    now_option,
    scenario_options,
    strict_option,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.saved import is_saved, saved_result
from fluidgraph_plugins.cli.scenarios import EveryScenario
from fluidgraph_plugins.reporting.outlook import passes
from fluidgraph_plugins.what_ifs import what_if


@click.command("analyze")
@network_options
@scenario_options
@click.option("--all", "every", is_flag=True, help="Every scenario of the file.")
@from_option
@now_option
@demand_option
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine,
    source: NetworkFile,
    scenario: str | Scenario | None,
    fail: tuple[str, ...],
    solver: str | None,
    every: bool,
    start: str | None,
    now: tuple[str, ...],
    demand: str,
    output: Output,
    strict: bool,
) -> None:
    """Solve a network and judge every load.

    What is failed or closed is also followed for 24 h. With --from A --at B, it has been so since A and is seen at B.
    FILE is a network, or a result saved as .json that is to be shown in another format.
    """
    typed = click.get_current_context().params
    if every and typed["scenario"] is not None:
        raise click.UsageError(_("Give either -s or --all, not both."))
    if is_saved(source.path):
        result = saved_result(source.path)
    else:
        analyze = partial(
            engine.analyze,
            network := source.load(start),
            fail=fail,
            solver=solver,
            start=start,
            now=source.present(network, now),
            look_ahead=True,
            demand=demand,
        )
        if every:
            with EveryScenario(
                network, lambda id: analyze(what_if(id, typed["opened"], typed["changes"])), passes
            ) as results:
                output.emit(results)
            raise SystemExit(STRICT_EXIT if strict and not results.passes else 0)
        result = analyze(scenario)
    output.emit(result)
    if strict and not passes(result):
        raise SystemExit(STRICT_EXIT)
