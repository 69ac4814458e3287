"""What happens in every case of a situation: its present state, and its timed actions."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from attrs import evolve

from fluidgraph_core import Engine, InputError, Link, Network, Scenario, Situation
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import failure_named, switchable
from fluidgraph_plugins.clock import DAY, HOUR, is_time_of_day, offset_of, time_of, time_text
from fluidgraph_plugins.outages.actions import TimedAction, bad_action, parse_action
from fluidgraph_plugins.outages.cases import Cases, Happening, events_of
from fluidgraph_plugins.outages.groups import without_groups

PREPARING = 3 * HOUR
"""A time of day that is at most this long before an outage's start is meant to prepare for it, not for the next day."""
_KINDS = {"open": Happening.OPEN, "close": Happening.CLOSE, "fail": Happening.FAIL, "restore": Happening.RESTORE}
_TOGETHER = ({Happening.OPEN, Happening.SET}, {Happening.CLOSE, Happening.SET})


class Anchor(Enum):
    OUTAGE = auto()
    RUN = auto()
    DAY = auto()


class Entry(NamedTuple):
    anchor: Anchor
    seconds: int
    kind: Happening
    element: int
    value: float = 0.0
    text: str = ""
    """That of an action. A measurement has none."""


class Timetable:
    def __init__(self, engine: Engine, situation: Situation) -> None:
        self._situation, network = situation, situation.network
        actions = [_entry(engine, network, parse_action(text)) for text in dict.fromkeys(situation.actions)]
        self.entries = [*_measured(situation), *actions]

    def __bool__(self) -> bool:
        return bool(self.entries)

    @property
    def may_precede(self) -> bool:
        """Whether an action can come before the outage."""
        return any(entry.anchor != Anchor.OUTAGE for entry in self.entries)

    def delays(self, starts: Ints) -> Ints:
        """`[case, entry]`: seconds after each start."""
        delays = np.empty((len(starts), len(self.entries)), np.int64)
        for place, entry in enumerate(self.entries):
            earliest = np.maximum(starts - PREPARING, 0)
            delays[:, place] = {
                Anchor.OUTAGE: starts + entry.seconds,
                Anchor.RUN: entry.seconds,
                Anchor.DAY: earliest + (entry.seconds - earliest) % DAY,
            }[entry.anchor] - starts
        return delays

    def applied(self, cases: Cases) -> tuple[Cases, Ints]:
        """The cases with its events, and the seconds by which each now begins before its outage."""
        events = np.tile(events_of((0, e.kind, e.element, e.value) for e in self.entries), (len(cases), 1))
        events["after"], acted_on = self.delays(cases.start), [entry.element for entry in self.entries if entry.text]
        for place, entry in enumerate(self.entries):
            if entry.kind == Happening.RESTORE and acted_on.count(entry.element) > 1:  # it ends an action, not a repair
                is_out = (cases.failures == entry.element).any(axis=1) & (events["after"][:, place] >= 0)
                is_out &= events["after"][:, place] < cases.timing["duration"]
                events["kind"][is_out, place] = int(Happening.NOTHING)
        lead, joined = -events["after"].min(axis=1, initial=0), cases.adding(events)
        joined.events["after"] += lead[:, np.newaxis]
        timing = cases.timing
        return joined.timed(cases.start - lead, timing["duration"] + lead, timing["horizon"] + lead), lead

    def check(self, case: Cases, to_its_end: bool = True) -> None:
        """Refuse the actions that would have no effect in one case, or that contradict each other."""
        (start, duration, horizon, _stop), network = case.timing[0].tolist(), self._situation.network
        timelines = defaultdict[int, list[tuple[int, Entry]]](list)
        for delay, entry in zip(self.delays(case.start)[0].tolist(), self.entries, strict=True):
            if entry.text and to_its_end and delay >= horizon:
                message = _("The action '{action}' comes at {time}, when the run has ended.")
                time = time_text(start + delay, network.times.clock_start)
                advice = _("Choose an earlier time, or run for longer with --until.")
                raise bad_action(message.format(action=entry.text, time=time), advice)
            if entry.text:
                timelines[entry.element].append((delay, entry))
        for element, timeline in timelines.items():
            if element in self._situation.failed | self._situation.closed:
                raise _on_a_failure(network, timeline[0][1])
            failures = [
                (after, Entry(Anchor.OUTAGE, after, Happening.FAIL, element))
                for after, _value, own, kind in without_groups(self._situation, case).events[0].tolist()
                if (own, kind) == (element, Happening.FAIL)
            ]
            _check_timeline(network, sorted([*failures, *timeline], key=lambda each: each[0]), duration)


