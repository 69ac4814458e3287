"""The data that kernels work on. Heads are in metres and flows in m³/s.

Nodes are renumbered: unknown heads in elimination order, fixed heads, nodes inside chains, then dead-end branches.
The first two groups are the *kept* nodes. An *edge* joins two of them through a chain of *segments*, one for each
link; the segments of the branches follow, each after its parent. A *device* is a link whose state the solver decides,
and is an edge by itself. An *outlet* is an outflow that depends on pressure.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fluidgraph_core import LinkState

WIDTH = 8
ALL = (1 << WIDTH) - 1

Table: TypeAlias = Any
"""A one-dimensional array of records or numbers."""
Rows: TypeAlias = Any
"""Floats by [element, lane]."""
Masks: TypeAlias = Any
"""By element, an integer with one bit for each lane."""
Record: TypeAlias = Any

QUADRATIC, HAZEN_WILLIAMS, DARCY_WEISBACH = range(3)
PASSIVE, POWER_PUMP, FITTED_PUMP, CURVE_PUMP, PRV, PSV, FCV, PBV, GPV, SUPPLY_LIMIT = range(10)
OPEN, CLOSED, ACTIVE = int(LinkState.OPEN), int(LinkState.CLOSED), int(LinkState.ACTIVE)

HEAD_SLACK, FLOW_SLACK = 1e-6, 1e-9
"""A device changes state only on a difference larger than this, so that rounding cannot make it chatter."""
LEAST_SLOPE = 1e-6
"""Keeps the Newton matrix finite at zero flow. It enters no residual, so no answer depends on it."""
SETTLED, EXACT = 1e-3, 1e-8
"""Bounds on the sum of all head residuals, which in turn bounds the error of every head."""


def _record(indices: str = "", floats: str = "", ints: str = "", flags: str = "") -> np.dtype[Any]:
    groups = ((floats, np.float64), (indices, np.uint32), (ints, np.int32), (flags, np.bool_))
    return np.dtype([(name, kind) for names, kind in groups for name in names.split()], align=True)


SEGMENT = _record("start end", "friction quadratic reynolds roughness", "law", "closed")
EDGE = _record("start end first last slot", "cold_slope")
"""`first` and `last` bound its segments; `slot` is its place in the matrix."""
VARIANT = _record(
    "first last",
    "quadratic setting coefficient exponent nominal_flow",
    "kind",
    "closed forward backward",
)
"""A device as it stands, or as a control leaves it. `setting` is a head, a flow or a pump's shut-off head;
`first` and `last` bound the points of its curve. Device d starts as variant d."""
OUTLET = _record("node", "base span full_flow most exponent")
"""Draws full_flow · ((head − base) / span) ^ exponent, between 0 and `most`."""
CONTROL = _record("node device variant", "head", flags="above")
LOAD = _record("node", "least_head least_flow required_flow", "outlet")
ZONE = _record(floats="wanted offered room", flags="fed drained limited pushed can_shed")
"""`room` is what more its outlets could take. It is `fed` or `drained` by a throttling valve, `limited` by a supply
limit, and `pushed` by a constant-power pump that has stopped."""
PROGRESS = _record(
    floats="tolerance error reached lag",
    ints="steps",
    flags="settled reviewed solved drifted at_rest anchored collapsed",
)
"""A lane's state. `lag` is the error that no residual shows, and infinite after any change. `drifted` calls for a
survey of the zones with no fixed head; `at_rest` says that the last one holds until something changes; `anchored`
that limited sources were given their pressure back, and `collapsed` that they proved unable to hold it."""


class Plan(NamedTuple):
    """A network, reduced and ordered once."""

    free: int
    """How many heads are unknown."""
    segments: Table
    edges: Table
    devices: Table
    """The edge of each device."""
    variants: Table
    points: Table
    """[point, (flow, head)] of all curves."""
    outlets: Table
    controls: Table
    demand: Table
    """By node: the fixed demand; negative for an inflow."""
    stored_volume: Table
    """By kept node: a tank's usable volume, NaN for any other."""
    targets: Table
    """By element of the network: its segment, or for a node the number of segments plus its own."""
    columns: Table
    rows: Table
    """The factor's pattern: column i has the rows `rows[columns[i]:columns[i + 1]]`."""
    updates: Table
    """For each column, the entries in its row as (slot, column), between `update_bounds[i]` and the next."""
    update_bounds: Table
    around: Table
    """For each kept node, its (edge, far node), between `around_bounds[i]` and the next."""
    around_bounds: Table


class Start(NamedTuple):
    """Where Newton's method begins."""

    head: Table
    flow: Table
    mode: Table
    outflow: Table
    sealed: Table
    """The kept nodes that closed devices cut off."""
    cold: bool


class Work(NamedTuple):
    """One batch's state."""

    head: Rows
    flow: Rows
    """By edge: what enters its first segment."""
    outflow: Rows
    mode: Table
    variant: Table
    changed_at: Table
    lagged: Rows
    """By [device, lane], as are the three before: the step of its latest change, and the flow it last lagged by."""
    share: Rows
    """By node: the part of its demand that is met; 0 where it is cut off."""
    draw: Rows
    """By node: its own demand and that of the branches beyond it."""
    taken: Rows
    """By edge: what the nodes inside it draw."""
    drop: Rows
    """By segment: its head loss."""
    field: Rows
    """By node: whatever is being spread from the kept nodes to the rest."""
    bias: Rows
    """By kept node: far below or above 0 where a zone with no fixed head is short of water or has too much."""
    residual: Rows
    conductance: Rows
    """These two are by edge, then by outlet."""
    matrix: Rows
    """Conductances: from each unknown head to the fixed ones, then between them as in `Plan.rows`, then a spare."""
    excess: Rows
    """By kept node: the inflow that its balance does not account for."""
    correction: Rows
    totals: Rows
    """Sums over the network, by lane."""
    shut: Masks
    """By segment, then by node: out of service."""
    blocked: Masks
    """By edge: broken or cut off."""
    rigid: Masks
    """By edge: its flow does not follow from its heads."""
    passes: Masks
    """By [edge, (forward, backward)]."""
    alive: Masks
    mains: Masks
    """By kept node: a source that is no tank reaches it."""
    held: Masks
    """By kept node: a valve holds its head."""
    adrift: Masks
    """By kept node: the last one eliminated of a zone with no fixed head."""
    anchored: Masks
    """By kept node: its share of a supply limit is final."""
    queue: Table
    label: Table
    zones: Table
    progress: Table


class Tally(NamedTuple):
    """What a sweep judges, and where it writes. With no loads listed, nothing is judged."""

    loads: Table
    before: Table
    stored_before: Table
    """By load, before the failures: its status, and whether tanks alone supplied it."""
    counts: Table
    """By [case, column]."""
    statuses: Table
    stored: Table
    """These two are by [case, load], or empty where only the counts are wanted."""


SOLVED, UNREACHABLE, LOW_PRESSURE, LOW_FLOW, AFFECTED_FLOW, ON_STORAGE, STORAGE_FLOW, STORAGE_HOURS = range(8)
COLUMNS = 8
