"""What a solver returns."""

from collections.abc import Mapping
from enum import IntEnum

from attrs import Factory, frozen

from fluidgraph_core.arrays import Codes, Flags, Floats
from fluidgraph_core.model.elements import Link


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
