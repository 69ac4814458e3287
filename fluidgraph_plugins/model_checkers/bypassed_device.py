from collections.abc import Iterator

from fluidgraph_core import Network, Problem, model_checker
from fluidgraph_core.language import _
from fluidgraph_core.model import START, walk
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.zones import Zones

_SHORT_WAY = 3
_MOST_LISTED = 100


@model_checker("bypassed_device", group="zones", explains=symptoms.at_itself)
def bypassed_device(network: Network) -> Iterator[Problem]:
    """Open pipes lead round a pump or a pressure regulator, from its outlet back to its inlet.

    ## Why
    The two zones are then one: the pump drives water round in a circle, or the regulator is passed by. Usually a
    boundary valve is missing or was left open, or a pipe is joined to the wrong zone. A bypass with a check valve is
    sound, and so is a pump in a closed circuit. Devices that share a way round make one finding, whose `context.way`
    lists the shortest.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 0
    B 10 2
    C 10 2
    [RESERVOIRS]
    R 120
    [PIPES]
    1 R A 300 150 120
    2 B C 300 150 120
    3 A C 300 150 120
    [VALVES]
    V A B 150 PRV 40
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 0
    B 10 2
    C 10 2
    [RESERVOIRS]
    R 120
    [PIPES]
    1 R A 300 150 120
    2 B C 300 150 120
    3 A C 300 150 120 0 CLOSED
    [VALVES]
    V A B 150 PRV 40
    [OPTIONS]
    UNITS LPS
    ```
    """
    zones, graph = network.derived(Zones), network.graph
    is_circuit = any(element.type in ("exchanger", "expansion_vessel") for element in network.elements)
    cause_of: dict[int, int] = {}
    for number in zones.devices("prv", "psv", *(() if is_circuit else ("inline_pump",))):
        if len(set(zones.sides(number))) == 1 and (way := _way_round(network, zones, *graph.ends[number])):
            cause = cause_of.get(way[len(way) // 2], number)
            cause_of |= {link: cause for link in way if link not in cause_of}
            device, names = network.links[number], [graph.link_ids[link] for link in way]
            yield Problem(
                _("Open pipes lead round {id}, so both its sides are one zone: {way}.").format(
                    id=device.id, way=listing(names, 6)
                ),
                suggestion=_("Look along that way for a boundary that should be closed, or a pipe on the wrong node."),
                context={"way": names[:_MOST_LISTED]},
                elements=[device, *(network.links[link] for link in way if len(way) <= _SHORT_WAY)],
                cause=cause,
            )


def _way_round(network: Network, zones: Zones, inlet: int, outlet: int) -> list[int]:
    """By the fewest plain links. The walk stops at the inlet, so that a short bypass costs little in a large zone."""
    is_found = False

    def passes(link: int, _node: int, other: int) -> bool:
        nonlocal is_found
        is_open = zones.plain[link] and not is_found
        is_found |= is_open and other == inlet
        return is_open

    reached, way, node = walk(network.graph.neighbours, [outlet], passes), [], inlet
    while (link := reached[node]) != START:
        way.append(link)
        node = sum(network.graph.ends[link]) - node
    return way
