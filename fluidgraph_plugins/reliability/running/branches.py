"""An exchanger's own branch: the valves and pipes that carry its water alone, and so count as the exchanger itself."""

import numpy as np
from attrs import Factory, define

from fluidgraph_core import Network, Situation
from fluidgraph_core.arrays import Ints
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_plugins.outages.candidates import candidates_of


def branch_owners(situation: Situation, loads: Ints) -> Ints:
    """By failure number: the place among `loads` of the exchanger whose branch the link or node is in, or -1.

    One more -1 at the end serves the padding of a table of failures. What the scenario has out still counts as a way,
    or the last stretch of a ring that it opens would pass for one coil's own.
    """
    network, graph = situation.network, situation.network.graph
    owners = np.full(len(graph.references) + 1, -1)
    if not len(graph.exchangers):
        return owners
    ways = {*candidates_of(situation, situation.in_service).tolist(), *situation.out_of_service}
    pipework = _Pipework(network, loads, [link for link in sorted(ways) if link < len(network.links)])
    for place, exchanger in enumerate(graph.exchangers.tolist(), len(graph.drawing(loads))):
        owners[[exchanger, *pipework.beside(exchanger)]] = place
    owners[list(graph.stuck_open)] = owners[list(graph.stuck_open.values())]
    return owners


@define
class _Run:
    """Valves and pipes that water enters and leaves at two nodes alone."""

    elements: list[int] = Factory(list)


class _Pipework:
    """The valves and pipes, with dead ends taken off, and those in series or side by side joined into runs."""

    def __init__(self, network: Network, loads: Ints, links: list[int]) -> None:
        self._network, count = network, len(network.nodes)
        self._runs: list[dict[int, _Run]] = [{} for _node in range(count)]
        """By node, and by the node at their other end."""
        self._equipment: list[list[int]] = [[] for _node in range(count)]
        """By node: its pumps and exchangers."""
        self._held = [[len(network.links) + node] for node in range(count)]
        """By node: itself, and the dead ends that hang from it."""
        self._open_ended = set(network.graph.drawing(loads).tolist()).union(
            number
            for number, node in enumerate(network.nodes)
            if node.type in SOURCE_TYPES or node.emitter or node.demand or node.demands
        )
        for link in links:
            start, end = network.graph.ends[link]
            if network.links[link].type in ("exchanger", "inline_pump"):
                self._equipment[start].append(link)
                self._equipment[end].append(link)
            else:
                self._join(start, end, [link])
        waiting = list(range(count))
        while waiting:
            waiting += self._reduce(waiting.pop())

    def beside(self, exchanger: int) -> list[int]:
        """The elements of its branch. One that is in series with another load has none."""
        graph, found = self._network.graph, []
        for node in graph.ends[exchanger]:
            far = node
            if self._is_joint(node) and self._runs[node]:
                [(far, run)] = self._runs[node].items()
                found += [*self._held[node], *run.elements]
            elif self._is_joint(node):
                found += self._held[node]
            others = (link for link in self._equipment[far] if link != exchanger)
            if self._is_joint(far) and any(link in graph.exchangers for link in others):
                return []
        return found

    def _is_joint(self, node: int) -> bool:
        """Whether all that enters it by one way leaves by one other."""
        return node not in self._open_ended and len(self._runs[node]) + len(self._equipment[node]) == 2

    def _join(self, start: int, end: int, elements: list[int]) -> None:
        run = self._runs[end][start] = self._runs[start].setdefault(end, _Run())
        run.elements = _united([run.elements, elements])

    def _reduce(self, node: int) -> list[int]:
        """Take out a dead end or a joint between two runs. Returns the nodes that this touches."""
        runs = self._runs[node]
        if node in self._open_ended or self._equipment[node] or len(runs) not in (1, 2):
            return []
        ends, elements = list(runs), _united([self._held[node], *(run.elements for run in runs.values())])
        for end in ends:
            del self._runs[end][node]
        runs.clear()
        if len(ends) == 2:
            self._join(ends[0], ends[1], elements)
        else:
            self._held[ends[0]] = _united([self._held[ends[0]], elements])
        return ends


def _united(lists: list[list[int]]) -> list[int]:
    """The longest takes in the others, so that a long chain is not copied at every link."""
    longest, *others = sorted(lists, key=len, reverse=True)
    longest.extend(element for other in others for element in other)
    return longest
