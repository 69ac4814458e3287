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
    alone = None if by_phase else known.surface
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
        if role == "between" and mention.phase and (other := by_phase.get(mention.phase, alone)) is not None:
            yield Doubt(text, combine(ambient, other + value - ROUNDING, None))  # the hotter phase may have no reading
