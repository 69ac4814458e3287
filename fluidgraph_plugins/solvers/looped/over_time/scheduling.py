"""A network's patterns, controls and rules as the tables of the time loop."""

from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core import LinkState, Network
from fluidgraph_core.model import Action, Control, Premise
from fluidgraph_plugins.solvers.looped.equipment import Command, Equipment
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.over_time.demands import Demands
from fluidgraph_plugins.solvers.looped.over_time.tank_pairs import pairs_of
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.scope import laws_now, scope_with
from fluidgraph_plugins.solvers.looped.tanks import volume_at

_OF_SYSTEM = {"time": s.TIME, "clock_time": s.CLOCK_TIME, "demand": s.SYSTEM_DEMAND}
_OF_LINK = {"flow": s.FLOW, "status": s.STATUS, "setting": s.SETTING}
_OF_TANK = {"demand": s.TANK_INFLOW, "fill_time": s.FILL_TIME, "drain_time": s.DRAIN_TIME}


class TimedModel:
    """A network over time. `network.derived` keeps one."""

    def __init__(self, network: Network) -> None:
        self.demands, graph = Demands(network), network.graph
        factors = {pattern.id: pattern.factors for pattern in network.patterns}
        pumps = (network.links[k] for k in network.instant.links_by_type.get("inline_pump", ()))
        self._speeds = {pump: factors[pump.pattern] for pump in pumps if pump.pattern}
        actions = [action for rule in network.rules for action in rule.then + rule.otherwise]
        premises = [premise for rule in network.rules for premise in rule.when]
        speeds = [Action(link=pump.id, setting=speed) for pump, each in self._speeds.items() for speed in set(each)]
        watched = [premise.link for premise in premises if premise.link] + [action.link for action in actions]
        commands: list[Command] = [*network.controls, *(each for each in actions if each.state != "active"), *speeds]

        instant, nodes, exchangers = network.instant, self.demands.loads, network.instant.is_exchanger
        needed = [graph.node_index[premise.node] for premise in premises if premise.node]
        laws = laws_now(network)
        scope = evolve(
            scope_with(network, laws, Equipment(network, laws, commands, watched)),
            loads=np.append(nodes, instant.loads[exchangers]),
            min_pressure=np.append(instant.node_min_pressure[nodes], instant.min_pressure[exchangers]),
            min_flow=np.append(instant.node_min_flow[nodes], instant.min_flow[exchangers]),
            needed=np.append(self.demands.inflows, np.array(needed, np.int64)),
            levels_simulated=True,
        )
        self.model = Model(network, scope)
        self._schedule = self._schedule_for(self.model)

    def schedule(self, model: Model) -> s.Schedule:
        return self._pressure_driven_schedule if model.forces_pressure_driven else self._schedule

    @cached_property
    def _pressure_driven_schedule(self) -> s.Schedule:
        return self._schedule_for(self.model.pressure_driven)

    def _schedule_for(self, model: Model) -> s.Schedule:
        network, equipment, times = self.model.network, model.scope.equipment, self.model.network.times
        pattern_step, report_step = max(round(times.pattern_step), 1), round(times.report_step)
        step = min(round(times.hydraulic_step), pattern_step, report_step)
        terms, heads = self.demands.terms.copy(), self.demands.heads.copy()
        terms["node"] = model.topology.number[terms["node"]]
        fixed = model.topology.source_at.copy()
        fixed[: model.plan.topology.free] = -1
        heads["node"] = [np.flatnonzero(fixed == node)[0] for node in heads["node"]]
        speeds, variants = [], list[int]()
        for pump, factors in self._speeds.items():
            speeds.append((self.demands.pattern_number[pump.pattern], len(variants)))
            known = {speed: equipment.variant_of(Action(link=pump.id, setting=speed)) for speed in set(factors)}
            variants += map(known.__getitem__, factors)
        timed = [
            (k, c) for k, c in enumerate(network.controls) if c.pressure_above is None and c.pressure_below is None
        ]
        opening_variants = {
            a: v for v, (a, closed) in enumerate(model.plan.variants[["actuator", "closed"]].tolist()) if not closed
        }
        return s.Schedule(
            step,
            pattern_step,
            round(times.pattern_start),
            report_step,
            min(round(times.rule_step or max(step // 10, 1)), step),
            round(times.clock_start),
            self.demands.factors,
            self.demands.patterns,
            terms.take(np.argsort(terms["node"], kind="stable")),
            heads,
            np.array(speeds, s.SPEED),
            np.array(variants, np.int32),
            np.array([self._control(k, c) for k, c in timed], s.CONTROL),
            *self._rules(model),
            *pairs_of(model, step),
            np.array(list(opening_variants.values()), np.int32),
        )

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
