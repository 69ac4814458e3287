"""What pumps and regulators do in a run."""

from fluidgraph_core import Run
from fluidgraph_core.arrays import Floats

TRICKLE = 1e-7
"""A flow up to this, in m³/s, counts as none."""
SET_WITHIN = 1e-3
"""A regulator holds its setting if it is within this share of it. A run is less exact than a single analysis."""


def regulated(run: Run, valve: int) -> Floats:
    """By step: the pressure or the flow that a PRV, PSV or FCV is to hold."""
    kind, (start, end) = run.network.links[valve].type, run.network.graph.ends[valve]
    return run.flow[:, valve] if kind == "fcv" else run.pressure[:, start if kind == "psv" else end]
