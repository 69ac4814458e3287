from pathlib import Path

import numpy as np

from fluidgraph_core import Situation, default_engine
from fluidgraph_plugins.outages import Cases, instant_evaluator

CASES = Path(__file__).parent / "cases"
WEIGHT = 9806.65


def circuit(nodes, **tables):
    """A level circuit with its vessel at the node `R`."""
    vessel = {"id": "R", "type": "expansion_vessel", "pressure": 2e5}
    return {
        "fluid": {"density": 1000.0},
        "nodes": [vessel, *({"id": id, "type": "junction"} for id in nodes)],
        **tables,
    }


def link(id, start, end, **keys):
    return {"id": id, "from": start, "to": end, **keys}


def coil(id, start, end, flow, drop=5e4):
    return link(id, start, end, required_flow=flow, min_flow=0.9 * flow, design_drop=drop)


def by_id(result):
    return {row.link_id: row for row in result.links}


def doubts(holder):
    return {doubt.code: doubt.elements for doubt in holder.doubts}


def judged_both_ways(network):
    """Every single failure, side by side and as one analysis each."""
    evaluator = instant_evaluator(default_engine(), Situation(network))
    failures = evaluator.failures[:, np.newaxis]
    together, singly = evaluator.evaluate(Cases.failing(failures), True), evaluator._one_by_one(failures, True)
    solved = np.flatnonzero(together.figures["supported"] & singly.figures["supported"])
    together, singly = together.take(solved), singly.take(solved)
    np.testing.assert_array_equal(together.grades, singly.grades)
    np.testing.assert_array_equal(together.statuses, singly.statuses)
    return together.figures, singly.figures
