"""The working memory of one batch."""

from typing import NamedTuple

import numpy as np

from fluidgraph_plugins.solvers.looped.kernels.records import MASK, WIDTH, Masks, Plan, Rows, Table, record

ZONE = record(floats="wanted offered room", flags="fed drained limited can_shed")
"""`room` is what more its outlets could take. It is `fed` or `drained` by a throttling link, and `limited` by a
supply limit."""
PROGRESS = record(
    floats="tolerance error reached lag stale added_flow",
    ints="steps marks alike added_at",
    flags="settled reviewed solved drifted at_rest anchored collapsed wary",
)
"""A lane's state. `lag` is the error that no residual shows, and infinite after any change. `drifted` calls for a
survey of the zones with no fixed head; `at_rest` says that the last one holds until something changes; `anchored`
that limited sources were given their pressure back, and `collapsed` that they proved unable to hold it.
A `wary` lane does without `foresight`.
`marks` is its row of the marks, which the lanes `alike` share. It draws `added_flow` more at the node `added_at`."""
PROPOSAL = record(ints="device closed active")
"""The modes that a device would take, as masks."""
FINDING = record(ints="load cut_off low_pressure low_flow harmed worsened")
"""The lanes in which a load has each status, those in which that is harm, and those of them where it was low before."""

(
    ERROR,
    STRIDE,
    FORESEEN,
    STALE,
    LAG,
    CAUTION,
    MARGIN,
    UNDELIVERED,
    HARMED,
    LOWEST,
    AFFECTED,
    SINCE,
    SECONDS,
    AT_LEAST,
) = range(14)
"""The rows of `Work.totals`. From the last on, they count the loads that suffer at least each grade of harm."""
GRADES = 4


class Work(NamedTuple):
    """Every field but `demand` has a value for each lane."""

    # By node
    demand: Table
    share: Rows
    """The part of its demand that is met; 0 where it is cut off."""
    draw: Rows
    """Its own demand and that of the branches beyond it."""
    field: Rows
    """Whatever is being spread from the kept nodes to the rest."""

    # By kept node
    head: Rows
    bias: Rows
    """Far below or above 0 where a zone with no fixed head is short of water or has too much."""
    excess: Rows
    """The inflow that its balance does not account for."""
    correction: Rows
    alive: Masks
    marked: Masks
    behind: Masks
    """These two are for whichever search is under way."""
    loose: Masks
    """Alive, but in a circuit with nothing to keep up its pressure."""
    held: Masks
    """A valve holds its head."""
    adrift: Masks
    """The last one eliminated of a zone with no fixed head."""
    anchored: Masks
    """Its share of a supply limit is final."""
    empty: Masks
    full: Masks
    no_exit: Masks
    no_entry: Masks
    """An empty tank has nothing to pass on, and a full one no room."""

    # By edge
    flow: Rows
    """What enters its first segment."""
    residual: Rows
    conductance: Rows
    """These two go on with the outlets."""
    blocked: Masks
    """Broken or cut off."""
    passes: Masks
    onward: Masks
    ways: Masks
    """These three are by [edge, (forward, backward)]. The last two are for whichever search is under way."""

    # By segment; the masks go on with the nodes
    drop: Rows
    carried: Rows
    """Its flow, once `reach.carry` has been asked for it."""
    out: Masks
    """Out of service."""
    shut: Masks
    """That, or closed by a control."""

    # By actuator
    variant: Table
    cause: Table
    """Of its latest change of variant."""
    off: Masks
    """Its variant is closed."""

    # By device
    setting: Rows
    """Negative for a PBV that water passes backwards."""
    quadratic: Rows
    lagged: Rows
    """The flow that it last lagged by."""
    changed_at: Table
    """The step of its latest change."""
    regulating: Masks
    closed: Masks
    active: Masks
    """Its mode. One that is neither is open."""
    held_back_at_end: Masks
    """A tank at its end, and not at its start, throttles it."""
    pinned: Masks
    """A pump whose inlet keeps its head, as the datum of a loose circuit."""
    proposals: Table

    # By role
    lost: Masks
    paired: Table
    came_by: Table
    """These two serve the matching of one lane."""

    # By exchanger
    passed: Rows
    stranded: Masks

    # By outlet
    outflow: Rows
    span: Rows
    """Negative where a load draws its demand at any pressure."""

    # By tank, and once more for all reservoirs
    volume: Rows
    inflow: Rows
    rise: Rows
    """Of its level, for each cubic metre."""

    # By load
    findings: Table
    suffered: Masks
    """By [load, grade]: it has had that harm, or worse."""

    matrix: Rows
    """Conductances: from each unknown head to the fixed ones, then between them as in `Factor.rows`, then a spare."""
    lone_matrix: Table
    """For a single case: all that, in lane 0 alone. `matrix` then has only its first part and a spare."""
    totals: Rows
    """Sums over the network."""
    queue: Table
    label: Table
    zones: Table
    progress: Table


def allocate(plan: Plan, loads: int, alone: bool = False) -> Work:
    """With `alone`, only lane 0 can be solved."""
    entries = len(plan.topology.factor.rows) + 1
    nodes, kept, segments = len(plan.topology.driven), len(plan.through), len(plan.segments)
    edges, outlets, devices = len(plan.edges), len(plan.outlets), len(plan.devices)
    actuators = devices + len(plan.topology.switched)
    rows = {
        "share draw field": nodes,
        "head bias excess correction": kept,
        "flow": edges,
        "passed": len(plan.plant.exchangers),
        "residual conductance": edges + outlets,
        "drop carried": segments,
        "setting quadratic lagged": devices,
        "outflow span": outlets,
        "volume inflow rise": len(plan.tanks) + 1,
        "matrix": plan.topology.free + 1 if alone else entries,
        "totals": AT_LEAST + GRADES,
    }
    others = {
        "demand": (nodes, float),
        "lone_matrix": (entries if alone else 0, float),
        "alive marked behind loose held adrift anchored empty full no_exit no_entry": (kept, MASK),
        "blocked": (edges, MASK),
        "passes onward ways": (2 * edges, MASK),
        "out shut": (segments + nodes, MASK),
        "variant cause": ((actuators, WIDTH), np.int32),
        "off lost": (actuators, MASK),
        "paired": ((actuators, 2), np.int32),
        "came_by": (actuators, np.int32),
        "stranded": (len(plan.plant.exchangers), MASK),
        "changed_at": ((devices, WIDTH), np.int32),
        "regulating closed active held_back_at_end pinned": (devices, MASK),
        "proposals": (devices, PROPOSAL),
        "findings": (loads, FINDING),
        "suffered": ((loads, GRADES), MASK),
        "queue": (kept, np.uint32),
        "label": (kept + actuators, np.uint32),
        "zones": ((WIDTH, kept + 1), ZONE),
        "progress": (WIDTH, PROGRESS),
    }
    memory = np.zeros(WIDTH * (1 + sum(len(names.split()) * count for names, count in rows.items())))
    skip = -memory.ctypes.data % 64 // 8  # a row that straddles two cache lines is slower
    free, fields = memory[skip : skip - WIDTH].reshape(-1, WIDTH), {}
    for names, count in rows.items():
        for name in names.split():
            fields[name], free = free[:count], free[count:]
    return Work(**fields, **{name: np.zeros(*form) for names, form in others.items() for name in names.split()})
