"""Each load's verdict, with its cause in words."""

import math
from functools import cache, cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import nullable
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results.analysis import LoadResult
from fluidgraph_core.results.causes.barriers import Barrier, barriers_of, ranked
from fluidgraph_core.results.causes.broken_ways import BrokenWays
from fluidgraph_core.results.causes.shortfalls import Shortfalls, on_storage
from fluidgraph_core.results.solution import Solution
from fluidgraph_core.results.verdicts import Status, received, shortfalls, too_high, useful_flows

_BARRIERS = {
    "failed": N_("{id} has failed"),
    "closed": N_("{id} is closed"),
    "shut": N_("{id} has shut at these pressures"),
    "tank_limit": N_("{id} leads from an empty tank"),
    "one_way": N_("{id} only lets water the other way"),
}


def load_results(solved: Solution) -> list[LoadResult]:
    instant, state, causes = solved.network.instant, solved.state, _Causes(solved)
    graph, names = solved.network.graph, [status.name for status in Status]
    ids, nodes, drawing = graph.load_ids(instant.loads), instant.loads.tolist(), np.sum(~instant.is_exchanger).item()
    numbers = (state.pressure[instant.loads], received(solved.network, state), instant.min_flow, instant.min_pressure)
    columns = zip(
        range(len(ids)),
        solved.statuses.tolist(),
        instant.required_flow.tolist(),
        *map(nullable, (*numbers, solved.storage_hours)),
        *(missed.tolist() for missed in shortfalls(solved.network, state)),
        strict=True,
    )
    highest, useful = nullable(instant.max_pressure), nullable(useful_flows(solved.network, state))
    high = too_high(solved.network, state).tolist()
    rows = []
    for index, status, required, pressure, flow, min_flow, min_pressure, hours, low_pressure, low_flow in columns:
        node, is_exchanger, point, reason = nodes[index], index >= drawing, None, None
        if status == Status.UNSUPPORTED:
            reason = _("The network was not solved, so this load cannot be judged.")
        elif status == Status.UNREACHABLE:
            point, reason = causes.stranded(ids[index]) if is_exchanger else causes.cut_off(node)
        elif status == Status.UNRATED:
            reason = _("Supplied, but there is no minimum pressure to judge it by.")
        is_short = Status.LOW_FLOW <= status <= Status.LOW_PRESSURE
        missed = ("LOW_PRESSURE",) * low_pressure + ("HIGH_PRESSURE",) * high[index] + ("LOW_FLOW",) * low_flow
        load = LoadResult(
            ids[index],
            names[status],
            missed if is_short else (),
            pressure,
            flow,
            required,
            min_flow,
            min_pressure,
            point,
            reason,
            hours is not None,
            None if hours == math.inf else hours,
            causes.limiters(node) if is_short else (),
            is_exchanger,
            highest[index],
            useful[index],
        )
        if is_short or load.on_storage:
            reason = causes.shortfalls.reason(load) if is_short else sentences([reason, on_storage(load)])
            load = evolve(load, reason=reason)
        rows.append(load)
    return rows


class _Causes:
    """Searches the network only when some load needs it, and then once for all."""

    def __init__(self, solved: Solution) -> None:
        self._solved = solved
        self._references = solved.network.graph.references
        self._worded: dict[int, tuple[str | None, str]] = {}
        self._named = cache(lambda elements: tuple(self._references[element] for element in elements))

    @cached_property
    def _barriers(self) -> dict[int, tuple[Barrier, ...]]:
        return barriers_of(self._solved)

    @cached_property
    def _broken_ways(self) -> BrokenWays:
        return BrokenWays(self._solved)

    @cached_property
    def shortfalls(self) -> Shortfalls:
        solved, network = self._solved, self._solved.network
        return Shortfalls(solved.nodes, solved.links, network.fluid.density, network.options.demand_model)

    def limiters(self, node: int) -> tuple[str, ...]:
        return self._named(self._solved.state.limited_by.get(node, ()))

    def cut_off(self, node: int) -> tuple[str | None, str]:
        barriers = self._barriers.get(node)
        if not barriers:
            instant = self._solved.network.instant
            aside = None if instant.blocking[instant.sources].all() else _("An expansion vessel supplies nothing.")
            return None, sentences([_("No link joins it to a source."), aside])
        if id(barriers) not in self._worded:  # a whole zone shares one tuple
            sentence = self._sentence(_("Cut off from supply: {causes}."), barriers)
            self._worded[id(barriers)] = self._references[barriers[0].element], sentence
        return self._worded[id(barriers)]

    def stranded(self, exchanger_id: str) -> tuple[str | None, str]:
        there, back = self._broken_ways.of(self._solved.network.graph.link_index[exchanger_id])
        if not there + back:
            return None, _("Nothing drives water through it.")
        sides = ((_("Cut off from supply: {causes}."), there), (_("The way back is broken: {causes}."), back))
        reason = sentences([self._sentence(words, barriers) for words, barriers in sides if barriers])
        return self._references[ranked(there + back)[0].element], reason

    def _sentence(self, words: str, barriers: tuple[Barrier, ...]) -> str:
        clauses = [_(_BARRIERS[b.cause]).format(id=self._references[b.element]) for b in barriers]
        return words.format(causes=listing(clauses, len(clauses)))
