"""The working memory of one batch. Each array has one meaning."""

from typing import Any, NamedTuple

import numpy as np

from fluidgraph_core.arrays import Codes, Flags, Floats
from fluidgraph_plugins.solvers.looped.kernels.records import (
    MASK,
    WIDTH,
    Indices,
    Masks,
    Numbers,
    Plan,
    Records,
    Rows,
    Singles,
    record,
)

ZONE = record(floats="wanted offered room", flags="fed drained limited can_shed")
"""The water balance of a floating zone, m³/s. `room` is what more its outlets could take. It is `fed` or `drained` by
a throttling link, and `limited` by a supply limit."""
PROGRESS = record(
    floats="tolerance error final_error imbalance_error stale_head_error added_flow",
    ints="case closing_row iterations mark_row same_mark_lanes added_node",
    flags="near_converged status_checked solved has_floating_zone zones_sealed "
    "source_head_restored source_head_lost verify_residual started_cold closing at_repair",
)
"""The state of a lane's iteration. Errors are in metres.

- `case`: its row of the tables by case.
- `imbalance_error`: from flow imbalances at controlled nodes, which no residual shows; infinite after any change.
- `stale_head_error`: of the heads inside chains, where the last iteration's losses were not evaluated again.
- `zones_sealed`: no flow affects any floating zone, so their last balance holds until something changes.
- `source_head_restored`: limited sources set their zones' pressure again; `source_head_lost`: they could not hold it.
- `verify_residual`: convergence must be shown by the residuals, and not by `error_estimate`.
- `mark_row`: its row of the marks, which `same_mark_lanes` share.
- `closing`, `at_repair`: as its clock is. Where normal running has no such sample,
  it has a `closing_row` of the tally, else -1.
- `added_flow`: a further outflow at `added_node`, such as a fire's.
"""
SPEED_SEARCH = record(floats="speed excess too_slow too_fast", ints="hold trials own_trials")
"""A lane's search for the speed of one hold: its last trial, and the bracket. `trials` counts those of all holds."""
PROPOSAL = record(ints="device closed active")
"""The modes that a device would take, as masks."""
FINDING = record(ints="load cut_off low_pressure high_pressure low_flow dipping harmed worsened dry")
"""The lanes in which a load has each status; in which the leeway for `dipping` may excuse that; in which it is harmed;
and those of the last in which it was low before, or is dry."""

(
    ERROR,
    RELAXATION,
    PREDICTED_ERROR,
    STALE_HEAD_ERROR,
    IMBALANCE_ERROR,
    OUTLET_DAMPING,
    EXTRAPOLATION_FLOOR,
    VALVE_TOLERANCE,
    FLOW_GROWTH,
    MATCHING_ROW,
    MARGIN,
    UNDELIVERED,
    HARMED,
    DRY,
    CUSTOMERS,
    DRY_CUSTOMERS,
    VERDICT_HOLDS_FOR,
    MARGIN_USED,
    VACUUM_USED,
    HEAD_RISE,
    LOWEST,
    ABOVE_VACUUM,
    PRESSURE_RISE,
    TIME,
    SINCE,
    SECONDS,
) = range(26)
"""The rows of `Work.totals`."""
GRADES = 6


