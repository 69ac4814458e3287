"""What must be shut to work on one link."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from fluidgraph_core import Diagnostic, Engine, Network, Situation
from fluidgraph_core.language import N_, _
from fluidgraph_plugins.segments.boundaries import Segment, segments_of
from fluidgraph_plugins.segments.valves import Valve, isolation_valves, placed, read_valves, working
from fluidgraph_plugins.studies import Options, option

Valves = Iterable[Valve | Sequence[str]] | None
"""Valves or (link, node) pairs. With None, the network's register serves, or else its valve links."""


@frozen(slots=False)
class ValvesOption(Options):
    valves: Valves = option(
        "A CSV or .xlsx table of the isolation valves, by link and node. By default the file's own.",
        None,
        takes="table",
        read=read_valves,
        label=N_("Isolation valves"),
    )

    def __attrs_post_init__(self) -> None:
        if isinstance(self.valves, Iterator):  # it is read more than once
            object.__setattr__(self, "valves", [*self.valves])

    def applied_to(self, network: Network, engine: Engine) -> Network:
        """A closed valve closes its link. The list takes the place of any register that the network names."""
        network = super().applied_to(network, engine)
        if self.valves is None:
            return network
        before, now = (
            {valve.link for valve in known_valves(network, valves) or () if valve.state == "closed"}
            for valves in (None, self.valves)
        )
        changes = {network.graph.link_index[link]: {"locked_closed": link in now} for link in sorted(before ^ now)}
        written = (network.origin or network).changed(changes)
        if not (changes and network.origin):
            return written if changes else network
        return engine.reach(written, network.at)


def known_valves(network: Network, valves: Valves) -> list[Valve] | None:
    """None where nothing says where the isolation valves are. Control valves alone do not."""
    if valves is None and network.options.valves is not None:
        return [*map(Valve.of, network.options.valves)]
    return isolation_valves(network) if valves is None else placed(network, valves)


def no_valves_known() -> Diagnostic:
    message = _("No isolation valves are known, so a link is taken out alone. A real repair may shut off more.")
    advice = _("List the valves in a CSV file with the columns link and node.")
    return Diagnostic("no_isolation_valves", "warning", message, suggestion=advice)


class Sections:
    """Without valves, each link is taken out alone."""

    def __init__(self, situation: Situation, valves: Sequence[Valve] | None) -> None:
        self._network, self._graph, self._known = situation.network, situation.network.graph, valves is not None
        segments = [] if valves is None else segments_of(situation, valves)
        self._of_link = {link: segment for segment in segments for link in segment.links}
        self._of_node = {node: segment for segment in segments for node in segment.nodes}
        self._seated = {(valve.link, valve.node): valve for valve in working(situation, valves or ())}
        self._stopped: dict[int, tuple[int, ...]] = {}

    @property
    def valves(self) -> list[Valve]:
        """Those that can be closed."""
        return [*self._seated.values()]

    def segment_of(self, link: int) -> int | None:
        """The first link of its segment. A link that is a valve, or is shut, lies in none."""
        return self._of_link[link].links[0] if link in self._of_link else None

    def stopped_beside(self, valve: Valve) -> set[int]:
        """What stops if the segments on both its sides are shut."""
        link = self._graph.link_index[valve.link]
        nodes = self._graph.ends[link] if valve.node is None else [self._graph.node_index[valve.node]]
        sides = [self._of_node[node] for node in nodes] + ([self._of_link[link]] if link in self._of_link else [])
        return {element for side in sides for element in side.stopped(self._network)}

    def stopped_for(self, link: int) -> tuple[int, ...]:
        """The elements that carry nothing meanwhile. The links of a segment share one answer."""
        first = self._of_link[link].links[0] if link in self._of_link else link
        if first not in self._stopped:
            self._stopped[first] = tuple(self.around(first).stopped(self._network))
        return self._stopped[first]

    def around(self, link: int) -> Segment:
        """A link that is a valve, or is shut, lies in no segment. It takes those at its ends, unless valved there."""
        if link in self._of_link or not self._known or self._network.links[link].proposed:
            return self._of_link.get(link) or Segment(links=[link])
        name, ends = self._graph.link_ids[link], self._graph.ends[link]
        own = {node: self._seated.get((name, self._graph.node_ids[node])) for node in ends}
        sides = {id(self._of_node[node]): self._of_node[node] for node, valve in own.items() if not valve}.values()

        def outer(valves: Iterable[Valve]) -> list[Valve]:
            return [valve for valve, count in Counter(valves).items() if count == 1 and valve.link != name]

        return Segment(
            sorted({link}.union(*(side.links for side in sides))),
            sorted(node for side in sides for node in side.nodes),
            [*outer(valve for side in sides for valve in side.valves), *filter(None, own.values())],
            outer(valve for side in sides for valve in side.shut_valves),
        )
