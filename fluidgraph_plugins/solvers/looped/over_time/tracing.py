"""What recorded steps come to: a trace, and the network and its solution at any of their times."""

from copy import copy
from typing import cast

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from fluidgraph_core import Engine, Network, Obstacle, Situation, Solved, Status
from fluidgraph_core.arrays import Floats
from fluidgraph_plugins.outages import Baseline, Cases, Trace
from fluidgraph_plugins.outages.harm import DRY_SLACK, has_water
from fluidgraph_plugins.solvers.looped.analysis import solve_one
from fluidgraph_plugins.solvers.looped.doubts import doubted_during
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.over_time.demands import Demands
from fluidgraph_plugins.solvers.looped.over_time.event_log import changes_in
from fluidgraph_plugins.solvers.looped.over_time.scheduling import Stage
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.steady_model import guessed
from fluidgraph_plugins.solvers.looped.tables import copied
from fluidgraph_plugins.solvers.looped.tallying import tally_for, with_cases
from fluidgraph_plugins.solvers.looped.tanks import levels_at


@frozen(eq=False)
class Steps:
    """Those of one case, with its `EFFECT`s, and why they end early if they do."""

    engine: Engine
    situation: Situation
    baseline: Baseline
    demands: Demands
    stage: Stage
    history: s.History
    effects: r.Records
    obstacle: Obstacle | None

    def trace(self, case: Cases, figures: NDArray[np.void], first_harmed: Floats, first_dry: Floats) -> Trace:
        model, history = self.stage.model, self.history
        empty = history.states.volume <= model.plan.tanks["empty_below"]
        dry_below = self.baseline.dry_below + DRY_SLACK * history.weight
        required, delivered = cast(Floats, history.required), cast(Floats, history.delivered)
        wet = has_water(cast(Floats, history.pressure[:, model.scope.loads]), dry_below, delivered, required)
        return Trace(
            times=history.times,
            obstacle=self.obstacle,
            figures=figures,
            tanks=np.array(model.scope.equipment.tanks, np.int64),
            levels=levels_in(model, history.states.volume),
            empty_at=np.fmin.reduce(np.where(empty, history.times[:, np.newaxis], np.nan), axis=0, initial=np.nan),
            pressure=cast(Floats, history.pressure),
            flow=cast(Floats, history.flow),
            lost=history.lost,
            loads=model.scope.loads,
            required=required,
            delivered=delivered,
            statuses=np.maximum(history.status, self.baseline.statuses),
            dry=(history.status == Status.UNREACHABLE) | ((history.status == Status.LOW_PRESSURE) & ~wet),
            first_harmed=first_harmed,
            first_dry=first_dry,
            doubted=doubted_during(model, history),
            events=changes_in(model, history, case, self.effects),
            solved_at=self.solved_at,
        )

    def network_at(self, seconds: int) -> Network:
        return network_in(self.stage.model, self._inputs_at(seconds), seconds)

    def solved_at(self, seconds: int) -> Solved:
        model, times = self.stage.model, self.history.times
        holding = self.effects[(self.effects["since"] <= seconds) & (seconds < self.effects["until"])]
        situation = self.situation.failing(holding["element"][holding["kind"] == s.OUT].tolist())
        if self.obstacle and not (len(times) and seconds <= times[-1]):
            network = evolve(model.network, at=float(seconds), origin=model.network)
            return evolve(
                Solved.blocked(evolve(situation, network=network), self.obstacle, "looped"), engine=self.engine
            )
        inputs, tally = self._inputs_at(seconds), with_cases(tally_for(model, self.baseline, over_time=True), 1)
        model, network = _with_effects(model, network_in(model, inputs, seconds), inputs, holding)
        situation = evolve(situation, network=network)
        if isinstance(outcome := solve_one(model, situation, inputs, tally), Obstacle):
            return evolve(Solved.blocked(situation, outcome, "looped"), engine=self.engine)
        return Solved(situation, outcome, "looped", engine=self.engine)

    def _inputs_at(self, seconds: int) -> r.Inputs:
        """Those that take the run up at one of its steps, or some time into that."""
        model, schedule, history, states = self.stage.model, self.stage.schedule, self.history, self.history.states
        row, tanks = max(int(np.searchsorted(history.times, seconds, "right")) - 1, 0), model.plan.tanks
        period, head = (seconds + schedule.pattern_start) // schedule.pattern_step, model.cold.head.copy()
        volume = states.volume[row] + states.inflow[row] * (seconds - history.times[row])
        volume = volume.clip(tanks["min_volume"], tanks["max_volume"])
        head[tanks["node"]] = levels_in(model, volume[np.newaxis])[0] + history.elevation[model.scope.equipment.tanks]
        head[schedule.heads["node"]] = self.demands.in_period(schedule.heads, period)
        demands = self.demands.in_period(schedule.demands, period)
        inputs = model.cold._replace(
            demand=np.bincount(schedule.demands["node"], demands, len(model.cold.demand)).astype(float),
            head=head,
            mode=states.mode[row].copy(),
            variant=states.variant[row].copy(),
            volume=volume,
            mark_row=max(int(np.searchsorted(self.baseline.marks.times, seconds, "right")) - 1, 0),
        )
        return guessed(model, inputs, history.pressure[row], history.flow[row])


