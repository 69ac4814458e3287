"""Studies of many failure cases: sweeps, cut sets, segments, shutdowns, risk, fire flow, remedies and options."""

from fluidgraph_plugins.execution import DaskExecutor, dask_executor
from fluidgraph_plugins.reliability.cut_sets.loads import Bounds, Importance, LoadReliability, Outage
from fluidgraph_plugins.reliability.cut_sets.result import ReliabilityResult
from fluidgraph_plugins.reliability.cut_sets.study import reliability
from fluidgraph_plugins.reliability.fire.findings import Hydrant
from fluidgraph_plugins.reliability.fire.hydrants import read_hydrants
from fluidgraph_plugins.reliability.fire.result import FireFlowResult
from fluidgraph_plugins.reliability.fire.study import fire_flow
from fluidgraph_plugins.reliability.investment.result import InvestmentResult
from fluidgraph_plugins.reliability.investment.study import invest
from fluidgraph_plugins.reliability.isolation.report import IsolationResult
from fluidgraph_plugins.reliability.isolation.safe_duration import Window
from fluidgraph_plugins.reliability.isolation.study import isolate
from fluidgraph_plugins.reliability.options.result import OptionsResult
from fluidgraph_plugins.reliability.options.study import compare_options, compare_studies
from fluidgraph_plugins.reliability.remedy.result import Remedy, RemedySearch
from fluidgraph_plugins.reliability.remedy.study import remedies, search_remedies
from fluidgraph_plugins.reliability.renewal.result import RiskResult
from fluidgraph_plugins.reliability.renewal.rows import LinkRisk
from fluidgraph_plugins.reliability.renewal.study import risk
from fluidgraph_plugins.reliability.response.report import ResponseResult
from fluidgraph_plugins.reliability.response.study import respond
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.table_result import TableResult
from fluidgraph_plugins.reliability.segments.result import SegmentCase, SegmentResult
from fluidgraph_plugins.reliability.segments.study import sweep_segments
from fluidgraph_plugins.reliability.sweeps.cases import AffectedLoads, SweepCase, failure_cases
from fluidgraph_plugins.reliability.sweeps.result import SweepResult
from fluidgraph_plugins.reliability.sweeps.study import sweep
from fluidgraph_plugins.segments.valves import Valve, read_valves

__all__ = [
    "AffectedLoads",
    "Bounds",
    "DaskExecutor",
    "FailureStudy",
    "FireFlowResult",
    "Hydrant",
    "Importance",
    "InvestmentResult",
    "IsolationResult",
    "LinkRisk",
    "LoadReliability",
    "OptionsResult",
    "Outage",
    "ReliabilityResult",
    "Remedy",
    "RemedySearch",
    "ResponseResult",
    "RiskResult",
    "SegmentCase",
    "SegmentResult",
    "SweepCase",
    "SweepResult",
    "TableResult",
    "Valve",
    "Window",
    "compare_options",
    "compare_studies",
    "dask_executor",
    "failure_cases",
    "fire_flow",
    "invest",
    "isolate",
    "read_hydrants",
    "read_valves",
    "reliability",
    "remedies",
    "respond",
    "risk",
    "search_remedies",
    "sweep",
    "sweep_segments",
]