class Work(NamedTuple):
    """Rows and masks have a value for each lane."""

    # By node
    demand: Floats
    demand_factor: Indices
    """Its demand in a lane is `demand` times this row of `factors`."""
    share: Rows
    """The part of its demand that is met; 0 where it is cut off."""
    draw: Rows
    """Its own demand and that of the branches beyond it."""
    node_head: Rows
    """After `compute_node_heads`; NaN where there is none."""
    zone: Rows
    """The number of its floating zone, which is one with no fixed head; else -1."""
    storage_hours: Rows
    """Until the first tank of its zone is empty; NaN unless tanks alone supply it."""

    # By kept node
    head: Rows
    head_bias: Rows
    """Far below or above 0 where a floating zone is short of water or has too much."""
    imbalance: Rows
    """Net inflow, m³/s: the right-hand side of the linear system."""
    correction: Rows
    """The Newton step in head. The factorisation keeps the inverse pivots here until it substitutes back."""
    trial_imbalance: Rows
    trial_correction: Rows
    added_inflow: Rows
    """What those two would come to with the valves' flows so far, and what their last change adds to `imbalance`."""
    connected: Masks
    """Water can reach it."""
    unpressurised: Masks
    """Connected, but in a circuit with nothing to keep up its pressure."""
    head_held: Masks
    """A valve holds its head."""
    floating_root: Masks
    """The last one eliminated of a floating zone."""
    share_fixed: Masks
    """Its share of a supply limit is final."""
    overlifted: Masks
    """A constant-power pump sets its head from beyond `MAX_LIFT`."""
    on_storage: Masks
    """Only tanks reach it."""
    treated_share: Rows
    """Of the water that leaves it."""
    feeds_left: Numbers
    """How many of the streams that reach it are yet to be ordered, in the lane at hand."""
    empty: Masks
    full: Masks
    no_outflow: Masks
    no_inflow: Masks
    """An empty tank has nothing to pass on, and a full one no room."""
    had_inflow: Masks
    """Its demand was negative in the period before."""

    # By edge
    flow: Rows
    """What enters its first segment."""
    residual: Rows
    conductance: Rows
    """These two go on with the outlets."""
    blocked: Masks
    """Broken or cut off."""

    # By arc, which is 2·edge, plus 1 for the way against it
    open_arcs: Masks
    forward_arcs: Masks
    """Those of them that do not lead backwards through an exchanger."""

    # By segment; the masks go on with the nodes, and the devices that are to stick open
    segment_loss: Rows
    segment_flow: Rows
    """After `compute_segment_flows`."""
    raised_flow: Singles
    """Rows of |flow|^0.852 for the segments of the chains, and a spare."""
    out: Masks
    """Out of service."""
    shut: Masks
    """That, or closed by a control."""
    closed_itself: Masks
    """Shut, and not merely beside a stopped source."""

    # By actuator
    variant: Numbers
    cause: Numbers
    """Of its latest change of variant. These two are by lane too."""
    when_on: Numbers
    when_off: Numbers
    overridden: Masks
    """Where it is `overridden`, it works as these in place of an open variant and a closed one, unless they are -1."""
    off: Masks
    """The variant in effect is closed."""
    last_control: Indices
    """The last pressure control that applies to it, in the lane under test."""
    claimed: Flags
    """A stronger rule has acted on it, in the lane under test."""

    # By device
    setting: Rows
    """Negative for a PBV that water passes backwards."""
    quadratic: Rows
    previous_imbalance: Rows
    """Previous iteration's imbalance at the controlled node, m³/s."""
    previous_excess: Rows
    throttle_gain: Rows
    """At a tank's first link: what more its throttled links could last have carried, and the multiple that they got."""
    changed_at: Numbers
    """By lane too: the iteration of its latest change."""
    regulating: Masks
    closed: Masks
    active: Masks
    """Its mode. One that is neither is open."""
    throttled_at_end: Masks
    """A tank at its end, and not at its start, throttles it."""
    is_datum: Masks
    """A pump whose inlet keeps its head, as the datum of an unpressurised circuit."""
    stuck_open: Masks
    overlifting: Masks
    """A constant-power pump that lifts more than `MAX_LIFT`."""
    proposals: Records

    # By hold, of which there are no more than devices; and by lane
    hold_speed: Rows
    speed_searches: Records

    # By role
    lost: Masks
    paired: Numbers
    reached_by: Numbers
    duty_queue: Indices
    """These three serve the bipartite matching of one lane."""

    # By exchanger
    exchanger_flow: Rows
    """Its useful flow: what passes it forwards, times `inlet_share` in a circuit with treatment."""
    inlet_share: Rows
    stranded: Masks

    # By outlet
    outflow: Rows
    span: Rows
    """Negative where a load draws its demand at any pressure, and infinite where a leak is shut."""

    # By tank, and once more for all reservoirs
    volume: Rows
    inflow: Rows
    level_per_volume: Rows
    limit_changed: Masks
    """It has just become empty or full, or ceased to be."""
    finding_shares: Masks
    has_shares: Masks
    """In this solve, its links run unthrottled until it is clear what each would carry; or they have done so."""

    # By load
    suspects: Indices
    findings: Records
    suffered: Masks
    """By [load, grade]: it has had that harm, or worse. The last grade is being dry."""
    crossing: Masks
    """The search is on for when it fell under its mark."""
    seconds_under: Rows
    """By weak load: its time under its mark, counted on from that of normal running at the start of the case."""
    harmless_head: Rows
    """By weak load: from here up, its pressure needs no finding."""
    under_mark: Masks
    low_excused: Masks
    cut_off_excused: Masks
    """By weak load: it is under its mark; and normal running is low, or cut off, for all of the coming step."""

    # The linear system
    matrix: Rows
    """Conductances: from each unknown head to the fixed ones, then between them as in `Factor.rows`, then a spare."""
    single_matrix: Floats
    """For a single case: all that, in lane 0 alone. `matrix` then has only its first part and a spare."""
    slot_of: Indices
    """By row: its place in the column that is being updated."""

    # The graph search that is under way, by kept node and by arc
    reached: Masks
    reached_back: Masks
    """With the flow, and against it."""
    search_arcs: Masks
    queue: Indices
    queued: Flags
    storage_zone: Indices
    """The first tank of its zone."""

    factors: Rows
    """Those of the demand patterns in each lane's period. The first is 1."""
    totals: Rows
    """Sums over the network."""
    zones: Records
    """By [lane, floating root]."""
    floating_nodes: Indices
    floating_outlets: Indices
    """Those in a floating zone of some lane, in order; and the kept nodes that still have a bias or a share of one."""
    progress: Records
    stop_flag: Codes
    """Another thread sets its one element to end the work."""


