from typing import Any, Literal

from attrs import frozen

from fluidgraph_core import Engine, InputError, Network
from fluidgraph_core.language import _
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins import reliability
from fluidgraph_plugins.reliability import OptionsResult
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import RESULT_SUFFIX, NetworkInput, Paging, is_result_path
from fluidgraph_plugins.tools.runtime.progress import report_progress
from fluidgraph_plugins.tools.runtime.studies import ValvesInput
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, ValvesInput, NetworkInput):
    options: tuple[str, ...] = argument("Two or more scenario ids, 'base' among them, or saved studies (.json).")
    study: Literal["sweep", "risk", "fireflow"] = argument("What to run for each scenario.", "sweep")
    start: str | None = argument("For sweep: when each outage starts, such as '22:00' or 'any'.", None)
    duration: str | None = argument(
        "For sweep: how long it lasts. For risk: the repair time where none is stated.", None
    )
    residual: str | None = argument("For fireflow, which needs it: the pressure to keep, such as '14 m'.", None)
    flow: str | None = argument("For fireflow: the flow that each hydrant must give, such as '32 L/s'.", None)

    @property
    def needs_network(self) -> bool:
        return not all(map(is_result_path, self.options))


_TAKES = {"sweep": {"start", "duration"}, "risk": {"valves", "duration"}, "fireflow": {"residual", "flow"}}


@tool(Arguments, positional=("path",))
def compare_options(workspace: Workspace, given: Arguments) -> Reply:
    """Say whether a design option helps: run one study for several scenarios, all judged by the first one's marks.

    Returns options, with the totals of each, and elements, the largest change first: for each its values of measure
    by option, and its changes against the first. Lower is better, except for available_flow.
    """
    if given.needs_network:
        network = workspace.network(given)
        stated = given.stated("start", "duration", "residual", "flow")
        stated |= {"valves": given.valves(workspace, network, given.encoding)} if given.valves_path else {}
        lacking = {"residual"} - stated.keys() if given.study == "fireflow" else set()
        if wrong := lacking or stated.keys() - _TAKES[given.study]:
            message = _("{study} needs '{name}'.") if lacking else _("{study} takes no '{name}'.")
            raise InputError.of("invalid_arguments", message.format(study=given.study, name=min(wrong)))
        result = workspace.remembered(_compare, network, given.study, given.options, tuple(stated.items()))
    else:
        result = reliability.compare_studies(*(workspace.sandbox.find(path, {RESULT_SUFFIX}) for path in given.options))
    data = result.to_dict()
    del data["warnings"]
    return Reply(data | {"elements": Page(data["elements"], given.offset, given.limit)}, result.warnings)


def _compare(
    engine: Engine, network: Network, name: str, scenarios: tuple[str, ...], stated: tuple[tuple[str, Any], ...]
) -> OptionsResult:
    study = getattr(reliability, {"fireflow": "fire_flow"}.get(name, name))
    return reliability.compare_options(
        study, network, scenarios, engine=engine, progress=report_progress, **dict(stated)
    )
