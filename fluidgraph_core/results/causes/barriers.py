"""Which elements keep supply away from each cut-off node."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from fluidgraph_core.model import groups
from fluidgraph_core.results.solution import Solution
from fluidgraph_core.results.state import LinkState

Cause = Literal["failed", "closed", "shut", "tank_limit", "one_way"]
_TELLING: tuple[Cause, ...] = ("failed", "closed", "shut", "tank_limit", "one_way")
MOST_BARRIERS = 200
"""Bounds the work on a long row of closed links, where every load would otherwise list all before it."""
_SUPPLIED = -1


class Barrier(NamedTuple):
    element: int
    cause: Cause


def barriers_of(solved: Solution) -> dict[int, tuple[Barrier, ...]]:
    """By cut-off node: the barriers on its ways to a source, the most telling first. Islands are left out."""
    graph = solved.network.graph
    zone_of = _zones(solved)
    exits: dict[int, list[tuple[int, tuple[Barrier, ...]]]] = defaultdict(list)
    for node, zone in zone_of.items():
        for link, other in () if solved.stopped[node] else graph.neighbours[node]:
            if (origin := zone_of.get(other, _SUPPLIED)) != zone:
                exits[origin].append((zone, crossing(solved, link, node, origin == _SUPPLIED)))

    # Outward from the supplied network and from each stopped source, a zone inherits what stands before it.
    layer: dict[int, tuple[Barrier, ...]] = {_SUPPLIED: ()}
    for node in np.flatnonzero(solved.stopped).tolist():
        layer[node] = stoppage(solved, node)
    nearest: dict[int, tuple[Barrier, ...]] = {}
    while layer:
        nearest |= layer
        beyond: dict[int, list[Barrier]] = defaultdict(list)
        for origin, barriers in layer.items():
            for zone, crossed in exits[origin]:
                if zone not in nearest:
                    beyond[zone] += barriers + crossed
        layer = {zone: ranked(barriers) for zone, barriers in beyond.items()}

    # A neighbour with barriers of its own offers a further way in.
    found = {zone: list(barriers) for zone, barriers in nearest.items()}
    for origin, barriers in nearest.items():
        shared = {barrier.element for _, crossed in exits[origin] for barrier in crossed}
        own = {barrier for barrier in barriers if barrier.element not in shared}
        for zone, crossed in exits[origin]:
            if not own.issubset(nearest[zone]):
                found[zone] += barriers + crossed
    telling = {zone: ranked(barriers) for zone, barriers in found.items() if barriers}
    return {node: telling[zone] for node, zone in zone_of.items() if zone in telling}


def ranked(barriers: Iterable[Barrier]) -> tuple[Barrier, ...]:
    return tuple(sorted(dict.fromkeys(barriers), key=lambda barrier: _TELLING.index(barrier.cause))[:MOST_BARRIERS])


def stoppage(solved: Solution, node: int) -> tuple[Barrier, ...]:
    """A source that does not run is a barrier itself."""
    situation, element = solved.situation, len(solved.network.links) + node
    return (Barrier(element, "failed" if element in situation.failed else "closed"),) if solved.stopped[node] else ()


def crossing(solved: Solution, link: int, into: int, from_supply: bool) -> tuple[Barrier, ...]:
    """What stops water on its way through a link into a node, if anything."""
    situation, instant = solved.situation, solved.network.instant
    now, forward = solved.state.commanded.get(link, instant.links[link]), solved.network.graph.end[link] == into
    if link in situation.failed:
        return (Barrier(link, "failed"),)
    if link in situation.closed or not now.is_on:
        return (Barrier(link, "closed"),)
    is_regulator = now.type in ("prv", "psv") and now.regulating
    if not forward and (now.check_valve or is_regulator or now.type in ("check", "inline_pump")):
        return (Barrier(link, "one_way"),)
    if not (instant.forward if forward else instant.backward)[link]:
        return (Barrier(link, "tank_limit"),)
    return (Barrier(link, "shut"),) if from_supply else ()


def _zones(solved: Solution) -> dict[int, int]:
    """Group the cut-off nodes that open two-way links join. A zone is known by its first node."""
    state, instant, neighbours = solved.state, solved.network.instant, solved.network.graph.neighbours
    joins = ((state.link_state != LinkState.CLOSED) & instant.forward & instant.backward).tolist()
    joinable = (~state.supplied & ~solved.stopped).tolist()
    cut_off = np.flatnonzero(~state.supplied).tolist()
    zones = groups(neighbours, cut_off, lambda link, node, other: joins[link] and joinable[node] and joinable[other])
    return {node: next(iter(zone)) for zone in zones for node in zone}
