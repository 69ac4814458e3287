"""Failure sweeps: each element alone, or the combinations that do a harm which none of their parts does."""

import numpy as np
from attrs import frozen

from fluidgraph_core import InputError, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.results import DOUBTS, LazyRows
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.reliability.response.options import PlanOptions
from fluidgraph_plugins.reliability.running.batches import STORED, Detail
from fluidgraph_plugins.reliability.running.bits import pack
from fluidgraph_plugins.reliability.running.combinations import count_cases
from fluidgraph_plugins.reliability.running.enumeration import Minimality, contradictory, enumerated, failable
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.reliability.sweeps.cases import CaseTable
from fluidgraph_plugins.reliability.sweeps.playbook import playbook_of
from fluidgraph_plugins.reliability.sweeps.result import SweepResult
from fluidgraph_plugins.studies import AsTool, option, study
from fluidgraph_plugins.studies.shared import CombinationOptions


@frozen
class SweepOptions(PlanOptions, CombinationOptions):
    list_loads: bool = option("Name the loads that each case harms.", False, on_for_maps=True, hidden=("tool", "form"))
    respond: bool = option(
        "Give each harmful case its best plan of action, and rank by what is left.", False, label=N_("What to do")
    )


_NO_DOUBT = np.zeros(1, np.uint8)
_TOOL = AsTool(
    "sweep_failures",
    """Fail every link and source in turn for 24 h, and rank the failures by harm: finds the critical elements.

    at='peak' is a quick screening of one instant, which misses later harm. Returns cases, worst first: the failed
    ids, how many loads each makes unreachable, low_pressure, low_flow or worsened, first_harm and undelivered_volume,
    or at an instant undelivered_flow. affected_flow is those loads' demand, not what is lost. At an instant,
    on_storage (loads left on tanks alone) is harm too. To see a case's loads, pass its failed ids as fail, and its
    start, to simulate_outage.
    """,
)


@study(SweepOptions, SweepResult, title=N_("Rank every failure"), tool=_TOOL)
def sweep(network: Network, options: SweepOptions, job: Job) -> SweepResult:
    """Fail every link and source in turn, and rank the harm.

    Each is out for 24 h from its worst start, and followed for 24 h more, so harm that comes as tanks drain is found.
    --at peak is a quick screening of one instant.
    Above order 1, a combination is listed if it harms a load that no smaller part of it harms, raises a new doubt,
    or is unsolved.
    """
    if options.respond and network.is_instant:
        message, advice = _("A plan of action needs an outage over time."), _("Leave out --at or --respond.")
        raise InputError.of("invalid_arguments", message, advice)
    if not options.respond and options.to(PlanOptions) != PlanOptions():
        message = _("--delay, --allowed and --most have no effect without --respond.")
        raise InputError.of("invalid_arguments", message, _("Add --respond."))
    failures, order, list_loads = (
        FailureStudy(network, options, job, over_time=options.respond),
        options.order,
        options.list_loads,
    )
    numbers = failable(failures.evaluator, options.elements)
    total = count_cases(len(numbers), order, options.most_cases)
    table = CaseTable(failures, list_loads)
    evaluator = failures.evaluator
    out_already = pack(evaluator.services.out(evaluator.lost_already))
    minimality = Minimality(np.concatenate([pack(np.zeros(len(evaluator.loads), bool)), out_already, _NO_DOUBT]), order)
    for stretch, batch in enumerated(failures, numbers, order, total, Detail.SETS if order > 1 else list_loads):
        listed, cases = None, numbers[stretch.picks]
        if order > 1:
            worsened = batch.worsened
            lesser = worsened | batch.loads[:, STORED] if failures.evaluator.storage_is_harm else worsened
            may_pass = ~batch.lost.any(axis=1) | failures.has_spares  # a doubt adds nothing to a harm that counts
            doubts = pack(np.column_stack([(batch.figures[code] != 0) & may_pass for code in DOUBTS]))
            lost, lesser = (
                np.hstack([batch.lost, pack(batch.services_out), doubts]),
                np.hstack([lesser, pack(batch.services_stored), doubts]),
            )
            lost, hurt = minimality.first_hurt(stretch, lost, lesser)
            impossible = contradictory(network, cases)
            listed, total = ((lost | hurt).any(axis=1) | ~batch.solved) & ~impossible, total - int(impossible.sum())
        table.add(cases, batch, listed)
    result = SweepResult(
        order=order,
        examined=total,
        elements=tuple(map(network.graph.references.__getitem__, numbers.tolist())),
        partial=len(numbers) < len(failures.evaluator.failures),
        cases=LazyRows(table.ranked),
        **starting_point(failures),
    )
    return playbook_of(result, failures, options) if options.respond else result
