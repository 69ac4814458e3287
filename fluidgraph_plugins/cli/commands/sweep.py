from pathlib import Path

import click

from fluidgraph_core import Scenario
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.options import (
    STRICT_EXIT,
    NetworkFile,
    network_options,
    several_scenario_options,
    strict_option,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.studies import (
    OutageOptions,
    StudyOptions,
    as_typed,
    listed_valves,
    one_or_options,
    outage_options,
    study_options,
    valves_option,
)
from fluidgraph_plugins.reliability import sweep, sweep_segments


@click.command("sweep")
@network_options
@click.option("--order", metavar="N", type=click.IntRange(1), default=1, help="Fail up to N at a time; 1 by default.")
@click.option("--list-loads", is_flag=True, help="Name the loads that each case harms.")
@click.option("--segments", is_flag=True, help="Take out each valve-bounded segment, as a repair does.")
@valves_option
@outage_options
@several_scenario_options
@study_options
@output_options
@strict_option
def command(
    source: NetworkFile,
    order: int,
    list_loads: bool,
    segments: bool,
    valves: Path | None,
    outage: OutageOptions,
    scenario: tuple[str | Scenario | None, ...],
    study: StudyOptions,
    output: Output,
    strict: bool,
) -> None:
    """Fail every link and source in turn, and rank the harm.

    Each is out for 24 h, so harm that comes as tanks drain is found. --at peak is a quick screening of one instant.
    Above order 1, a combination is listed if it harms a load that no smaller part of it harms.
    """
    if (segments or valves) and (order > 1 or study.elements):
        raise click.UsageError(_("Segments are taken out one at a time, so --order and --elements do not apply."))
    network = source.load()
    with study.outages(network, outage, announce=order > 1) as options:
        if segments or valves:
            listed = listed_valves(network, valves, source)
            result = one_or_options(sweep_segments, network, scenario, valves=listed, **options)
        else:
            list_loads = list_loads or output.renderer.name == "html"  # its map shows who is affected
            asked = {"order": order, "elements": study.chosen(network), "list_loads": list_loads}
            result = one_or_options(sweep, network, scenario, **asked, **options)
    output.emit(result if len(scenario) > 1 else as_typed(result))
    if strict and not result.passes:
        raise SystemExit(STRICT_EXIT)
