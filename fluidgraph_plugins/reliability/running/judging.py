"""The work on one batch of failures: each from its worst start, and what the studies keep of that."""

import json
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen
from numpy.lib.recfunctions import require_fields

from fluidgraph_core import Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.results import DOUBTS
from fluidgraph_plugins.clock import WEEK
from fluidgraph_plugins.outages import WORSENED, Cases, Evaluator, Harm, spanning
from fluidgraph_plugins.reliability.running.batches import CASE, KINDS, STORED, Detail, Figures, Request
from fluidgraph_plugins.reliability.running.bits import Bits, members, pack
from fluidgraph_plugins.reliability.running.lasting import times_to_harm
from fluidgraph_plugins.reliability.running.repairs import Repairs
from fluidgraph_plugins.reliability.running.services import services_out
from fluidgraph_plugins.reliability.running.starts import StartSearch
from fluidgraph_plugins.reliability.running.timing import Timing

_SPELLS = ("first_harmed", "seconds_harmed", "first_dry", "seconds_dry")


@frozen(eq=False)
class Question:
    """What is asked of every batch."""

    evaluator: Evaluator
    timing: Timing
    critical: Flags
    """By load."""

    @property
    def has_spares(self) -> bool:
        """Whether it matters to a verdict which loads are harmed."""
        return bool(self.evaluator.services or len(self.evaluator.network.graph.exchangers))

    @cached_property
    def repairs(self) -> Repairs:
        return Repairs(self.evaluator, self.timing)

    @cached_property
    def for_a_week(self) -> Evaluator:
        return spanning(self.evaluator, self.timing.starts[0], self.timing.starts[-1] + WEEK)


def judge(question: Question, request: Request) -> dict[str, Any]:
    """The arrays of a `Batch`."""
    evaluator, timing, cases, detail = question.evaluator, question.timing, request.cases, request.detail
    with_sets = detail >= Detail.SETS or question.has_spares
    by_load = bool(detail) or with_sets or bool(question.critical.any())
    ever = _EverHarmed(evaluator, len(cases))
    search = StartSearch(evaluator, cases, timing.starts or (0,), observe=ever if with_sets else None)
    if is_single := len(search.starts) == 1:
        harm = evaluator.evaluate(cases, by_load)
        search.keep((np.arange(len(cases)), np.zeros(len(cases), np.int64)), harm)
    else:
        search.run()
    lasts = np.full(search.tried.shape, np.inf)
    if timing.over_time and detail < Detail.SETS:
        lasts = times_to_harm(lambda: question.for_a_week, cases, search)
    if is_single:
        worst, warnings = np.zeros(len(cases), np.int64), harm.warnings
    else:
        worst = search.worst()
        warnings = tuple((case, search.warnings[case, message]) for case, message in sorted(search.warnings))
    ends = np.isfinite(lasts.min(axis=1))
    worst[ends], lasts_for = lasts.argmin(axis=1)[ends], np.where(ends, lasts.min(axis=1), np.nan)
    figures = _figures(search, worst, lasts_for)
    doubts = [json.dumps([case, each.code, each.message, each.suggestion]) for case, each in warnings]
    found: dict[str, Any] = {"figures": figures, "doubts": np.array(doubts, str)}
    if by_load and not is_single:
        harm = evaluator.evaluate(cases.timed(figures["start"]), True)
    if by_load:
        found["critical"] = harm.tables["grades"][:, question.critical] > 0
    if detail or with_sets:
        found |= _by_load(evaluator, harm)
    if with_sets:
        if is_single:
            ever(np.arange(len(cases)), cases, harm)
        found |= {"lost": ever.lost, "worsened": ever.worsened, "out": ever.out}
        found |= {"services_out": ever.services_out, "services_stored": ever.services_stored}
    if detail >= Detail.REPAIRS and timing.over_time:
        in_doubt = np.asarray(ever.out.any(axis=1) | search.unsolved.any(axis=1))
        found["shares"], found["unknown"] = question.repairs.shares(cases.failures, in_doubt)
    return found


class _EverHarmed:
    """[case, byte]: the loads that some start harms."""

    def __init__(self, evaluator: Evaluator, cases: int) -> None:
        self._evaluator = evaluator
        self.lost, self.worsened, self.out = np.zeros((3, cases, -(-len(evaluator.loads) // 8)), np.uint8)
        self.services_out, self.services_stored = np.zeros((2, cases, len(evaluator.services)), bool)

    def __call__(self, cases: Ints, timed: Cases, harm: Harm) -> None:
        grades, out = harm.tables["grades"], self._evaluator.out_of_service(harm)
        for sets, now in ((self.lost, grades > WORSENED), (self.worsened, grades == WORSENED), (self.out, out)):
            if (np.diff(cases) > 0).all():  # many times as quick where no case comes twice
                sets[cases] |= pack(now)
            else:
                np.bitwise_or.at(sets, cases, pack(now))
        evaluator, services = self._evaluator, self._evaluator.services
        if services:
            np.logical_or.at(self.services_out, cases, services_out(evaluator, timed, harm))
        if services and evaluator.storage_is_harm:
            before = services.out(evaluator.lost_already | evaluator.baseline.stored)
            self.services_stored[cases] = services.out(out | harm.tables["stored"]) & ~services.out(out) & ~before


def _figures(search: StartSearch, worst: Ints, lasts_for: Floats) -> Figures:
    figures: Figures = require_fields(search.figures.take(np.arange(len(worst)) * len(search.starts) + worst), CASE)
    figures["start"], figures["lasts_for"] = search.starts[worst], lasts_for
    figures["earliest_harm"], figures["earliest_dry"] = search.earliest("first_harm"), search.earliest("first_dry")
    figures["pressure_rise"] = np.fmax.reduce(search.column("pressure_rise"), axis=1)
    for code in DOUBTS:
        figures[code] = np.where(figures[code], figures[code], search.figures[code].max(axis=1))
    figures["unsolved_starts"] = search.unsolved.sum(axis=1)
    return figures


def _by_load(evaluator: Evaluator, harm: Harm) -> dict[str, Any]:
    grades = harm.tables["grades"]
    kinds = {kind: grades == int(Status[kind.upper()]) for kind in KINDS[:STORED]}
    kinds |= {"on_storage": harm.tables["stored"] & ~evaluator.baseline.stored, "worsened": grades == WORSENED}
    loads: Bits = np.stack([pack(kinds[kind]) for kind in KINDS], axis=1)
    if harm.first_harmed is None:
        return {"loads": loads}
    rows, hurt = members(loads.reshape(len(loads) * len(KINDS), loads.shape[2]))
    times = [harm.tables[name][rows // len(KINDS), hurt] for name in _SPELLS]
    return {"loads": loads, "spells": np.stack(times, 1, dtype=np.float32), "empty_at": harm.empty_at}
