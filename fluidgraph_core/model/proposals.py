"""Links and nodes that are `proposed`: drawn in the file, but not there until a scenario builds them."""

from collections.abc import Collection, Mapping
from typing import Any

from fluidgraph_core.model.elements import SOURCE_TYPES, Link
from fluidgraph_core.model.network import Network

Changes = Mapping[int, Mapping[str, Any]]

_SHUT = {"state": "closed", "standby_for": ()}
_NO_DRAW = {"demand": None, "demands": (), "required_flow": None, "emitter": None, "critical": False}


def unbuilt(network: Network, changes: Changes) -> set[int]:
    """The elements that do not exist. A link that is built brings its nodes, and no link exists without them."""
    stated = {number: values["proposed"] for number, values in changes.items() if "proposed" in values}
    proposed = {number for number in network.derived(_marked) if network.elements[number].proposed}
    absent = {number for number in proposed.union(stated) if stated.get(number, True)}
    count, graph = len(network.links), network.graph
    absent -= {count + node for link in proposed - absent if link < count for node in graph.ends[link]}
    nodes = {number - count for number in absent if number >= count}
    return absent.union(link for link, ends in enumerate(graph.ends if nodes else ()) if not nodes.isdisjoint(ends))


def in_effect(network: Network, changes: Changes) -> Network:
    """The network with some changes, and with nothing flowing in what is unbuilt or locked closed."""
    if not changes:
        return network.derived(_as_written) if network.derived(_marked) else network
    return _changed(network, changes)


def _as_written(network: Network) -> Network:
    return _changed(network, {})


def _changed(network: Network, changes: Changes) -> Network:
    absent, marked = unbuilt(network, changes), network.derived(_marked)
    further: dict[int, Mapping[str, Any]] = {}
    for number in absent.union(marked):
        element = network.elements[number]
        if number in absent:
            is_switched = isinstance(element, Link) or element.type in SOURCE_TYPES
            further[number] = {**(_SHUT if is_switched else _NO_DRAW), "proposed": True}
        elif isinstance(element, Link) and element.locked_closed:
            is_unlocked = not changes.get(number, {}).keys().isdisjoint(("state", "locked_closed"))
            further[number] = {"proposed": False} | ({"locked_closed": False} if is_unlocked else _SHUT)
        elif element.proposed:
            further[number] = {"proposed": False}
    return network.changed({k: {**changes.get(k, {}), **further.get(k, {})} for k in changes.keys() | further})


def _marked(network: Network) -> Collection[int]:
    locked = (number for number, link in enumerate(network.links) if link.locked_closed)
    return {*locked, *(number for number, element in enumerate(network.elements) if element.proposed)}
