"""[STATUS] and [CONTROLS]: what is done to links at the start, and later on a condition."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any

from fluidgraph_core.language import _
from fluidgraph_plugins.readers.epanet.draft import Draft, Entry, Line, Row, starting
from fluidgraph_plugins.readers.epanet.links import setting
from fluidgraph_plugins.readers.epanet.times import DAY, seconds
from fluidgraph_plugins.readers.epanet.units import Scales


def read_status(draft: Draft, lines: Iterable[Line], scales: Scales) -> None:
    ranges = _Ranges(draft.links)
    for line in lines:
        if len(line.tokens) > 2:
            reported = len(draft.diagnostics)
            entries = [entry for entry in ranges.between(*line.tokens[:2]) if not entry.row.get("check_valve")]
            if not entries:
                draft.skip(line)
            for entry in entries:
                _set_status(draft, entry, line, 2, scales)
            del draft.diagnostics[reported + 1 :]  # a bad status is one fault, however many links it is meant for
        elif link := commanded_link(draft, line, 0):
            _set_status(draft, link, line, 1, scales)


class _Ranges:
    """The links between two ids: in numeric order if both start with a number, and else in alphabetical order."""

    def __init__(self, links: dict[str, Entry]) -> None:
        self._links = links
        self._sorted_by = cache(lambda order: sorted(links, key=order))

    def between(self, first: str, last: str) -> list[Entry]:
        order: Callable[[str], Any] = _leading_number if _leading_number(first) and _leading_number(last) else str
        names = self._sorted_by(order)
        span = slice(bisect_left(names, order(first), key=order), bisect_right(names, order(last), key=order))
        return [self._links[name] for name in names[span]]


def _leading_number(name: str) -> int:
    digits = re.match(r"[0-9]{1,18}", name)
    return int(digits[0]) if digits else 0


def _set_status(draft: Draft, entry: Entry, line: Line, column: int, scales: Scales) -> None:
    row, table = entry.row, entry.table
    status = action(draft, entry, line, column, scales)
    if table == "pipes" and not line.tokens[-1][:1].isalpha():  # EPANET passes over a number for a pipe
        return
    if status.get("state") == "closed" or (table == "inline_pumps" and status.get("setting") == 0):
        draft.amend(entry, "state", "closed", line, column)
    elif "state" in status:
        row.pop("state", None)
        if "setting" in row:
            row["regulating"] = False
        elif row.pop("speed", 1.0) != 1.0:
            message = _("OPEN runs pump '{id}' at speed 1, not at the speed stated before.").format(id=row["id"])
            advice = _("To keep that speed, write it here in place of OPEN.")
            draft.report("speed_reset", line, column, message, advice, "speed", "warning")
    elif status:
        row.pop("state", None)
        row.pop("regulating", None)
        draft.amend(entry, "speed" if table == "inline_pumps" else "setting", status["setting"], line, column)


def read_controls(draft: Draft, lines: Iterable[Line], scales: Scales) -> None:
    for line in lines:
        if is_disabled(line):
            continue
        link = commanded_link(draft, line, 1)
        command = action(draft, link, line, 2, scales) if link else {}
        condition = _condition(draft, line, scales)
        if link and command and condition:
            watched, *limit = condition
            columns = ("", "link", *command, "", "", watched, "", *limit)
            draft.add("controls", {"link": link.row["id"], **command, **condition}, line, columns)


def is_disabled(control: Line) -> bool:
    return len(control.tokens) > 6 and control.tokens[-1].upper() == "DISABLED"


def commanded_link(draft: Draft, line: Line, column: int) -> Entry | None:
    entry = draft.find(line, column, "link", draft.links)
    if entry and entry.row.get("check_valve"):
        message = _("Pipe '{id}' has a check valve, which only the flow opens and closes.").format(id=entry.row["id"])
        draft.report("syntax_error", line, column, message, _("Delete this row, or the pipe's CV."), "link")
        return None
    return entry


def action(
    draft: Draft, link: Entry, line: Line, column: int, scales: Scales, states: Collection[str] = ("OPEN", "CLOSED")
) -> Row:
    """A `state` or a `setting`; neither if it cannot be read."""
    token = "".join(line.tokens[column : column + 1])
    if not token or token[0].isalpha() or link.row.get("type") == "gpv":
        state = draft.keyword(line, column, "status", states)
        return {"state": state.lower()} if state else {}
    value = setting(draft, line, column, link.row, scales)
    return {"state": "open" if value else "closed"} if link.table == "pipes" and value >= 0 else {"setting": value}


def _condition(draft: Draft, line: Line, scales: Scales) -> Row:
    if len(line.tokens) > 4 and (timer := starting(line.tokens[4], ["TIME", "CLOCKTIME"])):
        time = seconds(draft, line, 5, "time")
        return {"time": time} if timer == "TIME" else {"clock_time": time % DAY}
    node, side = draft.find(line, 5, "node", draft.nodes), draft.keyword(line, 6, "condition", ["ABOVE", "BELOW"])
    if not (node and side):
        return {}
    measure, scale = ("pressure", scales.pressure) if node.row["type"] == "junction" else ("level", scales.length)
    return {"node": node.row["id"], f"{measure}_{side.lower()}": draft.number(line, 7, measure, scale)}
