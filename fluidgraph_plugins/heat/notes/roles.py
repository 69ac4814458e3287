"""What each temperature in a note is the temperature of, and whether it is today's."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from attrs import evolve, frozen

from fluidgraph_plugins.heat.notes.labelling import Labelled, label_numbers
from fluidgraph_plugins.heat.notes.readings import is_weather
from fluidgraph_plugins.heat.notes.tokens import Token
from fluidgraph_plugins.heat.notes.vocabulary import NAMES, PLACES, WORDS, Kind

Role = Literal["ambient", "surface", "rise", "gap", "change", "between", "unknown", "else", "unread"]
_Assigned = tuple[Labelled, Role]
_ROLES: dict[Kind, Role] = {
    Kind.AMBIENT: "ambient",
    Kind.SURFACE: "surface",
    Kind.RISE: "rise",
    Kind.GAP: "gap",
    Kind.CHANGE: "change",
    Kind.BETWEEN: "between",
    Kind.ELSE: "else",
}
_DIFFERENCES = ("rise", "gap", "change", "between")
_FAHRENHEIT = re.compile(WORDS["fahrenheit"])
_HOTTEST_BARE_NUMBER = 400
_UNNUMBERED_PARTS = ("头", "夹", "点", "处", "面", "板")
"""Such parts are numbered with 号 or #, unlike 刀闸 111."""


@frozen
class Mention:
    role: Role
    value: Decimal
    """In °C. Of a range, the end that grades higher."""
    text: str = ""
    sure: bool = True
    """False where it may be a limit, an earlier reading or the climate."""
    open_ended: bool = False
    phase: str | None = None
    """The phase measured or, for `between`, the one compared with."""
    subject: str | None = None
    """Equal for two mentions that give the same label for the same place."""
    sentence: int = 0


def attach_roles(tokens: list[Token]) -> list[Mention]:
    numbers = list(label_numbers(tokens))
    units = {found.number.unit for found in numbers if found.before or found.after}  # not the floor 3F
    in_fahrenheit = "c" not in units and ("f" in units or any(_FAHRENHEIT.search(token.gap) for token in tokens))
    assigned: list[_Assigned] = []
    for found in numbers:
        if in_fahrenheit and found.number.unit == "degree":
            found = evolve(found, number=evolve(found.number, unit="f"))
        role = _role(found, assigned[-1] if assigned else None)
        is_all_there_is = len(tokens) <= 3 and found.ends_clause and not found.token.gap  # the reply "25"
        counts = found.number.unit or is_all_there_is or _bare_number_counts(found, role)
        assigned.append((found, role if counts else "else"))

    readings = [(found, role) for found, role in assigned if role != "else"]
    today = [at for at, (found, role) in enumerate(readings) if found.time is Kind.NOW and role != "ambient"]
    mentions = []
    for at, (found, role) in enumerate(readings):
        sure = _is_todays(found, role, readings[at - 1] if at else None, today_follows=bool(today) and today[-1] > at)
        if sure is not None:
            mentions.append(_mention(found, role, sure, in_fahrenheit))
    return [*mentions, *_unread(tokens)]


def _mention(found: Labelled, role: Role, sure: bool, in_fahrenheit: bool) -> Mention:
    number = evolve(found.number, unit="f") if in_fahrenheit and not found.number.unit else found.number
    name = found.nearest(*NAMES)
    return Mention(
        role,
        number.celsius(difference=role in _DIFFERENCES, lowest=role == "ambient"),
        found.token.text.strip(),
        sure,
        number.open_ended or found.led_by(Kind.THAN),
        _phase(found.compared_with if role == "between" else found.nearest(Kind.PHASE, Kind.PEER)),
        f"{found.place} {name.text}" if name else None,
        found.sentence,
    )


def _role(found: Labelled, previous: _Assigned | None) -> Role:
    if found.compared_with:
        kind = found.compared_with.kind
        return "rise" if kind is Kind.AMBIENT else "between" if kind in PLACES else "change"
    role = _named_role(found) or (previous and _inherited_role(found, *previous))
    is_loose = not (found.bound_to(Kind.AMBIENT) or found.continues_list)
    if role == "ambient" and is_loose and not is_weather(found.number.celsius()):
        role = None  # "in a coastal environment the stab reads 79 °C"
    if role is None:
        role = "surface" if found.nearest(*PLACES, Kind.MEASURED) else "unknown"
    return "rise" if found.number.is_difference and role in ("surface", "unknown") else role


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


def _bare_number_counts(found: Labelled, role: Role) -> bool:
    """A number with no unit must be next to its label, and "lug 3" and 301刀闸 are names."""
    if abs(found.number.high) > _HOTTEST_BARE_NUMBER or role == "unknown":
        return False
    if found.led_by(Kind.PART) and not found.token.gap.strip():
        return found.ends_clause and found.before[-1].text.endswith(_UNNUMBERED_PARTS)
    if found.continues_list or found.compared_with or found.led_by(*NAMES, Kind.PHASE):
        return True
    following = found.following
    names_a_part = found.after and following.kind is Kind.PART and not following.gap.strip()
    runs_into_a_word = not following.gap[:1].isascii() and not following.joined
    return not (names_a_part or runs_into_a_word) and (bool(found.after) or found.led_by(*Kind))


def _is_todays(found: Labelled, role: Role, previous: _Assigned | None, *, today_follows: bool) -> bool | None:
    """True, False where that is uncertain, and None where it is plainly no reading of today."""
    if found.bound_to(Kind.LIMIT, Kind.BELOW) or found.nearest(Kind.IF) or found.led_by(Kind.FROM):
        return None
    if found.nearest(Kind.CLIMATE) and not found.nearest(Kind.SURFACE, Kind.RISE, *PLACES):
        return False if role == "ambient" and found.number.low == found.number.high else None
    if found.time not in (Kind.PAST, Kind.YESTERDAY):
        return not found.nearest(Kind.LIMIT)
    if today_follows:
        return None
    if found.time is Kind.YESTERDAY and (previous is None or previous[0].time is Kind.YESTERDAY):
        return False  # the whole note may be about yesterday
    follows_old_ambient = previous and previous[1] == "ambient" and previous[0].bound_to(found.time)
    return None if follows_old_ambient or found.bound_to(found.time) else False


def _named_role(found: Labelled) -> Role | None:
    if found.nearest(Kind.BETWEEN):
        return "between"
    if found.led_by(Kind.BY) and found.nearest(Kind.VERSUS):
        return "gap"  # 比它高45℃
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


def _phase(token: Token | None) -> str | None:
    if token is None:
        return None
    return "peer" if token.kind is Kind.PEER else re.sub(r"phases?|[相 -]", "", token.text) or None


def _unread(tokens: list[Token]) -> Iterator[Mention]:
    """Each phase or surface that the note says was not measured."""
    last = None
    for token in tokens:
        if token.kind is Kind.MISSING and last:
            yield Mention("unread", Decimal(0), last.text, phase=_phase(last) if last.kind is Kind.PHASE else None)
        if token.kind is not Kind.MEASURED:
            last = token if token.kind in (Kind.SURFACE, *PLACES) else None
