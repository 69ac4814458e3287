"""[RULES]: IF … THEN … ELSE, one clause a row."""

from collections.abc import Iterable

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers.epanet.commands import action, commanded_link
from fluidgraph_plugins.readers.epanet.draft import UNREAD, Draft, Entry, Line, Row, starting, tidy
from fluidgraph_plugins.readers.epanet.times import HOUR, seconds
from fluidgraph_plugins.readers.epanet.units import Scales

TOLERANCE = 0.001
"""Within this many of the file's units, EPANET takes two values as equal."""

_NEXT_CLAUSES = {
    "id": ("IF",),
    "when": ("AND", "OR", "THEN"),
    "then": ("AND", "ELSE", "PRIORITY", "DISABLED", "RULE"),
    "else": ("AND", "PRIORITY", "DISABLED", "RULE"),
    "priority": ("DISABLED", "RULE"),
}
"""What may follow each part of a rule."""
_PARTS = {"IF": "when", "THEN": "then", "ELSE": "else", "PRIORITY": "priority"}
_OBJECTS = {
    **dict.fromkeys(("NODE", "JUNCTION", "RESERVOIR", "TANK"), "node"),
    **dict.fromkeys(("LINK", "PIPE", "PUMP", "VALVE"), "link"),
    "SYSTEM": "system",
}
_ATTRIBUTES = {
    "node": ("DEMAND", "HEAD", "GRADE", "LEVEL", "PRESSURE", "FILLTIME", "DRAINTIME"),
    "link": ("FLOW", "STATUS", "SETTING"),
    "system": ("DEMAND", "TIME", "CLOCKTIME"),
}
_RENAMED = {"GRADE": "head", "FILLTIME": "fill_time", "DRAINTIME": "drain_time", "CLOCKTIME": "clock_time"}
_RELATIONS = {sign: sign for sign in ("=", "<>", "<", "<=", ">", ">=")}
_RELATIONS |= {"IS": "=", "NOT": "<>", "BELOW": "<", "ABOVE": ">"}
_STATES = ("OPEN", "CLOSED", "ACTIVE")


def read_rules(draft: Draft, lines: Iterable[Line], scales: Scales) -> None:
    for block in enabled_blocks(lines):
        _read_rule(draft, block, scales)


def enabled_blocks(lines: Iterable[Line]) -> list[list[Line]]:
    """The rows of each rule that is not disabled."""
    blocks: list[list[Line]] = []
    for line in lines:
        if not blocks or line.tokens[0].upper() == "RULE":
            blocks.append([])
        blocks[-1].append(line)
    return [block for block in blocks if not any(line.tokens[0].upper() == "DISABLED" for line in block)]


def _read_rule(draft: Draft, block: list[Line], scales: Scales) -> None:
    """A rule with a faulty clause is left out, so that nothing more is said of what remains of it."""
    heading, reported = block[0], len(draft.diagnostics)
    if not _clause(draft, heading, ("RULE",)):
        return
    rule: Row = {"id": " ".join(heading.tokens[1:]) or draft.word(heading, 1, "id")}
    origins: list[tuple[tuple[str | int, ...], Line, int]] = []
    part = "id"
    for line in block[1:]:
        if not (clause := _clause(draft, line, _NEXT_CLAUSES[part])):
            return
        part = _PARTS.get(clause, part)
        if part == "priority":
            rule[part] = draft.number(line, 1, part)
            origins.append(((part,), line, 1))
            continue
        item = (_premise if part == "when" else _action)(draft, line, scales)
        items = rule.setdefault(part, [])
        origins.append(((part, len(items)), line, 0))
        origins += [((part, len(items), key), line, len(line.tokens) - 1) for key in ("value", "setting")]
        items.append(item | {"or": True} if clause == "OR" else item)
    if "then" not in rule:
        advice = _("Follow RULE with an IF row and a THEN row.")
        draft.report("invalid_rule", heading, 0, _("Rule '{id}' has no action.").format(id=rule["id"]), advice)
    if len(draft.diagnostics) == reported:
        entry = draft.add("rules", rule, heading, ("", "id"))
        for path, line, column in origins:
            draft.trace((*entry.path, *path), line, column)


def _clause(draft: Draft, line: Line, allowed: tuple[str, ...]) -> str | None:
    if clause := starting(line.tokens[0], allowed):
        return clause
    message = _("'{text}' cannot start a row at this point of a rule.").format(text=line.tokens[0])
    draft.report("invalid_rule", line, 0, message, _("Start the row with: {names}.").format(names=listing(allowed)))
    return None


def _premise(draft: Draft, line: Line, scales: Scales) -> Row:
    if not (kind := _OBJECTS.get(draft.keyword(line, 1, "object", _OBJECTS) or "")):
        return {}
    premise: Row = {}
    element: Entry | None = None
    if kind != "system":
        element = draft.find(line, 2, kind, draft.nodes if kind == "node" else draft.links)
        premise[kind] = element.row["id"] if element else UNREAD
    column = 2 if kind == "system" else 3
    word = draft.keyword(line, column, "attribute", _ATTRIBUTES[kind])
    relation = word and draft.keyword(line, column + 1, "relation", _RELATIONS)
    if not (word and relation):
        return {}
    attribute, column = _RENAMED.get(word, word.lower()), column + 2
    premise |= {"attribute": attribute, "relation": _RELATIONS[relation]}
    if attribute in ("time", "clock_time"):
        return premise | _last(draft, line, column + 1, {"value": seconds(draft, line, column, "time")})
    if attribute == "status" or (attribute == "setting" and starting(line.tokens[-1], _STATES)):
        state = draft.keyword(line, column, "status", _STATES)
        return premise | (_last(draft, line, column, {"attribute": "status", "state": state.lower()}) if state else {})
    scale = unit_of(attribute, element.row.get("type") if element else None, scales)
    tolerance = TOLERANCE if scale == HOUR else tidy(TOLERANCE * scale)  # written in hours, but compared in seconds
    return premise | _last(
        draft, line, column, {"value": draft.number(line, column, "value", scale), "tolerance": tolerance}
    )


def unit_of(attribute: str, link_type: str | None, scales: Scales) -> float:
    """The SI size of the unit in which a premise's value is written."""
    if attribute == "setting":
        return scales.of_setting(link_type)
    sizes = {"demand": scales.flow, "flow": scales.flow, "head": scales.length, "level": scales.length}
    return scales.pressure if attribute == "pressure" else sizes.get(attribute, HOUR)


def _action(draft: Draft, line: Line, scales: Scales) -> Row:
    """As in EPANET, the last word alone tells a status from a setting."""
    if len(line.tokens) != 6:
        advice = _("Write it as in THEN PUMP P1 STATUS IS OPEN, or THEN VALVE V1 SETTING IS 30.")
        draft.report("invalid_rule", line, 0, _("An action has six words."), advice)
    elif link := commanded_link(draft, line, 2):
        return {"link": link.row["id"], **action(draft, link, line, 5, scales, _STATES)}
    return {}


def _last(draft: Draft, line: Line, column: int, values: Row) -> Row:
    """Values that must end their row, since a unit or a second premise after them would be lost."""
    if len(line.tokens) > column + 1:
        message = _("'{text}' follows the end of the premise.").format(text=line.tokens[column + 1])
        advice = _("Give each premise a row of its own, with its value in the units that [OPTIONS] sets.")
        draft.report("invalid_rule", line, column + 1, message, advice)
    return values
