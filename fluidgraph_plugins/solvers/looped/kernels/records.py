"""The network as kernels see it. Heads are in metres and flows in m³/s.

Nodes are renumbered: unknown heads in elimination order, fixed heads, nodes inside chains, then dead-end branches.
The first two groups are the *kept* nodes. An *edge* joins two of them through a chain of *segments*, one for each
link; the segments of the branches follow, each after its parent. A *device* is a link whose state the solver decides,
and is an edge by itself. The *actuators* are the devices and then the plain links and sources that are switched.
An *outlet* is an outflow that depends on pressure. An *arc* is an edge with a direction: 2·edge, plus 1 against it.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core.arrays import Codes, Flags, Floats, Ints

WIDTH = 8
ALL = (1 << WIDTH) - 1
MASK = np.int16
"""Signed, since numba makes a float of an unsigned integer that meets a signed one."""

Records: TypeAlias = NDArray[np.void]
"""A table with one of the record types below."""
Indices: TypeAlias = NDArray[np.uint32]
"""Unsigned, which spares the test for a negative index."""
Numbers: TypeAlias = NDArray[np.int32]
"""Of variants and causes, where -1 has a meaning."""
Singles: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.float64]
"""Floats by [element, lane]."""
Masks: TypeAlias = NDArray[np.int16]
"""By element, an integer with one bit for each lane."""
Record: TypeAlias = np.record

SHORT_COLUMN = 16
QUADRATIC, HAZEN_WILLIAMS, DARCY_WEISBACH = range(3)
PASSIVE, POWER_PUMP, FITTED_PUMP, CURVE_PUMP, PRV, PSV, FCV, PBV, GPV, SUPPLY_LIMIT = range(10)

HEAD_TOLERANCE, FLOW_TOLERANCE = 1e-6, 1e-9
"""A device changes state only on a difference larger than this, so that rounding cannot make it chatter."""
MAX_LIFT = 500.0
"""A constant-power pump has no shut-off head, so past this lift its law says nothing about a real pump."""
MIN_SLOPE = 1e-6
"""Keeps the Newton matrix finite at zero flow. It enters no residual, so no answer depends on it."""
LOOSE_TOLERANCE, TIGHT_TOLERANCE = 1e-3, 1e-8
"""Bounds on the sum of all head residuals, which in turn bounds the error of every head."""


def record(indices: str = "", floats: str = "", ints: str = "", flags: str = "", longs: str = "") -> np.dtype[np.void]:
    groups = ((floats, np.float64), (longs, np.int64), (indices, np.uint32), (ints, np.int32), (flags, np.bool_))
    return np.dtype([(name, kind) for names, kind in groups for name in names.split()], align=True)


SEGMENT = record("start end", "friction quadratic reynolds roughness", "law", "closed")
EDGE = record("start end first last link slot", "cold_slope", "device sign")
"""`first` and `last` bound its segments, and `slot` is its place in the matrix. `link` is that of the first segment,
and `sign` is -1 where that runs against it, or 0 where there is none."""
DEVICE = record(
    "edge first last", "shut_off coefficient exponent nominal_flow max_flow min_speed max_speed", "kind hold", "one_way"
)
"""`first` and `last` bound the points of its curve. A pump's figures are those at speed 1, and past `max_flow` it is
beyond its curve. `hold` is -1 unless one sets its speed."""
BEYOND_CURVE, OVERLIFTING = 1, 2
"""The doubts of a pump, as bits."""
HOLD = record("node", "head min_speed max_speed shut_off", "against")
"""Pumps at one speed keep the head at a kept node, less that at `against` unless this is -1, at `head`."""
UNIT = record("arc", "design_flow", "exchanger")
"""An exchanger in a circuit with treatment: a load or, where `exchanger` is -1, a plant unit."""
VARIANT = record("actuator", "quadratic setting rule_setting", flags="closed regulating")
"""An actuator as it stands, or as a command leaves it. Actuator a starts as variant a.

