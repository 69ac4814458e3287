from typing import Any

from attrs import frozen

from fluidgraph_core import Engine, Network
from fluidgraph_core.results import plain_rows
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.explanation.explaining import find_load, verdict_of
from fluidgraph_plugins.simulation import SimulationResult, simulate
from fluidgraph_plugins.simulation.tables import worst_first
from fluidgraph_plugins.tools.runtime.analyses import unknown_ids
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.outage_inputs import Outage, OutageInput
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, OutageInput, ScenarioInput):
    until: str | None = argument("When the run ends, such as '48:00'. By default the file's duration.", None)
    element: str | None = argument("Show only this load, tank, pump or valve, with a tank's levels.", None)


@tool(Arguments, positional=("path", "scenario_id"))
def simulate_outage(workspace: Workspace, given: Arguments) -> Reply:
    """Run the network over time, with what is failed out from start for duration: who goes short, when, and why.

    With nothing failed, it is normal running. Returns first_harm (seconds from the start of the outage; null if no load
    is harmed), undelivered_volume (m³), loads worst first with first_out and hours_out, tanks with empty_at, and
    events: each pump or valve that acted, and why. Other times are seconds from the start of the run. With
    element, a load also gets the explanation of its first_out. If supported is false the run ended early, and is not
    known to be harmless. Loads in unjudged fail in normal running too: a fault of the model, so say that first.
    """
    run = workspace.remembered(_simulate, workspace.network(given), given.case, given.outage, given.until)
    loads, tanks, events = worst_first(run.loads), [tank.to_dict() for tank in run.tanks], list(run.events)
    data, warnings = run.summary(), run.warnings
    data |= {"loads_out": sum(load.first_out is not None for load in loads), "unjudged": Page(run.basis.unjudged)}
    if given.element is not None:
        id = given.element.removeprefix("node:")
        warnings += unknown_ids([id], [*(graph := run.situation.network.graph).node_ids, *graph.references])
        loads, tanks = [load for load in loads if load.load_id == id], [t for t in tanks if t["node_id"] == id]
        events = [event for event in events if event.element.removeprefix("node:") == id]
    if loads and given.element is not None and loads[0].first_out is not None:
        state = run.at(loads[0].first_out)
        data["explanation"] = str(verdict_of(state, find_load(state, loads[0].load_id)))
    if workspace.whole or (tanks and given.element is not None):
        data["times"] = _paged(run.times, given)
    for tank in tanks:
        levels = tank.pop("levels")
        tank |= {"levels": _paged(levels, given)} if "times" in data else {}
    tanks.sort(key=lambda tank: (tank["empty_at"] is None, tank["empty_at"]))
    lists = {
        "loads": _paged(loads, given, spell=plain_rows),
        "tanks": Page(tanks, how="Call again with element."),
        "events": _paged(events, given, spell=plain_rows),
    }
    return Reply(data | lists, warnings)


def _paged(rows: Any, given: Arguments, **spelling: Any) -> Page:
    return Page(rows, given.offset, given.limit, **spelling)


def _simulate(engine: Engine, network: Network, case: WhatIf, outage: Outage, until: str | None) -> SimulationResult:
    return simulate(network, case.scenario, fail=case.fail, until=until, engine=engine, **outage._asdict())
