"""The main way of the water through each exchanger and back, read off a result's rows."""

from collections.abc import Sequence

from fluidgraph_core.results.analysis import LinkResult, NodeResult
from fluidgraph_core.results.causes.supply_paths import Step, SupplyPaths


class RoundTrips:
    """A trip starts and ends at a pump's inlet or, where water passes once through, where it enters and leaves."""

    def __init__(self, nodes: Sequence[NodeResult], links: Sequence[LinkResult]) -> None:
        self.exchangers = {link.link_id: link for link in links if link.type == "exchanger"}
        entries = {node.node_id: -node.outflow for node in nodes if node.outflow and node.outflow < 0}
        exits = [node.node_id for node in nodes if node.outflow and node.outflow > 0]
        pumps = [link.start for link in links if link.type == "inline_pump" and link.flow]
        largest = max((link.flow or 0.0 for link in self.exchangers.values()), default=0.0)
        circulates = pumps and sum(entries.values()) < largest / 2  # what enters is mere make-up
        self.there = SupplyPaths(nodes, links, pumps if circulates else list(entries))
        self.back = SupplyPaths(nodes, links, pumps if circulates else exits, against=True)

    def through(self, exchanger_id: str) -> list[Step]:
        link = self.exchangers[exchanger_id]
        back = [Step(step.link, step.downstream, step.upstream) for step in reversed(self.back.to(link.end))]
        return [*self.there.to(link.start), Step(link, link.start, link.end), *back]
