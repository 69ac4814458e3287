import click

from fluidgraph_core import Engine
from fluidgraph_plugins.cli.options import STRICT_EXIT, NetworkFile, network_options, scenario_options, strict_option
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.saved import is_saved, saved_result
from fluidgraph_plugins.explanation import explain


@click.command("explain")
@network_options
@click.argument("load")
@scenario_options
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine,
    source: NetworkFile,
    load: str,
    scenario: str | None,
    fail: tuple[str, ...],
    solver: str | None,
    output: Output,
    strict: bool,
) -> None:
    """Say why a load is or is not served.

    FILE is a network, or a result saved as .json.
    """
    if is_saved(source.path):
        explanation = explain(saved_result(source.path), load)
    else:
        explanation = explain(engine.analyze(source.load(), scenario, fail=fail, solver=solver), load)
    output.emit(explanation)
    if strict and explanation.load.status != "NORMAL":
        raise SystemExit(STRICT_EXIT)
