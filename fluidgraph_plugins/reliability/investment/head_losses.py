"""Which pipes cost a node its pressure, and which replacements would give it back most cheaply.

These are estimates, which only say what is worth a study.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fluidgraph_core import Link, LinkState, Solved
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.model import Graph
from fluidgraph_plugins.reliability.investment.ledger import Ledger
from fluidgraph_plugins.reliability.investment.projects import Programme, Project

_LEAST_SHARE = 1e-3
_PIPES_TRIED = 30


def losses_towards(solved: Solved, node: int) -> dict[int, float]:
    """By pipe, in pascals: its loss, times the share of the node's water that comes through it."""
    network, flow = solved.network, solved.state.flow
    graph, head = network.graph, solved.state.pressure + network.instant.elevation * network.instant.weight
    ways = _links_at(graph)
    losses, waiting, visits = defaultdict[int, float](float), {node: 1.0}, 0
    while waiting and (visits := visits + 1) < 4 * len(ways):
        share = waiting.pop(at := min(waiting, key=head.item))
        inflows = [(link, sign * flow.item(link)) for link, sign in ways[at] if sign * flow.item(link) > 0]
        if share < _LEAST_SHARE or not np.isnan(network.instant.source_pressure[at]):
            continue
        for link, inflow in inflows:
            other, part = sum(graph.ends[link]) - at, share * inflow / sum(each for _link, each in inflows)
            waiting[other] = waiting.get(other, 0.0) + part
            if network.links[link].type == "pipe":
                losses[link] += part * (head.item(other) - head.item(at))
            elif network.links[link].type == "prv" and solved.state.link_state[link] == LinkState.ACTIVE:
                del waiting[other]  # it throttles away whatever is gained before it
    return losses


@lru_cache(1)
def _links_at(graph: Graph) -> list[list[tuple[int, int]]]:
    """By node: each link, with the sign of a flow that arrives by it."""
    ways: list[list[tuple[int, int]]] = [[] for _node in graph.node_ids]
    for link, (start, end) in enumerate(graph.ends):
        ways[start].append((link, -1))
        ways[end].append((link, 1))
    return ways


class Upsizing:
    """Replacements on top of a programme, for some wants. A want is met once each of its nodes has gained enough."""

    def __init__(
        self, ledger: Ledger, programme: Programme, wants: Sequence[Sequence[tuple[float, dict[int, float]]]]
    ) -> None:
        """For each want: the pressure that each of its nodes lacks, with its `losses_towards`."""
        self._ledger, self.programme = ledger, programme
        rows = [(number, *row) for number, want in enumerate(wants) for row in want]
        projects, links = ledger.catalogue.projects, ledger.catalogue.situation(programme).network.links
        pipes = sorted({pipe for *_rest, losses in rows for pipe in losses})
        place = {pipe: column for column, pipe in enumerate(pipes)}
        self._numbers = np.array([k for k, project in enumerate(projects) if project.pipe in place], np.int64)
        offers = [projects[number] for number in self._numbers.tolist()]
        self._pipes: Ints = np.array([place[offer.pipe or 0] for offer in offers], np.int64)
        self._costs = np.array([offer.cost for offer in offers])
        self._reliefs = np.array([_relief(links[offer.pipe or 0], offer) for offer in offers])
        self._wants, self._lacking = np.array([row[0] for row in rows], np.int64), np.array([row[1] for row in rows])
        self._losses = np.zeros((len(rows), len(pipes)))
        for row, (*_rest, losses) in enumerate(rows):
            self._losses[row, [place[pipe] for pipe in losses]] = [*losses.values()]
        self._relief, self._paid = np.zeros((2, len(pipes)))
        """By pipe: the share of its loss that is taken off so far, and for how much."""
        for project in (projects[number] for number in programme):
            if project.pipe in place:
                self._paid[place[project.pipe or 0]] = project.cost

    def meet_another(self) -> bool:
        """Buy what meets most wants for its cost. False if none is affordable."""
        met, best = self._met(self._relief), (0.0, list[int]())
        for want in np.flatnonzero(~met).tolist():
            if offers := self._cheapest(want):
                relief = self._relief.copy()
                relief[self._pipes[offers]] = self._reliefs[offers]
                cost = (self._costs[offers] - self._paid[self._pipes[offers]]).sum()
                best = max(best, ((self._met(relief).sum() - met.sum()) / max(cost, 1e-100), offers))
        return self._buy(best[1])

    def ease_the_rest(self) -> bool:
        """Buy the one replacement that takes most off what is lacking, for its cost."""
        short = self._lacking > self._losses @ self._relief
        worth = (1 / self._lacking[short].clip(1e4)) @ self._losses[short]
        gains, costs = self._steps(worth, self._relief, self._paid)
        ratios = np.where((costs <= self._left()) & (gains > 0), gains / costs, 0.0)
        return self._buy([int(ratios.argmax())] if ratios.any() else [])

    def _cheapest(self, want: int) -> list[int]:
        """One offer for each pipe, by which it is met; none if that is not affordable."""
        relief, paid, chosen, left = self._relief.copy(), self._paid.copy(), dict[int, int](), self._left()
        for row in np.flatnonzero(self._wants == want).tolist():
            while (lacking := self._lacking[row] - self._losses[row] @ relief) > 0:
                gains, costs = self._steps(self._losses[row], relief, paid)
                ratios = np.where((costs <= left) & (gains > 1e-9), np.minimum(gains, lacking) / costs, 0.0)
                if not ratios.any() or len(chosen) > _PIPES_TRIED:
                    return []
                offer = int(ratios.argmax())
                chosen[pipe := self._pipes.item(offer)] = offer
                relief[pipe], paid[pipe], left = self._reliefs[offer], self._costs[offer], left - costs[offer]
        return [*chosen.values()]

    def _steps(self, losses: Floats, relief: Floats, paid: Floats) -> tuple[Floats, Floats]:
        """By offer: the pressure that it would add, and what it would cost more."""
        gains = losses[self._pipes] * (self._reliefs - relief[self._pipes])
        return gains, (self._costs - paid[self._pipes]).clip(1e-100)

    def _met(self, relief: Floats) -> Flags:
        met: Flags = np.bincount(self._wants, self._lacking > self._losses @ relief) == 0
        return met

    def _left(self) -> float:
        return self._ledger.budget - self._ledger.catalogue.cost(self.programme)

    def _buy(self, offers: list[int]) -> bool:
        self._relief[self._pipes[offers]], self._paid[self._pipes[offers]] = self._reliefs[offers], self._costs[offers]
        self.programme = self._ledger.catalogue.joined(self.programme, self._numbers[offers].tolist())
        return bool(offers)


def _relief(pipe: Link, project: Project) -> float:
    """The share of a pipe's loss that its replacement would take off, at the same flow."""
    new = project.changes[project.pipe or 0]
    smoothing = new["hazen_williams"] / pipe.hazen_williams if pipe.hazen_williams and "hazen_williams" in new else 1.0
    return float(1 - (pipe.diameter / new["diameter"]) ** 4.871 / smoothing**1.852)
