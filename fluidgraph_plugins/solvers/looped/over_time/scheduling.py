"""A network's patterns, controls and rules as the tables of the time loop."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import evolve

from fluidgraph_core import LinkState, Network
from fluidgraph_core.arrays import Floats
from fluidgraph_core.model import Action, Control, Premise
from fluidgraph_plugins.solvers.looped.equipment import Command, Equipment
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.outflows import shut_leaks
from fluidgraph_plugins.solvers.looped.over_time.demands import Demands
from fluidgraph_plugins.solvers.looped.over_time.tank_pairs import pairs_of
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.scope import laws_now, scope_with
from fluidgraph_plugins.solvers.looped.tables import joined
from fluidgraph_plugins.solvers.looped.tanks import volume_at

_OF_SYSTEM = {"time": s.TIME, "clock_time": s.CLOCK_TIME, "demand": s.SYSTEM_DEMAND}
_OF_LINK = {"flow": s.FLOW, "status": s.STATUS, "setting": s.SETTING}
_OF_TANK = {"demand": s.TANK_INFLOW, "fill_time": s.FILL_TIME, "drain_time": s.DRAIN_TIME}
_MOST_EXTENSIONS, _MOST_COMMANDS = 4, 1000


class Extras(NamedTuple):
    """What a plan must provide for beyond the network's own controls, so that some cases' events can happen in it."""

    devices: tuple[int, ...] = ()
    """Links whose setting changes."""
    leaks: tuple[int, ...] = ()
    demands: tuple[int, ...] = ()
    """These two are nodes."""
    commands: frozenset[Action] = frozenset()


_NO_EXTRAS = Extras()


class Stage(NamedTuple):
    """A model with the tables that take it through time."""

    model: Model
    schedule: s.Schedule
    demand: Floats
    demand_factor: r.Indices
    """These two are as in `Work`."""
    factors: int


class TimedModel:
    """A network over time. Those with extras have a `base` with none."""

    def __init__(self, network: Network, base: "TimedModel | None" = None, extras: Extras = _NO_EXTRAS) -> None:
        self.demands: Demands = base.demands if base else Demands(network)
        self._base, self.extras, graph = base, extras, network.graph
        self._extensions: dict[Extras, TimedModel] = {}
        factors = {pattern.id: pattern.factors for pattern in network.patterns}
        pumps = (network.links[k] for k in network.instant.links_by_type.get("inline_pump", ()))
        self._speeds = {pump: factors[pump.pattern] for pump in pumps if pump.pattern}
        actions = [action for rule in network.rules for action in rule.then + rule.otherwise]
        premises = [premise for rule in network.rules for premise in rule.when]
        speeds = [Action(link=pump.id, setting=speed) for pump, each in self._speeds.items() for speed in set(each)]
        watched = [premise.link for premise in premises if premise.link] + [action.link for action in actions]
        commands: list[Command] = [*network.controls, *(each for each in actions if each.state != "active"), *speeds]
        commands += sorted(extras.commands, key=repr)

        instant, nodes, exchangers = network.instant, self.demands.loads, network.instant.is_exchanger
        needed = [graph.node_index[premise.node] for premise in premises if premise.node]
        laws, openings = (base.model.scope.laws, base.model.scope.openings) if base else (laws_now(network), None)
        scope = scope_with(network, laws, Equipment(network, laws, commands, watched), openings)
        scope = evolve(
            scope,
            loads=np.append(nodes, instant.loads[exchangers]),
            min_pressure=np.append(instant.node_min_pressure[nodes], instant.min_pressure[exchangers]),
            min_flow=np.append(instant.node_min_flow[nodes], instant.min_flow[exchangers]),
            mean_flow=np.append(self.demands.mean[nodes], instant.required_flow[exchangers]),
            needed=np.append(self.demands.inflows, np.array([*needed, *extras.demands], np.int64)),
            openings=joined(scope.openings, shut_leaks(network, np.array(extras.leaks, np.int64))),
            levels_simulated=True,
        )
        self.model: Model = Model(network, scope, template=base.model if base else None)
        self.stage = self._stage_of(self.model)

    @cached_property
    def pressure_driven(self) -> Stage:
        """Few cases need it, so it is built when the first does."""
        template = self._base.pressure_driven.model if self._base else None
        return self._stage_of(Model(self.model.network, self.model.scope, True, template))

    def extended(self, extras: Extras) -> "TimedModel":
        """The last few are kept, and serve any later batch that needs no more."""
        if not any(extras):
            return self
        key = extras._replace(commands=frozenset())
        known = self._extensions.get(key)
        if not (known and extras.commands <= known.extras.commands):
            earlier = known.extras.commands if known and len(known.extras.commands) < _MOST_COMMANDS else frozenset()
            known = TimedModel(self.model.network, self, extras._replace(commands=extras.commands | earlier))
            self._extensions = dict([*self._extensions.items(), (key, known)][-_MOST_EXTENSIONS:])
        return known

    def adopted(self, history: s.History) -> s.History:
        """A run of the base, in the numbers of this one's equipment."""
        if not self._base:
            return history
        old, new, states = self._base.model.scope.equipment, self.model.scope.equipment, history.states
        places, rows = new.actuators_for(old), len(history.times)
        variant = np.tile(self.model.cold.variant, (rows, 1))
        cause, mode = np.zeros_like(variant), np.zeros((rows, len(new.devices)), np.uint8)
        variant[:, places], cause[:, places] = new.variants_for(old)[states.variant], states.cause
        flow, devices = np.zeros(mode.shape), places[: len(old.devices)]
        flow[:, : len(new.links)] = np.nan_to_num(history.flow[:, new.links])
        mode[:, devices], flow[:, devices] = states.mode, states.flow
        states = states._replace(variant=variant, pending=np.full_like(variant, -1), cause=cause, mode=mode, flow=flow)
        return history._replace(states=states)

    def _stage_of(self, model: Model) -> Stage:
        terms, patterns = self.demands.terms.copy(), len(self.demands.patterns)
        terms["node"] = model.topology.number[terms["node"]]
        terms = terms.take(np.argsort(terms["node"], kind="stable"))
        summed = np.bincount(terms["node"], minlength=len(model.topology.number)) > 1
        summed[model.topology.number[list(self.extras.demands)]] = True
        demand, factor = np.zeros(len(summed)), np.zeros(len(summed), np.uint32)
        demand[terms["node"]], factor[terms["node"]] = terms["base"], terms["pattern"]
        demand[summed], factor[summed] = 1.0, patterns + np.arange(summed.sum())
        sums = terms.take(np.flatnonzero(summed[terms["node"]]))
        sums["node"] = factor[sums["node"]]
        return Stage(model, self._schedule_for(model, terms, sums), demand, factor, patterns + int(summed.sum()))

    def _schedule_for(self, model: Model, terms: r.Records, sums: r.Records) -> s.Schedule:
        network, equipment, times = self.model.network, model.scope.equipment, self.model.network.times
        pattern_step, report_step = max(round(times.pattern_step), 1), round(times.report_step)
        step = min(round(times.hydraulic_step), pattern_step, report_step)
        heads, fixed = self.demands.heads.copy(), model.topology.source_at.copy()
        fixed[: model.plan.topology.free] = -1
        heads["node"] = [np.flatnonzero(fixed == node)[0] for node in heads["node"]]
        inflows = model.topology.number[[*self.demands.inflows.tolist(), *self.extras.demands]]
        speeds, variants = [], list[int]()
        for pump, factors in self._speeds.items():
            speeds.append((self.demands.pattern_number[pump.pattern], len(variants)))
            known = {speed: equipment.variant_of(Action(link=pump.id, setting=speed)) for speed in set(factors)}
            variants += map(known.__getitem__, factors)
        timed = [
            (k, c) for k, c in enumerate(network.controls) if c.pressure_above is None and c.pressure_below is None
        ]
        return s.Schedule(
            step,
            pattern_step,
            round(times.pattern_start),
            report_step,
            min(round(times.rule_step or max(step // 10, 1)), step),
            round(times.clock_start),
            self.demands.factors,
            self.demands.patterns,
            terms,
            sums,
            inflows.astype(np.uint32),
            model.topology.source_at,
            heads,
            np.array(speeds, s.SPEED),
            np.array(variants, np.int32),
            np.array([self._control(k, c) for k, c in timed], s.CONTROL),
            *self._rules(model),
            *pairs_of(model, step),
            self._opening_variants(),
        )

    def _opening_variants(self) -> r.Numbers:
        """Only those that the network's own controls give."""
        equipment = self.model.scope.equipment
        if self._base:
            return equipment.variants_for(self._base.model.scope.equipment)[self._base.stage.schedule.opening_variants]
        last = {a: v for v, (a, closed) in enumerate(equipment.variants[["actuator", "closed"]].tolist()) if not closed}
        return np.array(list(last.values()), np.int32)

    def _control(self, cause: int, control: Control) -> tuple[float, ...]:
        equipment, kind, tank, limit = self.model.scope.equipment, s.ALWAYS, 0, 0.0
        if control.time is not None:
            kind, limit = s.TIMER, round(control.time)
        elif control.clock_time is not None:
            kind, limit = s.CLOCK, round(control.clock_time) % s.DAY
        elif (node := self.model.network.graph.node_index[control.node or ""]) in equipment.tanks:
            kind, level = (
                (s.BELOW, control.level_below) if control.level_above is None else (s.ABOVE, control.level_above)
            )
            tank, limit = equipment.tanks.index(node), volume_at(self.model.network.nodes[node], level or 0.0)
        return limit, kind, tank, equipment.variant_of(control), cause

    def _rules(self, model: Model) -> tuple[r.Records, r.Records, r.Records]:
        network, equipment = self.model.network, model.scope.equipment
        rules, premises, actions = [], list[tuple[float, ...]](), list[tuple[int, ...]]()
        for index, rule in sorted(enumerate(network.rules), key=lambda each: -each[1].priority):
            first, then = len(premises), len(actions)
            premises += [self._premise(model, premise) for premise in rule.when]
            for action in rule.then + rule.otherwise:
                variant = -1 if action.state == "active" else equipment.variant_of(action)
                actions.append(
                    (equipment.actuator[network.graph.link_index[action.link]], variant, action.state == "open")
                )
            rules.append(
                (first, len(premises), then, then + len(rule.then), len(actions), len(network.controls) + index)
            )
        return np.array(rules, s.RULE), np.array(premises, s.PREMISE), np.array(actions, s.ACTION)

    def _premise(self, model: Model, premise: Premise) -> tuple[float, ...]:
        network, equipment, attribute = self.model.network, model.scope.equipment, premise.attribute
        value, tolerance, target = premise.value or 0.0, premise.tolerance, 0
        if premise.link:
            kind, target = _OF_LINK[attribute], equipment.actuator[network.graph.link_index[premise.link]]
            if premise.state:
                value, tolerance = LinkState[premise.state.upper()], 0.0
        elif not premise.node:
            kind = _OF_SYSTEM[attribute]
            if kind != s.SYSTEM_DEMAND:
                value, tolerance = round(value), 0.0
        elif attribute in _OF_TANK and (node := network.graph.node_index[premise.node]) in equipment.tanks:
            kind, target = _OF_TANK[attribute], equipment.tanks.index(node)
        else:
            node, weight = network.graph.node_index[premise.node], network.instant.weight
            kind, target = s.DEMAND if attribute in _OF_TANK else s.HEAD, model.topology.number[node]
            if attribute == "pressure":
                value, tolerance = value / weight, tolerance / weight
            if attribute in ("pressure", "level"):
                value += network.instant.elevation[node]
            elif attribute in ("fill_time", "drain_time"):  # of a source that never fills or drains
                value = np.nan
        return value, tolerance, kind, s.RELATIONS.index(premise.relation), target, premise.alternative
