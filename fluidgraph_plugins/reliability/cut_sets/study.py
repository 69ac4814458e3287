"""Each load's minimal cut sets and, where elements have rates, its availability."""

from collections import defaultdict
from collections.abc import Callable
from itertools import compress

import numpy as np
from attrs import frozen

from fluidgraph_core import Network
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import N_
from fluidgraph_core.model import rated_as
from fluidgraph_core.results import LazyRows
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.reliability.cut_sets.availability import Availability, odds_of
from fluidgraph_plugins.reliability.cut_sets.loads import Bounds, Failures, Importance, LoadReliability, Outage
from fluidgraph_plugins.reliability.cut_sets.result import ReliabilityResult
from fluidgraph_plugins.reliability.running.batches import STORED, Batch, Detail
from fluidgraph_plugins.reliability.running.bits import Bits, members, pack
from fluidgraph_plugins.reliability.running.combinations import count_cases
from fluidgraph_plugins.reliability.running.enumeration import Minimality, Stretch, enumerated, failable
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.reliability.sweeps.cases import CaseTable
from fluidgraph_plugins.studies import AsTool, option, study
from fluidgraph_plugins.studies.shared import CombinationOptions


@frozen
class ReliabilityOptions(CombinationOptions):
    order: int = option("The most elements that fail at once.", 2, minimum=1, label=N_("Failures at once"))


_TOOL = AsTool(
    "assess_reliability",
    """Find what each load depends on: its minimal cut sets, single points of failure, N+1 and availability.

    A large network needs order 1, or elements. Returns loads, worst first. cut_sets harm a load ([[]]: it fails
    already); storage_sets leave it on tanks alone. n_plus_1 is null where it is not known. unavailability and
    hours_per_year are low and high bounds: pass on both. They are null without failure_rate and repair_time, which
    you must never estimate; elements in without_rates count as never failing.
    """,
    ("load_id", "Show this load alone; offset and limit then page its lists."),
)


@study(ReliabilityOptions, ReliabilityResult, title=N_("N+1 and availability"), tool=_TOOL)
def reliability(network: Network, options: ReliabilityOptions, job: Job) -> ReliabilityResult:
    """Find each load's cut sets, N+1 and availability.

    Availability needs failure_rate and repair_time on links and sources.
    """
    failures, order = FailureStudy(network, options, job), options.order
    evaluator = failures.evaluator
    numbers = failable(evaluator, options.elements)
    total = count_cases(len(numbers), order, options.most_cases)
    odds = {number: odds_of(rated_as(failures.network, number)) for number in evaluator.failures.tolist()}
    ledger = _Ledger(failures, numbers, odds, order)
    detail = Detail.REPAIRS if ledger.availability else Detail.SETS
    for stretch, batch in enumerated(failures, numbers, order, total, detail):
        ledger.add(stretch, batch)
    availability, outage_of = ledger.availability, ledger.outages()
    return ReliabilityResult(
        order=order,
        examined=total,
        elements=ledger.names,
        partial=len(numbers) < len(odds),
        without_rates=tuple(network.graph.references[number] for number in odds if odds[number] is None),
        unsolved=tuple(ledger.unsolved),
        doubt=availability.doubt if availability else None,
        any_load=outage_of(ledger.any_load),
        loads=LazyRows(lambda: ledger.rows(outage_of)),
        demands=list(evaluator.mean_demands().tolist()),
        cases=LazyRows(ledger.cases.ranked),
        **starting_point(failures),
    )


