"""Demands and reservoir heads as a base times a pattern, so that a period costs one product for each."""

from itertools import chain

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Floats, Ints, floats
from fluidgraph_plugins.clock import period_of
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.schedule import PATTERN, TERM


class Demands:
    """The terms have the network's own node numbers."""

    def __init__(self, network: Network) -> None:
        series = [(1.0,), *(pattern.factors for pattern in network.patterns)]
        self.pattern_number = {None: 0} | {pattern.id: k for k, pattern in enumerate(network.patterns, 1)}
        self.factors = np.fromiter(chain(*series), float)
        self.patterns = np.zeros(len(series), PATTERN)
        self.patterns["length"] = list(map(len, series))
        self.patterns["first"] = np.cumsum(self.patterns["length"]) - self.patterns["length"]

        number = self.pattern_number
        self.terms = _terms(network, number)
        reservoirs = ((k, network.nodes[k]) for k in network.instant.sources.tolist())
        self.heads = np.array([(node.head, k, number[node.pattern]) for k, node in reservoirs if node.pattern], TERM)

        extremes = [each.reduceat(self.factors, self.patterns["first"]) for each in (np.minimum, np.maximum)]
        flows = np.array([self.terms["base"] * factor[self.terms["pattern"]] for factor in extremes])
        nodes, count = self.terms["node"], len(network.nodes)
        self.loads: Ints = np.flatnonzero(np.bincount(nodes, flows.max(axis=0), count) > 0)
        self.inflows: Ints = np.flatnonzero(np.bincount(nodes, flows.min(axis=0), count) < 0)
        times = network.times
        step, begin = max(round(times.pattern_step), 1), round(times.pattern_start)
        bounds = np.arange(begin // step, -(-(begin + period_of(network)) // step) + 1) * step
        shares, periods = (
            np.diff(bounds.clip(begin, begin + period_of(network))) / period_of(network),
            bounds[:-1] // step,
        )
        factors = [
            self.factors[first + periods % length] for first, length in self.patterns[["first", "length"]].tolist()
        ]
        drawn, taken = np.array([(each.clip(0) @ shares, each.clip(None, 0) @ shares) for each in factors]).T
        means = self.terms["base"] * np.where(
            self.terms["base"] > 0, drawn[self.terms["pattern"]], taken[self.terms["pattern"]]
        )
        self.mean: Floats = np.bincount(nodes, means, count).astype(float)
        """By node: what it draws on average over the period in which outages start."""

    def in_period(self, terms: r.Records, period: int) -> Floats:
        """Each term's value."""
        factors = self.factors[self.patterns["first"] + period % self.patterns["length"].astype(np.int64)]
        values: Floats = terms["base"] * factors[terms["pattern"]]
        return values


def _terms(network: Network, pattern_number: dict[str | None, int]) -> r.Records:
    """Each node's own demand, then the further ones. A `required_flow` replaces both."""
    nodes = network.nodes
    owners = [k for k, node in enumerate(nodes) if node.demands and node.required_flow is None for _ in node.demands]
    further = [part for k in dict.fromkeys(owners) for part in nodes[k].demands]
    terms = np.zeros(len(nodes) + len(further), TERM)
    terms["node"] = np.concatenate([np.arange(len(nodes)), np.array(owners, np.int64)])
    terms["pattern"] = [pattern_number[n.pattern] for n in nodes] + [pattern_number[part.pattern] for part in further]
    terms["base"] = floats([node.demand or 0.0 for node in nodes] + [part.flow for part in further])
    terms["base"] *= network.options.demand_multiplier
    stated = [k for k, node in enumerate(nodes) if node.required_flow is not None]
    terms["base"][stated], terms["pattern"][stated] = [nodes[k].required_flow for k in stated], 0
    return terms.take(terms["base"].nonzero()[0])
