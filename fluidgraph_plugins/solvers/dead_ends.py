"""Failures in dead-end branches, judged without a solve.

Such a failure only sheds the demand beyond it. Where that can lower no pressure, it harms just the loads it cuts off.
How far the other pressures rise is then not known, so a network with greatest pressures is solved after all.
"""

import numpy as np

from fluidgraph_core import LinkState, Solved, Status
from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.outages import Baseline, Harm, Judge, blank_figures
from fluidgraph_plugins.solvers.branches import number_branches


class DeadEnds:
    """A judge for the `elements` on which `nodes` hang from their `parents`, listed parents first.

    Every case that it cannot answer goes to `otherwise`.
    """

    def __init__(
        self,
        base: Solved,
        baseline: Baseline,
        nodes: Ints,
        parents: Ints,
        elements: Ints,
        otherwise: Judge,
        only_these_matter: bool = False,
    ) -> None:
        network, instant = base.network, base.network.instant
        self._baseline, self._otherwise = baseline, otherwise
        at_stake = np.zeros(len(network.nodes) + 1)  # the last place stands for "no parent"
        at_stake[instant.loads] = np.where(baseline.statuses < Status.UNREACHABLE, instant.required_flow, 0.0)
        pairs = list(zip(nodes.tolist(), parents.tolist(), strict=True))
        flow, loads = at_stake.tolist(), (at_stake > 0).astype(int).tolist()
        stated = np.zeros(len(at_stake))
        stated[instant.loads] = 0.0 if baseline.customers is None else baseline.customers
        customers = (stated * (at_stake > 0)).tolist()
        at_stake[instant.loads[baseline.marks.weak]] -= baseline.marks.table["shortfall"][0]
        given = at_stake.clip(0).tolist()
        for node, parent in reversed(pairs):
            flow[parent] += flow[node]
            given[parent] += given[node]
            loads[parent] += loads[node]
            customers[parent] += customers[node]
        position, size = number_branches(len(at_stake), pairs)

        count = len(network.graph.references) + 1  # the last place serves the padding, -1
        self._known = np.full(count, only_these_matter)
        self._known[elements] = self._known[-1] = True
        self._known[:-1] &= not baseline.has_maximums
        self._first, self._size, self._loads = np.zeros((3, count), np.int64)
        self._flow, self._given, self._customers = np.zeros((3, count))
        columns = (self._first, self._size, self._loads, self._flow, self._given, self._customers)
        for column, values in zip(columns, (position, size, loads, flow, given, customers), strict=True):
            column[elements] = np.array(values)[nodes]
        self._load_position = np.array(position)[instant.loads]
        # Less demand may lift a low load, reopen a valve that has shut, or let an inflow relieve the tanks.
        short = np.isin(baseline.statuses, (Status.LOW_FLOW, Status.LOW_PRESSURE)).any()
        shut = (base.situation.passable & (base.state.link_state == LinkState.CLOSED)).any()
        self._others_may_change = (
            short
            or (shut and (baseline.statuses == Status.UNREACHABLE).any())
            or (baseline.stored.any() and (instant.demand < 0).any())
        )

    def __call__(self, failures: Ints, detailed: bool) -> Harm:
        known = np.asarray(self._known[failures].all(axis=1))
        if not known.any():
            return self._otherwise(failures, detailed)
        if detailed and self._others_may_change:  # only a solve tells who recovers
            harm, same = self._otherwise(failures, True), self._cut_off(failures[known], False).figures
            harm.figures[known] = np.where(harm.figures["supported"][known], same, harm.figures[known])  # to the bit
            return harm
        harm = self._cut_off(np.where(known[:, None], failures, -1), detailed)
        if not known.all():
            harm.put(~known, self._otherwise(failures[~known], detailed))
        return harm

    def _cut_off(self, failures: Ints, detailed: bool) -> Harm:
        cases = len(failures)
        failures = np.take_along_axis(failures, np.argsort(self._first[failures], axis=1, kind="stable"), axis=1)
        first, last = self._first[failures], self._first[failures] + self._size[failures]
        outermost = np.ones(failures.shape, bool)
        outermost[:, 1:] = first[:, 1:] >= np.maximum.accumulate(last, axis=1)[:, :-1]
        figures = blank_figures(cases)
        for name, column in (
            ("unreachable", self._loads),
            ("affected_flow", self._flow),
            ("undelivered_flow", self._given),
            ("customers", self._customers),
        ):
            figures[name] = (column[failures] * outermost).sum(axis=1)
        figures["pressure_rise"][figures["unreachable"] > 0] = np.nan
        figures["dry"], figures["customers_dry"] = figures["unreachable"], figures["customers"]
        figures["first_harm"][figures["dry"] > 0] = figures["first_dry"][figures["dry"] > 0] = 0.0
        if not detailed:
            return Harm(figures=figures)
        lost, before = np.zeros((cases, len(self._load_position)), bool), self._baseline
        for begin, end, matters in zip(first.T, last.T, (outermost & (last > first)).T, strict=True):
            place, rows = self._load_position, np.flatnonzero(matters)
            lost[rows] |= (place >= begin[rows, None]) & (place < end[rows, None])
        cut_off = lost * np.uint8(Status.UNREACHABLE)
        grades = cut_off * (before.statuses < Status.UNREACHABLE)
        return Harm(
            figures=figures,
            statuses=np.maximum(cut_off, before.statuses),
            grades=grades,
            stored=before.stored & ~lost,
            dried=grades > 0,
        )
