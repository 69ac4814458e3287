"""What the tools that go through many failure cases share."""

from collections.abc import Callable
from typing import TypeVar

from fluidgraph_core import Engine, Network
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.tools.runtime.cases import Case
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.progress import report_progress

_MOST_CASES = 2_000_000
_MOST_CASES_TIMES_LINKS = 2_000_000_000
T = TypeVar("T")


def bounded(
    engine: Engine, network: Network, study: Callable[..., T], case: Case, order: int, elements: tuple[str, ...]
) -> T:
    """Run `sweep` or `reliability`, with progress, on no more cases than a model can wait for."""
    return study(
        network,
        case.scenario,
        order=order,
        elements=elements or None,
        most_cases=most_cases(network),
        fail=case.fail,
        engine=engine,
        progress=report_progress,
    )


def most_cases(network: Network) -> int:
    """A case takes time in proportion to the links. Every single failure is always allowed."""
    return max(len(network.elements), min(_MOST_CASES, _MOST_CASES_TIMES_LINKS // max(1, len(network.links))))


def base_pages(result: StudyResult) -> dict[str, Page]:
    """The lists that describe the network before any failure."""
    loads = "Call analyze_scenario with table='loads'."
    return {
        "warnings": Page(result.warnings, share=0.1, how="Call analyze_scenario with table='warnings'."),
        "already_failing": Page(result.already_failing, how=loads),
        "already_on_storage": Page(result.already_on_storage, how=loads),
    }
