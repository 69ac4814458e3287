"""What the tools that go through many failure cases share."""

from collections.abc import Callable
from typing import Any, TypeVar

from attrs import evolve, frozen

from fluidgraph_core import Engine, Network
from fluidgraph_core.phrases import sentences
from fluidgraph_core.tools import argument
from fluidgraph_plugins.reliability import Valve, read_valves
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reliability.running.timing import timing_of
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput
from fluidgraph_plugins.tools.runtime.outage_inputs import Outage
from fluidgraph_plugins.tools.runtime.progress import report_progress
from fluidgraph_plugins.tools.runtime.workspace import Workspace

_MOST_CASES = 2_000_000
_MOST_CASES_TIMES_LINKS = 2_000_000_000
T = TypeVar("T")


@frozen(slots=False)
class ValvesInput:
    valves_path: str | None = argument(
        "A .csv or .xlsx of isolation valves, by link and node, in an allowed folder. Omit it to use the valve links.",
        None,
    )

    def valves(self, workspace: Workspace, network: Network, encoding: str | None) -> tuple[Valve, ...] | None:
        if self.valves_path is None:
            return None
        return tuple(read_valves(network, workspace.sandbox.find(self.valves_path, {".csv", ".xlsx"}), encoding))


def studied(network: Network, given: NetworkInput, outage: Outage) -> Network:
    """A call that asks for an outage means one, whatever instant an earlier call chose."""
    wants_outage = given.at is None and (outage.start, outage.duration) != (None, None)
    return network.derived(_as_written) if wants_outage and network.is_instant else network


def _as_written(network: Network) -> Network:
    return network.origin or evolve(network, is_instant=False)


def run_options(engine: Engine, case: WhatIf, outage: Outage) -> dict[str, Any]:
    return {"fail": case.fail, "engine": engine, "progress": report_progress, **outage._asdict()}


def bounded(
    engine: Engine,
    network: Network,
    study: Callable[..., T],
    case: WhatIf,
    outage: Outage,
    order: int,
    elements: tuple[str, ...],
) -> T:
    """Run `sweep` or `reliability`, with progress, on no more cases than a model can wait for."""
    timing = timing_of(network, outage.start, outage.duration)
    steps = len(timing.starts) * (timing.duration or 0) / network.times.hydraulic_step
    options = run_options(engine, case, outage) | {"most_cases": most_cases(network, max(1.0, steps))}
    return study(network, case.scenario, order=order, elements=elements or None, **options)


def most_cases(network: Network, steps: float = 1) -> int:
    """A case takes time in proportion to its links and steps. Every single failure is always allowed."""
    instants = min(_MOST_CASES, _MOST_CASES_TIMES_LINKS // max(1, len(network.links)))
    return max(len(network.elements), int(instants / steps))


def base_pages(result: StudyResult) -> dict[str, Any]:
    """What describes the network before any failure, and what the study could not judge."""
    loads = "Call simulate_outage." if result.timing.over_time else "Call analyze_scenario with table='loads'."
    return {
        "caveats": str(sentences([*result.basis.faults(), *result.what_was_not_judged()])) or None,
        "warnings": Page(result.warnings, share=0.1, how="Call analyze_scenario with table='warnings'."),
        "unjudged": Page(result.basis.unjudged, how=loads),
        "already_failing": Page(result.already_failing, how=loads),
        "already_on_storage": Page(result.already_on_storage, how=loads),
    }
