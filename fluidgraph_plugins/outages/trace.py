"""One run, step by step."""

from collections.abc import Callable

import numpy as np
from attrs import Factory, frozen
from numpy.typing import NDArray

from fluidgraph_core import Obstacle, Solved
from fluidgraph_core.arrays import Codes, Floats, Ints
from fluidgraph_core.results import Doubted


@frozen
class StateChange:
    time: int
    element: int
    state: str
    """`open`, `closed` or `active`; for a tank, `empty` or `full`. An event may also leave an element `failed`, `set`,
    `drawing` a new demand, `leaking`, `restored` or at a `level`, with its value as the setting."""
    setting: float | None
    cause: str
    """`control`, `rule`, `pattern`, `standby`, `limit`; for an event `outage`, `action` or, as found, `now`."""
    index: int = -1
    """That of the control or the rule; for a standby, its duty's element number."""


@frozen(eq=False, kw_only=True)
class Trace:
    """Each step holds from its time to the next. The large tables are in single precision, with NaN for null."""

    times: Ints
    obstacle: Obstacle | None
    """Why the run ends early."""
    figures: NDArray[np.void]
    """One row of `FIGURES`."""
    tanks: Ints
    levels: Floats
    """[step, tank]"""
    empty_at: Floats
    pressure: Floats
    """[step, node]"""
    flow: Floats
    """[step, link]"""
    lost: Floats
    """By step: the flow out of the case's leaks."""
    loads: Ints
    required: Floats
    delivered: Floats
    statuses: Codes
    """These three are by [step, load]. A status is against the pass mark."""
    first_harmed: Floats
    """By load, from the start of the outage, as in a sweep. It includes the last look before a repair."""
    events: list[StateChange]
    solved_at: Callable[[int], Solved]
    """The state at any second that the steps cover, to the accuracy of a single analysis."""
    doubted: Doubted = Factory(dict)
    """At any step."""

    @property
    def supported(self) -> bool:
        return self.obstacle is None
