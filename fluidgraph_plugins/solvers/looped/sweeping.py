"""Many failure cases through the kernels."""

import numpy as np

from fluidgraph_core import Solved, Status
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.results import marks_of
from fluidgraph_plugins.outages import Baseline, Harm, Judge
from fluidgraph_plugins.solvers.dead_ends import DeadEnds
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.running import Runner, new_tally


def judge_for(base: Solved, baseline: Baseline) -> Judge:
    in_lanes = _InLanes(base, baseline)
    model = in_lanes.runner.model
    if not _less_demand_is_harmless(base, model):
        return in_lanes
    reduction = model.reduction
    branches = model.plan.segments[reduction.edge_bounds[-1] :]
    parents, nodes = reduction.node_at[branches["start"]], reduction.node_at[branches["end"]]
    return DeadEnds(base, baseline, nodes, parents, reduction.link_at[reduction.edge_bounds[-1] :], in_lanes)


def _less_demand_is_harmless(base: Solved, model: Model) -> bool:
    """Whether shedding demand can lower no head: every flow rises with its fall in head, and inflows have a way out."""
    plan = model.plan
    if len(plan.controls) or base.state.limited_by or np.isin(plan.variants["kind"], (r.PBV, r.GPV)).any():
        return False
    inflows = np.flatnonzero(base.state.delivered < 0).tolist()
    if not inflows:
        return True
    plain, graph = base.situation.passable & ~np.isnan(base.state.flow), base.network.graph
    plain[model.equipment.links] = False
    forward = base.network.instant.forward & base.situation.passable
    outward = [
        k
        for k, v in zip(model.equipment.links, plan.variants, strict=False)
        if v["kind"] <= r.CURVE_PUMP and forward[k]
    ]
    drains, exits, joins = np.flatnonzero(base.situation.running).tolist(), set(outward), plain.tolist()
    reached = set(drains)
    for node in drains:
        for link, other in graph.neighbours[node]:
            if other not in reached and (joins[link] or (link in exits and graph.end[link] == node)):
                reached.add(other)
                drains.append(other)
    return reached.issuperset(inflows)


class _InLanes:
    def __init__(self, base: Solved, baseline: Baseline) -> None:
        network, instant = base.network, base.network.instant
        self.runner = runner = network.derived(Runner)
        marks, driven = network.derived(marks_of), network.options.demand_model == "pressure"
        self._outage, self._before, self._passed = runner.outage(base.situation), baseline.statuses, marks.passed
        self._loads = loads = np.zeros(len(instant.loads), r.LOAD)
        loads["node"] = runner.model.reduction.number_of[instant.loads]
        loads["least_head"] = instant.elevation[instant.loads] + marks.pressure / instant.weight
        loads["least_flow"], loads["required_flow"] = marks.flow, instant.required_flow
        loads["outlet"] = np.arange(len(loads)) if driven else -1
        self._stored_before = baseline.stored
        # A close call on a pressure-driven flow is not watched for, so such marks get full accuracy throughout.
        self._tolerance = r.EXACT if driven and marks.flow.any() else r.SETTLED
        upset = np.abs(np.concatenate([base.state.flow, base.outflow, [0.0]]))
        self._upset: Floats = np.nan_to_num(upset)

    def __call__(self, failures: Ints, detailed: bool) -> Harm:
        tally = new_tally(self._loads, self._before, self._stored_before, len(failures), detailed)
        # A batch lasts as long as its slowest case, and cases that move like flows need like numbers of steps.
        order = np.argsort(self._upset[failures].sum(axis=1), kind="stable")
        self.runner.solve_many(tally, self._outage, failures, order, self._tolerance, self._passed)
        counts, supported = tally.counts.T, tally.counts[:, r.SOLVED] > 0
        tally.counts[~supported] = np.where(np.arange(r.COLUMNS) == r.STORAGE_HOURS, np.nan, 0.0)
        if detailed:
            tally.statuses[~supported], tally.stored[~supported] = Status.UNSUPPORTED, False
        return Harm(
            supported=supported,
            unreachable=counts[r.UNREACHABLE].astype(np.int64),
            low_pressure=counts[r.LOW_PRESSURE].astype(np.int64),
            low_flow=counts[r.LOW_FLOW].astype(np.int64),
            affected_flow=counts[r.AFFECTED_FLOW],
            on_storage=counts[r.ON_STORAGE].astype(np.int64),
            storage_flow=counts[r.STORAGE_FLOW],
            storage_hours=counts[r.STORAGE_HOURS],
            statuses=tally.statuses if detailed else None,
            stored=tally.stored if detailed else None,
        )
