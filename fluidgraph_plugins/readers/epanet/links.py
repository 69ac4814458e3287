"""The sections that define links or add to them."""

from collections.abc import Iterable
from sys import intern

from fluidgraph_plugins.readers.epanet.draft import UNREAD, Draft, Entry, Line, Row
from fluidgraph_plugins.readers.epanet.series import Curves
from fluidgraph_plugins.readers.epanet.units import Scales

_ENDS = ("id", "from", "to")
_VALVE = (*_ENDS, "diameter", "type", "setting", "minor_loss")
_VALVE_TYPES = ["PRV", "PSV", "PBV", "FCV", "TCV", "GPV", "PCV"]
_PIPE_STATES: dict[str, Row] = {"OPEN": {}, "CLOSED": {"state": "closed"}, "CV": {"check_valve": True}}


def read_pipes(draft: Draft, lines: Iterable[Line], scales: Scales) -> None:
    columns = (*_ENDS, "length", "diameter", scales.friction_key, "minor_loss")
    for line in lines:
        row, count = _link(draft, "pipes", line, columns).row, len(line.tokens)
        row["length"] = draft.number(line, 3, "length", scales.length)
        row["diameter"] = draft.number(line, 4, "diameter", scales.diameter)
        row[scales.friction_key] = draft.number(line, 5, "roughness", scales.friction)
        state_column = 6 if count == 7 and line.tokens[6][:1].isalpha() else 7
        if count > 6 and state_column == 7 and (minor_loss := draft.number(line, 6, "minor_loss")):
            row["minor_loss"] = minor_loss
        if count > state_column:
            row |= _PIPE_STATES[draft.keyword(line, state_column, "status", _PIPE_STATES) or "OPEN"]


def read_valves(draft: Draft, lines: Iterable[Line], scales: Scales, curves: Curves) -> None:
    for line in lines:
        entry = _link(draft, "valves", line, _VALVE)
        row = entry.row
        row["diameter"] = draft.number(line, 3, "diameter", scales.diameter)
        kind = draft.keyword(line, 4, "type", _VALVE_TYPES)
        row["type"] = kind.lower() if kind else UNREAD
        if kind == "GPV":
            curves.attach(entry, "curve", 5, scales.flow, scales.length)
        elif kind:
            row["setting"] = setting(draft, line, 5, row, scales)
        if len(line.tokens) > 6 and (minor_loss := draft.number(line, 6, "minor_loss")):
            row["minor_loss"] = minor_loss
        if kind == "PCV" and len(line.tokens) > 7 and line.tokens[7] != "*":
            curves.attach(entry, "curve", 7, 1.0, 1.0)


def setting(draft: Draft, line: Line, column: int, link: Row, scales: Scales) -> float:
    """A valve's setting or a pump's speed, wherever it is written."""
    kind = link.get("type")
    value = draft.number(line, column, "setting", scales.of_setting(kind))
    return 100.0 if kind == "pcv" and value > 100 else value


def read_pumps(draft: Draft, lines: Iterable[Line], scales: Scales, curves: Curves) -> None:
    for line in lines:
        entry = _link(draft, "inline_pumps", line, _ENDS)
        count = len(line.tokens)
        if count > 3 and not line.tokens[3][:1].isalpha():
            _old_pump(draft, entry, scales)
            continue
        if count % 2 == 0 and line.tokens[-1].upper() in ("SPEED", "PATTERN"):  # left empty by an exporter
            count -= 1
        for column in range(3, max(count, 4), 2):
            _pump_parameter(draft, entry, column, scales, curves)
        if "curve" in entry.row:
            entry.row.pop("power", None)


def _pump_parameter(draft: Draft, entry: Entry, keyword_column: int, scales: Scales, curves: Curves) -> None:
    line, column = draft.line_of(entry), keyword_column + 1
    match draft.keyword(line, keyword_column, "keyword", ["HEAD", "POWER", "SPEED", "PATTERN"]):
        case "HEAD":
            curves.attach(entry, "curve", column, scales.flow, scales.length)
        case "POWER":
            draft.amend(entry, "power", draft.number(line, column, "power", scales.power), line, column)
        case "SPEED":
            draft.amend(entry, "speed", draft.number(line, column, "speed"), line, column)
        case "PATTERN":
            draft.amend(entry, "pattern", draft.word(line, column, "pattern"), line, column)
        case _:
            draft.amend(entry, "power", UNREAD, line, keyword_column)


def _old_pump(draft: Draft, entry: Entry, scales: Scales) -> None:
    """EPANET 1 wrote bare numbers: a power; a head and its flow; or a shut-off head and two such pairs."""
    line = draft.line_of(entry)
    if len(line.tokens) == 4:
        draft.amend(entry, "power", draft.number(line, 3, "power", scales.power), line, 3)
        return
    has_shut_off = len(line.tokens) > 5
    curve = [[0.0, draft.number(line, 3, "head", scales.length)]] if has_shut_off else []
    for column in (4, 6) if has_shut_off else (3,):
        head = draft.number(line, column, "head", scales.length)
        curve.append([draft.number(line, column + 1, "flow", scales.flow), head])
    draft.amend(entry, "curve", curve, line, 3)


def read_leakage(draft: Draft, lines: Iterable[Line], scales: Scales) -> None:
    """Rows give mm², and mm² per unit of head, for every 100 units of length."""
    for line in lines:
        entry = draft.find(line, 0, "link", draft.links)
        if entry and entry.table == "pipes":
            length = entry.row["length"] / scales.length
            scale = 1e-6 * (length if length > 0 else 1.0) / 100
            draft.amend(entry, "leak_area", draft.number(line, 1, "leak_area", scale), line, 1)
            draft.amend(entry, "leak_expansion", draft.number(line, 2, "leak_expansion", scale), line, 2)


def _link(draft: Draft, table: str, line: Line, columns: tuple[str, ...]) -> Entry:
    tokens = line.tokens
    is_whole = len(tokens) > 2  # interning lets the links of a large file share the ids of its nodes
    start, end = (
        (intern(tokens[1]), intern(tokens[2])) if is_whole else (draft.word(line, 1, "from"), draft.word(line, 2, "to"))
    )
    entry = draft.add(table, {"id": tokens[0], "from": start, "to": end}, line, columns)
    draft.links.setdefault(tokens[0], entry)
    return entry
