"""Demands and reservoir heads as a base times a pattern, so that a period costs one product for each."""

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.schedule import PATTERN, TERM


class Demands:
    """The terms have the network's own node numbers."""

    def __init__(self, network: Network) -> None:
        series = [(1.0,), *(pattern.factors for pattern in network.patterns)]
        self.pattern_number = {None: 0} | {pattern.id: k for k, pattern in enumerate(network.patterns, 1)}
        self.factors = np.concatenate(series, dtype=float)
        self.patterns = np.zeros(len(series), PATTERN)
        self.patterns["length"] = list(map(len, series))
        self.patterns["first"] = np.cumsum(self.patterns["length"]) - self.patterns["length"]

        number, multiplier, terms = self.pattern_number, network.options.demand_multiplier, []
        for k, node in enumerate(network.nodes):
            if node.required_flow is not None:
                terms.append((node.required_flow, k, 0))
                continue
            if node.demand:
                terms.append((node.demand * multiplier, k, number[node.pattern]))
            if node.demands:
                terms += [(further.flow * multiplier, k, number[further.pattern]) for further in node.demands]
        self.terms = np.array(terms, TERM)
        reservoirs = ((k, network.nodes[k]) for k in network.instant.sources.tolist())
        self.heads = np.array([(node.head, k, number[node.pattern]) for k, node in reservoirs if node.pattern], TERM)

        extremes = [each.reduceat(self.factors, self.patterns["first"]) for each in (np.minimum, np.maximum)]
        flows = np.array([self.terms["base"] * factor[self.terms["pattern"]] for factor in extremes])
        nodes, count = self.terms["node"], len(network.nodes)
        self.loads: Ints = np.flatnonzero(np.bincount(nodes, flows.max(axis=0), count) > 0)
        self.inflows: Ints = np.flatnonzero(np.bincount(nodes, flows.min(axis=0), count) < 0)

    def in_period(self, terms: r.Table, period: int) -> Floats:
        """Each term's value."""
        factors = self.factors[self.patterns["first"] + period % self.patterns["length"].astype(np.int64)]
        values: Floats = terms["base"] * factors[terms["pattern"]]
        return values
