"""A normalised note as a row of numbers, known words and breaks."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import takewhile
from typing import Literal

from attrs import evolve, frozen

from fluidgraph_plugins.domains.heat.notes.vocabulary import WORDS, Kind, patterns

Unit = Literal["c", "f", "k", "degree", "other"]
_LEAST_ABSOLUTE_KELVIN = 200

_VALUE = r"\d{1,9}(?:\.\d{1,9})?"
# A letter C after a space may open the next reading instead: "B 74 C 40".
_DEGREES = r"(?:° ?|deg(?:rees?|s)?\.? ?)"
_SCALES: dict[Unit, str] = {
    "f": rf"{_DEGREES}?f(?:ahrenheit)?(?![a-z])|华氏度?|度?\(华氏度?\)",
    "k": rf"{_DEGREES}?k(?:elvins?)?(?![a-z])|开尔文|开(?![关路始])",
    "c": rf"(?:{_DEGREES}?(?:celsius|centigrade)|(?:{_DEGREES}|o|(?<=\d))c|c(?! ?[:=]? ?\d| phase))"
    r"(?![a-z]|(?<!°c)相)|摄氏度?|度(?![角电])",
    "degree": r"°|-?deg(?:rees?|s)?(?![a-z])",
    "other": WORDS["other_unit"],
}
_UNIT = "|".join(f"(?P<{unit}>{pattern})" for unit, pattern in _SCALES.items())
_NUMBER = (
    r"(?P<start>(?<=from )|(?<=[由从]))?"  # "from 60 to 95" is two readings, not a range
    rf"(?P<low>(?:(?<![\da-z°])(?<!\d度)-|(?:(?<=ambient)|(?<=amb)|(?<=air))-)?{_VALUE})"
    rf"(?(start)|(?:(?:(?:°[cf]?|度)(?! - ))? ?(?:~|-|至|到|to) ?\+?(?P<high>-?{_VALUE}))?)"
    rf"(?: ?± ?{_VALUE})?(?P<odd>[多余几来+]|(?<=\d0)s\b)? ?(?:{_UNIT})?"
    r"(?P<more>以上|多(?![次处个])| or (?:more|higher|above))?"
)
_KINDS = patterns("kinds")
_KINDS["part"] = "|".join((_KINDS["part"], *patterns("parts").values()))
_PATTERNS = [
    *((Kind[name.upper()], pattern) for name, pattern in _KINDS.items()),
    (Kind.NUMBER, _NUMBER),
    (Kind.STOP, r"[;!?\n]|(?<!approx)(?<!temp)(?<!amb)(?<!max)(?<!ca)\.(?!\d)"),
    (Kind.COMMA, r",|\b(?:but|while|whereas)\b"),
    (Kind.CLOSE, r"\)"),
]
_TOKEN = re.compile("|".join(f"(?P<{kind.name}>{pattern})" for kind, pattern in _PATTERNS), re.ASCII)
_CONNECTED = re.compile(rf"(?>{WORDS['connector']}){{0,12}}")
_LIST_SIGN = re.compile(r" ?(?:[/、和及与或&]|and|or) ?")


@frozen
class Number:
    low: Decimal
    high: Decimal
    """Above `low` for a range."""
    unit: Unit | None
    open_ended: bool = False
    """True of 80多 and "80 or more"."""

    @property
    def is_difference(self) -> bool:
        return self.unit == "k" and self.high < _LEAST_ABSOLUTE_KELVIN

    def celsius(self, *, difference: bool = False, lowest: bool = False) -> Decimal:
        value = self.low if lowest else self.high
        if self.unit == "f":
            return round((value - (0 if difference else 32)) * 5 / 9, 2)
        if self.unit == "k" and not (difference or self.is_difference):
            return value - Decimal("273.15")
        return value


@frozen
class Token:
    kind: Kind
    text: str
    gap: str
    """The text since the token before, in which no word was known."""
    end: int
    """Its place in the note."""
    number: Number | None = None

    @property
    def joined(self) -> bool:
        """Whether only words such as "is" or 约为 part it from the token before."""
        return bool(_CONNECTED.fullmatch(self.gap))

    @property
    def place(self) -> str | None:
        """One name for a phase or part, however it is written. None for "phases" in general."""
        return "peer" if self.kind is Kind.PEER else re.sub(r"phases?|[相 -]|s$", "", self.text) or None

    @property
    def listed(self) -> bool:
        return bool(_LIST_SIGN.fullmatch(self.gap))


def tokenise(text: str) -> list[Token]:
    """The tokens, ending in a stop."""
    tokens, end = [], 0
    for match in _TOKEN.finditer(f"{text};"):
        kind, gap, end = Kind[str(match.lastgroup)], text[end : match.start()], match.end()
        number = _number(match) if kind is Kind.NUMBER else None
        if number and (number.unit == "other" or (not number.unit and re.search(r"[a-z]-?$", gap[-2:]))):
            kind, number = Kind.NOISE, None  # 312 A, or a name such as T620
        tokens.append(Token(kind, match[0], gap, end, number))
    return _share_units(tokens)


def first(tokens: Iterable[Token], *kinds: Kind) -> Token | None:
    return next((token for token in tokens if token.kind in kinds), None)


def until(tokens: Iterable[Token], *kinds: Kind) -> list[Token]:
    return list(takewhile(lambda token: token.kind not in kinds, tokens))


def _number(match: re.Match[str]) -> Number:
    low, high = sorted((Decimal(match["low"]), Decimal(match["high"] or match["low"])))
    return Number(low, high, next((unit for unit in _SCALES if match[unit]), None), bool(match["odd"] or match["more"]))


def _share_units(tokens: list[Token]) -> list[Token]:
    """Give the bare numbers of "41, 74 and 40 °C" the unit at the list's end, and drop the commas within it."""
    shared: list[Token] = []
    for token in tokens:
        if token.number and token.number.unit:
            start = _start_of_list(shared, token)
            members = [member for member in (*shared[start:], token) if member.number]
            if len(members) > 2 or (len(members) == 2 and token.listed):
                shared[start:] = [
                    evolve(member, number=evolve(member.number, unit=token.number.unit), gap="/" if at else member.gap)
                    for at, member in enumerate(members)
                    if member.number
                ]
                continue
        shared.append(token)
    return shared


def _start_of_list(tokens: list[Token], last: Token) -> int:
    start, member = len(tokens), last
    while start:
        after_comma = tokens[start - 1].kind is Kind.COMMA and (member.listed or not member.gap.strip())
        at = start - 1 - after_comma
        number = tokens[at].number if at >= 0 else None
        if not number or number.unit or not (after_comma or member.listed):
            break
        start, member = at, tokens[at]
    return start
