"""Isolation valves: a network's valve links, or a list of the links and nodes at which they sit."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from attrs import field, frozen

from fluidgraph_core import Diagnostic, InputError, Network, Situation
from fluidgraph_core.language import _
from fluidgraph_core.options import check_type, wrong_type
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.readers.data.frames import Table as Tabular
from fluidgraph_plugins.readers.data.registers import Register, opener
from fluidgraph_plugins.readers.data.valves import VALVES, not_an_end, valve_rows
from fluidgraph_plugins.reporting import Column, Table
from fluidgraph_plugins.reporting.maps import ValveSite
from fluidgraph_plugins.reporting.registers import carried_columns

_MOST_ERRORS = 50


@frozen
class Valve:
    """A valve on a link, next to one of its nodes. Without a node, the link is itself the valve."""

    link: str
    node: str | None = None
    name: str | None = None
    state: str = "open"
    operable: bool = True
    attributes: Mapping[str, str] = field(factory=dict, eq=False, repr=False)
    """The further columns of its register, such as a street."""

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Valve":
        """From a checked row of a register."""
        carried = {name: text for name, text in row.items() if name not in (*VALVES.headings, "operable")}
        return cls(
            row["link"], row.get("node"), row.get("valve"), row.get("state", "open"), row.get("operable", True), carried
        )

    def to_row(self) -> dict[str, Any]:
        row = {"valve": self.name, "link": self.link, "node": self.node}
        row |= {"state": None if self.state == "open" else self.state}
        stated: dict[str, Any] = {name: value for name, value in row.items() if value is not None}
        return stated | ({} if self.operable else {"operable": False}) | dict(self.attributes)

    def to_dict(self) -> dict[str, Any]:
        return {"link": self.link, "node": self.node, "name": self.name} | (
            {"attributes": dict(self.attributes)} if self.attributes else {}
        )

    @property
    def site(self) -> ValveSite:
        """As a map shows it."""
        return ValveSite(
            self.name or str(self), self.link, self.node, ", ".join(filter(None, self.attributes.values()))
        )

    def __str__(self) -> str:
        place = self.link if self.node is None else f"{self.link}@{self.node}"
        return f"{self.name} ({place})" if self.name else place


def valve_links(network: Network) -> list[Valve]:
    """Every valve that can be shut, control valves included."""
    return [Valve(link.id) for link in network.links if link.type not in ("pipe", "inline_pump", "check", "exchanger")]


def isolation_valves(network: Network) -> list[Valve] | None:
    """Its valves of type `valve`, and others that say that they isolate. Control valves alone say nothing."""
    links = [link for link in network.links if link.type == "valve" or link.isolates]
    return [Valve(link.id) for link in links] if any(not link.proposed for link in links) else None


def working(situation: Situation, valves: Iterable[Valve]) -> list[Valve]:
    """Those that exist and can be closed or are so. A link that the scenario builds has one at each end."""
    network, index = situation.network, situation.network.graph.link_index
    stated = (Valve(link.id) for link in network.links if link.isolates)
    found = {
        (valve.link, valve.node): valve
        for valve in (*stated, *valves)
        if not (link := network.links[index[valve.link]]).proposed
        and ((valve.operable and (valve.node or link.isolates is not False)) or link.locked_closed)
    }
    for link in (network.links[number] for number in situation.built if number < len(network.links)):
        for node in () if (link.id, None) in found else (link.start, link.end):
            found.setdefault((link.id, node), Valve(link.id, node))
    return [*found.values()]


def valve_table(
    valves: Sequence[Valve], columns: Sequence[Column], cells: Iterable[Sequence[Any]], among: Sequence[Valve] = ()
) -> Table:
    """Each valve with some cells and what its register carries. Named `valves` in a report, it is a layer of points.

    It also has the columns that those `among` carry.
    """
    place = [Column("valve", _("Valve")), Column("link", _("On link"), element="link"), Column("node", _("Next to"))]
    carried, texts = carried_columns([valve.attributes for valve in (*among, *valves)], [*place, *columns])
    rows = zip(valves, cells, texts[len(among) :], strict=True)
    return Table([*place, *columns, *carried], [(v.name or str(v), v.link, v.node or "", *c, *t) for v, c, t in rows])


def placed(network: Network, valves: Iterable[Valve | Sequence[str]]) -> list[Valve]:
    """Valves, or (link, node) pairs, checked against the network."""
    listed = [valve if isinstance(valve, Valve) else _of_pair(valve) for valve in valves]
    _refuse(fault for valve in listed for fault in _faults(network, valve))
    return listed


def read_valves(network: Network, path: Tabular, encoding: str | None = None) -> list[Valve]:
    """A file or a DataFrame with the columns `link` and `node`, such as a WNTR valve layer."""
    check_type("network", network, Network, _("Give a network, as load() returns it."))
    register, valves = Register(path, VALVES, opener(encoding)), {valve.link for valve in valve_links(network)}
    rows = [*valve_rows(register, {link.id: (link.start, link.end) for link in network.links}, valves)]
    register.close()
    return [*map(Valve.of, rows)]


def _of_pair(pair: Sequence[str]) -> Valve:
    """A text would pass for a pair of letters."""
    if isinstance(pair, str) or not (isinstance(pair, Collection) and 0 < len(pair) <= 3):
        raise wrong_type("valves", pair, _("Give each valve as a (link, node) pair."))
    return Valve.of(dict(zip(("link", "node", "valve"), map(str, pair), strict=False)))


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
