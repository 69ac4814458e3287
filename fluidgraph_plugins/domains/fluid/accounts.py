"""A tool's reply in a few sentences. Each figure is the tool's own, in kPa or L/s."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from fluidgraph_core import AnalysisResult
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.phrases import figure, kilopascals, listing, litres_per_second, sentences
from fluidgraph_core.results import Topology
from fluidgraph_plugins.agent.domain import Exchange
from fluidgraph_plugins.reporting.analysis import case_name
from fluidgraph_plugins.reporting.display import null_text
from fluidgraph_plugins.reporting.ranking import in_service

Data = Mapping[str, Any]
ROWS = 8
_WARNINGS = _LOWEST = 3
_COUNTS = {
    "UNSUPPORTED": N_("Loads that cannot be judged: {count}."),
    "UNREACHABLE": N_("Loads cut off: {count}."),
    "LOW_PRESSURE": N_("Loads short of pressure: {count}."),
    "LOW_FLOW": N_("Loads short of flow: {count}."),
    "UNRATED": N_("Loads supplied, with no minimum pressure to be judged by: {count}."),
    "NORMAL": N_("Loads served: {count}."),
}


def account(exchange: Exchange) -> str:
    reply = exchange.reply
    if not reply["ok"]:
        return "\n".join(_bullets([problem(error) for error in reply["errors"]], len(reply["errors"]), most=50))
    tell = _TELLERS.get(exchange.call.tool)
    return "\n".join(tell(reply["data"], exchange.call.arguments)) if tell else ""


def problem(diagnostic: Data) -> str:
    text = sentences([diagnostic["message"], diagnostic["suggestion"]])
    return _("Line {line}: {problem}").format(line=diagnostic["line"], problem=text) if diagnostic["line"] else text


def warnings(exchanges: Sequence[Exchange]) -> Iterator[str]:
    found = (warning for each in exchanges[-1:] for warning in each.reply["warnings"])
    if messages := list(dict.fromkeys(each["message"] for each in found if each["code"] != "reply_shortened")):
        yield _("Warnings:")
        yield from _bullets(messages, len(messages), _WARNINGS)


def _bullets(rows: Sequence[str], total: int, most: int = ROWS) -> Iterator[str]:
    yield from (f"- {row}" for row in rows[:most])
    if total > len(rows[:most]):
        yield _("- Further ones are not shown.")


def _pressure(value: float | None) -> str:
    return null_text() if value is None else kilopascals(value)


def _flow(value: float | None) -> str:
    return null_text() if value is None else litres_per_second(value)


def _case(data: Data) -> str:
    heading = {"scenario_id": data["scenario_id"], "failed": tuple(data["failed"]), "time": data["time"]}
    return case_name(AnalysisResult(network="", topology=Topology(True, None), nodes=(), links=(), loads=(), **heading))


def _headline(data: Data) -> str:
    counts = [_(_COUNTS[status]).format(count=count) for status, count in data["status_counts"].items()]
    name = _("Scenario {scenario}.").format(scenario=_case(data))
    return sentences([name, *counts, data["topology"]["unsupported_reason"]])


def _load(load: Data) -> str:
    values = _("{id} is {status}: pressure {pressure}, flow {flow}.").format(
        id=load["load_id"], status=load["status"], pressure=_pressure(load["pressure"]), flow=_flow(load["flow"])
    )
    return sentences([values, load["reason"]])


def _network(data: Data, arguments: Data) -> Iterator[str]:
    yield _("{network} is a valid network. Nodes: {nodes}; links: {links}; sources: {sources}; loads: {loads}.").format(
        network=data["network"], **data["counts"]
    )
    lists = {
        _("Scenarios: {ids}."): [scenario["id"] for scenario in data["scenarios"]],
        _("Sources: {ids}."): data["sources"],
        _("Loads: {ids}."): data["loads"],
    }
    yield from (line.format(ids=_some(ids, 20)) for line, ids in lists.items() if ids)


def _some(ids: Sequence[str], most: int = ROWS) -> str:
    """With no count of the rest, since the list may itself be a page."""
    return _(", ").join([*ids[:most], "…"] if len(ids) > most else ids)


def _analysis(data: Data, arguments: Data) -> Iterator[str]:
    yield _headline(data)
    if arguments.get("ids") or arguments.get("table") == "nodes":
        rated = sorted(
            (node for node in data["nodes"] if node["pressure"] is not None and node["type"] not in SOURCE_TYPES),
            key=itemgetter("pressure"),
        )
        for node in data["nodes"] if arguments.get("ids") else rated[:_LOWEST]:
            yield _("- Node {id}: pressure {pressure}.").format(
                id=node["node_id"], pressure=_pressure(node["pressure"])
            )
        for link in data["links"]:
            speed = null_text() if link["velocity"] is None else f"{figure(link['velocity'], 2)} m/s"
            yield _("- Link {id} ({state}): flow {flow}, velocity {velocity}, pressure drop {drop}.").format(
                id=link["link_id"],
                state=link["state"],
                flow=_flow(link["flow"]),
                velocity=speed,
                drop=_pressure(link["pressure_drop"]),
            )
    elif "UNSUPPORTED" not in data["status_counts"]:
        is_small = sum(data["status_counts"].values()) <= ROWS
        total = sum(count for status, count in data["status_counts"].items() if is_small or not in_service(status))
        yield from _bullets(
            [_load(load) for load in data["loads"] if is_small or not in_service(load["status"])], total
        )


def _scenarios(data: Data, arguments: Data) -> Iterator[str]:
    lines = []
    for result in data["results"]:
        failing = [load["load_id"] for load in result["loads"] if not in_service(load["status"])]
        named = _("Among those not served: {ids}.").format(ids=_some(failing)) if failing else None
        lines.append(sentences([_headline(result), named if result["topology"]["supported"] else None]))
    return _bullets(lines, data["scenarios"], most=50)


def _explanation(data: Data, arguments: Data) -> Iterator[str]:
    yield sentences([f"[{data['status']}]", data["explanation"]])
    if data["min_flow"] and data["status"] == "NORMAL":
        yield _("It requires {required}, and its minimum flow is {minimum}.").format(
            required=_flow(data["required_flow"]), minimum=_flow(data["min_flow"])
        )
    if data["status"] == "LOW_PRESSURE" and data["largest_losses"]:
        losses = [f"{step['link_id']} ({kilopascals(step['loss'])})" for step in data["largest_losses"]]
        yield _("Largest losses on the way: {losses}.").format(losses=listing(losses))


def _comparison(data: Data, arguments: Data) -> Iterator[str]:
    yield _("From {before} to {after}. Loads with a worse status: {worsened}; with a better one: {improved}.").format(
        before=_case(data["before"]), after=_case(data["after"]), worsened=data["worsened"], improved=data["improved"]
    )
    lines = []
    for load in data["loads"]:
        status, pressure = load["status"], load["pressure"]
        line = _("{id}: {status_before} → {status_after}; pressure {before} → {after}; change {change}.").format(
            id=load["load_id"],
            status_before=status["before"] or null_text(),
            status_after=status["after"] or null_text(),
            before=_pressure(pressure["before"]),
            after=_pressure(pressure["after"]),
            change=("+" if (pressure["delta"] or 0) > 0 else "") + _pressure(pressure["delta"]),
        )
        lines.append(sentences([line, *load["notes"]]))
    total = len(lines) if arguments.get("ids") else data.get("left_out", {}).get("loads", {}).get("total", len(lines))
    yield from _bullets(lines, total)


def _sweep(data: Data, arguments: Data) -> Iterator[str]:
    totals = _("Failure cases examined: {examined}; harmful: {harmful_cases}; unsolved: {unsolved_cases}.")
    yield sentences([totals.format(**data), data["topology"]["unsupported_reason"]])
    if data["already_failing"]:
        yield _("Loads that fail even without them include {ids}.").format(ids=_some(data["already_failing"]))
    for case in data["cases"][: arguments.get("limit") or ROWS]:
        yield from _harm(case, " + ".join(case["failed"]))


def _harm(case: Data, ids: str) -> Iterator[str]:
    if not case["supported"]:
        yield _("- {ids}: not solved, so the harm is unknown.").format(ids=ids)
    elif case["unreachable"] or case["low_pressure"] or case["low_flow"]:
        yield _(
            "- {ids}: {unreachable} cut off, {low_pressure} short of pressure, {low_flow} short of flow; "
            "they require {flow}."
        ).format(ids=ids, flow=_flow(case["affected_flow"]), **case)
    elif case["on_storage"]:
        yield _("- {ids}: {on_storage} left on tanks alone.").format(ids=ids, **case)


def _segments(data: Data, arguments: Data) -> Iterator[str]:
    for case in data["cases"][:ROWS]:
        valves = [valve["name"] or valve["link"] for valve in case["valves"]]
        if not valves:
            yield _("No valve of the network isolates {id}.").format(id=arguments.get("element", ""))
            continue
        yield _("Close these valves: {ids}.").format(ids=_(", ").join(valves))
        yield from _harm(case, arguments.get("element", ""))


def _remedies(data: Data, arguments: Data) -> Iterator[str]:
    if data["remedies"]:
        yield _("Remedies for {load}:").format(load=data["load_id"])
    yield from (f"- {remedy['sentence']}" for remedy in data["remedies"])
    if not data["remedies"] and not in_service(data["status"]):
        yield _("No remedy was found for {load}.").format(load=data["load_id"])
    yield from data["remedy_notes"]


def _reliability(data: Data, arguments: Data) -> Iterator[str]:
    for load in data["loads"][:ROWS]:
        sets = [" + ".join(cut) for cut in load["cut_sets"] or ()]
        if sets:
            yield _("{load} loses service when any of these fails:").format(load=load["load_id"])
            yield from _bullets(sets, load.get("left_out", {}).get("cut_sets", {}).get("total", len(sets)), most=20)
        elif load["load_id"] in data["already_failing"]:
            yield _("{load} is not served even before any failure.").format(load=load["load_id"])
        else:
            yield _("No failure that was solved takes service from {load}.").format(load=load["load_id"])


_TELLERS: dict[str, Callable[[Data, Data], Iterator[str]]] = {
    "parse_network": _network,
    "analyze_scenario": _analysis,
    "analyze_all_scenarios": _scenarios,
    "explain_load": _explanation,
    "compare_scenarios": _comparison,
    "sweep_failures": _sweep,
    "sweep_segments": _segments,
    "suggest_remedies": _remedies,
    "assess_reliability": _reliability,
    "render_report": lambda data, arguments: iter([data["markdown"]]),
}
