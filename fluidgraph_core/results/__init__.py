"""Solved states, the verdicts on loads, and results."""

from fluidgraph_core.results.analysis import JSON_NAMES, SCHEMA_VERSION, LazyRows, Outlook, TopologyResult, plain_rows
from fluidgraph_core.results.causes.round_trips import RoundTrips
from fluidgraph_core.results.causes.shortfalls import Shortfalls
from fluidgraph_core.results.causes.supply_paths import Step, SupplyPaths
from fluidgraph_core.results.doubts import DOUBTS, VACUUM, Doubted, doubted_in, max_flow, named_doubts
from fluidgraph_core.results.presenting import unknown_table
from fluidgraph_core.results.run import setting_of
from fluidgraph_core.results.verdicts import (
    PassMarks,
    least_flow,
    least_pressure,
    marks_of,
    most_pressure,
    received,
    shortfalls,
    statuses_of,
    useful_flows,
)

__all__ = [
    "DOUBTS",
    "JSON_NAMES",
    "SCHEMA_VERSION",
    "VACUUM",
    "Doubted",
    "LazyRows",
    "Outlook",
    "PassMarks",
    "RoundTrips",
    "Shortfalls",
    "Step",
    "SupplyPaths",
    "TopologyResult",
    "doubted_in",
    "least_flow",
    "least_pressure",
    "marks_of",
    "max_flow",
    "most_pressure",
    "named_doubts",
    "plain_rows",
    "received",
    "setting_of",
    "shortfalls",
    "statuses_of",
    "unknown_table",
    "useful_flows",
]
