"""What can fail, how often, and what its repair takes out of service."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from fluidgraph_core import Network, Node
from fluidgraph_core.language import _
from fluidgraph_core.model import Group
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.clock import YEAR, duration_of
from fluidgraph_plugins.reliability.renewal.consequences import Repair
from fluidgraph_plugins.segments.sections import Sections

Kind = Literal["link", "source", "group"]


class Failure(NamedTuple):
    element: int
    id: str
    kind: Kind
    per_year: float | None
    repair: Repair | None
    """None where no repair time is known."""


def failures_of(network: Network, sections: Sections, otherwise: int | None) -> list[Failure]:
    """Every link that exists, and each source and group with a rate. `otherwise` is the repair time where none is."""
    graph, links, found = network.graph, len(network.links), []
    kinds: dict[int, Kind] = dict.fromkeys(range(links), "link")
    kinds |= dict.fromkeys((links + network.instant.sources).tolist(), "source")
    kinds |= dict.fromkeys(graph.groups, "group")

    @cache
    def repair_of(element: int, seconds: int) -> Repair:
        return Repair(sections.stopped_for(element) if kinds[element] == "link" else (element,), seconds)

    for number, kind in kinds.items():
        part = graph.groups[number] if kind == "group" else network.elements[number]
        if getattr(part, "proposed", False) or (kind != "link" and part.failure_rate is None):
            continue
        segment, seconds = sections.segment_of(number), whole_seconds(part.repair_time) or otherwise
        repair = repair_of(number if segment is None else segment, seconds) if seconds else None
        per_year = None if part.failure_rate is None else part.failure_rate * YEAR
        found.append(Failure(number, part.id if kind == "link" else graph.references[number], kind, per_year, repair))
    return found


def unrated_parts(network: Network) -> tuple[str, ...]:
    """The sources and groups that have no failure rate."""
    sources = (network.nodes[number] for number in network.instant.sources.tolist())
    parts: list[Node | Group] = [*(node for node in sources if not node.proposed), *network.groups]
    return tuple(part.id for part in parts if part.failure_rate is None)


def never_failing(ids: Sequence[str]) -> list[str]:
    """As an assumption."""
    return [_("Taken never to fail, as they have no failure rate: {ids}.").format(ids=listing(ids))] if ids else []


def whole_seconds(repair_time: float | None) -> int | None:
    return duration_of(math.ceil(repair_time)) if repair_time else None
