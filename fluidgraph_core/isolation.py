"""Which elements keep supply away from each cut-off node."""

from collections import defaultdict
from typing import Literal

import numpy as np
from attrs import frozen

from fluidgraph_core.situation import Situation
from fluidgraph_core.state import LinkState, State

Cause = Literal["failed", "closed", "one_way", "tank_limit", "shut"]
_TELLING: tuple[Cause, ...] = ("failed", "closed", "shut", "tank_limit", "one_way")
MOST_BARRIERS = 200
"""Bounds the work on a long row of closed links, where every load would otherwise list all before it."""


@frozen
class Barrier:
    element: int
    cause: Cause


def barriers_of(situation: Situation, state: State) -> dict[int, tuple[Barrier, ...]]:
    """By cut-off node: the barriers on its ways to a source, the most telling first. Islands are left out.

    Zones of cut-off nodes are visited outward from the supplied network and from each stopped source.
    """
    layout, instant = situation.network.layout, situation.network.instant
    link_count, supplied = len(layout.start), state.supplied.tolist()
    joins = ((state.link_state != LinkState.CLOSED) & instant.forward & instant.backward).tolist()
    stopped = set(np.flatnonzero(situation.stopped).tolist())

    def crossing(link: int, into: int) -> tuple[Barrier, ...]:
        if link in situation.failed:
            return (Barrier(link, "failed"),)
        if not situation.in_service[link] or (link in state.commanded and state.commanded[link].state == "closed"):
            return (Barrier(link, "closed"),)
        forward, kind = layout.end[link] == into, instant.links[link]
        if not forward and (kind.check_valve or kind.type in ("check", "inline_pump", "prv", "psv")):
            return () if joins[link] else (Barrier(link, "one_way"),)
        if not (instant.forward if forward else instant.backward)[link]:
            return (Barrier(link, "tank_limit"),)
        is_shut = state.link_state[link] == LinkState.CLOSED and supplied[layout.start[link] + layout.end[link] - into]
        return (Barrier(link, "shut"),) if is_shut else ()

    zone_of, members = _zones(situation, [not fed for fed in supplied], joins, stopped)
    reaching: dict[int, dict[Barrier, None]] = defaultdict(dict)
    for node, zone in zone_of.items():
        if node in stopped:
            element = link_count + node
            reaching[zone][Barrier(element, "failed" if element in situation.failed else "closed")] = None
            continue
        for link, other in layout.neighbours[node]:
            if supplied[other]:
                reaching[zone].update(dict.fromkeys(crossing(link, node)))
    found: dict[int, tuple[Barrier, ...]] = {}
    layer = {zone: tuple(barriers) for zone, barriers in reaching.items() if zone in stopped}
    waiting = {zone: barriers for zone, barriers in reaching.items() if zone not in layer}
    while layer or waiting:
        found |= layer
        for zone, barriers in layer.items():
            for node in members[zone]:
                for link, other in layout.neighbours[node]:
                    if other in zone_of and zone_of[other] not in found:
                        beyond = waiting.setdefault(zone_of[other], {})
                        beyond.update(dict.fromkeys((*barriers, *crossing(link, other))))
        layer = {
            zone: tuple(sorted(barriers, key=lambda barrier: _TELLING.index(barrier.cause))[:MOST_BARRIERS])
            for zone, barriers in waiting.items()
        }
        waiting = {}
    return {node: found[zone] for node, zone in zone_of.items() if found.get(zone)}


def _zones(
    situation: Situation, cut_off: list[bool], joins: list[bool], stopped: set[int]
) -> tuple[dict[int, int], dict[int, list[int]]]:
    """Group the cut-off nodes that open two-way links join. A zone is known by its first node."""
    neighbours = situation.network.layout.neighbours
    zone_of: dict[int, int] = {}
    members: dict[int, list[int]] = {}
    for first in np.flatnonzero(cut_off).tolist():
        if first in zone_of:
            continue
        zone_of[first], members[first] = first, [first]
        for node in members[first] if first not in stopped else ():
            for link, other in neighbours[node]:
                if joins[link] and cut_off[other] and other not in zone_of and other not in stopped:
                    zone_of[other] = first
                    members[first].append(other)
    return zone_of, members
