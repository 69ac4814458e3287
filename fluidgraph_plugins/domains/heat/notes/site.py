"""What a normalised note says of the site: its voltage, the kind of part, and the conditions that choose a material."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, cast

from attrs import frozen

from fluidgraph_plugins.domains.heat.notes.vocabulary import WORDS, Part, patterns

Condition = Literal["uhv", "wide_temperature_range", "heavy_load", "coastal", "salt_fog", "copper_aluminium", "plated"]
OF_A_JOINT = frozenset({"copper_aluminium", "plated"})

_CONDITIONS = {cast(Condition, name): re.compile(terms, re.ASCII) for name, terms in patterns("conditions").items()}
_PARTS = {cast(Part, name): re.compile(terms) for name, terms in patterns("parts").items()}
_STATION, _DIRECT, _ALTERNATING = (re.compile(WORDS[name]) for name in ("station", "dc", "ac"))
_DENIED_BEFORE = re.compile(rf"{WORDS['denier']}{WORDS['filler']}{{0,12}}$")
_DENIED_AFTER = re.compile(rf" ?{WORDS['noun']}?[ :=?(-]{{0,3}}{WORDS['refusal']}")
_LISTED = re.compile(rf" ?{WORDS['noun']}? ?(?:[、或和及与/]|或者|n?or){WORDS['filler']}{{0,6}}")
_IN_KV = {"kv|千伏|kilovolt": "1", "万伏": "10", "mv|兆伏": "1000", "volt|v|伏": "0.001"}
_SCALES = {unit: Decimal(scale) for units, scale in _IN_KV.items() for unit in units.split("|")}
_VOLTAGE = re.compile(
    r"(?<![\d.])(± ?|(?<![^ (])[+-])?(\d{1,7}(?:\.\d{1,3})?)(?:/[\d./]{1,12})?"  # the first of 500/220 kV
    rf"[ -]?({'|'.join(_SCALES)})(?:s|[ad]c)?(?![a-z安])"
)
_HIGHEST_KV = 2000
_SIGHT = 60
"""How many characters around a term may deny or qualify it."""


@frozen
class Site:
    ac_kv: Decimal | None = None
    dc_kv: Decimal | None = None
    """The highest on the site."""
    joint_kv: Decimal | None = None
    part: Part | None = None
    conditions: frozenset[Condition] = frozenset()
    has_other_joints: bool = False

    def __or__(self, other: "Site") -> "Site":
        ac, dc = (max(filter(None, kv), default=None) for kv in ((self.ac_kv, other.ac_kv), (self.dc_kv, other.dc_kv)))
        conditions = self.conditions | other.conditions
        return Site(ac, dc, self.joint_kv or other.joint_kv, self.part or other.part, conditions, self.has_other_joints)

    @property
    def voltage(self) -> str | None:
        """The joint's, as `read_site` reads it back."""
        kv = self.joint_kv
        return None if kv is None else f"±{kv:f} kV DC" if kv == self.dc_kv else f"{kv:f} kV"


def read_site(text: str) -> Site:
    mentions = sorted(
        ((match, name) for name, pattern in _CONDITIONS.items() for match in pattern.finditer(text)),
        key=lambda mention: mention[0].start(),
    )
    conditions: set[Condition] = set()
    denied_until = None
    for match, name in mentions:
        in_denied_list = denied_until is not None and _LISTED.fullmatch(text, denied_until, match.start())
        denied_until = match.end() if in_denied_list or is_denied(match) else None
        if denied_until is None:
            conditions.add(name)
    voltages = list(_voltages(text))
    ac, dc = (max((kv for _, kv, is_dc in voltages if is_dc == wanted), default=None) for wanted in (False, True))
    part = next((name for name, pattern in _PARTS.items() if pattern.search(text)), None)
    return Site(ac, dc, max(voltages)[1] if voltages else None, part, frozenset(conditions))


def is_denied(match: re.Match[str]) -> bool:
    text, start = match.string, match.start()
    return bool(_DENIED_BEFORE.search(text, max(start - _SIGHT, 0), start) or _DENIED_AFTER.match(text, match.end()))


def _voltages(text: str) -> Iterator[tuple[bool, Decimal, bool]]:
    """For each voltage: whether it is some equipment's and not just the station's, its kV, and whether it is DC."""
    for match in _VOLTAGE.finditer(text):
        kv = (Decimal(match[2]) * _SCALES[match[3]]).normalize()
        if kv <= _HIGHEST_KV and not _DENIED_BEFORE.search(text, max(match.start() - _SIGHT, 0), match.start()):
            is_dc = bool(match[1]) or _distance(_DIRECT, match) < _distance(_ALTERNATING, match)
            yield not _STATION.match(text, match.end()), kv, is_dc


def _distance(word: re.Pattern[str], voltage: re.Match[str]) -> int:
    around = word.finditer(voltage.string, max(voltage.start() - _SIGHT, 0), voltage.end() + _SIGHT)
    found = (max(m.start() - voltage.end(), voltage.start() - m.end()) for m in around if not is_denied(m))
    return min(found, default=_SIGHT)
