"""The sections that define nodes or add to them."""

from collections.abc import Iterable
from sys import intern

from fluidgraph_core.language import _
from fluidgraph_plugins.readers.epanet.draft import Draft, Entry, Line, Row
from fluidgraph_plugins.readers.epanet.options import Options
from fluidgraph_plugins.readers.epanet.series import Curves
from fluidgraph_plugins.readers.epanet.units import Scales

_JUNCTION = ("id", "elevation", "demand", "pattern")
_RESERVOIR = ("id", "head", "pattern")
_TANK = ("id", "elevation", "level", "min_level", "max_level", "diameter")


def read_junctions(draft: Draft, lines: Iterable[Line], scales: Scales, usual_pattern: str | None) -> None:
    for line in lines:
        name, count = intern(line.tokens[0]), len(line.tokens)
        elevation = draft.number(line, 1, "elevation", scales.length) if count > 1 else 0.0
        row: Row = {"id": name, "type": "junction", "elevation": elevation}
        if count > 2:
            if demand := draft.number(line, 2, "demand", scales.flow):
                row["demand"] = demand
            if pattern := line.tokens[3] if count > 3 else demand and usual_pattern:
                row["pattern"] = pattern
        draft.nodes.setdefault(name, draft.add("nodes", row, line, _JUNCTION))


def read_sources(draft: Draft, lines: Iterable[Line], scales: Scales, curves: Curves) -> None:
    """In both [RESERVOIRS] and [TANKS], the length of a row says which of the two it is."""
    for line in lines:
        entry = _reservoir(draft, line, scales) if len(line.tokens) <= 3 else _tank(draft, line, scales, curves)
        draft.nodes.setdefault(line.tokens[0], entry)


def _reservoir(draft: Draft, line: Line, scales: Scales) -> Entry:
    row: Row = {"id": line.tokens[0], "type": "reservoir", "head": draft.number(line, 1, "head", scales.length)}
    if len(line.tokens) > 2:
        row["pattern"] = line.tokens[2]
    return draft.add("nodes", row, line, _RESERVOIR)


def _tank(draft: Draft, line: Line, scales: Scales, curves: Curves) -> Entry:
    row: Row = {"id": line.tokens[0], "type": "tank"}
    row |= {key: draft.number(line, column, key, scales.length) for column, key in enumerate(_TANK[1:], 1)}
    entry = draft.add("nodes", row, line, _TANK)
    if len(line.tokens) > 7 and line.tokens[7] not in ("*", ""):
        if row["diameter"]:
            curves.attach(entry, "volume_curve", 7, scales.length, scales.length**3)
        else:
            message = _("Tank '{id}' has diameter 0, so as in EPANET it never empties, whatever its volume curve.")
            advice = _("To use the curve, write any diameter above 0.")
            draft.report("unused_volume_curve", line, 5, message.format(id=row["id"]), advice, "diameter", "warning")
    if len(line.tokens) > 8 and draft.keyword(line, 8, "overflow", ["YES", "NO"]) == "YES":
        row["overflow"] = True
    return entry


def read_demands(
    draft: Draft, lines: Iterable[Line], scales: Scales, usual_pattern: str | None, options: Options
) -> None:
    """A junction's first row replaces the demand of its own row, and later ones add."""
    replaced = set()
    for line in lines:
        if line.tokens[0].upper() == "MULTIPLY" and line.tokens[0] not in draft.nodes:
            options.override("DEMAND MULTIPLIER", line, 1)
            continue
        entry, flow = _junction(draft, line), draft.number(line, 1, "demand", scales.flow)
        if entry is None:
            continue
        pattern = line.tokens[2] if len(line.tokens) > 2 else usual_pattern
        if entry.path in replaced:
            further = entry.row.setdefault("demands", [])
            path = (*entry.path, "demands", len(further))
            further.append({"flow": flow, "pattern": pattern} if pattern else {"flow": flow})
            draft.trace(path, line, 1)
            draft.trace((*path, "pattern"), line, 2)
        else:
            replaced.add(entry.path)
            entry.row.pop("pattern", None)
            draft.amend(entry, "demand", flow, line, 1)
            if pattern:
                draft.amend(entry, "pattern", pattern, line, 2)


def read_emitters(draft: Draft, lines: Iterable[Line], scales: Scales) -> None:
    for line in lines:
        entry, coefficient = _junction(draft, line), draft.number(line, 1, "emitter", scales.emitter)
        if entry:
            draft.amend(entry, "emitter", coefficient, line, 1)


def _junction(draft: Draft, line: Line) -> Entry | None:
    """The junction that a row is about. EPANET ignores such rows for tanks and reservoirs."""
    entry = draft.find(line, 0, "node", draft.nodes)
    return entry if entry and entry.row["type"] == "junction" else None
