"""Floating zones: those that closed or throttling devices leave with no fixed head.

Their pressure is heading far down or far up, which is what their devices are shown. If no device yields, a zone with
no inflow is cut off, and one with too little shares it in proportion to its demands. Each lane is
balanced by itself, over the few `kept` nodes, `nodes` and `outlets` that `list_floating` finds.
"""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import demand_in, most_flow_in
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, load, rarely
from fluidgraph_plugins.solvers.looped.kernels.masks import has, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import (
    FLOW_TOLERANCE,
    PRV,
    PSV,
    SUPPLY_LIMIT,
    Indices,
    Plan,
    Record,
)

BIAS_HEAD = 1e8
"""A head that outweighs any real one. It steers states and never enters a result."""


@inlined
def zone_of(work: Work, node: int, lane: int) -> int:
    """The zone's number, or one past all zones where the node has a fixed head to go by."""
    label = work.zone[node, lane]
    return int(label) if label >= 0 else len(work.floating_root)


@inlined
def fair_share(zone: Record) -> float:
    if not zone.fed or zone.offered <= FLOW_TOLERANCE:
        return 0.0
    return float(zone.offered / zone.wanted) if zone.offered < zone.wanted else 1.0


@kernel
def list_floating(plan: Plan, work: Work, lanes: int) -> tuple[int, int, int]:
    """Fill `floating_nodes` and `floating_outlets`. Returns how many kept nodes, nodes and outlets they have."""
    kept, nodes, outlets = 0, 0, 0
    for node in range(len(work.zone) if lanes else 0):
        concerned, is_kept = load(work.zone, node) >= 0.0, node < len(work.head)
        if is_kept:
            rationed = work.connected[node] & ~(load(work.share, node) >= 1.0)
            concerned |= rationed | (absolute(load(work.head_bias, node)) > 0.0)
        if rarely(lanes & concerned):
            work.floating_nodes[nodes], nodes, kept = node, nodes + 1, kept + is_kept
    for o in range(len(plan.outlets) if lanes else 0):
        if rarely(lanes & (load(work.zone, plan.outlets[o].node) >= 0.0)):
            work.floating_outlets[outlets], outlets = o, outlets + 1
    return kept, nodes, outlets


@kernel
def balance_zones(plan: Plan, work: Work, kept: Indices, nodes: Indices, outlets: Indices, lane: int) -> bool:
    """Total each zone's supply and demand, and set `head_bias`. Returns whether outlets are about to respond."""
    zones, bit = work.zones[lane], only(lane)
    for node in kept:
        if work.floating_root[node] & bit:
            zone = zones[node]
            zone.wanted = zone.offered = zone.room = 0.0
            zone.fed = zone.drained = zone.limited = zone.can_shed = False
    for node in nodes:
        if work.zone[node, lane] >= 0:
            zone, demand = zones[zone_of(work, node, lane)], demand_in(work, node, lane)
            zone.wanted += 0.0 if plan.topology.pressure_driven[node] else max(demand, 0.0)
            zone.offered -= min(demand, 0.0)
    zones[zone_of(work, int(work.progress[lane].added_node), lane)].wanted += work.progress[lane].added_flow
    for o in outlets:
        zone, flow = zones[zone_of(work, int(plan.outlets[o].node), lane)], work.outflow[o, lane]
        if work.span[o, lane] < 0.0:
            zone.wanted += most_flow_in(plan, work, o, lane)
        else:
            zone.offered, zone.can_shed = zone.offered - flow, zone.can_shed or flow > 0.0
            zone.room += most_flow_in(plan, work, o, lane) - flow
    for d in range(len(plan.devices)):
        e, kind = plan.devices[d].edge, plan.devices[d].kind
        before, after = zone_of(work, int(plan.edges[e].start), lane), zone_of(work, int(plan.edges[e].end), lane)
        if work.blocked[e] & bit or before == after:
            continue
        if work.active[d] & bit:
            zones[before].offered -= work.flow[e, lane]
            zones[after].offered += work.flow[e, lane]
            if work.flow[e, lane] < 0.0 and kind not in (PRV, PSV):  # a tank's link may be throttled either way
                before, after = after, before
            zones[before].drained = zones[after].fed = True
            zones[after].limited = zones[after].limited or kind == SUPPLY_LIMIT

    responding = False
    for node in kept:
        zone, head_bias = zones[zone_of(work, node, lane)], 0.0
        if work.zone[node, lane] >= 0:
            if abs(work.head[node, lane]) > BIAS_HEAD / 100:  # it ran away earlier, and would outweigh the bias
                work.head[node, lane] = 0.0
            spare = zone.offered - zone.wanted
            if spare > FLOW_TOLERANCE or (spare >= -FLOW_TOLERANCE and zone.fed):
                head_bias, responding = BIAS_HEAD, responding or FLOW_TOLERANCE < spare <= zone.room
            else:  # a better supplied zone stands higher, so that it feeds a worse one
                head_bias, responding = BIAS_HEAD * (fair_share(zone) - 2.0), responding or zone.can_shed
        work.head_bias[node, lane] = head_bias
    return responding


