from typing import Any

import click

from fluidgraph_core import Engine
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.options import (
    STRICT_EXIT,
    NetworkFile,
    demand_option,
    for_option,
    from_option,
    network_options,
    scenario_options,
    strict_option,
    until_option,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.simulation import simulate


@click.command("simulate")
@network_options
@scenario_options
@from_option
@for_option
@until_option
@demand_option
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine, /, source: NetworkFile, scenario: str | None, output: Output, strict: bool, **outage: Any
) -> None:
    """Run the network over time, with or without an outage.

    Shows who goes short and when, each tank's level, and why each pump and valve acted.

    \b
      fluidgraph simulate city.inp --fail P99 --from 10pm --for 8h --until 48:00
    """
    if source.reading.at is not None:
        raise click.UsageError(_("A simulation has no one instant. Use --until, or 'analyze --from A --at B'."))
    run = simulate(source.load(), scenario, engine=engine, **outage)
    output.emit(run)
    if strict and not run.passes:
        raise SystemExit(STRICT_EXIT)
