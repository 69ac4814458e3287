"""A batch's events as the tables of the time loop: what each case does to an element, from when until when."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fluidgraph_core import Link, Network
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.model import SOURCE_TYPES, Action, commanded
from fluidgraph_plugins.outages import FOREVER, Cases, Happening, commands_of
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.kernels.records import Records
from fluidgraph_plugins.solvers.looped.over_time.scheduling import Extras, TimedModel
from fluidgraph_plugins.solvers.looped.tanks import volume_at

_FOUND_ON_A_LINK = (Happening.FOUND_OPEN, Happening.FOUND_CLOSED, Happening.FOUND_SETTING)
_Held = dict[Happening, float]


class Effect(NamedTuple):
    """An `EFFECT` that is not yet tied to a plan."""

    kind: int
    element: int
    since: int
    until: int
    value: float = 0.0
    when_on: Action | None = None
    when_off: Action | None = None


class Program(NamedTuple):
    """Some of a batch's cases, with a model that can run them."""

    timed: TimedModel
    members: Ints
    cases: Records
    effects: Records


def repairs_of(cases: Cases) -> Ints:
    """When each one's outage ends. That of an instant outlasts it."""
    duration: Ints = np.where(cases.timing["horizon"] == 0, FOREVER, cases.timing["duration"])
    return cases.start + duration


def plain_program(timed: TimedModel, cases: Cases, failures: Ints) -> Program:
    """Of cases in which only the `failures` happen."""
    case, place = np.nonzero(failures >= 0)
    effects = np.zeros(len(case), s.EFFECT)
    effects["kind"], effects["element"] = s.OUT, failures[case, place]
    effects["since"], effects["until"] = cases.start[case], repairs_of(cases)[case]
    return Program(timed, np.arange(len(cases)), _timed(cases, (failures >= 0).sum(axis=1)), effects)


def drifting_program(timed: TimedModel, cases: Cases, flows: Floats, hastens: bool) -> Program:
    """Of cases in which nothing fails, and the tanks get `flows`, by [case, tank], on top of their inflows; or, if it
    `hastens`, fill and drain faster by that much."""
    effects = np.zeros(flows.shape, s.EFFECT)
    effects["kind"], effects["value"] = s.HASTE if hastens else s.DRIFT, flows
    effects["index"] = np.arange(flows.shape[1])
    effects["since"], effects["until"] = cases.start[:, np.newaxis], repairs_of(cases)[:, np.newaxis]
    return Program(timed, np.arange(len(cases)), _timed(cases, np.full(len(cases), flows.shape[1])), effects.ravel())


def programs_of(timed: TimedModel, cases: Cases, held_out: list[int]) -> Iterator[Program]:
    """Cases that need the same topology share a program, so that none depends on the others. `held_out` stay out."""
    timelines, groups = _Timelines(timed, held_out), defaultdict[Extras, list[int]](list)
    rows = zip(cases.events.tolist(), cases.start.tolist(), repairs_of(cases).tolist(), strict=True)
    effects = [list(timelines.effects(*row)) for row in rows]
    for case, own in enumerate(effects):
        groups[timelines.topology_for(own)].append(case)
    for extras, members in groups.items():
        listed = [effect for case in members for effect in effects[case]]
        commands = frozenset(action for effect in listed for action in (effect.when_on, effect.when_off) if action)
        extended = timed.extended(extras._replace(commands=commands))
        table = np.array([_record(extended, effect) for effect in listed], s.EFFECT)
        chosen = np.array(members)
        yield Program(extended, chosen, _timed(cases[chosen], np.array([len(effects[k]) for k in members])), table)


def _timed(cases: Cases, effects_each: Ints) -> Records:
    table = np.zeros(len(cases), s.CASE)
    table["start"], table["until"], table["stop"] = cases.start, cases.until, cases.timing["stop"]
    table["repair"], table["last"] = repairs_of(cases), np.cumsum(effects_each)
    table["first"] = table["last"] - effects_each
    return table


def _record(timed: TimedModel, effect: Effect) -> tuple[float, ...]:
    equipment, node, index = timed.model.scope.equipment, effect.element - len(timed.model.network.links), 0
    if effect.kind in (s.OVERRIDE, s.FOUND_VARIANT):
        index = equipment.actuator[effect.element]
    elif effect.kind == s.FOUND_VOLUME:
        index = equipment.tanks.index(node)
    elif effect.kind == s.LEAK:
        index = len(timed.extras.leaks) - timed.extras.leaks.index(node)
    variants = (equipment.variant_of(action) if action else -1 for action in (effect.when_on, effect.when_off))
    return effect.value, effect.since, effect.until, effect.kind, effect.element, index, *variants