@kernel
def ration(work: Work, kept: Indices, lane: int, restore: bool) -> bool:
    """Give each zone its share or, to `restore`, its full demand. Returns whether any share changed."""
    changed = False
    for node in kept:
        if has(work.connected[node] & ~(work.share_fixed[node] | work.unpressurised[node]), lane):
            floating = work.zone[node, lane] >= 0 and not restore
            share = fair_share(work.zones[lane, zone_of(work, node, lane)]) if floating else 1.0
            if abs(share - work.share[node, lane]) > 1e-12:
                work.share[node, lane], changed = share, True
    return changed


@kernel
def restore_source_heads(plan: Plan, work: Work, kept: Indices, lane: int) -> bool:
    """Where supply limits ration a zone, fix its shares and let the sources set its pressure again."""
    bit, found = only(lane), False
    for node in kept:
        if (
            work.zone[node, lane] >= 0
            and work.zones[lane, zone_of(work, node, lane)].limited
            and not work.share_fixed[node] & bit
        ):
            work.share_fixed[node], work.head_bias[node, lane], found = work.share_fixed[node] | bit, 0.0, True
    for d in range(len(plan.devices) if found else 0):
        if plan.devices[d].kind == SUPPLY_LIMIT and work.share_fixed[plan.edges[plan.devices[d].edge].end] & bit:
            work.active[d], work.progress[lane].source_head_restored = work.active[d] & ~bit, True
    return found


@kernel
def release_source_heads(work: Work, kept: Indices, lane: int) -> bool:
    """Undo `restore_source_heads` if a zone still floats: at full pressure, it loses water that it cannot spare."""
    lost = False
    for node in kept:
        lost |= has(work.share_fixed[node], lane) and work.zone[node, lane] >= 0
    for node in range(len(work.share_fixed) if lost else 0):
        work.share_fixed[node] &= ~only(lane)
    return lost


@kernel
def is_unbalanced(work: Work, kept: Indices, lane: int) -> bool:
    """Whether some zone still gains or loses water, so that there is no steady state."""
    for node in kept:
        if has(work.floating_root[node], lane) and abs(work.imbalance[node, lane]) > 10 * FLOW_TOLERANCE:
            return True
    return False


@kernel
def floating_status(work: Work, kept: Indices, lane: int) -> tuple[bool, bool]:
    """Whether any zone has no fixed head, and whether all that have none are sealed, so that no flow affects them."""
    has_floating_zone, sealed = False, True
    for node in kept:
        if has(work.floating_root[node], lane):
            zone = work.zones[lane, node]
            has_floating_zone, sealed = True, sealed and not (zone.fed or zone.drained or zone.can_shed)
    return has_floating_zone, has_floating_zone and sealed
