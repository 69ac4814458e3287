"""What a run over time reads and writes. Times are whole seconds from the start of the run."""

from typing import NamedTuple

from fluidgraph_core.arrays import Codes, Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels.records import Indices, Masks, Numbers, Records, Rows, Singles, record

DAY = 86400

PATTERN = record("first length")
"""Its factors. Pattern 0 is a constant 1."""
TERM = record("node pattern", "base")
"""Part of a node's demand, or a reservoir's head."""
SPEED = record("pattern first")
"""A pump whose variant in each period of the pattern is in `Schedule.speed_variants`, from `first`."""
TIMER, CLOCK, BELOW, ABOVE, ALWAYS = range(5)
CONTROL = record("kind tank variant cause", "limit")
"""`limit` is a time, a time of day or a tank's volume."""
BY_PATTERN = -1
"""The cause of a command is this, or the number of a control, or that of a rule after all the controls."""

HEAD, DEMAND, TANK_INFLOW, FILL_TIME, DRAIN_TIME, FLOW, STATUS, SETTING, TIME, CLOCK_TIME, SYSTEM_DEMAND = range(11)
RELATIONS = ("=", "<>", "<", "<=", ">", ">=")
PREMISE = record("attribute relation target", "value tolerance", flags="alternative")
"""`target` is a kept node, a tank or an actuator."""
ACTION = record("actuator", ints="variant", flags="only_if_closed")
"""`variant` is -1 where it changes nothing."""
RULE = record("first last then otherwise end cause")
"""The bounds of its premises, and of its two lists of actions."""
TANK_PAIR = record("tank other node other_node first last", "resistance")
"""A tank, and a tank or reservoir near enough to swing against it. `first` and `last` bound the arcs between them."""

LANE_CLOCK = record(floats="chatter_count", longs="time began end change", ints="row matching_row", flags="closing")
"""`change` is a hash of what is new in this step. `row` is the step of normal running at this time, and
`matching_row` one with that change. A lane that is `closing` is solved once more, as things stood just before.
`chatter_count` grows with each very short step."""


class Schedule(NamedTuple):
    hydraulic_step: int
    pattern_step: int
    pattern_start: int
    report_step: int
    rule_step: int
    clock_start: int
    factors: Floats
    patterns: Records
    demands: Records
    heads: Records
    speeds: Records
    speed_variants: Numbers
    controls: Records
    rules: Records
    """Strongest first."""
    premises: Records
    actions: Records
    pairs: Records
    arcs: Indices
    """2·edge + whether the pair's path runs against it."""
    opening_variants: Numbers
    """An open variant of each actuator that starts closed and that some command opens."""


class TimeState(NamedTuple):
    """A batch's working memory over time."""

    clocks: Records
    """By lane."""
    times: Rows
    """The time, and the time of day."""
    factors: Floats
    """By pattern, in the present period."""
    wanted: Numbers
    causes: Numbers
    """These two are by [actuator, lane]: the latest command, where it is `pending`."""
    pending: Masks
    exchanged: Rows
    """By pair: the flow that is moved from one tank to the other to stop a swing."""


class History(NamedTuple):
    """The steps of one run, from the one that holds `since`, by the network's own numbers."""

    since: int
    times: Ints
    changes: Ints
    pressure: Singles
    flow: Singles
    required: Singles
    delivered: Singles
    status: Codes
    """These three are by [step, load]. A load that passes has the status 0."""
    volume: Floats
    inflow: Floats
    variant: Numbers
    cause: Numbers
    mode: Codes
    elevation: Floats
    """By node."""
    weight: float


class Batch(NamedTuple):
    """Cases that all begin from one step of normal running."""

    origin: int
    row: int
    """That step's time, and its row in `normal`."""
    normal: History
    failures: Ints
    outages: Records
    """These two are by case. The second holds `outages.OUTAGE`."""
    tolerance: float
    abort_on_low_pressure: bool
    """Whether to give up a case once a load runs low, for a plan in which its demand can shrink."""
    stop_at_first_harm: bool
    history: History
    """Where the steps of a single case go; with no room, they are not kept."""
