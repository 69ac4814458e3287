"""The exact solver for trees of `resistance` links, each under one pump. It neither iterates nor recurses."""

from functools import cache

import numpy as np

from fluidgraph_core import LinkState, Network, Situation, Solved, Solver, State
from fluidgraph_core.arrays import Floats
from fluidgraph_plugins.forests import forest_of
from fluidgraph_plugins.outages import Baseline, BatchJudge, Judge
from fluidgraph_plugins.solvers import looped
from fluidgraph_plugins.solvers.dead_ends import DeadEnds


def solve(situation: Situation) -> State:
    network, forest = situation.network, forest_of(situation)
    instant, graph, parent = network.instant, network.graph, forest.parent
    supplied = np.zeros(len(parent), bool)
    supplied[forest.order] = True
    delivered, limited_by = _rationed(situation, np.where(supplied, instant.demand, np.nan))
    carried = np.array(_carried(situation, delivered))

    fed = np.flatnonzero(np.array(parent) >= 0)
    links, parents = np.array(forest.parent_link)[fed], np.array(parent)[fed]
    open_links = situation.in_service[: len(graph.start)]
    flow = np.where(open_links & (supplied[graph.start] | supplied[graph.end]), 0.0, np.nan)
    flow[links] = np.where(graph.end[links] == fed, carried[fed], -carried[fed])

    drop = np.zeros(len(parent))
    climb = instant.weight * (instant.elevation[fed] - instant.elevation[parents])
    drop[fed] = network.derived(_resistances)[links] * carried[fed] * carried[fed] + climb
    pressure, drops = np.where(supplied, instant.source_pressure, np.nan).tolist(), drop.tolist()
    for node in forest.order:
        if parent[node] >= 0:
            pressure[node] = pressure[parent[node]] - drops[node]
    return State(
        supplied=supplied,
        pressure=np.array(pressure),
        delivered=delivered,
        flow=flow,
        link_state=np.where(open_links, LinkState.OPEN, LinkState.CLOSED).astype(np.uint8),
        limited_by=limited_by,
    )


def _resistances(network: Network) -> Floats:
    return np.array([link.resistance for link in network.instant.links], float)


def _carried(situation: Situation, demand: Floats) -> list[float]:
    """By node: its own demand and all beyond it."""
    parent = forest_of(situation).parent
    carried: list[float] = demand.tolist()
    for node in reversed(forest_of(situation).order):
        if parent[node] >= 0:
            carried[parent[node]] += carried[node]
    return carried


def _rationed(situation: Situation, demand: Floats) -> tuple[Floats, dict[int, tuple[int, ...]]]:
    """Shrink the demands under each pump that they would take past its supply limit."""
    network, forest = situation.network, forest_of(situation)
    limited_by: dict[int, tuple[int, ...]] = {}
    pumps = np.flatnonzero(situation.running).tolist()
    if not any(network.nodes[pump].supply_limit for pump in pumps):
        return demand, limited_by
    carried = _carried(situation, demand)
    firsts = [position for position, node in enumerate(forest.order) if forest.parent[node] < 0]
    for first, last in zip(firsts, [*firsts[1:], None], strict=True):
        pump, *beyond = forest.order[first:last]
        if (limit := network.nodes[pump].supply_limit) and carried[pump] > limit * (1 + 1e-12):
            demand[beyond] *= limit / carried[pump]
            limited_by |= dict.fromkeys(beyond, (len(network.links) + pump,))
    return demand, limited_by


def judge(base: Solved, baseline: Baseline) -> Judge:
    """Every link of a tree leads to a dead end. The few cases that need solving go to the looped solver."""
    in_lanes = cache(lambda: looped.judge(base, baseline))
    if base.state.limited_by:  # shedding one load leaves more for the rest
        return in_lanes()
    forest = forest_of(base.situation)
    nodes = np.array(forest.order)
    parents, links = np.array(forest.parent)[nodes], np.array(forest.parent_link)[nodes]
    elements = np.where(parents < 0, len(base.network.links) + nodes, links)
    return DeadEnds(base, baseline, nodes, parents, elements, lambda *case: in_lanes()(*case), only_these_matter=True)


solver = Solver("tree", solve, priority=100)
batch_judge = BatchJudge("tree", judge)
