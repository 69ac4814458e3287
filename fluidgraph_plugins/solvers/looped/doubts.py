"""Doubts between the kernels' numbering and the network's."""

import numpy as np

from fluidgraph_core.arrays import Codes
from fluidgraph_core.results import VACUUM, Doubted
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.schedule import History
from fluidgraph_plugins.solvers.looped.planning import Model

_OF_PUMPS = {"beyond_curve": r.BEYOND_CURVE, "unknown_pressure": r.OVERLIFTING}


def excused_pumps(model: Model, doubted: Doubted) -> Codes:
    """By device: the bits of the doubts that it has already."""
    excused = np.zeros(len(model.plan.devices), np.uint8)
    for code, bit in _OF_PUMPS.items():
        excused[[model.scope.equipment.actuator[pump] for pump in doubted.get(code, ())]] |= bit
    return excused


def doubted_during(model: Model, history: History) -> Doubted:
    """At any step. The lowest node comes first."""
    lowest = np.fmin.reduce(history.pressure, axis=0, initial=np.nan)
    nodes = np.flatnonzero(lowest < VACUUM)
    doubted = {"vacuum": (nodes[lowest[nodes].argsort(kind="stable")] + len(model.network.links)).tolist()}
    bits, links = np.bitwise_or.reduce(history.pump_doubts, axis=0), model.scope.equipment.links
    return doubted | {
        code: [links[d] for d in model.plan.plant.pumps[bits & bit > 0].tolist()] for code, bit in _OF_PUMPS.items()
    }
