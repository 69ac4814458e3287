"""The kinds of word that the reader knows, and their patterns from data/vocabulary.toml."""

import re
from enum import Enum, auto
from typing import Literal

import tomli

from fluidgraph_plugins.domains.heat.wording import DATA

Part = Literal["disconnector", "bushing", "clamp", "busbar", "terminal", "joint"]


class Kind(Enum):
    NUMBER = auto()
    COMMA = auto()
    STOP = auto()
    CLOSE = auto()
    NOISE = auto()
    """A date, a name or a quantity in another unit: its digits are no temperature."""
    # What is measured.
    AMBIENT = auto()
    SURFACE = auto()
    RISE = auto()
    GAP = auto()
    """A difference that does not say from what."""
    CHANGE = auto()
    """A difference that may be over time."""
    BETWEEN = auto()
    """A difference between phases."""
    ELSE = auto()
    """The temperature of something else, or an angle."""
    QUANTITY = auto()
    """Something that is never in degrees."""
    MEASURED = auto()
    # Where it is measured.
    PHASE = auto()
    PEER = auto()
    PART = auto()
    # Whether it is today's reading.
    NOW = auto()
    PAST = auto()
    RECENT = auto()
    """Earlier, but maybe since the last inspection."""
    FROM = auto()
    IF = auto()
    LIMIT = auto()
    BELOW = auto()
    CLIMATE = auto()
    MISSING = auto()
    TOO_HOT = auto()
    """A sign of more heat than any reading shows, such as a camera off its scale."""
    # Comparisons.
    THAN = auto()
    VERSUS = auto()
    BY = auto()


BREAKS = (Kind.COMMA, Kind.STOP)
NAMES = (Kind.AMBIENT, Kind.SURFACE, Kind.RISE, Kind.GAP, Kind.CHANGE, Kind.BETWEEN, Kind.ELSE)
PLACES = (Kind.PHASE, Kind.PEER, Kind.PART)
TIMES = (Kind.NOW, Kind.PAST, Kind.RECENT)

_TABLES = tomli.loads((DATA / "vocabulary.toml").read_text("utf-8"))


def patterns(table: str) -> dict[str, str]:
    """One pattern for each entry of a table, in the file's order."""
    return {name: _pattern(terms) for name, terms in _TABLES[table].items()}


def _pattern(terms: dict[str, list[str]]) -> str:
    english = [rf"(?<![a-z])(?:{'|'.join(terms['en'])})(?![a-z])"] if "en" in terms else []
    pattern = rf"(?:{'|'.join([*terms['zh'], *english])})"
    return re.sub(r"<([a-z]+)>", lambda name: f"(?:{_TABLES['fragments'][name[1]]})", pattern)


WORDS = patterns("words")


def says(name: str, text: str) -> bool:
    """Whether a text holds one of the words of that name."""
    return re.search(WORDS[name], text) is not None
