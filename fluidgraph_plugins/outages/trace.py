"""One run, step by step."""

from collections.abc import Callable

import numpy as np
from attrs import Factory, frozen
from numpy.typing import NDArray

from fluidgraph_core import Obstacle, Solved, Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_core.model import Services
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
    dry: Flags
    """These four are by [step, load], failure or no failure. A status is against the pass mark."""
    first_harmed: Floats
    first_dry: Floats
    """These two are by load, from the start of the outage, as in a sweep. They include the sample at a repair."""
    events: list[StateChange]
    solved_at: Callable[[int], Solved]
    """The state at any second that the steps cover, to the accuracy of a single analysis."""
    doubted: Doubted = Factory(dict)
    """At any step."""

    @property
    def supported(self) -> bool:
        return self.obstacle is None

    def services_out(self, services: Services, start: int) -> Flags:
        """[step, service]: too few of its loads are served, and the outage that began at `start` has harmed one.

        One more column is for the loss of any service, or of any load that belongs to none.
        """
        failing = (self.statuses >= int(Status.LOW_FLOW)) & (self.required > 0)
        harmed = failing & (self.times[:, np.newaxis] >= start + self.first_harmed)
        out = services.out(failing) & (services.count(harmed) > 0)
        return np.column_stack([out, out.any(axis=1) | (harmed & ~services.covered).any(axis=1)])
