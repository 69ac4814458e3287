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
    """The links that a pressure control, a standby duty or their `holds` changed, as it left them."""
    running: Flags | None = None
    """By node: the sources that run, if controls or duties may have changed that."""
    stranded: tuple[int, ...] = ()
    """The exchangers to which the way there, or the way back, is broken."""
    standbys: Mapping[int, int] = Factory(dict)
    """Each standby that has started, with the duty that it covers, as element numbers."""
    overlifting: tuple[int, ...] = ()
    """The constant-power pumps that would lift more than any real pump. The pressures that they set are null."""
    treated: Mapping[int, float] = Factory(dict)
    """By element number of a load in a circuit with a plant unit: the treated share at its inlet, or else none."""

    def check_shape(self, nodes: int, links: int) -> None:
        """Raise at once what would otherwise go wrong far from the solver that is at fault."""
        by_node = [self.pressure, self.delivered, *(c for c in (self.leakage, self.storage_hours) if c is not None)]
        found = [(column.shape, column.dtype.kind) for column in (self.supplied, self.flow, *by_node)]
        wanted = [((nodes,), "b"), ((links,), "f"), *[((nodes,), "f")] * len(by_node)]
        states = self.link_state
        if (
            found != wanted
            or states.shape != (links,)
            or states.dtype.kind not in "iu"
            or states.max(initial=0) >= len(LinkState)
        ):
            raise ValueError(f"no state of {nodes} nodes and {links} links: {found}, link_state {states!r}")


@frozen
class Obstacle:
    """Why a situation cannot be solved."""

    reason: str
    elements: tuple[int, ...] = ()
    suggestion: str | None = None
    code: str = ""
    """Topology checkers leave it to the engine."""
