"""Advice that gives a key's valid range, and never a value."""

import math

from fluidgraph_core import Key, Problem
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import UNITS, BadValue, PastLimit
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import sentences

_RANGES = {
    "any": N_("{key} must be a finite number."),
    "positive": N_("{key} must be a number greater than 0."),
    "non_negative": N_("{key} must be a number that is 0 or greater."),
}


def range_advice(key: Key) -> str:
    unit = _("A bare number is in {unit}.").format(unit=UNITS[key.dimension][0]) if key.dimension in UNITS else None
    return sentences([_(_RANGES[key.range]).format(key=key.name), unit])


def missing(row: Row, key: Key, message: str | None = None, advice: str | None = None) -> Problem:
    message = (message or _("'{name}' has no {key}.")).format(name=row.name, key=key.name)
    return Problem(message, row.path, sentences([advice, range_advice(key)]), field=key.name)


def out_of_range(bad_value: BadValue, key: Key) -> Problem:
    """The message names neither value nor unit, since those of an .inp file are converted by now."""
    if bad_value.value is None:
        return Problem(
            _("This entry has no {key}.").format(key=key.name), bad_value.path, range_advice(key), field=key.name
        )
    if bad_value.cause is PastLimit:
        advice = _("In SI units, {key} must lie between {least:g} and {most:g}.")
    else:
        advice = _(_RANGES[key.range])
    advice = advice.format(key=key.name, least=key.least, most=key.most)
    endless = isinstance(bad_value.value, float) and not math.isfinite(bad_value.value)
    message = _("{key} is NaN or infinite.") if endless else _("{key} is out of range.")
    return Problem(message.format(key=key.name), bad_value.path, advice, {"value": bad_value.shown})
