"""A tool's reply in a few lines: its totals, then its worst rows. Each figure is the tool's own, in everyday units."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from fluidgraph_core.language import N_, _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.units import figure, kilopascals, litres_per_second
from fluidgraph_plugins.agent.domain import Exchange
from fluidgraph_plugins.clock import time_text
from fluidgraph_plugins.reporting.display import null_text
from fluidgraph_plugins.reporting.ranking import in_service

Data = Mapping[str, Any]
ROWS = 8
_WARNINGS = 3


def _some(ids: Sequence[Any]) -> str:
    """With no count of the rest, since the list may itself be a page."""
    return _(", ").join([*map(_name, ids[:20]), *["…"] * (len(ids) > 20)])


def _name(item: Any) -> str:
    if isinstance(item, Mapping):
        return next((_name(item[key]) for key in _NAMES if item.get(key)), "")
    return " + ".join(item) if isinstance(item, list) else str(item)


def _hours(seconds: float) -> str:
    return f"{figure(seconds / 3600, 2, trim=True)} h"


def _counts(counts: Data) -> str:
    return listing([f"{_(name)} {count}" for name, count in counts.items() if count])


def _yes_or_no(holds: bool) -> str:
    return _("yes") if holds else _("no")


_NAMES = ("load_id", "node_id", "link_id", "scenario_id", "id", "name", "link", "failed")
_CONTENTS = {"scenarios": N_("Scenarios"), "sources": N_("Sources"), "loads": N_("Loads")}
_LISTS = ("results", "comparisons", "cases", "hydrants", "remedies", "loads", "nodes", "links", "tanks")
_FIELDS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "status": ("{value}", str),
    "status_counts": (N_("loads: {value}"), _counts),
    "pressure": (N_("pressure {value}"), kilopascals),
    "flow": (N_("flow {value}"), litres_per_second),
    "min_flow": (N_("the minimum flow is {value}"), litres_per_second),
    "velocity": (N_("velocity {value}"), lambda speed: f"{figure(speed, 2)} m/s"),
    "loss": (N_("loss {value}"), kilopascals),
    "state": ("{value}", str),
    "harmful_cases": (N_("harmful cases: {value}"), str),
    "unsolved_cases": (N_("unsolved cases, whose harm is unknown: {value}"), str),
    "already_failing": (N_("failing already: {value}"), _some),
    "unjudged": (N_("not judged, since they fail in normal running: {value}"), _some),
    "valves": (N_("close these valves: {value}"), _some),
    "loads_inside": (N_("off, inside the section: {value}"), _some),
    "unreachable": (N_("{value} cut off"), str),
    "low_pressure": (N_("{value} short of pressure"), str),
    "low_flow": (N_("{value} short of flow"), str),
    "worsened": (N_("{value} worse off"), str),
    "on_storage": (N_("{value} left on tanks alone"), str),
    "first_harm": (N_("first harm after {value}"), _hours),
    "first_out": (N_("out from {value}"), time_text),
    "empty_at": (N_("empty at {value}"), time_text),
    "undelivered_volume": (N_("{value} undelivered"), lambda volume: f"{figure(volume, 1)} m³"),
    "safe_duration": (N_("safe outside the section for {value}"), _hours),
    "n_plus_1_counts": (N_("loads with N+1: {value}"), _counts),
    "n_plus_1": ("N+1: {value}", _yes_or_no),
    "cut_sets": (N_("it loses service when any of these fails: {value}"), _some),
    "available_flow": (N_("available flow {value}"), litres_per_second),
    "passes": (N_("passes: {value}"), _yes_or_no),
}
_NEVER = {"first_harm": N_("no harm was found"), "safe_duration": N_("no limit on its length was found")}
_ALWAYS_TOLD = ("harmful_cases", "first_harm", "safe_duration", "n_plus_1", "available_flow", "passes")
"""Of other fields, a zero, a no or an empty list goes unsaid."""


def account(exchange: Exchange) -> str:
    reply, arguments = exchange.reply, exchange.call.arguments
    if not reply["ok"]:
        return "\n".join(_bullets([problem(error) for error in reply["errors"]], most=50))
    data = reply["data"]
    if "counts" in data:
        lists = (f"{_(title)}: {_some(data[key])}." for key, title in _CONTENTS.items() if data[key])
        return "\n".join([_("{network} is a valid network.").format(network=data["network"]), *lists])
    if "markdown" in data:
        return str(data["markdown"])
    if "load_id" in data and "explanation" in data:
        return sentences([f"[{data['status']}]", data["explanation"], _line({"min_flow": data["min_flow"]})])
    rows = [line for key in _LISTS for row in _chosen(data, key, arguments) if (line := _line(row))]
    totals = {key: value for key, value in data.items() if key != "passes"}  # the figures say more than that verdict
    lines = [_line(totals), *_bullets(rows, arguments.get("limit") or ROWS), *data.get("remedy_notes", ())]
    return "\n".join(lines).strip()


def problem(diagnostic: Data) -> str:
    text = sentences([diagnostic["message"], diagnostic["suggestion"]])
    return _("Line {line}: {problem}").format(line=diagnostic["line"], problem=text) if diagnostic["line"] else text


def warnings(exchanges: Sequence[Exchange]) -> list[str]:
    found = (warning for each in exchanges[-1:] for warning in each.reply["warnings"])
    messages = list(dict.fromkeys(each["message"] for each in found if each["code"] != "reply_shortened"))
    return [_("Warnings:"), *_bullets(messages, _WARNINGS)] if messages else []


def _bullets(rows: Sequence[str], most: int) -> list[str]:
    return [*(f"- {row}" for row in rows[:most]), *[_("- Further ones are not shown.")] * (len(rows) > most)]


def by_pressure(data: Data) -> list[Data]:
    nodes = (row for row in data.get("nodes", ()) if row["pressure"] is not None and row["type"] not in SOURCE_TYPES)
    return sorted(nodes, key=lambda row: row["pressure"])


def _chosen(data: Data, key: str, arguments: Data) -> list[Data]:
    rows = [row for row in data.get(key) or () if isinstance(row, Mapping)]
    if arguments.get("ids") or key not in ("loads", "nodes", "links"):
        return rows
    if key == arguments.get("table"):
        return by_pressure(data)
    is_small = len(rows) <= ROWS and key not in data.get("left_out", ())
    served = [row for row in rows if isinstance(row.get("status"), str) and in_service(row["status"])]
    return [row for row in rows if key == "loads" and (is_small or row not in served)]


def _line(row: Data) -> str:
    """A row's name and fields, and the sentences that it carries."""
    name = " → ".join(_case(row[side]) for side in ("before", "after") if side in row) or _case(row)
    verdicts = (row.get("supported"), row.get("safe_duration_supported"), row.get("topology", {}).get("supported"))
    is_unsolved = False in verdicts
    keys = [key for key in _FIELDS if key in row and not (is_unsolved and row[key] is None)]
    facts = "; ".join(fact for key in keys for fact in _facts(key, row[key], "network" in row))
    outlook = row.get("outlook") or {}
    said = [
        _("It was not solved, so the harm is unknown.") if is_unsolved else None,
        _("Later these go out: {ids}.").format(ids=_some(outlook["loads"])) if outlook.get("loads") else None,
        row.get("topology", {}).get("unsupported_reason"),
        *(row.get(key) for key in ("reason", "sentence", "explanation")),
        *(row.get("notes", ()) if "load_id" in row else ()),
    ]
    heading = (f"{name}: {facts}." if name else f"{facts[0].upper()}{facts[1:]}.") if facts else None
    return sentences([heading or (f"{name}:" if name and (any(said) or "network" in row) else None), *said])


def _case(row: Data) -> str:
    name = "" if "valves" in row and "network" not in row else _name(row)  # a segment is known by its valves
    if name and name == row.get("scenario_id") and row.get("time"):
        name = _("{scenario} at {time}").format(scenario=name, time=time_text(row["time"]))
    if "scenario_id" in row and row.get("failed"):
        return _("{scenario} ({ids} failed)").format(scenario=name, ids=_some(row["failed"]))
    return name


def _facts(key: str, value: Any, is_total: bool) -> Iterator[str]:
    form, spell = _FIELDS[key]

    def shown(each: Any) -> str:
        return null_text() if each is None else str(spell(each))

    if isinstance(value, Mapping) and "before" in value:
        yield _(form).format(value=f"{shown(value['before'])} → {shown(value['after'])}")
        if delta := value.get("delta"):
            yield _("change {value}").format(value="+" * (delta > 0) + shown(delta))
    elif key in _NEVER and value is None:
        yield _(_NEVER[key])
    elif value or (key in ("pressure", "flow") and not is_total) or (value is not None and key in _ALWAYS_TOLD):
        yield _(form).format(value=shown(value))
