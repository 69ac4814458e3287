"""What each number in a note is the temperature of."""

import re
from typing import Literal, cast

from fluidgraph_plugins.domains.heat.notes.labelling import Labelled
from fluidgraph_plugins.domains.heat.notes.readings import is_weather
from fluidgraph_plugins.domains.heat.notes.vocabulary import NAMES, PLACES, Kind, says

Role = Literal["ambient", "surface", "rise", "gap", "change", "between", "else", "unknown", "stray", "unread"]
"""The first seven are as in `Kind`. An `unknown` number has no label, and is the surface if nothing else is. A `stray`
one is never graded on, but may be a surface. `unread` is a place that was not measured."""
Assigned = tuple[Labelled, Role]
DIFFERENCES = ("rise", "gap", "change", "between")

_ROLES = {kind: cast(Role, kind.name.lower()) for kind in NAMES}
_HOTTEST_BARE_NUMBER = 400
_UNNUMBERED_PARTS = ("头", "夹", "点", "处", "面", "板", "号", "#")
"""A number after these is no name, unlike that of 刀闸 111."""


def assign_roles(numbers: list[Labelled]) -> list[Assigned]:
    """Each number with its role, which is `else` unless it may be a temperature of the joint or the air."""
    assigned: list[Assigned] = []
    bare = [found for found in numbers if not found.number.unit and found.led_by(*NAMES)]
    last_reading = bare[0] if len(bare) == 1 else None  # its partner may be bare too: "joint 68, room 16"
    for found in numbers:
        role = _role(found, assigned[-1] if assigned else None)
        if not found.number.unit and role != "else":
            role = _role_without_unit(found, role, last_reading)
        last_reading = last_reading if role == "else" else found
        assigned.append((found, role))
    return assigned


def _role(found: Labelled, previous: Assigned | None) -> Role:
    if (kind := found.compared_with and found.compared_with.kind) and not (kind is Kind.LIMIT and found.is_arrival):
        return "rise" if kind is Kind.AMBIENT else "between" if kind in PLACES else "change"
    role = _named_role(found) or (previous and _inherited_role(found, *previous))
    is_loose = not (found.bound_to(Kind.AMBIENT) or found.continues_list)
    if role == "ambient" and is_loose and not is_weather(found.number.celsius()):
        role = None  # "in a coastal environment it reads 79 °C"
    if role == "else" and found.nearest(Kind.ELSE) and not found.bound_to(Kind.ELSE, across_verbs=True):
        return "stray"  # "water pump starter 88 °C"
    if role is None:
        is_hotter = previous and previous[1] == "surface" and found.number.celsius() > previous[0].number.celsius()
        is_placed = found.is_level and not found.mentions(Kind.LIMIT)
        is_placed = is_placed and (is_hotter or not is_weather(found.number.celsius()))
        role = "surface" if is_placed or found.nearest(*PLACES, Kind.MEASURED) else "unknown"
    role = "rise" if found.number.is_difference and role in ("surface", "unknown", "ambient") else role
    return "change" if role == "rise" and says("further", found.lead) else role


def _inherited_role(found: Labelled, previous: Labelled, role: Role) -> Role | None:
    """The role of the number before, where this one carries on from it."""
    if found.continues_list or previous.led_by(Kind.FROM):
        return role
    if found.number.unit not in (None, previous.number.unit) or found.nearest(Kind.MEASURED):
        return None
    if found.nearest(*PLACES):  # "rise: phase A 10 °C, phase B 45 °C", or "current: phase A 300, phase B 310"
        carries_on = previous.nearest(*PLACES) and (role == "rise" or (role != "ambient" and not found.number.unit))
    else:  # "last rise 20 °C, now 45 °C"
        carries_on = found.nearest(Kind.NOW) if previous.time and previous.sentence >= found.sentence - 1 else None
    return role if carries_on else None


def _named_role(found: Labelled) -> Role | None:
    if found.nearest(Kind.BETWEEN):
        return "between"
    if found.led_by(Kind.BY) and found.nearest(Kind.VERSUS):
        return "gap"  # 比它高45℃
    if found.led_by(Kind.BY) and not found.is_arrival and not found.nearest(*NAMES):
        return "change"
    labels = [*found.before, *found.after]
    for at in reversed(range(len(labels))):
        kind, later = labels[at].kind, {label.kind for label in labels[at + 1 :]}
        if kind is Kind.QUANTITY and not found.number.unit and Kind.MEASURED not in later:
            return "else"
        if kind in (Kind.RISE, Kind.GAP, Kind.CHANGE) and (Kind.PEER in later or {Kind.VERSUS, Kind.PHASE} <= later):
            return "between"
        if kind in (Kind.AMBIENT, Kind.ELSE) and later & set(PLACES):
            return None  # "in hot weather the lug reads 95"
        if kind in _ROLES:
            return _ROLES[kind]
    return None


def _role_without_unit(found: Labelled, role: Role, last_reading: Labelled | None) -> Role:
    """Such a number is a reading next to its label, may be one where a clause states it, and is otherwise a name."""
    if abs(found.number.high) > _HOTTEST_BARE_NUMBER:
        return "else"
    is_stated = found.ends_clause and says("stating", found.token.gap)  # "the far one was 88"
    if role != "unknown" and (_is_next_to_label(found) or (found.is_arrival and is_stated)):
        return role
    if last_reading and found.ends_clause:  # "make that 93"
        is_hotter = re.search(r"\w ?$", found.token.gap) and found.number.high > last_reading.number.low
        return "stray" if is_stated or is_hotter or not last_reading.number.unit else "else"
    return "else"


def _is_next_to_label(found: Labelled) -> bool:
    """Whether a number is its label's value: in "lug 3" and 301刀闸 it is a name."""
    if found.led_by(Kind.PART) and not found.token.gap.strip():
        return found.ends_clause and found.before[-1].text.endswith(_UNNUMBERED_PARTS)
    if found.continues_list or found.compared_with or found.led_by(*NAMES, Kind.PHASE):
        return True
    following = found.following
    names_a_part = found.after and following.kind is Kind.PART and not following.gap.strip()
    runs_into_a_word = not following.gap[:1].isascii() and not following.joined
    return not (names_a_part or runs_into_a_word) and (bool(found.after) or found.led_by(*Kind))
