"""What a study of fire flow found."""

from collections.abc import Mapping, Sequence
from typing import Literal

from attrs import field, frozen

from fluidgraph_core import AnalysisResult, Diagnostic, Doubt
from fluidgraph_plugins.outages.doubts import has_vacuum

Limit = Literal["pressure", "velocity", "supply"]


@frozen
class Hydrant:
    node_id: str
    supported: bool
    """False where the network could not be solved with this fire, so that its available flow is not known."""
    static_pressure: float | None
    """Without the fire; None where the node is cut off."""
    available_flow: float | None
    limited_by: str | None
    """The hydrant, another junction or a link; None where even the greatest flow that is tried keeps every limit."""
    limit: Limit | None
    """`supply` says that no more water can reach the hydrant at any pressure."""
    residual_pressure: float | None = None
    passes: bool | None = None
    """These two are at the required flow."""
    worst_failure: str | None = None
    flow_after_failure: float | None = None
    passes_after_failure: bool | None = None
    unsolved_failures: tuple[str, ...] = ()
    """Any of these may be worse than `worst_failure`."""
    name: str | None = None
    required_flow: float | None = None
    """Its own, or else that of the study."""
    attributes: Mapping[str, str] | None = field(default=None, hash=False)
    """The further columns of its register."""
    doubts: tuple[Doubt, ...] = ()
    """Of what it is judged by: the required flow if it gives that, and else the available one."""
    available_flow_doubts: tuple[Doubt, ...] = ()
    doubts_after_failure: tuple[Doubt, ...] = ()
    """As `doubts`, after any one failure."""

    @property
    def is_sound(self) -> bool:
        return self.suffices and not (self.doubts or self.doubts_after_failure)

    @property
    def suffices(self) -> bool:
        """Whether, by its figures, all that was asked of it is known and met."""
        gives = bool(self.available_flow) and self.flow_after_failure != 0
        return gives and False not in (self.passes, self.passes_after_failure) and not self.unsolved_failures


@frozen(kw_only=True, slots=False)
class FireFindings:
    base: AnalysisResult
    """The network without a fire."""
    at_peak: bool
    """Whether the instant was chosen for having the highest demand."""
    residual: float
    keep: float
    keep_everywhere: bool
    flow: float | None
    max_velocity: float | None
    failures_tried: int | None
    already_low: tuple[str, ...]
    """The nodes that lack `keep` even without a fire, and so are not held to it."""
    hydrants: Sequence[Hydrant]
    """Unsolved ones first, then by their available flow, least first."""
    warnings: Sequence[Diagnostic]

    @property
    def doubts(self) -> Sequence[Doubt]:
        """Those that there are without a fire, which no hydrant is charged with."""
        return self.base.doubts

    @property
    def is_sound(self) -> bool:
        return all(hydrant.is_sound for hydrant in self.hydrants) and not has_vacuum(self.doubts)

    @property
    def has_own_flows(self) -> bool:
        return any(hydrant.required_flow not in (None, self.flow) for hydrant in self.hydrants)

    @property
    def is_judged(self) -> bool:
        """Whether any flow is required."""
        return self.flow is not None or self.has_own_flows
