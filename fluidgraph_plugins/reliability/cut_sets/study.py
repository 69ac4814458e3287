"""Each load's minimal cut sets and, where elements have rates, its availability."""

from attrs import frozen

from fluidgraph_core import Network
from fluidgraph_core.language import N_
from fluidgraph_core.model import rated_as
from fluidgraph_core.results import LazyRows
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.reliability.cut_sets.availability import odds_of
from fluidgraph_plugins.reliability.cut_sets.ledger import CutSetLedger
from fluidgraph_plugins.reliability.cut_sets.result import ReliabilityResult
from fluidgraph_plugins.reliability.running.batches import Detail
from fluidgraph_plugins.reliability.running.combinations import count_cases
from fluidgraph_plugins.reliability.running.enumeration import enumerated, failable
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.studies import AsTool, option, study
from fluidgraph_plugins.studies.shared import CombinationOptions


@frozen
class ReliabilityOptions(CombinationOptions):
    order: int = option("The most elements that fail at once.", 2, minimum=1, label=N_("Failures at once"))


_TOOL = AsTool(
    "assess_reliability",
    """Find what each load depends on: its minimal cut sets, single points of failure, N+1 and availability.

    A large network needs order 1, or elements. Returns services, which stand for their loads, and loads, worst first.
    cut_sets harm a load ([[]]: it fails already); storage_sets leave it on tanks alone. n_plus_1 null is not known.
    hours_per_year has low and high bounds: pass on both. It is null without failure_rate and repair_time, which you
    must never estimate.
    """,
    ("load_id", "Show this load alone; offset and limit then page its lists."),
)


@study(ReliabilityOptions, ReliabilityResult, title=N_("N+1 and availability"), tool=_TOOL)
def reliability(network: Network, options: ReliabilityOptions, job: Job) -> ReliabilityResult:
    """Find each load's cut sets, N+1 and availability.

    --strict asks for N+1. Availability needs failure_rate and repair_time on links, sources and groups.
    """
    failures, order = FailureStudy(network, options, job), options.order
    evaluator = failures.evaluator
    numbers = failable(evaluator, options.elements)
    total = count_cases(len(numbers), order, options.most_cases)
    odds = {number: odds_of(rated_as(failures.network, number)) for number in evaluator.failures.tolist()}
    ledger = CutSetLedger(failures, numbers, odds, order)
    detail = Detail.REPAIRS if ledger.availability else Detail.SETS
    for stretch, batch in enumerated(failures, numbers, order, total, detail):
        ledger.add(stretch, batch)
    return ReliabilityResult(
        order=order,
        examined=ledger.examined,
        elements=ledger.names,
        partial=len(numbers) < len(odds),
        without_rates=tuple(
            network.graph.references[number]
            for number in odds
            if odds[number] is None and number not in network.graph.stuck_open
        ),
        unsolved=tuple(ledger.unsolved),
        doubtful=tuple(ledger.doubtful),
        doubt=ledger.availability.doubt if ledger.availability else None,
        any_load=ledger.outage_of(ledger.any_load),
        loads=LazyRows(ledger.loads),
        services=ledger.services(),
        demands=list(evaluator.mean_demands().tolist()),
        cases=LazyRows(ledger.cases.ranked),
        **starting_point(failures),
    )
