from pathlib import Path
from typing import Any

import click

from fluidgraph_core import Engine, Scenario
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.options import (
    STRICT_EXIT,
    NetworkFile,
    demand_option,
    network_options,
    several_scenario_options,
    strict_option,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.cli.studies import listed_valves, one_or_options, threads_option, valves_option
from fluidgraph_plugins.reliability import risk


@click.command("risk")
@network_options
@valves_option
@click.option("--for", "duration", metavar="DURATION", help="The repair time of links that state none: 8h, 2d.")
@demand_option
@several_scenario_options
@threads_option
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine,
    /,
    source: NetworkFile,
    scenario: tuple[str | Scenario | None, ...],
    valves: Path | None,
    output: Output,
    strict: bool,
    **options: Any,
) -> None:
    """Rank links for renewal by customer-hours lost a year.

    It needs failure_rate and repair_time on links, and counts each load's customers where they are stated.

    \b
      fluidgraph risk city.inp --data pipes.csv --data customers.csv --valves valves.csv
    """
    if source.reading.at is not None:
        raise click.UsageError(_("A repair takes time, so risk has no one instant. Leave out --at."))
    network = source.load()
    with progress_bar(_("Cases")) as progress:
        options |= {"valves": listed_valves(network, valves, source), "engine": engine, "progress": progress}
        result = one_or_options(risk, network, scenario, **options)
    output.emit(result)
    if strict and not result.passes:
        raise SystemExit(STRICT_EXIT)
