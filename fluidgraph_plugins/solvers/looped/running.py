"""Calling the kernels: their working memory, and the base solution that every case starts from."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from fluidgraph_core import Network, Situation
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.batches import run
from fluidgraph_plugins.solvers.looped.planning import Model

_NO_FAILURE, _ONE_CASE, _NO_HOURS = np.zeros((1, 0), np.int64), np.zeros(1, np.int64), np.zeros(0)


class Runner:
    def __init__(self, network: Network) -> None:
        self.model = model = Model(network)
        self._spare: list[r.Work] = []
        self.starts = [model.cold]
        """Tried in turn. Pressure controls latch, so the warm start is the solution before any of them acts."""
        with self.work() as work:
            if self.solve_one(work, model.idle_sources, _NO_HOURS, controlled=False):
                solved = (work.head, work.flow, work.mode, work.outflow)
                head, flow, mode, outflow = (rows[:, 0].copy() for rows in solved)
                sealed = np.flatnonzero((work.alive & 1 > 0) & (work.share[: len(head), 0] == 0))
                self.starts.insert(0, r.Start(head, flow, mode, outflow, sealed, cold=False))

    @contextmanager
    def work(self) -> Iterator[r.Work]:
        """Lend working memory; each thread gets its own."""
        try:
            work = self._spare.pop()
        except IndexError:
            work = _allocate(self.model.plan)
        yield work
        self._spare.append(work)

    def outage(self, situation: Situation) -> Ints:
        return np.concatenate([self.model.idle_sources, np.array(situation.out_of_service, np.int64)])

    def solve_one(self, work: r.Work, outage: Ints, hours: Floats, controlled: bool = True) -> bool:
        """Solve one case, leaving it in lane 0."""
        plan = self.model.plan
        tally = _NO_LOADS._replace(counts=np.zeros((1, r.COLUMNS)))
        controlled = controlled and len(plan.controls) > 0
        for start in self.starts:
            hours[:] = np.nan
            run(plan, work, start, tally, outage, _NO_FAILURE, _ONE_CASE, r.EXACT, controlled, hours)
            if tally.counts[0, r.SOLVED]:
                return True
        return False

    def solve_many(
        self, tally: r.Tally, outage: Ints, failures: Ints, order: Ints, tolerance: float, blank: r.Table
    ) -> None:
        """Judge the cases in `order`. `blank` is the row of statuses that each attempt begins with."""
        plan = self.model.plan
        with self.work() as work:
            for start in self.starts:
                if len(tally.statuses):
                    tally.statuses[order], tally.stored[order] = blank, False
                run(plan, work, start, tally, outage, failures, order, tolerance, len(plan.controls) > 0, _NO_HOURS)
                order = order[tally.counts[order, r.SOLVED] == 0]


def new_tally(loads: r.Table, before: r.Table, stored_before: r.Table, cases: int, detailed: bool) -> r.Tally:
    shape = (cases if detailed else 0, len(loads))
    counts = np.zeros((cases, r.COLUMNS))
    return r.Tally(loads, before, stored_before, counts, np.empty(shape, np.uint8), np.empty(shape, bool))


_NO_LOADS = new_tally(np.zeros(0, r.LOAD), np.zeros(0, np.uint8), np.zeros(0, bool), 0, False)


def _allocate(plan: r.Plan) -> r.Work:
    nodes, kept, segments = len(plan.demand), len(plan.stored_volume), len(plan.segments)
    edges, outlets, devices = len(plan.edges), len(plan.outlets), len(plan.devices)

    def rows(count: int) -> r.Rows:
        memory = np.zeros((count + 1) * r.WIDTH)
        skip = -memory.ctypes.data % 64 // 8  # a row that straddles two cache lines is slower
        return memory[skip : skip + count * r.WIDTH].reshape(count, r.WIDTH)

    def masks(count: int) -> r.Masks:
        return np.zeros(count, np.min_scalar_type(r.ALL))

    return r.Work(
        head=rows(kept),
        flow=rows(edges),
        outflow=rows(outlets),
        mode=np.zeros((devices, r.WIDTH), np.uint8),
        variant=np.zeros((devices, r.WIDTH), np.uint32),
        changed_at=np.zeros((devices, r.WIDTH), np.int32),
        lagged=rows(devices),
        share=rows(nodes),
        draw=rows(nodes),
        taken=rows(edges),
        drop=rows(segments),
        field=rows(nodes),
        bias=rows(kept),
        residual=rows(edges + outlets),
        conductance=rows(edges + outlets),
        matrix=rows(len(plan.rows) + 1),
        excess=rows(kept),
        correction=rows(kept),
        totals=rows(r.COLUMNS + 1),
        shut=masks(segments + nodes),
        blocked=masks(edges),
        rigid=masks(edges),
        passes=masks(2 * edges),
        alive=masks(kept),
        mains=masks(kept),
        held=masks(kept),
        adrift=masks(kept),
        anchored=masks(kept),
        queue=np.zeros(kept, np.uint32),
        label=np.zeros(kept + devices, np.uint32),
        zones=np.zeros(kept + 1, r.ZONE),
        progress=np.zeros(r.WIDTH, r.PROGRESS),
    )
