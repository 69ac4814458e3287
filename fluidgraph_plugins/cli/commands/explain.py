from typing import Any

import click
from attrs import evolve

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
    typed_id,
)
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.saved import is_saved, saved_result
from fluidgraph_plugins.explanation import explain
from fluidgraph_plugins.reporting.outlook import bodes_ill
from fluidgraph_plugins.reporting.ranking import in_service


@click.command("explain")
@network_options
@click.argument("load", type=typed_id)
@scenario_options
@from_option
@now_option
@demand_option
@output_options
@strict_option
@click.pass_obj
def command(
    engine: Engine,
    source: NetworkFile,
    load: str,
    scenario: str | Scenario | None,
    fail: tuple[str, ...],
    solver: str | None,
    start: str | None,
    now: tuple[str, ...],
    demand: str,
    output: Output,
    strict: bool,
) -> None:
    """Say why a load stands as it does, and what would help.

    With --from A --at B, what is failed has been so since A and is seen at B.
    FILE is a network, or a result saved as .json.
    """
    if is_saved(source.path):
        explanation = explain(saved_result(source.path), load)
        if not in_service(explanation.load.status):
            note = _("Remedies are sought only in a network file, not in a saved result.")
            explanation = evolve(explanation, remedy_notes=(note,))
    else:
        network = source.load(start)
        asked: dict[str, Any] = {"fail": fail, "solver": solver, "start": start, "demand": demand}
        asked["now"] = source.present(network, now)
        explanation = explain(result := engine.analyze(network, scenario, look_ahead=True, **asked), load)
        if not in_service(explanation.load.status) or bodes_ill(result, explanation.load.load_id):
            from fluidgraph_plugins.reliability import search_remedies  # a served load need not wait for this import

            found = search_remedies(network, load, scenario, engine=engine, **asked)
            explanation = evolve(explanation, remedies=found.remedies, remedy_notes=found.notes)
    output.emit(explanation)
    if strict and (explanation.load.status != "NORMAL" or bodes_ill(explanation.analysis, explanation.load.load_id)):
        raise SystemExit(STRICT_EXIT)
