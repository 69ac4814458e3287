"""The ways along which neighbouring tanks may swing against each other."""

import numpy as np

from fluidgraph_core import load_text
from fluidgraph_plugins.solvers.looped.over_time.scheduling import TimedModel

_TWO_WAYS = """
[JUNCTIONS]
A 0 1
B 0 1
C 0 1
[TANKS]
West 20 2 0 5 4
East 20 3 0 5 4
[PIPES]
ToWest A West 10 300 120
Narrow A B 10 100 120
Out A C 10 300 120
Back B C 10 300 120
ToEast B East 10 300 120
[OPTIONS]
UNITS LPS
"""


def test_a_pair_of_tanks_is_joined_by_the_least_resistant_way():
    network = load_text(_TWO_WAYS, "inp")
    timed = TimedModel(network)
    model, schedule = timed.model, timed.stage.schedule
    (pair,) = schedule.pairs
    flow = np.zeros(len(model.plan.edges))
    flow[schedule.arcs >> 1] = np.where(schedule.arcs & 1, -1, 1)
    by_link = flow[model.plan.topology.edge_of[model.topology.segment_of]] * model.plan.topology.signs
    eastwards = 1 if network.nodes[model.topology.source_at[pair["node"]]].id == "West" else -1
    found = dict(zip(network.graph.link_ids, eastwards * by_link, strict=True))
    assert found == {"ToWest": -1, "Narrow": 0, "Out": 1, "Back": -1, "ToEast": 1}
