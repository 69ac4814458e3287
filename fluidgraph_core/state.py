"""What a solver returns."""

from collections.abc import Mapping
from enum import IntEnum

from attrs import Factory, frozen

from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_core.elements import Link


class LinkState(IntEnum):
    OPEN = 0
    CLOSED = 1
    ACTIVE = 2
    """A control valve that throttles to hold its setting."""
    FAILED = 3


@frozen(eq=False, kw_only=True)
class State:
    """A converged steady state in SI units. NaN is null."""

    supplied: Flags
    """By node: whether water can reach it."""
    pressure: Floats
    delivered: Floats
    """By node: the demand that is met, negative for an inflow."""
    flow: Floats
    link_state: Codes
    leakage: Floats | None = None
    """By node: what emitters and leaks let out."""
    storage_hours: Floats | None = None
    """By node: how long the tanks last where only tanks supply it. Infinite where they are not draining."""
    limited_by: Mapping[int, tuple[int, ...]] = Factory(dict)
    """The nodes whose demand is cut back, each with the valves or sources that hold the flow down."""
    commanded: Mapping[int, Link] = Factory(dict)
    """The links that a pressure control changed, as it left them."""


@frozen
class Obstacle:
    """Why a situation cannot be solved."""

    reason: str
    elements: tuple[int, ...] = ()
    suggestion: str | None = None
    code: str = ""
    """Topology checkers leave it to the engine."""


@frozen(eq=False, kw_only=True)
class Harm:
    """What each of a batch of failure cases newly does to the loads. Counts mean nothing where it is unsolved."""

    supported: Flags
    unreachable: Ints
    low_pressure: Ints
    low_flow: Ints
    affected_flow: Floats
    on_storage: Ints
    """The loads that are newly left on tanks alone."""
    storage_flow: Floats
    """Their required flow."""
    storage_hours: Floats
    """The least time that any of them has left; NaN where there are none."""
    statuses: Codes | None = None
    """[case, load]: every load's `Status`, if asked for."""
    stored: Flags | None = None
    """[case, load]: whether tanks alone supply the load; given along with `statuses`."""
