"""The model that is run over time, in which a tank that holds next to nothing is a junction."""

import numpy as np
from attrs import evolve

from fluidgraph_core import Network, Node, Situation
from fluidgraph_core.model import Control
from fluidgraph_plugins.clock import DAY
from fluidgraph_plugins.small_tanks import holds_next_to_nothing
from fluidgraph_plugins.solvers.looped.over_time.normal import NormalRun
from fluidgraph_plugins.solvers.looped.over_time.scheduling import TimedModel


class RunnableModel:
    """`network.derived` keeps one."""

    def __init__(self, network: Network) -> None:
        small = [node for node in network.instant.sources.tolist() if _is_small(network, node)]
        self._standing_in = _with_junctions(network, small) if small else None  # a model holds its network weakly
        if self._standing_in and (full := _breaking_pressure(network, self._standing_in, small)):
            self._standing_in = _with_junctions(network, [node for node in small if node not in full])
        self.timed = TimedModel(self._standing_in or network)


def _is_small(network: Network, node: int) -> bool:
    tank, graph = network.nodes[node], network.graph
    if not tank.stores:
        return False
    links = (network.links[k] for k in np.flatnonzero((graph.start == node) | (graph.end == node)).tolist())
    bores = (link.diameter or 0.0 for link in links if link.type == "pipe")
    levels = tank.min_level or 0.0, tank.max_level or 0.0
    return holds_next_to_nothing(levels, tank.diameter or 0.0, tank.volume_curve, bores)


def _breaking_pressure(network: Network, as_junctions: Network, tanks: list[int]) -> list[int]:
    """Those that water passes through, and that stay full: they hold a head, as a junction would not."""
    passed = [node for node in tanks if len(network.graph.neighbours[node]) > 1]
    if not passed:
        return []
    history = NormalRun(TimedModel(as_junctions), Situation(as_junctions), 0, DAY).history
    tops = [(network.nodes[node].max_level or 0.0) * history.weight for node in passed]
    return [node for node, top in zip(passed, tops, strict=True) if (history.pressure[:, node] > top).all()]


def _with_junctions(network: Network, tanks: list[int]) -> Network:
    nodes, names, weight = list(network.nodes), {network.nodes[node].id for node in tanks}, network.instant.weight
    for node in tanks:
        nodes[node] = Node(id=nodes[node].id, type="junction", elevation=nodes[node].elevation)

    def by_pressure(control: Control) -> Control:
        above, below = (
            None if level is None else level * weight for level in (control.level_above, control.level_below)
        )
        return evolve(control, level_above=None, level_below=None, pressure_above=above, pressure_below=below)

    controls = (by_pressure(each) if each.node in names else each for each in network.controls)
    return evolve(network, nodes=tuple(nodes), controls=tuple(controls))
