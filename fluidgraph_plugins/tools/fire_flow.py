from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import Engine, Network
from fluidgraph_core.results import plain_rows
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins import reliability
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.progress import report_progress
from fluidgraph_plugins.tools.runtime.studies import most_cases
from fluidgraph_plugins.tools.runtime.workspace import Workspace

_ASKED = ("residual", "flow", "nodes", "keep", "max_velocity", "with_failures")


@frozen
class Arguments(Paging, ScenarioInput):
    residual: str = argument("The pressure that the hydrant must keep: '14 m', '20 psi'. Only the user's figure.")
    flow: str | None = argument("The flow that each hydrant must give to pass, such as '32 L/s'.", None)
    nodes: tuple[str, ...] = argument("The ids of the hydrants' nodes. By default every junction.", ())
    keep: str | None = argument("The pressure that loads must keep. By default the residual.", None)
    max_velocity: str | None = argument("The limit in every pipe, such as '3 m/s'.", None)
    with_failures: bool = argument("Also find each hydrant's worst single failure. Name the nodes.", False)


@tool(Arguments, positional=("path", "residual"))
def fire_flow(workspace: Workspace, given: Arguments) -> Reply:
    """Find the fire flow that each hydrant can give on top of its demand, at peak demand unless at is given.

    Returns hydrants, least first: available_flow (m³/s), static_pressure (Pa), and limited_by, the node or link that
    reaches its limit first. With flow, also residual_pressure at that flow, and passes. A negative one means that
    the flow cannot be drawn: say so, and do not quote it. With with_failures, also worst_failure and
    flow_after_failure. A hydrant with supported=false is unsolved, and so does not pass.
    Loads in already_low lack the pressure to keep even without a fire, and limit nothing.
    """
    asked = tuple(given.stated(*_ASKED).items())
    result = workspace.remembered(_studied, workspace.network(given), given.case, asked)
    data = evolve(result, hydrants=()).to_dict() | {
        "passes": result.passes,
        "warnings": Page(result.warnings, share=0.1, how="Call analyze_scenario with table='warnings'."),
        "already_low": Page(result.already_low, share=0.1, how="Call analyze_scenario with table='loads'."),
        "hydrant_count": len(result.hydrants),
        "failing_hydrants": sum(hydrant.passes is False for hydrant in result.hydrants) if result.flow else None,
        "unsolved_hydrants": sum(not hydrant.supported for hydrant in result.hydrants),
        "hydrants": Page(result.hydrants, given.offset, given.limit, spell=plain_rows),
    }
    return Reply(data, result.warnings)


def _studied(engine: Engine, network: Network, case: WhatIf, asked: tuple[Any, ...]) -> reliability.FireFlowResult:
    return reliability.fire_flow(
        network,
        scenario=case.scenario,
        fail=case.fail,
        engine=engine,
        progress=report_progress,
        most_cases=most_cases(network),
        **dict(asked),
    )
