"""Failure sweeps: each element alone, or the combinations that do a harm which none of their parts does."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np

from fluidgraph_core import Network, Scenario
from fluidgraph_core.results import LazyRows
from fluidgraph_plugins.reliability.running.batches import KINDS, STORED
from fluidgraph_plugins.reliability.running.bits import pack
from fluidgraph_plugins.reliability.running.combinations import MOST_CASES, count_cases
from fluidgraph_plugins.reliability.running.enumeration import Minimality, enumerated, failable
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy, RunOptions
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.reliability.sweeps.cases import CaseTable
from fluidgraph_plugins.reliability.sweeps.result import SweepResult


def sweep(
    network: Network,
    scenario: str | Scenario | None = None,
    *,
    order: int = 1,
    elements: Iterable[str] | None = None,
    list_loads: bool = False,
    most_cases: int = MOST_CASES,
    **options: Unpack[RunOptions],
) -> SweepResult:
    """Fail the links and sources that can be in service, or only `elements`, up to `order` at a time.

    Each case is an outage over time, unless the network was loaded `at` an instant or nothing in it varies.

    Order 1 lists every case. A higher order lists the combinations, single failures among them, that hurt a load
    which no smaller part of them hurts, and those that are unsolved. Counts are always against the scenario itself.
    """
    study = FailureStudy.of(network, scenario, **options)
    numbers = failable(study.evaluator, elements)
    total = count_cases(len(numbers), order, most_cases)
    table, minimality = (
        CaseTable(study, list_loads),
        Minimality(pack(np.zeros(len(study.evaluator.loads), bool)), order),
    )
    for stretch, batch in enumerated(study, numbers, order, total, list_loads or order > 1):
        listed = None
        if order > 1:
            worsened = batch.loads[:, KINDS.index("worsened")]
            lesser = worsened | batch.loads[:, STORED] if study.evaluator.storage_is_harm else worsened
            lost, hurt = minimality.first_hurt(stretch, batch.harmed & ~worsened, lesser)
            listed = (lost | hurt).any(axis=1) | ~batch.solved
        table.add(numbers[stretch.picks], batch, listed)
    return SweepResult(
        order=order,
        examined=total,
        elements=tuple(map(network.graph.references.__getitem__, numbers.tolist())),
        partial=len(numbers) < len(study.evaluator.candidates),
        cases=LazyRows(table.ranked),
        **starting_point(study),
    )
