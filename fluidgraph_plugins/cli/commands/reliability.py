import click

from fluidgraph_core import Scenario
from fluidgraph_plugins.cli.options import STRICT_EXIT, NetworkFile, network_options, scenario_options, strict_option
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.studies import OutageOptions, StudyOptions, outage_options, study_options
from fluidgraph_plugins.reliability import reliability


@click.command("reliability")
@network_options
@click.option("--order", metavar="N", type=click.IntRange(1), default=2, help="Fail up to N at a time; 2 by default.")
@outage_options
@scenario_options
@study_options
@output_options
@strict_option
def command(
    source: NetworkFile,
    order: int,
    outage: OutageOptions,
    scenario: str | Scenario | None,
    study: StudyOptions,
    output: Output,
    strict: bool,
) -> None:
    """Find each load's cut sets, N+1 and availability.

    Availability needs failure_rate and repair_time on links and sources.
    """
    network = source.load()
    with study.outages(network, outage, announce=order > 1) as options:
        result = reliability(network, scenario, order=order, elements=study.chosen(network), **options)
    output.emit(result)
    if strict and not result.passes:
        raise SystemExit(STRICT_EXIT)
