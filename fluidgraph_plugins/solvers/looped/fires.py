"""Fires through the kernels."""

import numpy as np

from fluidgraph_core import Situation
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.results import VACUUM
from fluidgraph_plugins.outages.fires import PRESSURE_SLACK, FireLimits, Fires
from fluidgraph_plugins.solvers.looped.doubts import excused_pumps
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.fire.batches import try_fires
from fluidgraph_plugins.solvers.looped.kernels.fire.flow_search import SCALE
from fluidgraph_plugins.solvers.looped.kernels.fire.margins import LIMIT, MARGIN, FireMonitor
from fluidgraph_plugins.solvers.looped.steady_model import NO_FAILURE, SteadyModel
from fluidgraph_plugins.solvers.looped.tables import joined


class FiresInLanes:
    def __init__(self, situation: Situation, limits: FireLimits) -> None:
        self._network = network = situation.network
        steady = network.derived(SteadyModel)
        self._model = model = steady.model
        self._inputs = steady.warm._replace(outage=model.outage(situation))
        watched = np.flatnonzero(~np.isnan(limits.least_pressures))
        self._heads = self._least_heads(watched, limits.least_pressures[watched])
        # A failure may by itself take a node under its limit. A vacuum is then all that it is held to.
        above = watched[limits.least_pressures[watched] > VACUUM]
        self._heads_after_failure = joined(self._heads, self._least_heads(above, VACUUM))
        self._hydrants = self._least_heads(np.arange(len(network.nodes)), limits.residual)
        self._excused = excused_pumps(model, limits.doubted)
        most = np.zeros(0) if limits.most_flows is None else limits.most_flows
        links = np.flatnonzero(~np.isnan(most))
        self._flows = _limits(model.topology.segment_of[links], links, most[links])

    def __call__(self, fires: Fires, seeking: bool) -> None:
        plan, instant, flows = self._model.plan, self._network.instant, self._flows
        failures = fires["failure"].reshape(-1, 1).copy() if (fires["failure"] >= 0).any() else NO_FAILURE
        heads = self._heads if failures is NO_FAILURE else self._heads_after_failure
        sizes = (len(heads) + len(flows), len(self._inputs.demand), len(plan.edges), MARGIN + 1, SCALE + 1)
        monitor = FireMonitor(
            heads, flows, self._hydrants, self._excused, *(np.zeros((size, r.WIDTH)) for size in sizes)
        )
        with self._model.topology.work(plan) as work:
            try_fires(plan, work, self._inputs, monitor, fires, failures, seeking)
        fires["pressure"] = (fires["pressure"] - instant.elevation[fires["node"]]) * instant.weight

    def _least_heads(self, nodes: Ints, pressure: Floats | float) -> r.Records:
        instant = self._network.instant
        heads = instant.elevation[nodes] + (pressure - PRESSURE_SLACK) / instant.weight
        return _limits(self._model.topology.number[nodes], len(self._network.links) + nodes, heads)


def _limits(places: Ints, elements: Ints, values: Floats) -> r.Records:
    limits = np.zeros(len(places), LIMIT)
    limits["at"], limits["element"], limits["value"] = places, elements, values
    return limits