class _Ledger:
    """Takes in batches, smallest combinations first. One more byte follows the loads, for "any load"."""

    def __init__(self, study: FailureStudy, numbers: Ints, odds: dict[int, float | None], order: int) -> None:
        self._study, self._numbers = study, numbers
        self.names = tuple(study.network.graph.references[number] for number in numbers.tolist())
        self._failing = study.evaluator.lost_already
        self._in_service = pack(~self._failing)
        self.any_load = 8 * len(self._in_service)
        down_already = self._with_any_load(pack(self._failing))
        self._minimality = Minimality(down_already, order)
        self.unsolved: list[Failures] = [] if study.evaluator.base_solved else [()]
        self._cut_sets: dict[int, list[Failures]] = defaultdict(list)
        self._storage_sets: dict[int, list[Failures]] = defaultdict(list)
        self.cases = CaseTable(study, list_loads=True)
        self.availability = None
        if any(value is not None for value in odds.values()):
            rest = {number: value or 0.0 for number, value in odds.items()}
            chosen = np.array([rest.pop(number) for number in numbers.tolist()])
            others = np.array(list(rest.values()))
            self.availability = Availability(chosen, others, order, down_already, study.evaluator.base_solved)

    def add(self, stretch: Stretch, batch: Batch) -> None:
        down = self._with_any_load(batch.out)
        stored = self._with_any_load(batch.loads[:, STORED])
        cut, first_stored = self._minimality.first_hurt(stretch, down, stored)
        self.unsolved += self._named(stretch.picks[~batch.solved])
        listed = (cut | first_stored)[:, :-1].any(axis=1) | ~batch.solved
        self.cases.add(self._numbers[stretch.picks], batch, listed)
        for found, sets in ((self._cut_sets, cut), (self._storage_sets, first_stored)):
            minimal = sets[:, :-1].any(axis=1)
            failures = self._named(stretch.picks[minimal])
            cases, loads = members(sets[minimal, :-1])
            for case, load in zip(cases.tolist(), loads.tolist(), strict=True):
                found[load].append(failures[case])
        if self.availability:
            self.availability.add(stretch, batch, down, stored, cut)

    def outages(self) -> Callable[[int], Outage]:
        if self.availability is None:
            return lambda load: Outage()
        low, high = np.minimum(self.availability.low, 1.0).tolist(), self.availability.high.tolist()
        stored, unjudged = (
            self.availability.on_storage.tolist(),
            {*self._study.basis.unjudged, *self._study.basis.put_out},
        )
        for load, load_id in enumerate(self._study.basis.load_ids):
            high[load] = 1.0 if load_id in unjudged else high[load]
        birnbaum, in_cut_set = self.availability.birnbaum.by_load(), self.availability.in_cut_set.by_load()

        def outage_of(load: int) -> Outage:
            slopes, shares = birnbaum.get(load, {}), in_cut_set.get(load, {})
            ranked = sorted(slopes | shares, key=lambda pick: (-shares.get(pick, 0.0), -slopes.get(pick, 0.0), pick))
            importance = tuple(
                Importance(self.names[pick], slopes.get(pick, 0.0), _share(shares.get(pick, 0.0), low[load]))
                for pick in ranked
            )
            return Outage(unavailability=Bounds(low[load], high[load]), on_storage=stored[load], importance=importance)

        return outage_of

    def rows(self, outage_of: Callable[[int], Outage]) -> list[LoadReliability]:
        basis, storage_is_harm = self._study.basis, self._study.evaluator.storage_is_harm
        undecided = basis.lacks_rules or any(len(failures) <= 1 for failures in self.unsolved)
        # What refills the tanks of a load that is on storage at an instant is not running, so it was not failed.
        stored = compress(basis.load_ids, self._study.evaluator.baseline.stored & storage_is_harm)
        in_doubt = {*basis.unrated, *basis.unjudged, *basis.put_out, *stored}
        rows = []
        for load, load_id in enumerate(basis.load_ids):
            cut_sets = ((),) if self._failing[load] else tuple(self._cut_sets[load])
            storage_sets = tuple(self._storage_sets[load])
            smallest = cut_sets[:2] + (storage_sets[:1] if storage_is_harm else ())
            own = (load_id, f"link:{load_id}") if load >= len(basis.drawing) else ()  # no redundancy saves an exchanger
            exposed = any(len(failures) <= 1 and not {*failures} & {*own} for failures in smallest)
            n_plus_1 = False if exposed else None if undecided or load_id in in_doubt else True
            rows.append(LoadReliability(load_id, n_plus_1, cut_sets, storage_sets, outage_of(load)))
        return rows

    def _named(self, picks: Ints) -> list[Failures]:
        return [tuple(self.names[pick] for pick in row) for row in picks.tolist()]

    def _with_any_load(self, sets: Bits) -> Bits:
        return np.concatenate([sets, pack(np.asarray((sets & self._in_service).any(axis=-1, keepdims=True)))], axis=-1)


def _share(part: float, whole: float) -> float | None:
    return min(part / whole, 1.0) if whole else None
