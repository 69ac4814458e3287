"""What must be shut for work on some elements."""

from collections.abc import Sequence

from attrs import frozen

from fluidgraph_core import Diagnostic, InputError, Situation
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES, failure_named
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.segments.boundaries import Segment
from fluidgraph_plugins.segments.sections import Sections, no_valves_known
from fluidgraph_plugins.segments.valves import Valve


@frozen
class Shutdown:
    names: list[str]
    section: Segment
    """That of all the links together. Anything else just stops, with no valve to close."""
    stopped: list[int]
    stuck: list[Valve]
    sources_inside: list[str]
    caveats: list[Diagnostic]


def shutdown_of(situation: Situation, ids: Sequence[str], known: list[Valve] | None, stuck: Sequence[str]) -> Shutdown:
    network, graph = situation.network, situation.network.graph
    # An id that a link and a node share means the link.
    numbers = [graph.link_index[id] if id in graph.link_index else failure_named(network, id) for id in ids]
    for number in numbers:
        if number < len(network.elements) and network.elements[number].proposed:
            message = _("'{id}' is only proposed, so it cannot fail.").format(id=network.elements[number].id)
            raise InputError.of("not_in_service", message, _("Build it first, in a scenario that opens it."))
    links = [number for number in numbers if number < len(network.links)]
    open_anyway = [_valve_named(name, known or []) for name in stuck]
    sections = Sections(situation, known and [valve for valve in known if valve not in open_anyway])
    section = _joined([sections.around(link) for link in links])
    stopped, inside = sorted({*section.stopped(network), *numbers}), {graph.link_ids[link] for link in section.links}
    seized = [v for v in known or () if not v.operable and v.link in inside and v not in section.shut_valves]
    caveats = [_stuck_elsewhere(valve) for valve in open_anyway if graph.link_index[valve.link] not in stopped]
    return Shutdown(
        [graph.link_ids[number] if number in links else graph.references[number] for number in numbers],
        section,
        stopped,
        list(dict.fromkeys([*open_anyway, *seized])),
        [network.nodes[node].id for node in section.nodes if network.nodes[node].type in SOURCE_TYPES],
        [*caveats, *([no_valves_known()] if known is None and links else ())],
    )


def _joined(sections: Sequence[Segment]) -> Segment:
    return Segment(
        sorted({link for each in sections for link in each.links}),
        sorted({node for each in sections for node in each.nodes}),
        list(dict.fromkeys(valve for each in sections for valve in each.valves)),
        list(dict.fromkeys(valve for each in sections for valve in each.shut_valves)),
    )


def _valve_named(name: str, valves: list[Valve]) -> Valve:
    """By its own name, as `link@node`, or by its link."""
    for spell in (lambda valve: valve.name, lambda valve: f"{valve.link}@{valve.node}", lambda valve: valve.link):
        found = list(dict.fromkeys(valve for valve in valves if spell(valve) == name))
        if len(found) == 1:
            return found[0]
        if found:
            message = _("'{name}' could mean several valves.").format(name=name)
            advice = _("Name one by its link and node, such as {link}@{node}.")
            raise InputError.of("ambiguous_target", message, advice.format(link=found[0].link, node=found[0].node))
    near = nearest(name, (valve.name or valve.link for valve in valves))
    hint = did_you_mean(near) if valves else no_valves_known().suggestion
    raise InputError.of("unknown_target", _("There is no isolation valve '{name}'.").format(name=name), hint)


def _stuck_elsewhere(valve: Valve) -> Diagnostic:
    message = _("The stuck valve {valve} need not close for this repair, so it changes nothing.")
    return Diagnostic("stuck_valve_unused", "warning", message.format(valve=valve))
