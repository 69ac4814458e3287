"""Studies of many failure cases: sweeps, cut sets, availability, isolation segments and remedies."""

from fluidgraph_plugins.reliability.assessment import Bounds, Importance, LoadReliability, Outage, ReliabilityResult
from fluidgraph_plugins.reliability.cases import AffectedLoads, SweepCase
from fluidgraph_plugins.reliability.cluster import DaskExecutor, dask_executor
from fluidgraph_plugins.reliability.cut_sets import reliability
from fluidgraph_plugins.reliability.remedy import Remedy, RemedySearch
from fluidgraph_plugins.reliability.remedy_search import remedies, search_remedies
from fluidgraph_plugins.reliability.running import RunOptions
from fluidgraph_plugins.reliability.shutdowns import SegmentCase, SegmentResult, sweep_segments
from fluidgraph_plugins.reliability.sweeps import SweepResult, sweep
from fluidgraph_plugins.reliability.valves import Valve, read_valves

__all__ = [
    "AffectedLoads",
    "Bounds",
    "DaskExecutor",
    "Importance",
    "LoadReliability",
    "Outage",
    "ReliabilityResult",
    "Remedy",
    "RemedySearch",
    "RunOptions",
    "SegmentCase",
    "SegmentResult",
    "SweepCase",
    "SweepResult",
    "Valve",
    "dask_executor",
    "read_valves",
    "reliability",
    "remedies",
    "search_remedies",
    "sweep",
    "sweep_segments",
]
