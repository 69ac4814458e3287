"""What a run over time reads and writes. Times are whole seconds from the start of the run."""

from typing import NamedTuple

from fluidgraph_core.arrays import Codes, Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels.records import Indices, Masks, Numbers, Records, Rows, Singles, record

DAY = 86400

PATTERN = record("first length")
"""Its factors. Pattern 0 is a constant 1."""
TERM = record("node pattern", "base")
"""Part of a node's demand, or a reservoir's head. In `Schedule.sums`, `node` is a row of `Work.factors`."""
SPEED = record("pattern first")
"""A pump whose variant in each period of the pattern is in `Schedule.speed_variants`, from `first`."""
TIMER, CLOCK, BELOW, ABOVE, ALWAYS = range(5)
CONTROL = record("kind tank variant cause", "limit")
"""`limit` is a time, a time of day or a tank's volume."""
BY_PATTERN, AS_FOUND = -1, -2
"""The cause of a command is one of these, or the number of a control, or that of a rule after all the controls."""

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

OUT, IN_SERVICE, OVERRIDE, NEW_DEMAND, LEAK, DRIFT, HASTE, FOUND_VARIANT, FOUND_VOLUME = range(9)
EFFECT = record(floats="value", longs="since until", ints="kind element index when_on when_off")
"""What a case's events do to an element between two times. What is found is set once, at `since`.

`index` is an actuator, a tank, or an outlet counted back from the last. The two variants are as in `Work`. A `DRIFT`
adds a flow to a tank's inflow, from nowhere; `HASTE` adds it to the inflow or the outflow, whichever the tank has.
"""
CASE = record(longs="start repair until first last stop time", flags="resumes closing is_clear")
"""`first` and `last` bound its effects, and `stop` is an `outages.Stop`. One that ends unsolved notes the `time`, and
whether it was `closing`, and `is_clear` if it was handed back. One that `resumes` goes on from there."""
LANE_CLOCK = record(
    floats="chatter_count added_demand leaking",
    longs="time began end change period effects_at next_effect compared_at solved_at solved_before clear_at harmed_at",
    ints="row slot",
    flags="closing placed searching searched was_closing",
)
"""Where a lane is in time.

- `began`, `end`: the bounds of the step that is being taken. `chatter_count` grows with each very short one.
- `change`: a hash of what is new in this step.
- `row`: the step of normal running at this time.
- `period`: that of its demands; `added_demand`: what its effects add to their total.
- `leaking`: the flow out of its leaks in its last step.
- `effects_at`: the moment whose effects it has; `next_effect`: when they next change, or its case starts or ends.
- `closing`: it is solved once more as things stood just before that change, with the tanks as they now are.
- `placed`: it was put where it is, with the commands of that time given.
- `compared_at`: when its heads were last compared with normal running's.
- `solved_at`, `solved_before`: the times of its last two solves; `slot`: which of its two saved states is the later.
- `searching`: for its first harm, between `clear_at` and `harmed_at`; `was_closing`: as it was when that was found.
- `searched`: that is over, and it has taken no step since.
"""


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
    sums: Records
    """A node with several terms has a factor of its own, after those of the patterns, which is the sum of these."""
    inflows: Indices
    """The kept nodes that may take in water."""
    source_at: Ints
    """By kept node: the network's node whose head it has."""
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


class States(NamedTuple):
    """All that a lane's future depends on, by row. It suits every plan of the same equipment."""

    volume: Floats
    inflow: Floats
    """These two are by tank."""
    variant: Numbers
    pending: Numbers
    cause: Numbers
    """By actuator. `pending` is a command that is yet to be carried out, or -1."""
    mode: Codes
    flow: Floats
    """These two are by device."""


class TimeState(NamedTuple):
    """A batch's working memory over time."""

    clocks: Records
    """By lane."""
    times: Rows
    """The time, and the time of day."""
    wanted: Numbers
    causes: Numbers
    """These two are by [actuator, lane]: the latest command, where it is `pending`."""
    pending: Masks
    exchanged: Rows
    """By pair: the flow that is moved from one tank to the other to stop a swing."""
    unsolved: States
    """Two rows for each lane: as it stood before its last two solves."""


class History(NamedTuple):
    """The steps of one run, from the one that holds `since`, by the network's own numbers."""

    since: int
    times: Ints
    changes: Ints
    lost: Floats
    """The flow out of the case's leaks."""
    pressure: Singles
    flow: Singles
    required: Singles
    delivered: Singles
    status: Codes
    """These three are by [step, load]. A load that passes has the status 0."""
    pump_doubts: Codes
    """By [step, pump]."""
    states: States
    """With the variants that were in effect."""
    elevation: Floats
    """By node."""
    weight: float


class Batch(NamedTuple):
    """Cases, and the normal running that they take up. With no steps of that, they start cold from time zero."""

    normal: History
    cases: Records
    effects: Records
    order: Ints
    """The cases to run."""
    tolerance: float
    hands_over: bool
    """Whether to give up a case once a load runs low, so that a plan with pressure-driven demands can resume it."""
    hands_back: bool
    """Whether that plan gives it up in turn, once it is repaired and no load is low."""
    handed_over: States
    suffered: Codes
    seconds_under: Numbers
    """These three are by case. The last two are as in `Work`, with a bit for each grade."""
    counts_storage: bool
    seeks_first_harm: bool
    """Whether to search within a step for when a pressure first fell under its mark."""
    ends_when_recovered: bool
    """Whether normal running harms nobody, so that a case which has rejoined it has no more to show."""
    history: History
    """Where the steps of a single case go; with no room, they are not kept."""
    written: Ints
    """Its one element counts those steps."""
    seconds_reached: Ints
    """Its one element tells another thread how far that case has come."""