class _Timelines:
    def __init__(self, timed: TimedModel, held_out: list[int]) -> None:
        self._network: Network = timed.model.network
        self._actuators, self._held_out, graph = timed.model.scope.equipment.actuator, held_out, self._network.graph
        self._commands = defaultdict[int, list[Action]](list)
        for command in commands_of(self._network):
            action = Action(link=command.link, state=command.state, setting=command.setting)
            self._commands[graph.target(command.link)].append(action)

    def effects(self, events: list[tuple[int, float, int, int]], start: int, repair: int) -> Iterator[Effect]:
        """Of one case's `EVENT`s."""
        by_element = defaultdict[int, dict[int, list[tuple[Happening, float]]]](lambda: defaultdict(list))
        for after, value, element, kind in events:
            if kind != Happening.NOTHING:
                self._check(after, Happening(kind), element, value)
                by_element[element][start + after].append((Happening(kind), value))
        for element, timeline in by_element.items():
            times = sorted({*timeline, repair} if repair > min(timeline) else timeline)
            held, as_found = _Held(), _Held()
            for since, until in zip(times, [*times[1:], 2 * FOREVER], strict=True):
                held, found = {} if since == repair else held, _Held()
                for kind, value in timeline.get(since, ()):
                    _note(found if kind >= Happening.FOUND_LEVEL else held, kind, value)
                if found.keys() & _FOUND_ON_A_LINK and not self._is_actuator(element, found):
                    as_found = found  # nothing controls it, so it stays as it was found
                elif found:
                    yield self._found(element, found, since)
                yield from self._held(element, held, as_found, since, until)

    def topology_for(self, effects: list[Effect]) -> Extras:
        def nodes(kind: int) -> tuple[int, ...]:
            return tuple(sorted({each.element - len(self._network.links) for each in effects if each.kind == kind}))

        commanded = {each.element for each in effects if each.kind in (s.OVERRIDE, s.FOUND_VARIANT)}
        return Extras(tuple(sorted(commanded - self._actuators.keys())), nodes(s.LEAK), nodes(s.NEW_DEMAND))

    def _check(self, after: int, kind: Happening, element: int, value: float) -> None:
        fits = after >= 0 and element >= 0 and math.isfinite(value)
        if fits and kind not in (Happening.FAIL, Happening.RESTORE):
            row = self._network.elements[element]
            if kind in (Happening.SET, Happening.FOUND_SETTING):
                fits = isinstance(row, Link) and (row.type == "inline_pump" or row.setting is not None)
            elif kind in (Happening.DEMAND, Happening.LEAK):
                fits = not isinstance(row, Link) and row.type not in SOURCE_TYPES
                fits &= kind == Happening.DEMAND or value >= 0
            elif kind == Happening.FOUND_LEVEL:
                fits = (
                    not isinstance(row, Link) and row.stores and (row.min_level or 0) <= value <= (row.max_level or 0)
                )
            else:
                fits = isinstance(row, Link) or row.type in SOURCE_TYPES
        if not fits:
            raise ValueError(f"{kind.name} with {value} after {after} s does not apply to element {element}")

    def _is_actuator(self, element: int, events: _Held) -> bool:
        """A throttle valve becomes one where its setting changes, as it does when it is opened wide."""
        links = self._network.links
        changes = events.keys() & (Happening.OPEN, Happening.SET, Happening.FOUND_SETTING)
        return element in self._actuators or bool(
            changes and element < len(links) and links[element].setting is not None
        )

    def _found(self, element: int, found: _Held, time: int) -> Effect:
        if Happening.FOUND_LEVEL in found:
            tank = self._network.nodes[element - len(self._network.links)]
            return Effect(s.FOUND_VOLUME, element, time, time, volume_at(tank, found[Happening.FOUND_LEVEL]))
        name = self._network.graph.references[element]
        if Happening.FOUND_CLOSED in found:
            when_on = when_off = Action(link=name, state="closed")
        elif Happening.FOUND_SETTING in found:
            when_on = when_off = Action(link=name, setting=found[Happening.FOUND_SETTING])
        else:
            return Effect(s.FOUND_VARIANT, element, time, time, when_off=self._in_service(element))
        return Effect(s.FOUND_VARIANT, element, time, time, 0.0, when_on, when_off)

    def _in_service(self, element: int) -> Action:
        """As the first of its controls that opens it leaves it, or else at its own speed or setting."""
        name, row = self._network.graph.references[element], self._network.elements[element]
        if not isinstance(row, Link):
            return Action(link=name, state="open")
        for action in self._commands[element]:
            if action.state != "active" and commanded(row, action).is_on:
                return action
        own = (row.speed or 1.0) if row.type == "inline_pump" else row.setting if row.regulating else None
        return Action(link=name, state="open") if own is None else Action(link=name, setting=own)

    def _held(self, element: int, held: _Held, as_found: _Held, since: int, until: int) -> Iterator[Effect]:
        opened = Happening.OPEN in held
        if held.keys() & (Happening.FAIL, Happening.CLOSE) or (Happening.FOUND_CLOSED in as_found and not opened):
            yield Effect(s.OUT, element, since, until)
        elif not self._is_actuator(element, held):
            if (opened or Happening.FOUND_OPEN in as_found) and element not in self._held_out:
                yield Effect(s.IN_SERVICE, element, since, until)
        elif opened or Happening.SET in held:
            yield Effect(s.OVERRIDE, element, since, until, 0.0, *self._overriding(element, held))
        if Happening.DEMAND in held:
            yield Effect(s.NEW_DEMAND, element, since, until, held[Happening.DEMAND])
        if held.get(Happening.LEAK):
            yield Effect(s.LEAK, element, since, until, held[Happening.LEAK])

    def _overriding(self, element: int, held: _Held) -> tuple[Action | None, Action | None]:
        """How it works where it is commanded to be on, and off."""
        name, row = self._network.graph.references[element], self._network.elements[element]
        if Happening.SET in held:
            action = Action(link=name, setting=held[Happening.SET])
            controlled = self._commands[element] or row.pattern or row.standby_for
            return action, None if controlled and Happening.OPEN not in held else action
        if row.type == "inline_pump":
            return None, self._in_service(element)
        return Action(link=name, state="open"), Action(link=name, state="open")


def _note(events: _Held, kind: Happening, value: float) -> None:
    if kind == Happening.RESTORE:
        events.clear()
        return
    for pair in ((Happening.OPEN, Happening.CLOSE), (Happening.FOUND_OPEN, Happening.FOUND_CLOSED)):
        for opposite in pair if kind in pair else ():
            events.pop(opposite, None)
    events[kind] = value + events.get(kind, 0.0) if kind == Happening.LEAK and value else value
