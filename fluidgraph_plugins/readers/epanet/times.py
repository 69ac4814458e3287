"""[TIMES], and the ways in which a time is written."""

import math
import re
from collections.abc import Iterable

from fluidgraph_core.language import _
from fluidgraph_plugins.advice import slip_in
from fluidgraph_plugins.readers.epanet.draft import UNREAD, Draft, Line, starting

HOUR, DAY = 3600.0, 86400.0
KEYS = {
    "DURATION": "duration",
    "HYDRAULIC TIMESTEP": "hydraulic_step",
    "PATTERN TIMESTEP": "pattern_step",
    "PATTERN START": "pattern_start",
    "REPORT TIMESTEP": "report_step",
    "RULE TIMESTEP": "rule_step",
    "START CLOCKTIME": "clock_start",
}
_IGNORED = ("QUALITY", "MINIMUM", "STATISTIC")
_BY_FIRST_WORD = {name.split()[0]: name for name in KEYS}
_SECONDS = {"SEC": 1.0, "MIN": 60.0, "HOU": HOUR, "HR": HOUR, "DAY": DAY}
_CLOCK = re.compile(r"(\d{1,9}):(\d{1,9})(?::(\d{1,9}(?:\.\d*)?))?")


def read_times(draft: Draft, lines: Iterable[Line]) -> None:
    times = {}
    for line in lines:
        if key := KEYS.get(name_of(draft, line)):
            column = next((i for i, token in enumerate(line.tokens) if not token.isalpha()), 1 + (key != "duration"))
            value = seconds(draft, line, column, key)
            times[key] = value % DAY if key == "clock_start" else value
            draft.trace(("times", key), line, column)
    if times.get("report_step") == 0:
        times["report_step"] = times.get("pattern_step", 0)
    # EPANET takes 0 as not stated. A duration is always given, so that the times do not seem to be lost.
    draft.tables["times"] = {"duration": 0.0} | {key: value for key, value in times.items() if value != 0}


def name_of(draft: Draft, line: Line) -> str:
    """The setting that a row states, spelt in full."""
    first = starting(line.tokens[0], [*_BY_FIRST_WORD, *_IGNORED])
    if first is None:
        draft.unknown_option(line, _BY_FIRST_WORD)
    elif first in ("PATTERN", "REPORT"):
        return f"{first} {draft.keyword(line, 1, first, ['TIMESTEP', 'START'])}"
    return _BY_FIRST_WORD.get(first or "", "")


def seconds(draft: Draft, line: Line, column: int, key: str) -> float:
    """A time in decimal hours or h:mm[:ss], with the unit or the AM or PM that may follow, in whole seconds."""
    if (token := draft.word(line, column, key)) is UNREAD:
        return math.nan
    unit = "".join(line.tokens[column + 1 : column + 2]).upper()
    value = _seconds(token, unit)
    if 0 <= value < 1e12 and "_" not in token:
        return float(math.floor(value + 0.5))
    text = " ".join(line.tokens[column : column + 2])
    advice = slip_in(text) or _("Write hours as 6.5 or 6:30, a time of day as 6:30 PM, or add SEC, MIN or DAYS.")
    if unit in ("AM", "PM") and _seconds(token, "") >= 13 * HOUR:
        advice = _("With AM or PM the hour is at most 12. Write 2:00 PM, or 14:00 alone.")
    draft.report("syntax_error", line, column, _("'{time}' is not a time.").format(time=text), advice, key)
    return math.nan


def _seconds(token: str, unit: str) -> float:
    clock = _CLOCK.fullmatch(token)
    try:
        hours = int(clock[1]) + int(clock[2]) / 60 + float(clock[3] or 0) / 3600 if clock else float(token)
    except ValueError:
        return math.nan
    if unit in ("AM", "PM"):
        return 3600 * (hours % 12 + 12 * (unit == "PM")) if 0 <= hours < 13 else math.nan
    size = _SECONDS.get(starting(unit or "HOU", _SECONDS) or "", math.nan)
    return hours * size if size == 3600 or not clock else math.nan
