"""[TIMES], and the ways in which a time is written."""

import math
import re

from fluidgraph_core.language import _
from fluidgraph_core.suggestions import slip_in
from fluidgraph_plugins.readers.epanet.draft import UNREAD, Draft, Line, starting

DAY = 86400.0
_SECONDS = {"SEC": 1.0, "MIN": 60.0, "HOU": 3600.0, "HR": 3600.0, "DAY": DAY}
_CLOCK = re.compile(r"(\d{1,9}):(\d{1,9})(?::(\d{1,9}(?:\.\d*)?))?")
_IGNORED = ("DURA", "HYDR", "QUAL", "RULE", "MINI", "REPO", "STAT")


def read_times(draft: Draft, lines: list[Line]) -> None:
    for line in lines:
        if starting(line.tokens[0], ["PATTERN"]):
            word = draft.keyword(line, 1, "PATTERN", ["TIMESTEP", "START"])
            key = word and {"TIMESTEP": "pattern_step", "START": "pattern_start"}[word]
        elif starting(line.tokens[0], ["START"]):
            key = "clock_start"
        else:
            key = None
            if not starting(line.tokens[0], _IGNORED):
                draft.unknown_option(line, ["DURATION", "HYDRAULIC", "PATTERN", "REPORT", "START"])
        if key:
            column = next((i for i, token in enumerate(line.tokens) if not token.isalpha()), 2)
            value = seconds(draft, line, column, key)
            times = draft.tables.setdefault("times", {})
            times[key] = value % DAY if key == "clock_start" else value
            if key == "pattern_step" and value == 0:  # EPANET takes it as not stated
                del times[key]
            draft.trace(("times", key), line, column)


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
