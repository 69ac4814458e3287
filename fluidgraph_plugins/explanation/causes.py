"""Each load's verdict, with its cause in words."""

import math
from collections.abc import Iterator
from functools import cache, cached_property

from fluidgraph_core import LoadResult, Solved, Status
from fluidgraph_core.arrays import nullable
from fluidgraph_core.descriptors import Explainer
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import kilopascals, listing, litres_per_second, sentences
from fluidgraph_core.results import shortfalls
from fluidgraph_plugins.explanation.barriers import Barrier, barriers_of
from fluidgraph_plugins.reporting.supply_paths import SupplyPaths

_BARRIERS = {
    "failed": N_("{id} has failed"),
    "closed": N_("{id} is closed"),
    "shut": N_("{id} has shut at these pressures"),
    "tank_limit": N_("{id} leads from an empty tank"),
    "one_way": N_("{id} only lets water the other way"),
}


def load_results(solved: Solved) -> list[LoadResult]:
    instant, state, causes = solved.network.instant, solved.state, _Causes(solved)
    ids, names = solved.network.graph.node_ids, [status.name for status in Status]
    numbers = (state.pressure[instant.loads], state.delivered[instant.loads], instant.min_flow, instant.min_pressure)
    columns = zip(
        instant.loads.tolist(),
        solved.statuses.tolist(),
        instant.required_flow.tolist(),
        *map(nullable, (*numbers, solved.storage_hours)),
        *(missed.tolist() for missed in shortfalls(solved.network, state)),
        strict=True,
    )
    rows = []
    for node, status, required, pressure, flow, min_flow, min_pressure, hours, low_pressure, low_flow in columns:
        violations: tuple[str, ...] = ()
        point, said = None, []
        if status == Status.UNSUPPORTED:
            said.append(_("The network was not solved, so this load cannot be judged."))
        elif status == Status.UNREACHABLE:
            point, sentence = causes.cut_off(node)
            said.append(sentence)
        elif status == Status.UNRATED:
            said.append(_("Supplied, but there is no minimum pressure to judge it by."))
        elif status != Status.NORMAL:
            violations = ("LOW_PRESSURE",) * low_pressure + ("LOW_FLOW",) * low_flow
            if low_pressure:
                said += causes.low_pressure(node, pressure, min_pressure)
            if low_flow or node in state.limited_by:
                said += causes.low_flow(node, flow, required, min_flow if low_flow else None)
        if hours is not None:
            said.append(_on_storage(hours))
        rows.append(
            LoadResult(
                ids[node],
                names[status],
                violations,
                pressure,
                flow,
                required,
                min_flow,
                min_pressure,
                point,
                sentences(said) or None,
                hours is not None,
                None if hours == math.inf else hours,
            )
        )
    return rows


def _on_storage(hours: float) -> str:
    if hours == math.inf:
        return _("Only tanks supply it; they are not draining at present.")
    return _("Only tanks supply it; they last about {hours:.1f} h at the present draw.").format(hours=hours)


class _Causes:
    """Searches the network only when some load needs it, and then once for all."""

    def __init__(self, solved: Solved) -> None:
        self._solved = solved
        self._references = solved.network.graph.references
        self._worded: dict[int, tuple[str | None, str]] = {}
        self._limiters = cache(lambda elements: listing([self._references[element] for element in elements]))

    @cached_property
    def _barriers(self) -> dict[int, tuple[Barrier, ...]]:
        return barriers_of(self._solved.situation, self._solved.state)

    @cached_property
    def _losses(self) -> dict[str, list[tuple[float, str]]]:
        return SupplyPaths(self._solved.nodes, self._solved.links).largest_losses()

    def cut_off(self, node: int) -> tuple[str | None, str]:
        barriers = self._barriers.get(node)
        if not barriers:
            return None, _("No link joins it to a source.")
        if id(barriers) not in self._worded:  # a whole zone shares one tuple
            clauses = [_(_BARRIERS[b.cause]).format(id=self._references[b.element]) for b in barriers]
            sentence = _("Cut off from supply: {causes}.").format(causes=listing(clauses, len(clauses)))
            self._worded[id(barriers)] = self._references[barriers[0].element], sentence
        return self._worded[id(barriers)]

    def low_pressure(self, node: int, pressure: float | None, minimum: float | None) -> Iterator[str]:
        if pressure is None:
            yield _("The demand cannot be met, so no pressure is held here.")
            return
        if minimum is not None:
            yield _("Pressure {pressure} is {margin} below the minimum of {minimum}.").format(
                pressure=kilopascals(pressure), margin=kilopascals(minimum - pressure), minimum=kilopascals(minimum)
            )
        if pressure < 0 and self._solved.network.options.demand_model == "fixed":
            yield _("The pressure is negative: the demand cannot be met.")
        elif pressure < 0:
            yield _("The pressure is negative: water does not rise this high.")
        if losses := self._losses.get(self._solved.network.graph.node_ids[node]):
            named = [_("{name} ({amount})").format(name=link, amount=kilopascals(loss)) for loss, link in losses]
            yield _("Largest losses on the way: {losses}.").format(losses=listing(named))

    def low_flow(self, node: int, flow: float, required: float, minimum: float | None) -> Iterator[str]:
        if minimum is None:
            yield _("It receives {flow} of the {required} required.").format(
                flow=litres_per_second(flow), required=litres_per_second(required)
            )
        else:
            yield _("Flow {flow} is {margin} below the minimum of {minimum}.").format(
                flow=litres_per_second(flow),
                margin=litres_per_second(minimum - flow),
                minimum=litres_per_second(minimum),
            )
        if limiters := self._solved.state.limited_by.get(node):
            yield _("The flow is limited by {ids}.").format(ids=self._limiters(limiters))


explainer = Explainer("loads", load_results)
