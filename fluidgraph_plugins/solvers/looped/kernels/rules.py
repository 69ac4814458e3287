"""Rules, which are tested between solutions: tanks move on, and all else stays as last solved."""

import math

from fluidgraph_core import LinkState
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.controls import command
from fluidgraph_plugins.solvers.looped.kernels.demands import demand_in
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head, variant_in_effect
from fluidgraph_plugins.solvers.looped.kernels.masks import has, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import FCV, PASSIVE, PBV, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import DAY, Schedule, TimeState

_EQUAL, _UNEQUAL, _BELOW, _AT_MOST, _ABOVE, _AT_LEAST = range(len(s.RELATIONS))
_OPEN, _CLOSED, _ACTIVE = int(LinkState.OPEN), int(LinkState.CLOSED), int(LinkState.ACTIVE)


@inlined
def _segment(plan: Plan, a: int) -> int:
    devices = len(plan.devices)
    return int(plan.edges[plan.devices[a].edge].first if a < devices else plan.topology.switched[a - devices])


@kernel
def _state(plan: Plan, work: Work, a: int, lane: int) -> int:
    if has(work.off[a] | work.out[_segment(plan, a)], lane):
        return _CLOSED
    if a >= len(plan.devices):
        return _OPEN
    edge, kind = plan.edges[plan.devices[a].edge], plan.devices[a].kind
    barred = work.no_outflow[edge.start] | work.no_inflow[edge.end]
    if has(work.closed[a] | (work.blocked[plan.devices[a].edge] & barred), lane):
        return _CLOSED
    if kind in (PASSIVE, PBV):
        return _OPEN if math.isnan(plan.variants[variant_in_effect(plan, work, a, lane)].rule_setting) else _ACTIVE
    return _ACTIVE if (holds_head(kind) or kind == FCV) and has(work.active[a], lane) else _OPEN


@kernel
def _reading(plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, premise: Record, lane: int) -> float:
    """What a premise compares; NaN where there is no such thing. A node that is cut off is below every limit."""
    attribute, target, total = premise.attribute, int(premise.target), 0.0
    if attribute == s.HEAD:
        supplied = target >= plan.topology.free or work.share[target, lane] > 0.0
        return float(work.head[target, lane] + work.head_bias[target, lane]) if supplied else -math.inf
    if attribute == s.FLOW:
        return float(abs(work.segment_flow[_segment(plan, target), lane]))
    if attribute == s.STATUS:
        return _state(plan, work, target, lane)
    if attribute == s.SETTING:
        return float(plan.variants[variant_in_effect(plan, work, target, lane)].rule_setting)
    if attribute == s.SYSTEM_DEMAND:
        for term in schedule.demands:
            total += max(term.base * work.factors[term.pattern, lane], 0.0)
        return total + float(time_state.clocks[lane].added_demand)
    if attribute == s.DEMAND:
        if target >= plan.topology.free:
            for k in range(plan.topology.adjacency_bounds[target], plan.topology.adjacency_bounds[target + 1]):
                arc = plan.topology.adjacency[k, 0]
                edge = plan.edges[arc >> 1]
                total += work.segment_flow[edge.last - 1, lane] if arc & 1 else -work.segment_flow[edge.first, lane]
            return total - float(work.draw[target, lane])
        for o in range(len(plan.outlets)):
            total += work.outflow[o, lane] if plan.outlets[o].node == target else 0.0
        demand = demand_in(work, target, lane)
        fixed = not plan.topology.pressure_driven[target] or demand < 0
        return total + float(work.share[target, lane] * demand if fixed else 0.0)
    tank, inflow = plan.tanks[target], float(work.inflow[target, lane])
    if attribute == s.TANK_INFLOW:
        return inflow
    heading_there = inflow > 0 if attribute == s.FILL_TIME else inflow < 0
    limit = tank.max_volume if attribute == s.FILL_TIME else tank.min_volume
    return float(limit - work.volume[target, lane]) / inflow if heading_there else math.nan


@inlined
def _compares(reading: float, premise: Record) -> bool:
    relation, above, slack = premise.relation, float(reading - premise.value), float(premise.tolerance)
    if relation == _EQUAL:
        return abs(above) <= slack
    if relation == _UNEQUAL:
        return abs(above) >= slack and above != 0
    beyond, strict = above if relation >= _ABOVE else -above, relation in (_BELOW, _ABOVE)
    if slack > 0:  # EPANET has the strict and the loose inequalities the wrong way round
        return beyond >= (-slack if strict else slack)
    return beyond > 0 if strict else beyond >= 0


@kernel
def _holds(plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, k: int, lane: int, seconds: int) -> bool:
    premise, now = schedule.premises[k], time_state.clocks[lane].time
    if premise.attribute != s.TIME and premise.attribute != s.CLOCK_TIME:
        return _compares(_reading(plan, work, schedule, time_state, premise, lane), premise)
    now = now if premise.attribute == s.TIME else (now + schedule.clock_start) % DAY
    if premise.relation > _UNEQUAL:
        return _compares(now, premise)
    ago = now - premise.value if premise.attribute == s.TIME else (now - premise.value) % DAY
    return bool((0 <= ago < seconds) == (premise.relation == _EQUAL))  # it came since the test before


@kernel
def test_rules(plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, lane: int, seconds: int) -> bool:
    """Test every rule, `seconds` after the last time. Returns whether one changes a link that is in service."""
    claimed, bit, acted = work.claimed, only(lane), False
    for action in schedule.actions:
        claimed[action.actuator] = False
    for rule in schedule.rules:
        holds = True
        for k in range(rule.first, rule.last):
            if schedule.premises[k].alternative and k > rule.first:
                holds = holds or _holds(plan, work, schedule, time_state, int(k), lane, seconds)
            elif holds:
                holds = _holds(plan, work, schedule, time_state, int(k), lane, seconds)
            else:
                break
        for action in (
            schedule.actions[rule.then : rule.otherwise] if holds else schedule.actions[rule.otherwise : rule.end]
        ):
            a = int(action.actuator)
            acts = action.variant >= 0 and not (action.only_if_closed and _state(plan, work, a, lane) != _CLOSED)
            if acts and not claimed[a]:
                changing = command(plan, work, time_state, int(action.variant), int(rule.cause), bit)
                acted |= changing & ~work.out[_segment(plan, a)] != 0
            claimed[a] = True
    return acted
