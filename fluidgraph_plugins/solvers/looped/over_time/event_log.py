"""What changed in a recorded run, and why."""

from collections.abc import Iterator

import numpy as np

from fluidgraph_plugins.outages import Cases, Happening, StateChange
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.kernels.records import Records
from fluidgraph_plugins.solvers.looped.over_time.effects import repairs_of
from fluidgraph_plugins.solvers.looped.planning import Model

_STATES = {
    Happening.FAIL: "failed",
    Happening.OPEN: "open",
    Happening.CLOSE: "closed",
    Happening.RESTORE: "restored",
    Happening.FOUND_OPEN: "open",
    Happening.FOUND_CLOSED: "closed",
}
_STATES_WITH_A_VALUE = {
    Happening.SET: "set",
    Happening.DEMAND: "drawing",
    Happening.LEAK: "leaking",
    Happening.FOUND_LEVEL: "level",
    Happening.FOUND_SETTING: "set",
}


def changes_in(model: Model, history: s.History, case: Cases, effects: Records) -> list[StateChange]:
    """At one time, the case's own events come first, then tanks that reach a limit, then commands."""
    if not len(history.times):
        return []
    changes = [*_by_events(case), *_at_limits(model, history), *_by_commands(model, history, effects)]
    return sorted((change for change in changes if change.time <= history.times[-1]), key=lambda change: change.time)


def _by_events(case: Cases) -> Iterator[StateChange]:
    start, repair, held = int(case.start[0]), int(repairs_of(case)[0]), dict[int, bool]()
    changes = []
    for after, value, element, kind in sorted(case.events[0].tolist(), key=lambda event: event[0]):
        if kind == Happening.NOTHING:
            continue
        cause = "now" if kind >= Happening.FOUND_LEVEL else "outage" if kind == Happening.FAIL else "action"
        state, setting = (_STATES[kind], None) if kind in _STATES else (_STATES_WITH_A_VALUE[kind], value)
        changes.append(StateChange(start + after, element, state, setting, cause))
        if start + after < repair and cause != "now":
            held[element] = held.get(element, False) or kind == Happening.FAIL
            if kind == Happening.RESTORE or (kind == Happening.LEAK and not value):
                del held[element]
    for element, failed in held.items():
        yield StateChange(repair, element, "open" if failed else "restored", None, "outage" if failed else "action")
    yield from changes


def _at_limits(model: Model, history: s.History) -> Iterator[StateChange]:
    tanks, volume, nodes = model.plan.tanks, history.states.volume, model.scope.equipment.tanks
    for state, there in (("empty", volume <= tanks["empty_below"]), ("full", volume >= tanks["full_above"])):
        for row, t in np.argwhere(there[1:] & ~there[:-1]).tolist():
            yield StateChange(int(history.times[row + 1]), len(model.network.links) + nodes[t], state, None, "limit")


def _by_commands(model: Model, history: s.History, effects: Records) -> Iterator[StateChange]:
    network, equipment, times, variants = model.network, model.scope.equipment, history.times, history.states.variant
    before = np.vstack([variants[:1], variants[:-1]])
    for effect in effects:  # what the case itself does is no command's work
        if (a := equipment.actuator.get(int(effect["element"]))) is None:
            continue
        since, until = effect["since"], effect["until"]
        if effect["kind"] == s.FOUND_VARIANT:
            rows = times == since
            found = effect["when_off"] if effect["when_on"] < 0 else effect["when_on"]
            before[rows, a] = np.where(history.states.cause[rows, a] == s.AS_FOUND, variants[rows, a], found)
        elif effect["kind"] in (s.OUT, s.OVERRIDE):
            rows = (
                (times == since) | (times == until)
                if effect["kind"] == s.OVERRIDE
                else (times >= since) & (times < until)
            )
            before[rows, a] = variants[rows, a]
    for row, a in np.argwhere(variants != before).tolist():
        variant, cause = int(variants[row, a]), int(history.states.cause[row, a])
        if link := equipment.variant_links[variant]:
            rule_setting = float(model.plan.variants["rule_setting"][variant])
            setting = rule_setting if link.is_on and rule_setting == rule_setting else None
            regulates = setting is not None and link.setting is not None
            state = "closed" if not link.is_on else "active" if regulates else "open"
            rule = cause - len(network.controls)
            why = ("pattern", -1) if cause == s.BY_PATTERN else ("control", cause) if rule < 0 else ("rule", rule)
            duty = equipment.covers.get(variant, equipment.covers.get(int(before[row, a])))
            why = why if duty is None else ("standby", duty)
            yield StateChange(int(times[row]), equipment.element_of(link), state, setting, *why)
