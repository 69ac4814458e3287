"""Isolation valves: a network's valve links, or a list of the links and nodes at which they sit."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path

from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, InputError, Network, default_engine
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_core.plugins import source_of
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.readers.data.sheets import Sheet, read_sheets

_NAME_COLUMNS = ("valve", "valve_id", "valve_number", "name", "id")
_MOST_ERRORS = 50


@frozen
class Valve:
    """A valve on a link, next to one of its nodes. Without a node, the link is itself the valve."""

    link: str
    node: str | None = None
    name: str | None = None

    def __str__(self) -> str:
        place = self.link if self.node is None else f"{self.link}@{self.node}"
        return f"{self.name} ({place})" if self.name else place


def valve_links(network: Network) -> list[Valve]:
    """Every valve that can be shut, control valves included."""
    return [Valve(link.id) for link in network.links if link.type not in ("pipe", "inline_pump", "check", "exchanger")]


def placed(network: Network, valves: Iterable[Valve | Sequence[str]]) -> list[Valve]:
    """Valves, or (link, node) pairs, checked against the network."""
    listed = [valve if isinstance(valve, Valve) else Valve(*map(str, valve)) for valve in valves]
    _refuse(fault for valve in listed for fault in _faults(network, valve))
    return listed


def read_valves(network: Network, path: str | PathLike[str], encoding: str | None = None) -> list[Valve]:
    """A CSV or .xlsx table with the columns `link` and `node`, such as a WNTR valve layer."""
    source = source_of(default_engine().registry, {"encoding": encoding}, Path(path))
    try:
        sheets, passed_over = read_sheets(source, lambda cell: cell.lower() in ("link", "node"))
    except InputError as refusal:
        if refusal.diagnostics[0].code == "invalid_table" and refusal.diagnostics[0].line is None:
            raise _no_header(path) from None
        raise
    for warning in passed_over:
        log.warning(warning.message)
    rows = [row for sheet in sheets for row in _rows(sheet)]
    _refuse(evolve(fault, file=str(path), line=line) for line, valve in rows for fault in _faults(network, valve))
    return [valve for _line, valve in rows]


def _rows(sheet: Sheet) -> Iterator[tuple[int, Valve]]:
    header = [cell.lower() for cell in sheet.header.cells]
    if not header.count("link") == header.count("node") == 1:
        raise _no_header(sheet.file)
    name = next((column for column in _NAME_COLUMNS if column in header), "valve")
    for line, cells in sheet.records:
        record = dict(zip(header, map(str, cells), strict=False))
        yield line, Valve(record.get("link", ""), record.get("node", ""), record.get(name) or None)


def _no_header(path: str | PathLike[str]) -> InputError:
    message = _("{path} has no valves under a header row that names 'link' and 'node' once each.").format(path=path)
    advice = _("Start the file with the line link,node and save it as CSV in UTF-8.")
    return InputError.of("invalid_valve_list", message, advice)


def _faults(network: Network, valve: Valve) -> Iterator[Diagnostic]:
    index = network.graph.link_index
    if not valve.link or valve.node == "":
        message, advice = _("A valve needs both a link and a node."), _("Fill in both, or remove the row.")
        yield Diagnostic("invalid_valve_list", "error", message, suggestion=advice)
    elif valve.link not in index:
        message = _("The network has no link '{id}'.").format(id=valve.link)
        advice = did_you_mean(nearest(valve.link, index))
        yield Diagnostic("unknown_target", "error", message, field="link", suggestion=advice)
    elif valve.node is None and network.links[index[valve.link]].type == "exchanger":
        message = _("'{id}' is an exchanger, which cannot be a valve itself.").format(id=valve.link)
        yield Diagnostic(
            "invalid_valve_list", "error", message, suggestion=_("Name the node next to which the valve sits.")
        )
    elif valve.node not in (None, (link := network.links[index[valve.link]]).start, link.end):
        message = _("Node '{node}' is not an end of link '{link}'.").format(node=valve.node, link=link.id)
        advice = _("That link joins '{start}' and '{end}'.").format(start=link.start, end=link.end)
        yield Diagnostic("unknown_endpoint", "error", message, field="node", suggestion=advice)


def _refuse(faults: Iterable[Diagnostic]) -> None:
    if found := list(islice(faults, _MOST_ERRORS + 1)):
        if len(found) > _MOST_ERRORS:
            message = _("More valves are at fault; only the first {count} are shown.").format(count=_MOST_ERRORS)
            advice = _("Check that the list belongs to this network.")
            found[-1] = Diagnostic("invalid_valve_list", "error", message, suggestion=advice)
        raise InputError(found)
