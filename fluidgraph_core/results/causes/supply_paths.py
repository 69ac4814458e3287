"""The main way by which water reaches each node, read off a result's rows."""

import heapq
from collections import defaultdict
from collections.abc import Sequence

from attrs import frozen

from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.results.analysis import LinkResult, NodeResult

LOSSES_NAMED = 3
"""How many of the largest on the way a reason names."""


@frozen
class Step:
    """One link on the way to a node, taken in the direction of travel."""

    link: LinkResult
    upstream: str
    downstream: str

    @property
    def loss(self) -> float | None:
        if self.link.loss is None or self.link.start == self.upstream:
            return self.link.loss
        return 0.0 - self.link.loss


class SupplyPaths:
    """Where several links feed a node, its path follows the route whose smallest flow is largest.

    Paths start where water enters, or else at `origins`, and run with the flow unless they are to go `against` it.
    """

    def __init__(
        self,
        nodes: Sequence[NodeResult],
        links: Sequence[LinkResult],
        origins: Sequence[str] | None = None,
        against: bool = False,
    ) -> None:
        leaving: dict[str, list[tuple[float, int, str, str]]] = defaultdict(list)
        stopped = {n.node_id for n in nodes if n.state not in (None, "open") and n.type != "expansion_vessel"}
        for index, link in enumerate(links):
            if link.flow is not None and link.start not in stopped and link.end not in stopped:
                flow = -link.flow if against else link.flow
                leaving[link.start].append((-flow, index, link.start, link.end))
                leaving[link.end].append((flow, index, link.end, link.start))
        if origins is None:
            origins = [n.node_id for n in nodes if n.outflow is not None and (n.type in SOURCE_TYPES or n.outflow < 0)]
        self.last_step: dict[str, Step | None] = dict.fromkeys(origins)
        """By node id, each after the node upstream of it. None marks where the water comes from."""
        frontier = sorted(way for origin in origins for way in leaving[origin])
        while frontier:
            _, index, upstream, node = heapq.heappop(frontier)
            if node not in self.last_step:
                self.last_step[node] = Step(links[index], upstream, node)
                for way in leaving[node]:
                    if way[3] not in self.last_step:
                        heapq.heappush(frontier, way)

    def to(self, node_id: str, last: int | None = None) -> list[Step]:
        """From the source to the node, or only the `last` few steps; empty if it is not supplied."""
        steps: list[Step] = []
        while len(steps) != last and (step := self.last_step.get(node_id)):
            steps.append(step)
            node_id = step.upstream
        return steps[::-1]
