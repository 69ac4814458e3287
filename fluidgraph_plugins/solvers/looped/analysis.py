"""One situation as a batch of one."""

import numpy as np

from fluidgraph_core import Obstacle, Situation, State
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.readout import Readout
from fluidgraph_plugins.solvers.looped.running import Runner


def analyse(situation: Situation) -> State | Obstacle:
    runner = situation.network.derived(Runner)
    hours = np.empty(len(runner.model.plan.demand))
    with runner.work() as work:
        if runner.solve_one(work, runner.outage(situation), hours):
            return situation.network.derived(Readout).state(situation, work, hours)
        return _obstacle(situation, runner.model, work)


def _obstacle(situation: Situation, model: Model, work: r.Work) -> Obstacle:
    """Blame the devices that never settled or, failing that, the links furthest from balance."""
    plan, links = model.plan, len(situation.network.links)
    devices = np.array([*model.equipment.links, *(links + node for node in model.equipment.limited)], np.int64)
    restless = work.changed_at[:, 0] > work.progress["steps"][0] // 2
    adrift = (work.bias[plan.edges["start"], 0] != 0) | (work.bias[plan.edges["end"], 0] != 0)
    if restless.any():
        elements, reason = devices[restless], _("No steady state was found: {ids} would keep changing state.")
    elif (trapped := adrift[plan.devices] & (work.mode[:, 0] == r.ACTIVE)).any():
        elements, reason = devices[trapped], _("No steady state exists: the flows around {ids} cannot balance.")
    else:
        residual = np.nan_to_num(np.abs(work.residual[: len(plan.edges), 0]), nan=np.inf)
        worst = np.argsort(-residual, kind="stable")[:5]
        worst = worst[residual[worst] >= 0.1 * residual.max(initial=0.0)]
        elements = np.concatenate([model.reduction.link_at[edge["first"] : edge["last"]] for edge in plan.edges[worst]])
        elements = np.unique(np.concatenate([np.arange(links), devices[len(model.equipment.links) :]])[elements])
        reason = _("No steady state was found: the head losses along {ids} do not balance.")
    names = [situation.network.graph.references[element] for element in elements]
    return Obstacle(
        reason.format(ids=listing(names)),
        tuple(elements.tolist()),
        _("Check those elements' settings and losses, and the controls that act on them."),
    )
