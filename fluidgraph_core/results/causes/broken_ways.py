"""Which elements break the way to an exchanger, and which the way back."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fluidgraph_core.results.causes.barriers import Barrier, crossing, ranked, stoppage
from fluidgraph_core.results.solution import Solution
from fluidgraph_core.results.state import LinkState


class _Way(NamedTuple):
    """The barriers on all the shortest ways. Length is counted in barriers and exchangers."""

    length: int
    barriers: tuple[Barrier, ...]


class BrokenWays:
    """Water is driven from a pump's outlet to its inlet, or from the sources to where it can leave."""

    def __init__(self, solved: Solution) -> None:
        self._solved, network = solved, solved.network
        sources = [node for node in network.instant.sources.tolist() if network.nodes[node].type != "expansion_vessel"]
        exits = [*sources, *np.flatnonzero(network.instant.demand > 0).tolist()]
        self._drivers = [(self._ways(sources), self._ways(exits, upstream=True))] if sources else []
        for pump in network.instant.links_by_type.get("inline_pump", ()):
            inlet, outlet = network.graph.ends[pump]
            stopped = crossing(solved, pump, outlet, False)
            self._drivers.append((self._ways([outlet], stopped), self._ways([inlet], upstream=True)))

    def of(self, exchanger: int) -> tuple[tuple[Barrier, ...], tuple[Barrier, ...]]:
        """The barriers on the way to it and on the way back, the most telling first."""
        inlet, outlet = self._solved.network.graph.ends[exchanger]
        if own := crossing(self._solved, exchanger, outlet, False):
            return own, ()
        trips = [(there[inlet], back[outlet]) for there, back in self._drivers if inlet in there and outlet in back]
        trips = [trip for trip in trips if any(_is_firm(b) for way in trip for b in way.barriers)] or trips
        trips.sort(key=_length)
        # Beside the shortest trips, those count that only the scenario has broken.
        out = self._solved.situation.failed | self._solved.situation.closed
        chosen = [
            trip
            for trip in trips
            if _length(trip) == _length(trips[0])
            or all(b.element in out for way in trip for b in way.barriers if _is_firm(b))
        ]
        there, back = (ranked(b for trip in chosen for b in trip[side].barriers) for side in (0, 1))
        if any(map(_is_firm, there + back)):
            there, back = (tuple(filter(_is_firm, side)) for side in (there, back))
        return there, tuple(barrier for barrier in back if barrier not in there)

    def _ways(self, starts: Iterable[int], before: tuple[Barrier, ...] = (), upstream: bool = False) -> dict[int, _Way]:
        """By node. Pumps and exchangers are passed only forwards."""
        solved, graph = self._solved, self._solved.network.graph
        ways = {node: _Way(len(met := before + stoppage(solved, node)), met) for node in starts}
        waiting = sorted((way.length, node) for node, way in ways.items())
        while waiting:
            length, node = heapq.heappop(waiting)
            for link, other in graph.neighbours[node] if length == ways[node].length else ():
                into, kind = node if upstream else other, solved.network.links[link].type
                if kind in ("exchanger", "inline_pump") and graph.ends[link][1] != into:
                    continue
                is_shut = solved.state.link_state[link] == LinkState.CLOSED
                met = crossing(solved, link, into, is_shut) + stoppage(solved, other)
                way = _Way(length + (kind == "exchanger") + sum(map(_is_firm, met)), ways[node].barriers + met)
                known = ways.get(other)
                if known and known.length == way.length:
                    way = _Way(way.length, ranked(known.barriers + way.barriers))
                if not known or way.length < known.length or (way.length == known.length and _adds(way, known)):
                    ways[other] = way
                    heapq.heappush(waiting, (way.length, other))
        return ways


def _is_firm(barrier: Barrier) -> bool:
    """A check valve that has shut is as a rule the effect of some other barrier."""
    return barrier.cause != "shut"


def _length(trip: tuple[_Way, _Way]) -> int:
    return trip[0].length + trip[1].length


def _adds(way: _Way, known: _Way) -> bool:
    return len(way.barriers) > len(known.barriers)
