from pathlib import Path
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
    typed_id,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.studies import listed_valves, valves_option
from fluidgraph_plugins.reliability import isolate


@click.command("isolate")
@network_options
@click.argument("link", type=typed_id)
@valves_option
@click.option("--stuck", metavar="VALVE", type=typed_id, multiple=True, help="A valve that will not close. Repeatable.")
@from_option
@for_option
@click.option("--windows", is_flag=True, help="Give the longest safe outage for each starting hour of the day.")
@demand_option
@scenario_options
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine, /, source: NetworkFile, link: str, valves: Path | None, output: Output, strict: bool, **outage: Any
) -> None:
    """Plan the shutdown of a link for repair.

    Gives the valves to close, who is off, who runs low and when, the tanks, and the longest safe outage. It lasts the
    link's repair time, or else a day, unless --for is given.

    \b
      fluidgraph isolate city.inp P99 --valves valves.csv --from 10pm --for 8h --windows
    """
    if source.reading.at is not None:
        raise click.UsageError(_("A shutdown has no one instant. Give its start with --from."))
    network = source.load()
    result = isolate(network, link, valves=listed_valves(network, valves, source), engine=engine, **outage)
    output.emit(result)
    if strict and not result.passes:
        raise SystemExit(STRICT_EXIT)