def counted_from_the_outage(times: Floats, lead: Ints) -> None:
    """Make times that count from `lead` before it do so, in place. Harm before it is harm at once."""
    times[:] = np.maximum(times.T - lead, 0.0).T


def _check_timeline(network: Network, timeline: list[tuple[int, Entry]], repair: int) -> None:
    """Of one element. An entry with no text is the outage itself."""
    held: list[tuple[int, Entry]] = []
    for delay, entry in timeline:
        held = [(since, other) for since, other in held if not since < repair <= delay]
        for since, other in held:
            if since == delay and other.text and {other.kind, entry.kind} not in _TOGETHER:
                message = _("The actions '{first}' and '{second}' contradict each other.")
                raise bad_action(message.format(first=other.text, second=entry.text), _("Keep one of them."))
            if other.kind == Happening.FAIL and entry.kind != Happening.RESTORE and entry.text:
                raise _on_a_failure(network, entry)
        if entry.kind == Happening.RESTORE and not held:
            message = _("The action '{action}' has nothing to restore, since nothing holds {id} then.")
            message = message.format(action=entry.text, id=network.graph.references[entry.element])
            raise bad_action(message, _("Leave it out. An action ends by itself when the outage does."))
        held = [] if entry.kind == Happening.RESTORE else [*held, (delay, entry)]


def _on_a_failure(network: Network, entry: Entry) -> InputError:
    message = _("The action '{action}' can do nothing, since {id} is out of service then.")
    message = message.format(action=entry.text, id=network.graph.references[entry.element])
    return bad_action(message, _("Leave it out, or act on another element."))


def _measured(situation: Situation) -> Iterator[Entry]:
    for element, values in situation.now.items():
        if "level" in values:
            yield Entry(Anchor.OUTAGE, 0, Happening.FOUND_LEVEL, element, values["level"])
        if setting := [values[key] for key in ("speed", "setting") if key in values and values.get("speed") != 0]:
            yield Entry(Anchor.OUTAGE, 0, Happening.FOUND_SETTING, element, setting[0])
        if values.get("state") == "closed" or values.get("speed") == 0:
            yield Entry(Anchor.OUTAGE, 0, Happening.FOUND_CLOSED, element)
        elif "state" in values:
            yield Entry(Anchor.OUTAGE, 0, Happening.FOUND_OPEN, element)


def time_of_action(network: Network, action: TimedAction) -> tuple[Anchor, int]:
    if action.is_relative:
        return Anchor.OUTAGE, offset_of(action.time, "action")
    return Anchor.DAY if is_time_of_day(action.time) else Anchor.RUN, time_of(network, action.time, "action")


def _entry(engine: Engine, network: Network, action: TimedAction) -> Entry:
    is_on_a_node = action.key in ("demand", "required_flow")
    kind_of_id = "node:" if is_on_a_node else "link:"  # where the two share an id, the verb tells which is meant
    target = kind_of_id + action.target if len(network.graph.matches(action.target)) > 1 else action.target
    find = failure_named if action.verb in ("fail", "restore") else switchable
    number = network.find(target) if action.key else find(network, target)
    entry = Entry(*time_of_action(network, action), Happening.SET, number)
    if number >= len(network.elements):  # a group, or a valve that sticks open
        return entry._replace(kind=_KINDS[action.verb], text=action.text)
    if (element := network.elements[number]).proposed:
        message = _("'{id}' is only proposed, so it cannot be operated.").format(id=element.id)
        raise bad_action(message, _("Build it first, in a scenario that opens it."))
    if not action.key:
        return entry._replace(kind=_KINDS[action.verb], text=action.text)
    if isinstance(element, Link) and element.holds:
        message = _("'{id}' sets its own speed, to hold a pressure.").format(id=element.id)
        raise bad_action(message, _("Leave it out, or act on another element."))
    key = action.key if not is_on_a_node else "demand" if element.type == "junction" else "required_flow"
    change = Scenario(id=action.text, set={target: {key: action.value}})
    try:
        (values,) = engine.check_scenario(network, change)[0].set.values()
    except InputError as error:
        words = _("In the action '{action}': {message}")
        raise InputError(
            evolve(each, message=words.format(action=action.text, message=each.message), location=None)
            for each in error.errors
        ) from None
    if isinstance(element, Link) and key == "speed" and not values[key]:
        return entry._replace(kind=Happening.CLOSE, text=action.text)
    kind = Happening.DEMAND if is_on_a_node else Happening.SET
    return entry._replace(kind=kind, value=values[key], text=action.text)
