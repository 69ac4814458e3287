"""Isolation valves: a network's valve links, or a list of the links and nodes at which they sit."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from attrs import frozen

from fluidgraph_core import Diagnostic, InputError, Network
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.registers import Register, opener
from fluidgraph_plugins.readers.data.valves import VALVES, not_an_end, valve_rows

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


def read_valves(network: Network, path: Table, encoding: str | None = None) -> list[Valve]:
    """A file or a DataFrame with the columns `link` and `node`, such as a WNTR valve layer."""
    register = Register(path, VALVES, opener(encoding))
    rows = [*valve_rows(register, {link.id: (link.start, link.end) for link in network.links})]
    register.close()
    return [Valve(row["link"], row["node"], row.get("valve")) for row in rows]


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
        message, advice = not_an_end(valve.node, link.id, link.start, link.end)
        yield Diagnostic("unknown_endpoint", "error", message, field="node", suggestion=advice)


def _refuse(faults: Iterable[Diagnostic]) -> None:
    if found := list(islice(faults, _MOST_ERRORS + 1)):
        if len(found) > _MOST_ERRORS:
            message = _("More valves are at fault; only the first {count} are shown.").format(count=_MOST_ERRORS)
            advice = _("Check that the list belongs to this network.")
            found[-1] = Diagnostic("invalid_valve_list", "error", message, suggestion=advice)
        raise InputError(found)
