"""Studies of many failure cases: sweeps, cut sets, availability, isolation segments and remedies."""

from fluidgraph_plugins.reliability.cut_sets.loads import Bounds, Importance, LoadReliability, Outage
from fluidgraph_plugins.reliability.cut_sets.result import ReliabilityResult
from fluidgraph_plugins.reliability.cut_sets.study import reliability
from fluidgraph_plugins.reliability.fire.findings import Hydrant
from fluidgraph_plugins.reliability.fire.hydrants import read_hydrants
from fluidgraph_plugins.reliability.fire.result import FireFlowResult
from fluidgraph_plugins.reliability.fire.study import fire_flow
from fluidgraph_plugins.reliability.remedy.result import Remedy, RemedySearch
from fluidgraph_plugins.reliability.remedy.study import remedies, search_remedies
from fluidgraph_plugins.reliability.running.cluster import DaskExecutor, dask_executor
from fluidgraph_plugins.reliability.running.run import RunOptions
from fluidgraph_plugins.reliability.segments.result import SegmentCase, SegmentResult
from fluidgraph_plugins.reliability.segments.study import sweep_segments
from fluidgraph_plugins.reliability.segments.valves import Valve, read_valves
from fluidgraph_plugins.reliability.sweeps.cases import AffectedLoads, SweepCase
from fluidgraph_plugins.reliability.sweeps.result import SweepResult
from fluidgraph_plugins.reliability.sweeps.study import sweep

__all__ = [
    "AffectedLoads",
    "Bounds",
    "DaskExecutor",
    "FireFlowResult",
    "Hydrant",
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
    "fire_flow",
    "read_hydrants",
    "read_valves",
    "reliability",
    "remedies",
    "search_remedies",
    "sweep",
    "sweep_segments",
]
