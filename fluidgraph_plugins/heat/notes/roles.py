"""What each temperature in a note is the temperature of, and whether it is today's."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from attrs import Factory, define, evolve, frozen

from fluidgraph_plugins.heat.notes.labelling import NAMES, PLACES, Labelled, label_numbers
from fluidgraph_plugins.heat.notes.readings import is_weather
from fluidgraph_plugins.heat.notes.tokens import Number, Token
from fluidgraph_plugins.heat.notes.vocabulary import Kind

Role = Literal["ambient", "surface", "rise", "gap", "change", "between", "unknown", "else", "unread"]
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
    units = {token.number.unit for token in tokens if token.number}
    walk = _Walk(fahrenheit="f" in units and "c" not in units, is_reply=len(tokens) <= 3)
    walk.last_today = max(
        (n.index for n in numbers if n.time is Kind.NOW and n.number.high < _HOTTEST_BARE_NUMBER), default=-1
    )
    return [*filter(None, map(walk.mention, numbers)), *_unread(tokens)]


@define
class _Walk:
    """Goes through the numbers in order, since one with no label of its own continues the one before."""

    fahrenheit: bool
    is_reply: bool
    """Whether the whole text is one number."""
    last_today: int = -1
    seen: list[tuple[Labelled, Role]] = Factory(list)

    def mention(self, found: Labelled) -> Mention | None:
        role = self._role(found)
        if not found.number.unit and not self._bare_number_counts(found, role):
            role = "else"
        sure = self._is_todays(found, role)
        self.seen.append((found, role))
        if role == "else" or sure is None:
            return None
        number = self._with_unit(found.number)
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

    def _with_unit(self, number: Number) -> Number:
        return evolve(number, unit="f") if self.fahrenheit and number.unit in (None, "degree") else number

    def _role(self, found: Labelled) -> Role:
        if found.compared_with:
            kind = found.compared_with.kind
            return "rise" if kind is Kind.AMBIENT else "between" if kind in PLACES else "else"
        role = _named_role(found) or self._inherited_role(found)
        if role == "ambient" and not is_weather(self._with_unit(found.number).celsius()) and not (found.bound_to(Kind.AMBIENT) or found.continues_list):
            role = None  # "in a coastal environment the stab reads 79 °C"
        if role is None:
            role = "surface" if found.nearest(*PLACES, Kind.MEASURED) else "unknown"
        return "rise" if found.number.is_difference and role in ("surface", "unknown") else role

    def _inherited_role(self, found: Labelled) -> Role | None:
        if not self.seen:
            return None
        before, role = self.seen[-1]
        if found.continues_list or before.led_by(Kind.FROM):
            return role
        if found.number.unit not in (None, before.number.unit) or found.nearest(Kind.MEASURED):
            return None
        if found.nearest(*PLACES):  # "rise: phase A 10, phase B 45"
            return (
                role
                if before.nearest(*PLACES) and (role == "rise" or not found.number.unit) and role != "ambient"
                else None
            )
        return role if found.nearest(Kind.NOW) and before.time and before.sentence >= found.sentence - 1 else None

    def _bare_number_counts(self, found: Labelled, role: Role) -> bool:
        """A number with no unit must follow its label directly, and "lug 3" is a name."""
        if abs(found.number.high) > _HOTTEST_BARE_NUMBER:
            return False
        if role == "unknown":
            return found.index == 0 and found.ends_clause and self.is_reply
        if found.led_by(Kind.PART) and not found.token.gap.strip():
            return found.ends_clause and found.before[-1].text.endswith(_UNNUMBERED_PARTS)
        if found.continues_list or found.compared_with or found.led_by(*NAMES, Kind.PHASE):
            return True
        names_a_part = found.following.kind is Kind.PART and not found.following.gap.strip()  # 301刀闸
        if names_a_part and found.after or not found.following.gap[:1].isascii() and not found.following.joined:
            return False
        return bool(found.after) or found.led_by(*Kind)

    def _is_todays(self, found: Labelled, role: Role) -> bool | None:
        """True, False where that is uncertain, and None where it is plainly no reading of today."""
        if found.bound_to(Kind.LIMIT) or found.nearest(Kind.IF) or found.led_by(Kind.FROM):
            return None
        if found.nearest(Kind.CLIMATE) and not found.nearest(Kind.SURFACE, Kind.RISE, *PLACES):
            return False if role == "ambient" and found.number.low == found.number.high else None
        today_follows = self.last_today > found.index
        is_first = all(earlier == "else" for _, earlier in self.seen[-5:])
        if found.time is Kind.PAST or (found.time is Kind.YESTERDAY and (today_follows or not is_first)):
            in_old_pair = any(r == "ambient" and n.bound_to(found.time) for n, r in self.seen[-1:])
            return None if today_follows or in_old_pair or found.bound_to(found.time) else False
        return not found.nearest(Kind.LIMIT)


def _named_role(found: Labelled) -> Role | None:
    if found.nearest(Kind.BETWEEN):
        return "between"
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
