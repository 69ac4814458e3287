"""The programme that was chosen, and what it comes to."""

from collections.abc import Sequence
from typing import Any

from attrs import field, frozen

from fluidgraph_core import AnalysisResult, Diagnostic, Network
from fluidgraph_plugins.segments.valves import Valve


@frozen
class Purchase:
    name: str
    cost: float
    gain: float | None
    """What leaving it out would lose. Null if that was not found out, as when the search is interrupted."""
    changes: tuple[str, ...]
    elements: tuple[str, ...]
    """The links and nodes that it builds or changes."""
    valves: tuple[Valve, ...]

    def to_dict(self) -> dict[str, Any]:
        lists = {"changes": [*self.changes], "elements": [*self.elements], "valves": [*map(Valve.to_dict, self.valves)]}
        return {"name": self.name, "cost": self.cost, "gain": self.gain} | lists


@frozen
class Point:
    """The least that was found for a cost."""

    cost: float
    value: float


@frozen(kw_only=True, repr=False, slots=False)
class Investment:
    base: AnalysisResult
    """Today's network."""
    goal: str
    budget: float
    cost: float
    before: float
    after: float
    programme: Sequence[Purchase]
    """The greatest gain first."""
    curve: Sequence[Point]
    candidates: int
    tried: int
    """How many programmes were studied."""
    exhaustive: bool
    """Whether it is proved that no programme within the budget is better."""
    interrupted: bool
    built: Network = field(eq=False)
    """With the programme and its valves in it."""
    counts: str | None = None
    """`customers`, or `loads` where none are stated."""
    after_by_own_marks: float | None = None
    """What `risk` finds on the built network, where that may hold a load to another mark than today's does."""
    lacking_flow: tuple[float, float] | None = None
    """What the failing hydrants lack, before and after."""
    now_passing: tuple[str, ...] = ()
    still_failing: tuple[str, ...] = ()
    """These two are the nodes of hydrants."""
    caveats: Sequence[str]
    assumptions: Sequence[str]
    warnings: Sequence[Diagnostic]
