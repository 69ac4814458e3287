"""Pressure zones: what open pipes and plain valves join, whatever the controls do."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from fluidgraph_core import Link, Network
from fluidgraph_core.model import groups
from fluidgraph_plugins.inspection.commands import commands_of

_PLAIN = ("pipe", "valve", "tcv", "pcv")


class Zones:
    """Get them with `network.derived(Zones)`."""

    def __init__(self, network: Network) -> None:
        self._network, graph = network, network.graph
        self.commanded = {command.link for _path, command in commands_of(network)}
        """The ids of what a control or a rule acts on."""
        self.plain = [
            link.type in _PLAIN and link.state == "open" and not link.check_valve and link.id not in self.commanded
            for link in network.links
        ]
        self.members = list(groups(graph.neighbours, range(len(network.nodes)), self.passes))
        """By zone: its nodes."""
        self.of_node = [0] * len(network.nodes)
        for zone, nodes in enumerate(self.members):
            for node in nodes:
                self.of_node[node] = zone
        self.borders = [number for number, is_plain in enumerate(self.plain) if not is_plain]
        """The pumps, regulators, and links that are closed, switched or one-way."""

    def passes(self, link: int, _node: int, _other: int) -> bool:
        return self.plain[link]

    def sides(self, link: int) -> tuple[int, int]:
        start, end = self._network.graph.ends[link]
        return self.of_node[start], self.of_node[end]

    def may_open(self, link: Link) -> bool:
        return link.state == "open" or link.id in self.commanded or bool(link.standby_for or link.pattern)

    def devices(self, *types: str) -> list[int]:
        """The pumps or regulators of some types that can be at work."""
        links = self._network.links
        chosen = ((number, links[number]) for number in self.borders if links[number].type in types)
        return [k for k, link in chosen if self.may_open(link) and (link.regulating or link.id in self.commanded)]

    def reached(self, zones: Iterable[int], through: Callable[[Link], bool] = lambda link: True) -> set[int]:
        """The zones to which water can go from some, and those themselves."""
        found = set(queue := list(zones))
        for zone in queue:
            for link, other in self._ways.get(zone, ()):
                if other not in found and through(link):
                    found.add(other)
                    queue.append(other)
        return found

    @cached_property
    def _ways(self) -> dict[int, list[tuple[Link, int]]]:
        ways = defaultdict(list)
        for number in self.borders:
            link, (inlet, outlet) = self._network.links[number], self.sides(number)
            if self.may_open(link):
                ways[inlet].append((link, outlet))
                is_one_way = link.check_valve or link.type in ("inline_pump", "check")
                if not (is_one_way or (link.type in ("prv", "psv") and link.regulating)):
                    ways[outlet].append((link, inlet))
        return ways
