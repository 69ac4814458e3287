"""Solving single instants, and the warm start that every case begins from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from fluidgraph_core import LinkState, Network
from fluidgraph_core.arrays import Codes, Floats
from fluidgraph_plugins.outages import FIGURES
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.instants import judge_instants
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.planning import Model, scope_of
from fluidgraph_plugins.solvers.looped.tallying import NOTHING

NO_FAILURE = np.zeros((1, 0), np.int64)
OPEN, CLOSED, ACTIVE = map(int, (LinkState.OPEN, LinkState.CLOSED, LinkState.ACTIVE))
"""numpy is slow to take an enum."""


class Runner:
    """A network's instant. That of a what-if is patched from its base's, and starts from that one's solution."""

    def __init__(self, network: Network) -> None:
        base = network.change.base.derived(Runner) if network.change else None
        like = base.model if base else None
        self.model: Model = Model(network, scope_of(network, like.scope if like else None), like=like)
        self._base = base if like and like.topology is self.model.topology else None

    @cached_property
    def warm(self) -> r.Inputs:
        """The solution with nothing failed. Pressure controls latch, so it is that before any of them acts."""
        model = self.model
        with solving(model, self.guess if self._base else model.cold, controlled=False) as (work, _hours):
            return resumed(model.cold, work) if work.progress["solved"][0] else model.cold

    @property
    def guess(self) -> r.Inputs:
        """The best start for a single case that takes no solve of its own."""
        if not self._base:
            return self.warm
        own, known, free = self.model.cold, self._base.warm, self.model.plan.topology.free
        if known.cold:
            return own
        regulating = self.model.plan.variants["regulating"][: len(own.mode)]
        return known._replace(
            demand=own.demand,
            head=np.concatenate([known.head[:free], own.head[free:]]),
            mode=np.where(regulating, known.mode, np.uint8(OPEN)),
            variant=own.variant,
            volume=own.volume,
            outage=own.outage,
        )


@contextmanager
def solving(
    model: Model, inputs: r.Inputs, tally: Tally = NOTHING, controlled: bool = True
) -> Iterator[tuple[Work, Floats]]:
    """Solve one case, and lend the memory that holds it in lane 0, with the storage hours by node."""
    plan = model.plan if controlled else model.plan._replace(controls=model.plan.controls[:0])
    hours, tally = np.empty(len(inputs.demand)), tally._replace(figures=np.zeros(1, FIGURES))
    with model.topology.work(plan, one_case=True) as work:
        judge_instants(plan, work, inputs, tally, NO_FAILURE, r.EXACT, hours)
        yield work, hours


def modes_in(work: Work) -> Codes:
    """Each device's `LinkState` in lane 0."""
    modes: Codes = ((work.closed & 1) * CLOSED + (work.active & 1) * ACTIVE).astype(np.uint8)
    return modes


def resumed(inputs: r.Inputs, work: Work) -> r.Inputs:
    """The inputs that take up lane 0 where it stands."""
    return inputs._replace(
        demand=work.demand.copy(),
        head=work.head[:, 0].copy(),
        flow=work.flow[:, 0].copy(),
        outflow=work.outflow[:, 0].copy(),
        mode=modes_in(work),
        variant=work.variant[:, 0].copy(),
        volume=work.volume[:-1, 0].copy(),
        sealed=np.flatnonzero((work.alive & 1 > 0) & (work.share[: len(work.alive), 0] == 0)),
        marks=int(work.progress["marks"][0]),
        cold=False,
    )


def guessed(model: Model, inputs: r.Inputs, pressure: Floats, flow: Floats) -> r.Inputs:
    """Some inputs with a first guess from another plan's pressures by node and flows by link. NaN does no harm."""
    instant, plan, free = model.network.instant, model.plan, model.plan.topology.free
    head = (instant.elevation + pressure / instant.weight)[model.topology.source_at]
    head = np.concatenate([np.nan_to_num(head[:free], nan=inputs.head[free:].max()), inputs.head[free:]])
    outlets, links = plan.outlets, plan.edges["link"]
    part = np.maximum((head[outlets["node"]] - outlets["base"]) / outlets["span"], 0.0) ** outlets["exponent"]
    wanted = np.maximum(inputs.demand[outlets["node"]], 0.0)
    outflow = np.where(
        outlets["is_load"], wanted * (1.0 if model.shrinking else part.clip(0, 1)), outlets["full_flow"] * part
    )
    edge_flow = np.nan_to_num(flow[links] * plan.topology.signs[links]) if len(flow) else inputs.flow
    return inputs._replace(head=head, flow=edge_flow, outflow=outflow, cold=False)
