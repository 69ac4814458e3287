"""What is judged, and the tables that the answers go to."""

from typing import NamedTuple

from fluidgraph_core import Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels.records import Records, record

LOAD = record(
    "node network_node",
    "elevation least_head most_head harmful_head least_flow design_flow mean_flow customers least_margin",
    "outlet weak exchanger",
    "spared stored treated has_other_marks",
)
"""`least_flow` is NaN where it must get its whole demand. `outlet`, and `weak`, its column of the marks, are -1 for
none. A `spared` load is not judged, and a `stored` one is on tanks alone before any failure. Only an `exchanger`,
which is negative for a node, has a `design_flow`. `least_margin` is the least head above its mark in normal running.
A `treated` node counts only the treated share of its water. Above `most_head` its pressure is too high, and above
`harmful_head` that is new. With `has_other_marks`, it can fail though its pressure is high enough."""
HEAD_LIMITS = record("element", "vacuum highest least_margin")
"""A node's head at a full vacuum, unless that is excused, a load's highest in normal running, and the least height
of a node above that vacuum; else infinite."""
SPELL = record(ints="began ended")
"""A load's latest dry spell, in seconds from the start of its case."""
LOW_FLOW, LOW_PRESSURE, UNREACHABLE = int(Status.LOW_FLOW), int(Status.LOW_PRESSURE), int(Status.UNREACHABLE)
HIGH_PRESSURE = int(Status.HIGH_PRESSURE)


class Tally(NamedTuple):
    """The tables by case and load are empty unless they are wanted. They are those of `outages.Harm`."""

    loads: Records
    head_limits: Records
    """By node; empty unless doubts are wanted."""
    excused_pumps: Codes
    """By device: the bits of the doubts that it has in normal running."""
    weak: Ints
    """The load of each column of the marks."""
    times: Ints
    marks: Records
    """`outages.marks.MARK` by [row, weak load]. Each row holds from its time."""
    closing_times: Ints
    under_at_closing: Flags
    """By [closing time, load]: whether normal running is under the mark as things stood just before that time."""
    longest_step: int
    dry_head: float
    """Metres of pressure, at or under which a harmed load is dry."""
    longer_than: int
    """The seconds from which a dry spell is an interruption."""
    checks_flow: bool
    """Whether a load can be short of water at a pressure that passes."""
    checks_high: bool
    """Whether any load has a greatest pressure."""
    pressure_driven: bool
    """Whether loads draw by their marks."""
    needs_all_heads: bool
    """Whether more is read from the lanes than the verdicts."""
    figures: Records
    """`outages.FIGURES` by case."""
    signals: Records
    statuses: Codes
    grades: Codes
    """The worst harm: 1 for `worsened`, or a failing status."""
    stored: Flags
    dried: Flags
    first_harmed: Floats
    seconds_harmed: Floats
    first_dry: Floats
    seconds_dry: Floats
    seconds_interrupted: Floats
    spells: Records
    empty_at: Floats
    inflow_change: Floats
    """These two are by [case, tank]. The second is against normal running, for a case of no length."""
