"""What a solver offers to the study of fire flow."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from attrs import Factory, frozen

from fluidgraph_core import Situation
from fluidgraph_core.arrays import Floats
from fluidgraph_core.results import Doubted

ACCURACY = 0.004
"""An available flow is at most this part under the true one, and never over it."""
PRESSURE_SLACK = 0.01
"""In pascals. A node that a valve holds just at a limit keeps it, however that is rounded."""
MOST_FLOW = 10.0
"""In m³/s. No fire draws more, so the search ends there."""

FIRE = np.dtype(
    [
        ("node", np.int64),
        ("failure", np.int64),  # an element that has failed, or -1
        ("flow", np.float64),  # drawn on top of the node's demand, whatever the pressure
        ("pressure", np.float64),  # at the node; NaN where it is cut off, or where the flow cannot be supplied
        ("limit", np.int64),  # the element that has least of its margin left
        ("beyond_curve", np.int64),  # these two are figures of `outages.doubts`
        ("unknown_pressure", np.int64),
        ("solved", np.bool_),
        ("holds", np.bool_),  # every limit is kept
        ("is_most", np.bool_),  # the flow is the available one
    ],
    align=True,
)
Fires: TypeAlias = Any
"""An array of `FIRE` records."""


@frozen(eq=False)
class FireLimits:
    """Apart from the residual, a limit counts only where it is kept without the fire."""

    residual: float
    least_pressures: Floats
    """By node; NaN for a source, and where there is no pressure to lose."""
    most_flows: Floats | None
    """By link: the flow at the highest velocity allowed, or NaN."""
    doubted: Doubted = Factory(dict)
    """Without a fire. These are charged to none."""


TryFires = Callable[[Fires, bool], None]
"""Given each fire's node, failure and flow, fills in the rest. Threads may share one.

With True, the solver may move the flow towards the available one. Unless it arrives there, the flow is only a guess.
"""


@frozen
class FireSolver:
    """`fluidgraph_fire_solvers` returns it."""

    name: str
    """That of the solver."""
    prepare: Callable[[Situation, FireLimits], TryFires]
