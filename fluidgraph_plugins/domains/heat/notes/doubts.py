"""The other ways to read a note: each number that was not graded on, in each role that it might have."""

import re
from collections.abc import Iterator
from decimal import Decimal

from fluidgraph_plugins.domains.heat.notes.mentions import Mention
from fluidgraph_plugins.domains.heat.notes.readings import ROUNDING, Doubt, Readings, combine, is_weather

_OPEN_END = Decimal("9.9")
"""How far above 80 °C a reading of "over 80 °C" is taken to reach."""
_DEGREES = re.compile("°|度|deg")
"""A small number needs one of these to pass for the ambient: 3C is a cable and 2F a floor."""


def find_doubts(every: list[Mention], used: set[Mention], ambient: Decimal | None, known: Readings) -> Iterator[Doubt]:
    if ambient is None and known.surface is not None and known.rise is not None:
        ambient = known.surface - known.rise
    by_phase = {m.phase: m.value for m in every if m.role == "surface"}
    for mention in every:
        if mention in used and not (mention.open_ended or known.problem):
            continue
        role, text, value = mention.role, mention.text, mention.value + _OPEN_END * mention.open_ended
        if role in ("rise", "gap", "change"):
            yield Doubt(text, combine(ambient, None, value))
        is_no_difference = role == "between" and known.rise is not None and value > known.rise + ROUNDING
        if role in ("surface", "unknown", "stray") or is_no_difference:
            yield Doubt(text, combine(ambient, value, None))
        if role == "unknown" and mention not in used and is_weather(value) and _DEGREES.search(text):
            yield Doubt(text, combine(value, known.surface, None))
        if role in ("between", "gap") and (cooler := _cooler_phase(mention, by_phase, known)) is not None:
            yield Doubt(text, combine(ambient, cooler + value - ROUNDING, None))


def _cooler_phase(difference: Mention, by_phase: dict[str | None, Decimal], known: Readings) -> Decimal | None:
    """The reading that a difference between phases starts from, where the hotter phase may have none of its own."""
    if difference.role == "between" and difference.phase and (difference.phase in by_phase or not by_phase):
        return by_phase.get(difference.phase, known.surface)
    if difference.role == "gap" and difference.phase not in (None, *by_phase) and difference.value != known.rise:
        return known.surface  # "its neighbour is 30 °C hotter"
    if not by_phase or None in by_phase:
        return None
    below_the_hottest = combine(known.ambient, max(by_phase.values()) - difference.value, None)
    return min(by_phase.values()) if below_the_hottest.problem or set(by_phase) == {"peer"} else None
