"""Why an exchanger passes too little. It is read off a result's rows, so a saved one can be worded in any units."""

from collections.abc import Iterator, Sequence

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.results.analysis import LinkResult, LoadResult, NodeResult
from fluidgraph_core.results.causes.round_trips import RoundTrips
from fluidgraph_core.results.causes.supply_paths import LOSSES_NAMED, SupplyPaths
from fluidgraph_core.units import kilopascals, litres_per_second


class ShortExchangers:
    def __init__(self, nodes: Sequence[NodeResult], links: Sequence[LinkResult]) -> None:
        trips = RoundTrips(nodes, links)
        self._exchangers = trips.exchangers
        self._there, self._back = _largest_losses(trips.there), _largest_losses(trips.back)

    def causes(self, load: LoadResult) -> Iterator[str]:
        link = self._exchangers[load.load_id]
        if link.flow and link.flow < 0:
            yield _("{flow} runs through it backwards, which counts as none.").format(
                flow=litres_per_second(-link.flow)
            )
            return
        if link.flow and link.loss and load.min_flow:
            yield _("It has {drop} across it, and needs {needed}.").format(
                drop=kilopascals(link.loss), needed=kilopascals(link.loss * (load.min_flow / link.flow) ** 2)
            )
        for words, losses in (
            (_("Largest losses on the way: {losses}."), self._there.get(link.start)),
            (_("Largest losses on the way back: {losses}."), self._back.get(link.end)),
        ):
            if losses:
                named = [_("{id} ({loss})").format(id=id, loss=kilopascals(loss)) for loss, id in losses]
                yield words.format(losses=listing(named))


def _largest_losses(paths: SupplyPaths) -> dict[str, list[tuple[float, str]]]:
    """By node: the greatest losses along its path, with their links."""
    largest: dict[str, list[tuple[float, str]]] = {}
    for node, step in paths.last_step.items():
        largest[node] = largest[step.upstream] if step else []
        if step and step.link.loss and step.link.type != "inline_pump":
            losses = [*largest[node], (abs(step.link.loss), step.link.link_id)]
            largest[node] = sorted(losses, reverse=True)[:LOSSES_NAMED]
    return largest
