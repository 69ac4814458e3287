"""What a reliability study gathers from its batches, and the rows that it comes to."""

from collections import defaultdict
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from fluidgraph_core import Doubt
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.outages.doubts import doubts_of, has_vacuum, in_doubt, merged
from fluidgraph_plugins.reliability.cut_sets.availability import Availability
from fluidgraph_plugins.reliability.cut_sets.loads import (
    Bounds,
    DoubtfulCase,
    Failures,
    Importance,
    LoadReliability,
    Outage,
    ServiceReliability,
)
from fluidgraph_plugins.reliability.running.batches import STORED, Batch
from fluidgraph_plugins.reliability.running.bits import Bits, members, pack
from fluidgraph_plugins.reliability.running.enumeration import Minimality, Stretch, contradictory
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.sweeps.cases import CaseTable


class CutSetLedger:
    """Takes in batches, smallest combinations first.

    Its sets have a bit for each load, for each service and for the loss of any, and each of the three begins a byte.
    """

    def __init__(self, study: FailureStudy, numbers: Ints, odds: dict[int, float | None], order: int) -> None:
        self._study, self._numbers = study, numbers
        self.names = tuple(study.network.graph.references[number] for number in numbers.tolist())
        evaluator, services = study.evaluator, study.evaluator.services
        loads, out = evaluator.lost_already, services.out(evaluator.lost_already)
        self._watched = np.append(pack(~loads & ~services.covered), pack(~out))
        self._first_service, self.any_load = 8 * len(pack(loads)), 8 * len(self._watched)
        down_already = self._sets(pack(loads), out)
        self._failing = np.unpackbits(down_already).view(bool)
        self._minimality = Minimality(down_already, order)
        self.unsolved: list[Failures] = [] if evaluator.base_solved else [()]
        self.doubtful: list[DoubtfulCase] = []
        self._first_in_doubt = Minimality(np.zeros(1, np.uint8), order)
        self.examined = 0
        self._cut_sets: dict[int, list[Failures]] = defaultdict(list)
        self._storage_sets: dict[int, list[Failures]] = defaultdict(list)
        self.cases = CaseTable(study, list_loads=True)
        self.availability = None
        if any(value is not None for value in odds.values()):
            rest = {number: value or 0.0 for number, value in odds.items()}
            chosen = np.array([rest.pop(number) for number in numbers.tolist()])
            bits = np.r_[: len(loads), self._first_service : self._first_service + len(services), self.any_load]
            others = np.array(list(rest.values()))
            self.availability = Availability(chosen, others, order, down_already, evaluator.base_solved, bits)

    def add(self, stretch: Stretch, batch: Batch) -> None:
        down = self._sets(batch.out, batch.services_out)
        stored = self._sets(batch.loads[:, STORED], batch.services_stored)
        cut, first_stored = self._minimality.first_hurt(stretch, down, stored)
        possible = ~contradictory(self._study.network, self._numbers[stretch.picks])
        self.examined += int(possible.sum())
        self.unsolved += self._named(stretch.picks[possible & ~batch.solved])
        doubtful = self._add_doubts(stretch, batch, down)
        listed = (cut | first_stored)[:, :-1].any(axis=1) | (possible & ~batch.solved) | doubtful
        self.cases.add(self._numbers[stretch.picks], batch, listed)
        for found, sets in ((self._cut_sets, cut), (self._storage_sets, first_stored)):
            minimal = sets[:, :-1].any(axis=1)
            failures = self._named(stretch.picks[minimal])
            cases, bits = members(sets[minimal, :-1])
            for case, bit in zip(cases.tolist(), bits.tolist(), strict=True):
                found[bit].append(failures[case])
        if self.availability:
            self.availability.add(stretch, batch, down, stored, cut)

    def _add_doubts(self, stretch: Stretch, batch: Batch, down: Bits) -> Flags:
        """By case: whether it has a doubt that no part of it has, and seems to leave something in service."""
        standing = (self._watched & ~down[:, :-1]).any(axis=1)
        doubtful = pack((in_doubt(batch.figures) & batch.solved & standing)[:, np.newaxis])
        first: Flags = self._first_in_doubt.first_hurt(stretch, doubtful, doubtful)[0][:, 0] > 0
        doubts = doubts_of(batch.figures[first], self._study.network.graph.references)
        self.doubtful += map(DoubtfulCase, self._named(stretch.picks[first]), doubts)
        return first

    def loads(self) -> list[LoadReliability]:
        services, own, belongs = self._study.evaluator.services, defaultdict(set), defaultdict(list)
        for name, owner in zip(self.names, self._study.owners[self._numbers].tolist(), strict=True):
            own[owner].add(name)
        for id, places in zip(services.ids, services.places, strict=True):
            for load in places.tolist():
                belongs[load].append(id)
        unknown, unbounded = (self._unknown | self._put_out).tolist(), (self._unjudged | self._put_out).tolist()
        return [
            LoadReliability(
                id, **self._findings(load, own[load], unknown[load], unbounded[load]), services=tuple(belongs[load])
            )
            for load, id in enumerate(self._study.basis.load_ids)
        ]

    def services(self) -> list[ServiceReliability]:
        services, rows = self._study.evaluator.services, []
        put_out = services.out(self._put_out)
        unknown, unbounded = (put_out | (services.count(flags) > 0) for flags in (self._unknown, self._unjudged))
        for place, service in enumerate(services.rows):
            findings = self._findings(self._first_service + place, set(), unknown[place], unbounded[place])
            rows.append(ServiceReliability(service.id, **findings, loads=service.loads, needs=service.needed))
        return rows

    def outage_of(self, bit: int, is_unbounded: bool = False) -> Outage:
        if self.availability is None:
            return Outage()
        lows, highs, stored, birnbaum, in_cut_set = self._totals
        slopes, shares, low = birnbaum.get(bit, {}), in_cut_set.get(bit, {}), lows[bit]
        ranked = sorted(slopes | shares, key=lambda pick: (-shares.get(pick, 0.0), -slopes.get(pick, 0.0), pick))
        importance = tuple(
            Importance(self.names[pick], slopes.get(pick, 0.0), min(shares.get(pick, 0.0) / low, 1.0) if low else None)
            for pick in ranked
        )
        bounds = Bounds(low, 1.0 if is_unbounded or has_vacuum(self._study.basis.doubts) else highs[bit])
        return Outage(unavailability=bounds, on_storage=stored[bit], importance=importance)

    def _findings(self, bit: int, own: set[str], is_unknown: bool, is_unbounded: bool) -> dict[str, Any]:
        """No redundancy saves an exchanger from its `own` branch, so that does not count against its N+1."""
        cut_sets = ((),) if self._failing[bit] else tuple(self._cut_sets[bit])
        storage_sets = tuple(self._storage_sets[bit])
        harmful = cut_sets + (storage_sets if self._study.evaluator.storage_is_harm else ())
        exposed = any(len(failures) <= 1 and own.isdisjoint(failures) for failures in harmful)
        return {
            "doubts": () if exposed else self._doubts,
            "n_plus_1": False if exposed else None if is_unknown else True,
            "cut_sets": cut_sets,
            "storage_sets": storage_sets,
            "outage": self.outage_of(bit, is_unbounded),
            "own_failures": tuple(some[0] for some in cut_sets if len(some) == 1 and some[0] in own) if own else (),
        }

    @cached_property
    def _totals(self) -> tuple[Any, ...]:
        sums = self.availability
        assert sums is not None
        lists = (each.tolist() for each in (np.minimum(sums.low, 1.0), sums.high, sums.on_storage))
        return *lists, sums.birnbaum.by_load(), sums.in_cut_set.by_load()

    @cached_property
    def _unknown(self) -> Flags:
        """By load: whether finding no harm to it proves nothing."""
        basis, evaluator = self._study.basis, self._study.evaluator
        # What refills the tanks of a load that is on storage at an instant is not running, so it was not failed.
        stored = compress(basis.load_ids, evaluator.baseline.stored & evaluator.storage_is_harm)
        flags = basis.marked([*basis.unrated, *basis.unjudged, *basis.flow_alone, *stored])
        return flags | basis.lacks_rules | bool(self._doubts) | any(len(failures) <= 1 for failures in self.unsolved)

    @cached_property
    def _doubts(self) -> tuple[Doubt, ...]:
        """Those of single failures, and a vacuum that is there with none."""
        normal = [doubt for doubt in self._study.basis.doubts if has_vacuum([doubt])]
        return merged([normal, *(case.doubts for case in self.doubtful if len(case.failed) == 1)])

    @cached_property
    def _unjudged(self) -> Flags:
        return self._study.basis.marked(self._study.basis.unjudged)

    @cached_property
    def _put_out(self) -> Flags:
        return self._study.basis.marked(self._study.basis.put_out)

    def _named(self, picks: Ints) -> list[Failures]:
        return [tuple(self.names[pick] for pick in row) for row in picks.tolist()]

    def _sets(self, loads: Bits, services: Flags) -> Bits:
        both = np.concatenate([loads, pack(services)], axis=-1)
        return np.concatenate([both, pack(np.asarray((both & self._watched).any(axis=-1, keepdims=True)))], axis=-1)
