"""Studies of many failure cases: sweeps, cut sets, availability, isolation segments and remedies."""

from fluidgraph_plugins.reliability.cases import AffectedLoads, SweepCase
from fluidgraph_plugins.reliability.sweeps import SweepResult, sweep

__all__ = ["AffectedLoads", "SweepCase", "SweepResult", "sweep"]