def allocate(plan: Plan, loads: int, alone: bool = False) -> Work:
    """With `alone`, only lane 0 can be solved."""
    entries = len(plan.topology.factor.rows) + 1
    nodes, kept, segments = len(plan.topology.pressure_driven), len(plan.passes_through), len(plan.segments)
    edges, outlets, devices = len(plan.edges), len(plan.outlets), len(plan.devices)
    actuators = devices + len(plan.topology.switched)
    rows = {
        "share draw node_head zone storage_hours": nodes,
        "head head_bias imbalance correction trial_imbalance trial_correction added_inflow treated_share": kept,
        "flow": edges,
        "seconds_under harmless_head": loads,
        "exchanger_flow inlet_share": len(plan.plant.exchangers),
        "residual conductance": edges + outlets,
        "segment_loss segment_flow": segments,
        "raised_flow": len(plan.topology.edge_of) // 2 + 1,
        "setting quadratic previous_imbalance previous_excess throttle_gain hold_speed": devices,
        "outflow span": outlets,
        "volume inflow level_per_volume": len(plan.tanks) + 1,
        "matrix": plan.topology.free + 1 if alone else entries,
        "factors": 1,
        "totals": SECONDS + 1,
    }
    others: dict[str, tuple[Any, Any]] = {
        "demand": (nodes, float),
        "floating_outlets": (outlets, np.uint32),
        "demand_factor floating_nodes": (nodes, np.uint32),
        "stop_flag": (1, np.uint8),
        "single_matrix": (entries if alone else 0, float),
        "connected unpressurised head_held floating_root share_fixed overlifted on_storage": (kept, MASK),
        "empty full no_outflow no_inflow had_inflow reached reached_back": (kept, MASK),
        "queued": (kept, bool),
        "queue slot_of storage_zone": (kept, np.uint32),
        "blocked": (edges, MASK),
        "limit_changed finding_shares has_shares": (len(plan.tanks) + 1, MASK),
        "open_arcs forward_arcs search_arcs": (2 * edges, MASK),
        "out shut closed_itself": (segments + nodes + devices, MASK),
        "variant cause when_on when_off": ((actuators, WIDTH), np.int32),
        "overridden off lost": (actuators, MASK),
        "last_control duty_queue": (actuators + 1, np.uint32),
        "claimed": (actuators, bool),
        "paired": ((actuators, 2), np.int32),
        "reached_by": (actuators, np.int32),
        "stranded": (len(plan.plant.exchangers), MASK),
        "changed_at": ((devices, WIDTH), np.int32),
        "regulating closed active throttled_at_end is_datum stuck_open overlifting": (devices, MASK),
        "proposals": (devices, PROPOSAL),
        "suspects": (loads, np.uint32),
        "findings": (loads, FINDING),
        "crossing under_mark low_excused cut_off_excused": (loads, MASK),
        "suffered": ((loads, GRADES), MASK),
        "zones": ((WIDTH, kept + 1), ZONE),
        "feeds_left": (kept, np.int32),
        "speed_searches": (WIDTH, SPEED_SEARCH),
        "progress": (WIDTH, PROGRESS),
    }
    memory = np.zeros(WIDTH * (1 + sum(len(names.split()) * count for names, count in rows.items())))
    skip = -memory.ctypes.data % 64 // 8  # a row that straddles two cache lines is slower
    free, fields = memory[skip : skip - WIDTH].reshape(-1, WIDTH), dict[str, Any]()
    for names, count in rows.items():
        for name in names.split():
            fields[name], free = free[:count], free[count:]
    fields["factors"][:], fields["raised_flow"] = 1.0, fields["raised_flow"].view(np.float32).reshape(-1, WIDTH)
    return Work(**fields, **{name: np.zeros(*form) for names, form in others.items() for name in names.split()})
