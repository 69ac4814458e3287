from pathlib import Path
from typing import Any

import click

from fluidgraph_core import Dimension, Network, Scenario
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import note_input
from fluidgraph_plugins.cli.options import (
    STRICT_EXIT,
    NetworkFile,
    Quantity,
    current_engine,
    network_options,
    several_scenario_options,
    typed_id,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.cli.studies import one_or_options, threads_option
from fluidgraph_plugins.readers.data import TABLE_SUFFIXES
from fluidgraph_plugins.reliability import fire_flow, read_hydrants

_PRESSURE = Quantity(Dimension.PRESSURE, "14 m")


@click.command("fireflow")
@network_options
@click.option("--residual", type=_PRESSURE, required=True, help='What the hydrant must keep: "14 m", "20 psi".')
@click.option("--flow", type=Quantity(Dimension.FLOW, "32 L/s"), help="The flow that each hydrant must give to pass.")
@click.option(
    "--nodes",
    metavar="ID,ID|TABLE",
    type=typed_id,
    multiple=True,
    help="The hydrants, or a CSV or .xlsx table of them. By default every junction. Repeatable.",
)
@click.option("--keep", type=_PRESSURE, help="What the loads must keep. By default the residual.")
@click.option("--max-velocity", type=Quantity(Dimension.VELOCITY, "3 m/s"), help="The limit in every pipe.")
@click.option("--with-failures", is_flag=True, help="Find the single failure that leaves each hydrant least.")
@several_scenario_options
@threads_option
@output_options
@click.option("--strict", is_flag=True, help="Exit with status 3 if a hydrant fails, gives nothing or is unsolved.")
def command(
    source: NetworkFile,
    nodes: tuple[str, ...],
    scenario: tuple[str | Scenario | None, ...],
    output: Output,
    strict: bool,
    **asked: Any,
) -> None:
    """Find what each hydrant can give, and what limits it.

    This is at peak demand, unless --at gives another time.
    """
    network = source.load()
    ids = [id for text in nodes for id in _named(network, text, source.reading.encoding)] if nodes else None
    with progress_bar(_("Cases")) as progress:
        result = one_or_options(
            fire_flow, network, scenario, nodes=ids, engine=current_engine(), progress=progress, **asked
        )
    output.emit(result)
    if strict and not result.passes:
        raise SystemExit(STRICT_EXIT)


def _named(network: Network, text: str, encoding: str | None) -> list[str]:
    if text in network.graph.node_index:
        return [text]
    if text.lower().endswith(TABLE_SUFFIXES):
        return read_hydrants(network, note_input(Path(text)), encoding)
    return [id.strip() for id in text.strip(", ").split(",")]
