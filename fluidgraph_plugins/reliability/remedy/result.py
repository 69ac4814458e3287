"""A change that brings a failing load back."""

from typing import Any, Literal

from attrs import frozen

from fluidgraph_core.results import plain_rows

Kind = Literal["open", "source_pressure", "source_head", "pump_speed", "demand", "plan"]


@frozen
class Remedy:
    """It was found by solving the network with the change made."""

    kind: Kind
    elements: tuple[str, ...]
    """What to open or start together, the source to raise, the pumps to speed up, or the load itself."""
    value: float | None
    """The least pressure (Pa) or head (m) or factor on the speeds, or the largest demand (m³/s)."""
    pressure: float | None
    """The load's pressure afterwards."""
    harms: tuple[str, ...]
    """The other loads that it puts in a failing status, or in a worse one."""
    sentence: str
    actions: tuple[str, ...] = ()
    """Against harm that comes later: what to do and when, as `--action` takes it."""

    def to_dict(self) -> dict[str, Any]:
        return plain_rows([self])[0]


@frozen
class RemedySearch:
    remedies: tuple[Remedy, ...] = ()
    """Those that harm no other load come first."""
    notes: tuple[str, ...] = ()
    """Sentences on what was not tried, so that a short list is not taken for all there is."""
