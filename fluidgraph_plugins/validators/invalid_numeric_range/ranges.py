"""Advice that gives a key's valid range, and never a value."""

from fluidgraph_core import Key, Problem
from fluidgraph_core.keys import UNITS
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import sentences
from fluidgraph_core.row import Row

_RANGES = {
    "any": N_("{key} must be a finite number."),
    "positive": N_("{key} must be a number greater than 0."),
    "non_negative": N_("{key} must be a number that is 0 or greater."),
}


def range_advice(key: Key, with_limits: bool = False) -> str:
    advice = _("{key} must lie between {least:g} and {most:g}.") if with_limits else _(_RANGES[key.range])
    advice = advice.format(key=key.name, least=key.least, most=key.most)
    if key.dimension not in UNITS:
        return advice
    return sentences([advice, _("A bare number is in {unit}.").format(unit=UNITS[key.dimension][0])])


def missing(row: Row, key: Key, message: str | None = None, advice: str | None = None) -> Problem:
    message = (message or _("'{name}' has no {key}.")).format(name=row.name, key=key.name)
    return Problem(message, row.path, sentences([advice, range_advice(key)]), field=key.name)
