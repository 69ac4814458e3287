"""Failure sweeps: each element alone, or the combinations that do a harm which none of their parts does."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Unpack

import numpy as np
from attrs import frozen

from fluidgraph_core import Network, RenderOptions, Scenario
from fluidgraph_core.arrays import Flags
from fluidgraph_core.results import LazyRows
from fluidgraph_plugins.reliability.running.batches import STORED, any_status, unharmed
from fluidgraph_plugins.reliability.running.combinations import MOST_CASES, count_cases
from fluidgraph_plugins.reliability.running.enumeration import Minimality, enumerated, failable
from fluidgraph_plugins.reliability.running.run import Run, RunOptions
from fluidgraph_plugins.reliability.running.study_result import StudyResult, load_ids, starting_point
from fluidgraph_plugins.reliability.sweeps.cases import CaseTable, SweepCase
from fluidgraph_plugins.reliability.sweeps.report import sweep_report
from fluidgraph_plugins.reporting import Report


@frozen(kw_only=True, repr=False)
class SweepResult(StudyResult):
    main_table: ClassVar[str] = "cases"

    order: int
    examined: int
    """How many cases were judged. Above order 1, that is more than are listed."""
    elements: tuple[str, ...] = ()
    """Those that were failed."""
    cases: Sequence[SweepCase]
    """Worst first."""

    @property
    def harmful(self) -> bool:
        return bool(self.cases) and self.cases[0].harmful

    def to_dict(self) -> dict[str, Any]:
        cases = [case.to_dict() for case in self.cases]
        return StudyResult.to_dict(self) | {"order": self.order, "examined": self.examined, "cases": cases}

    def to_report(self, options: RenderOptions) -> Report:
        return sweep_report(self, options)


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
    """Fail the open links and running sources, or only `elements`, up to `order` at a time.

    Order 1 lists every case. A higher order lists the combinations, single failures among them, that hurt a load
    which no smaller part of them hurts, and those that are unsolved. Counts are always against the scenario itself.
    """
    run = Run(network, scenario, options)
    study = run.study
    numbers = failable(study, elements, standby=order > 1)
    total = count_cases(len(numbers), order, most_cases)
    table = CaseTable(load_ids(study) if list_loads else None)
    detailed, spared = list_loads or order > 1, unharmed(study.baseline)
    minimality = Minimality(np.zeros_like(spared[0]), order)
    for stretch, batch in enumerated(run, numbers, order, total, detailed):
        newly = batch.loads & spared if detailed else batch.loads
        listed: Flags | slice = slice(None)
        if order > 1:
            lost, stored = minimality.first_hurt(stretch, any_status(newly), newly[:, STORED])
            listed = (lost | stored).any(axis=1) | ~batch.solved
        table.add(numbers[stretch.picks], batch.tallies, newly, listed)
    references = network.graph.references
    tried, cases = tuple(references[number] for number in numbers.tolist()), LazyRows(lambda: table.ranked(references))
    return SweepResult(order=order, examined=total, elements=tried, cases=cases, **starting_point(study))
