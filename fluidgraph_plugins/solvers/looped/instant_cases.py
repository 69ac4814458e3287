"""Many failure cases at one instant through the kernels."""

from functools import cached_property

import numpy as np

from fluidgraph_core import LinkState, Solved
from fluidgraph_core.arrays import Ints
from fluidgraph_core.model import walk
from fluidgraph_core.results import marks_of
from fluidgraph_plugins.outages import Baseline, Harm, Judge
from fluidgraph_plugins.solvers.dead_ends import DeadEnds
from fluidgraph_plugins.solvers.looped.equivalent_cases import EquivalentCases
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.instants import judge_instants
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.steady_model import NO_READING, SteadyModel, guessed
from fluidgraph_plugins.solvers.looped.tallying import harm_in, tally_for, with_cases


def judge_for(base: Solved, baseline: Baseline) -> Judge:
    in_lanes, model = _InLanes(base, baseline), base.network.derived(SteadyModel).model
    if model.scope.equipment.has_plant or not _less_demand_is_harmless(base, model):
        return in_lanes
    topology, reduction = model.topology, model.topology.reduction
    first = reduction.edge_bounds[-1]
    parents, nodes = reduction.node_at[topology.start[first:]], reduction.node_at[topology.end[first:]]
    return DeadEnds(base, baseline, nodes, parents, reduction.link_at[first:], in_lanes)


def _less_demand_is_harmless(base: Solved, model: Model) -> bool:
    """Whether shedding demand can lower no head: every flow rises with its fall in head, and inflows have a way out."""
    plan, graph = model.plan, base.network.graph
    throttled = (base.state.link_state[model.scope.equipment.links] == LinkState.ACTIVE) & plan.passes_through.any()
    if len(plan.controls) or base.state.limited_by or {r.PBV, r.GPV} & set(plan.devices["kind"].tolist()):
        return False
    if (throttled & (plan.devices["kind"][: len(throttled)] <= r.CURVE_PUMP)).any():
        return False
    inflows = np.flatnonzero(base.state.delivered < 0).tolist()
    if not inflows:
        return True
    instant, passable = base.network.instant, base.situation.passable.copy()
    passable[
        [k for k, kind in zip(model.scope.equipment.links, plan.devices["kind"], strict=False) if kind > r.CURVE_PUMP]
    ] = 0

    def leads_out(link: int, node: int, _other: int) -> bool:
        return bool(passable[link] and (instant.forward if graph.end[link] == node else instant.backward)[link])

    return walk(graph.neighbours, np.flatnonzero(base.situation.running).tolist(), leads_out).keys() >= set(inflows)


class _InLanes:
    def __init__(self, base: Solved, baseline: Baseline) -> None:
        steady = base.network.derived(SteadyModel)
        self._base, self._baseline, self._model = base, baseline, steady.model
        self._inputs = steady.warm._replace(outage=steady.model.outage(base.situation))
        self._tally = tally_for(steady.model, baseline, over_time=False)
        # A close call on a pressure-driven flow is not watched for, so such marks get full accuracy throughout.
        self._tolerance = (
            r.TIGHT_TOLERANCE if steady.model.driven_loads and self._tally.checks_flow else steady.model.tolerance
        )
        self._same = EquivalentCases(steady.model, np.abs(np.concatenate([base.state.flow, base.outflow])))

    def __call__(self, failures: Ints, detailed: bool) -> Harm:
        model, (_first, distinct, place) = self._model, self._same.distinct(failures)
        tally = _judged(
            model, self._inputs, with_cases(self._tally, len(distinct), detailed), distinct, self._tolerance
        )
        figures = tally.figures
        low = np.flatnonzero(figures["supported"] & (figures["low_pressure"] + figures["worsened"] > 0))
        if self._baseline.pressure_driven and not model.driven_loads and len(low):
            low = low[np.argsort(figures["lowest_pressure"][low], kind="stable")]  # the deeper, the more iterations
            inputs, empty = self._pressure_driven
            again = _judged(
                model.pressure_driven, inputs, with_cases(empty, len(low)), distinct[low], model.tolerance
            ).figures
            figures["undelivered_flow"][low] = np.where(again["supported"], again["undelivered_flow"], np.nan)
        harm = harm_in(tally, model, model.network.derived(marks_of).passed, detailed, over_time=False)
        harm.give_up(~figures["supported"])
        return harm.take(place)

    @cached_property
    def _pressure_driven(self) -> tuple[r.Inputs, Tally]:
        model, state = self._model.pressure_driven, self._base.state
        inputs = model.cold._replace(outage=self._inputs.outage, mode=self._inputs.mode)
        return guessed(model, inputs, state.pressure, state.flow), tally_for(model, self._baseline, over_time=False)


def _judged(model: Model, inputs: r.Inputs, tally: Tally, failures: Ints, tolerance: float) -> Tally:
    with model.topology.work(model.plan) as work:
        judge_instants(model.plan, work, inputs, tally, failures, tolerance, NO_READING)
    return tally