def _with_effects(model: Model, network: Network, inputs: r.Inputs, holding: r.Records) -> tuple[Model, Network]:
    """Patch in the effects that neither a situation nor the variants carry. The demands of `inputs` change in place."""
    holding = holding[np.isin(holding["kind"], (s.IN_SERVICE, s.NEW_DEMAND, s.LEAK))]
    if not len(holding):
        return model, network
    segments, outlets, idle = copied(model.plan.segments), copied(model.plan.outlets), model.cold.outage
    links, nodes = list(network.links), list(network.nodes)
    for value, element, kind, index in holding[["value", "element", "kind", "index"]].tolist():
        node = element - len(links)
        if kind == s.LEAK:
            outlets["span"][-index] = (outlets["full_flow"][-index] / value) ** 2
        elif kind == s.NEW_DEMAND:
            inputs.demand[model.topology.number[node]] = value
            nodes[node] = evolve(nodes[node], required_flow=value)
        elif node >= 0:
            nodes[node], idle = evolve(nodes[node], state="open"), idle[idle != element]
        else:
            links[element], segments["closed"][model.topology.segment_of[element]] = (
                evolve(links[element], state="open"),
                False,
            )
    model = copy(model)
    model.plan, model.cold = model.plan._replace(segments=segments, outlets=outlets), model.cold._replace(outage=idle)
    return model, evolve(network, links=tuple(links), nodes=tuple(nodes))


def levels_in(model: Model, volumes: Floats) -> Floats:
    """By [step, tank]."""
    levels = np.empty_like(volumes)
    for t, node in enumerate(model.scope.equipment.tanks):
        levels[:, t] = levels_at(model.network.nodes[node], volumes[:, t])
    return levels


def network_in(model: Model, inputs: r.Inputs, seconds: int) -> Network:
    """The network with its tanks and links as some inputs have them."""
    network, equipment = model.network, model.scope.equipment
    links, nodes = list(network.links), list(network.nodes)
    for variant in inputs.variant.tolist():
        now = equipment.variant_links[variant]
        if now is None:
            continue
        number = equipment.element_of(now)
        if variant in equipment.covers:  # it stays a standby, and starts again for the same reason
            now = evolve(now, state="closed")
        if number >= len(links):
            nodes[number - len(links)] = evolve(nodes[number - len(links)], state=now.state)
        else:
            working = {"state": now.state, "speed": now.speed, "setting": now.setting, "regulating": now.regulating}
            links[number] = evolve(links[number], **working)
    for node, level in zip(equipment.tanks, levels_in(model, inputs.volume[np.newaxis])[0].tolist(), strict=True):
        nodes[node] = evolve(nodes[node], level=level)
    return evolve(network, links=tuple(links), nodes=tuple(nodes), at=float(seconds), origin=network)
