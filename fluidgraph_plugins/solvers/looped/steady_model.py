"""Solving single instants, and the warm start that every case begins from."""

from functools import cached_property

import numpy as np

from fluidgraph_core import LinkState, Network
from fluidgraph_core.arrays import Floats
from fluidgraph_core.model import Instant
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.instants import judge_instants
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reading import Reading
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.scope import scope_of
from fluidgraph_plugins.solvers.looped.tallying import NO_LOADS

NO_FAILURE = np.zeros((1, 0), np.int64)
OPEN, CLOSED, ACTIVE = map(int, (LinkState.OPEN, LinkState.CLOSED, LinkState.ACTIVE))
"""numpy is slow to take an enum."""


def blank_reading(instant: Instant | None = None) -> Reading:
    """Without an instant, one that has no room."""
    nodes, links = (len(instant.demand), len(instant.links)) if instant else (0, 0)
    return Reading(
        instant.weight if instant else 1.0,
        instant.elevation if instant else np.empty(0),
        instant.source_pressure if instant else np.empty(0),
        instant.demand if instant else np.empty(0),
        supplied=np.empty(nodes, bool),
        starved=np.empty(nodes, bool),
        pressure=np.empty(nodes),
        delivered=np.empty(nodes),
        storage_hours=np.empty(nodes),
        flow=np.empty(links),
        link_state=np.empty(links, np.uint8),
    )


NO_READING = blank_reading()


class SteadyModel:
    """A network's instant. That of a what-if is patched from its base's, and starts from that one's solution."""

    def __init__(self, network: Network) -> None:
        base = network.change.base.derived(SteadyModel) if network.change else None
        template = base.model if base else None
        self.model: Model = Model(network, scope_of(network, template.scope if template else None), template=template)
        self._base = base if template and template.topology is self.model.topology else None

    @cached_property
    def warm(self) -> r.Inputs:
        """The solution with nothing failed. Pressure controls latch, so it is that before any of them acts."""
        model = self.model
        plan, start = model.plan._replace(controls=model.plan.controls[:0]), self.guess if self._base else model.cold
        with model.topology.work(plan, one_case=True) as work:
            judge_instants(plan, work, start, NO_LOADS, NO_FAILURE, r.TIGHT_TOLERANCE, NO_READING)
            return resumed(model.cold, work) if work.progress["solved"][0] else model.cold

    @property
    def guess(self) -> r.Inputs:
        """The best start for a single case that takes no solve of its own."""
        if not self._base:
            return self.warm
        model, known = self.model, self._base.warm
        if known.cold:
            return model.cold
        if model.template:
            instant, base = model.network.instant, model.template.network.instant
            return known if instant.demand is base.demand else known._replace(demand=model.in_order(instant.demand))
        own, free = model.cold, model.plan.topology.free
        regulating = model.plan.variants["regulating"][: len(own.mode)]
        return known._replace(
            demand=own.demand,
            head=np.concatenate([known.head[:free], own.head[free:]]),
            mode=np.where(regulating, known.mode, np.uint8(OPEN)),
            variant=own.variant,
            volume=own.volume,
            outage=own.outage,
        )


def resumed(inputs: r.Inputs, work: Work) -> r.Inputs:
    """The inputs that take up lane 0 where it stands."""
    return inputs._replace(
        demand=work.demand.copy(),
        head=work.head[:, 0].copy(),
        flow=work.flow[:, 0].copy(),
        outflow=work.outflow[:, 0].copy(),
        mode=((work.closed & 1) * CLOSED + (work.active & 1) * ACTIVE).astype(np.uint8),
        variant=work.variant[:, 0].copy(),
        volume=work.volume[:-1, 0].copy(),
        isolated=np.flatnonzero((work.connected & 1 > 0) & (work.share[: len(work.connected), 0] == 0)),
        mark_row=int(work.progress["mark_row"][0]),
        cold=False,
    )


def guessed(model: Model, inputs: r.Inputs, pressure: Floats, flow: Floats) -> r.Inputs:
    """Some inputs with a first guess from another plan's pressures by node and flows by link. NaN does no harm."""
    instant, plan, free = model.network.instant, model.plan, model.plan.topology.free
    head = (instant.elevation + pressure / instant.weight)[model.topology.source_at]
    head = np.concatenate([np.nan_to_num(head[:free], nan=inputs.head[free:].max()), inputs.head[free:]])
    outlets = plan.outlets
    part = np.maximum((head[outlets["node"]] - outlets["base"]) / outlets["span"], 0.0) ** outlets["exponent"]
    wanted = np.maximum(inputs.demand[outlets["node"]], 0.0)
    outflow = np.where(
        outlets["is_load"],
        wanted * (1.0 if model.forces_pressure_driven else part.clip(0, 1)),
        outlets["full_flow"] * part,
    )
    edge_flow = np.nan_to_num(flow[plan.edges["link"]] * plan.edges["sign"]) if len(flow) else inputs.flow
    return inputs._replace(head=head, flow=edge_flow, outflow=outflow, cold=False)
