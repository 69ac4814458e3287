"""What goes out with a group: its members, and all that has lost the last of the groups that feed it."""

from collections import defaultdict
from collections.abc import Iterable

from fluidgraph_core.model.elements import Group, Link, Node
from fluidgraph_core.model.network import Network


def with_dependants(network: Network, failures: Iterable[int]) -> frozenset[int]:
    """Some failures by number, with the groups and the elements that they take out."""
    out = set(failures)
    if queue := [failure for failure in out if failure in network.graph.groups]:
        dependants = network.derived(_dependants)
        for group in queue:
            for number, causes in dependants.get(group, ()):
                if number not in out and causes <= out:
                    out.add(number)
                    queue.append(number)
    return frozenset(out)


def rated_as(network: Network, failure: int) -> Link | Node | Group | None:
    """What states a failure's rate and repair time. A valve that sticks open has none."""
    return network.elements[failure] if failure < len(network.elements) else network.graph.groups.get(failure)


def _dependants(network: Network) -> dict[int, list[tuple[int, set[int]]]]:
    """By group: what depends on it, each with the groups that must all be out."""
    graph, numbers = network.graph, network.graph.group_index
    unbuilt = {number for number, element in enumerate(network.elements) if element.proposed}
    dependants = defaultdict[int, list[tuple[int, set[int]]]](list)
    for number, group in graph.groups.items():
        members = (numbers[name] if name in numbers else network.find(name) for name in group.members)
        dependants[number] += [(member, {number}) for member in members if member not in unbuilt]
    fed = {number: element.fed_by for number, element in enumerate(network.elements) if number not in unbuilt}
    for number, names in (fed | {number: group.fed_by for number, group in graph.groups.items()}).items():
        feeders = {numbers[name] for name in names}
        for feeder in feeders:
            dependants[feeder].append((number, feeders))
    return dict(dependants)