`setting` is a head, the most flow or a pump's speed. `rule_setting` is what a rule reads, NaN if there is none.
"""
OUTLET = record("node", "base span full_flow exponent", flags="is_load")
"""Draws full_flow · ((head − base) / span) ^ exponent. A load's full flow is its demand, and it draws no more."""
PRESSURE_CONTROL = record("node variant cause", "head delay", flags="above")
TANK = record("node first last", "min_volume max_volume empty_below full_above", flags="overflow")
"""Volumes: its limits, and those at which it counts as being there. Its points are (volume, head)."""
EXCHANGER = record("segment before after", "sign resistance least_flow", "arc")
"""`arc` is the one along it, from the kept node `before` to the one `after`; -1 in a dead end."""
ROLE = record(ints="actuator out_index inlet outlet closed_variant", flags="is_duty is_standby two_way stopped")
"""A duty or a standby. `out_index` is its place in `Work.out`. A source has no `inlet`."""
STANDBY_PAIR = record(ints="standby duty")
"""Two roles."""


class CaseRange(NamedTuple):
    """The rows of a table of cases that the lanes hold."""

    first: int
    lanes: int


class Factor(NamedTuple):
    """The pattern of the matrix's factor: column i has the rows `rows[columns[i]:columns[i + 1]]`."""

    columns: Indices
    rows: Indices
    pushes: Indices
    """A short column updates the later ones at once: these are the slots, for each pair of its entries in turn."""
    pulls: Indices
    """Each column takes the long ones' updates itself: their entries in its row as (slot, column), between
    `pull_bounds[i]` and the next."""
    pull_bounds: Indices


class TopologyTables(NamedTuple):
    """What no case and no what-if changes."""

    free: int
    """How many heads are unknown."""
    factor: Factor
    adjacency: Indices
    """For each kept node, its (outgoing arc, far node), between `adjacency_bounds[i]` and the next."""
    adjacency_bounds: Indices
    spanning_forest: Indices
    """From the fixed heads outwards: (arc, near node, far node), each after its parent."""
    targets: Ints
    """By element of the network: its segment, or for a node the number of segments plus its own.

    The failures in which a valve is stuck open follow, with the numbers after those, by device.
    """
    signs: Floats
    """By link: -1 where its segment runs against it, else 1."""
    edge_of: Indices
    """By segment of a chain."""
    switched: Ints
    """The target of each actuator that is no device."""
    pressure_driven: Flags
    """By node: whether an outlet draws its demand."""


class Plant(NamedTuple):
    """What pumps, closed circuits and standbys add. A vessel is a limited source whose limit is 0."""

    exchangers: Records
    design_flow: float
    """Theirs together: the scale of the flows in a circuit."""
    vessels: Ints
    """The edge of each one's device."""
    entries: Masks
    exits: Masks
    """By kept node: `ALL` where water can enter the network, and leave it."""
    roles: Records
    pairs: Records
    follows: Numbers
    """By [pair, variant of the duty]: the standby's variant, or -1 while the duty is to be off."""
    first_cover: int
    """The variants from this one on are those of standbys that cover a duty."""
    switches_sources: bool
    pumps: Ints
    regulators: Ints
    """These two are devices. The second can stick open."""
    holds: Records
    units: Records
    unit_bounds: Ints
    """Edge e has the units from `unit_bounds[e]` to the next bound, in their order along it."""


class Plan(NamedTuple):
    """A topology with its parameters, which a what-if replaces."""

    topology: TopologyTables
    segments: Records
    edges: Records
    devices: Records
    variants: Records
    points: Floats
    """[point, (x, y)] of all curves."""
    outlets: Records
    controls: Records
    tanks: Records
    plant: Plant
    head_valves: Ints
    valve_columns: Indices
    """The devices that can hold a head, and the columns of the factor that a flow at their ends reaches, in order."""
    passes_through: Masks
    """By kept node: `ALL` for a tank that, at a limit, passes on what flows in. Others shut their links."""
    levels_simulated: bool
    """Whether tanks got to their levels by running, so that one which an inflow forces over its top spills."""


class Inputs(NamedTuple):
    """What every lane of a batch is loaded with."""

    demand: Floats
    """By node; negative for an inflow."""
    head: Floats
    """By kept node. The unknown ones are a first guess, as are the flows and modes."""
    flow: Floats
    outflow: Floats
    mode: Codes
    """By device: its `LinkState`."""
    variant: Numbers
    """By actuator."""
    volume: Floats
    """By tank."""
    isolated: Ints
    """The kept nodes that closed devices cut off."""
    outage: Ints
    """The elements that are out in every case."""
    mark_row: int
    """The row of the marks to judge by."""
    cold: bool
