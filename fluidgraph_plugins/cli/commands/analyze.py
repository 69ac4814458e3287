import click

from fluidgraph_core import Engine
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE
from fluidgraph_plugins.cli.options import STRICT_EXIT, NetworkFile, network_options, scenario_options, strict_option
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.cli.saved import is_saved, saved_result


@click.command("analyze")
@network_options
@scenario_options
@click.option("--all", "every", is_flag=True, help="Every scenario of the file.")
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine,
    source: NetworkFile,
    scenario: str | None,
    fail: tuple[str, ...],
    solver: str | None,
    every: bool,
    output: Output,
    strict: bool,
) -> None:
    """Solve a network and judge every load.

    FILE is a network, or a result saved as .json that is to be shown in another format.
    """
    if every and scenario is not None:
        raise click.UsageError(_("Give either -s or --all, not both."))
    if is_saved(source.path):
        results = [saved_result(source.path)]
    else:
        network, results = source.load(), []
        scenarios = ([listed.id for listed in network.scenarios] or [BASE]) if every else [scenario]
        with progress_bar(_("Scenarios")) as report:
            for id in scenarios:
                results.append(engine.analyze(network, id, fail=fail, solver=solver))
                report(len(results), len(scenarios))
    output.emit(results if every else results[0])
    if strict and any(load.status != "NORMAL" for result in results for load in result.loads):
        raise SystemExit(STRICT_EXIT)
