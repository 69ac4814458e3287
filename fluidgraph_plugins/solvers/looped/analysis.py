"""One situation as a batch of one."""

import numpy as np

from fluidgraph_core import Obstacle, Situation, State
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.instants import judge_instants
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.readout import state_in
from fluidgraph_plugins.solvers.looped.steady_model import NO_FAILURE, SteadyModel, blank_reading
from fluidgraph_plugins.solvers.looped.tallying import NO_LOADS


def analyse(situation: Situation) -> State | Obstacle:
    steady = situation.network.derived(SteadyModel)
    return solve_one(steady.model, situation, steady.guess)


def solve_one(model: Model, situation: Situation, inputs: r.Inputs, tally: Tally = NO_LOADS) -> State | Obstacle:
    inputs, reading = inputs._replace(outage=model.outage(situation)), blank_reading(situation.network.instant)
    with model.topology.work(model.plan, one_case=True) as work:
        judge_instants(model.plan, work, inputs, tally, NO_FAILURE, r.TIGHT_TOLERANCE, reading)
        if work.progress["solved"][0]:
            return state_in(model, situation, work, reading, inputs)
        return obstacle_in(model, work)


def obstacle_in(model: Model, work: Work) -> Obstacle:
    """Blame the devices that never settled or, failing that, the links furthest from balance."""
    plan, links, equipment = model.plan, len(model.network.links), model.scope.equipment
    devices = np.array([*equipment.links, *(links + node for node in equipment.limited)], np.int64)
    cycling = work.changed_at[:, 0] > work.progress["iterations"][0] // 2
    floating = (work.head_bias[plan.edges["start"], 0] != 0) | (work.head_bias[plan.edges["end"], 0] != 0)
    if cycling.any():
        elements, reason = devices[cycling], _("No steady state was found: {ids} would keep changing state.")
    elif (trapped := floating[plan.devices["edge"]] & (work.active & 1 > 0)).any():
        elements, reason = devices[trapped], _("No steady state exists: the flows around {ids} cannot balance.")
    else:
        residual = np.nan_to_num(np.abs(work.residual[: len(plan.edges), 0]), nan=np.inf)
        worst = np.argsort(-residual, kind="stable")[:5]
        worst = worst[residual[worst] >= 0.1 * residual.max(initial=0.0)]
        elements = np.concatenate(
            [model.topology.reduction.link_at[edge["first"] : edge["last"]] for edge in plan.edges[worst]]
        )
        elements = np.unique(np.concatenate([np.arange(links), devices[len(equipment.links) :]])[elements])
        reason = _("No steady state was found: the head losses along {ids} do not balance.")
    names = [model.network.graph.references[element] for element in elements]
    return Obstacle(
        reason.format(ids=listing(names)),
        tuple(elements.tolist()),
        _("Check those elements' settings and losses, and the controls that act on them."),
    )
