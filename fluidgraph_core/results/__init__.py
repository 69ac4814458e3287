"""Solved states, the verdicts on loads, and results."""

from fluidgraph_core.results.analysis import JSON_NAMES, SCHEMA_VERSION, LazyRows, Outlook, Topology, plain_rows
from fluidgraph_core.results.causes.round_trips import RoundTrips
from fluidgraph_core.results.causes.shortfalls import Shortfalls
from fluidgraph_core.results.causes.supply_paths import Step, SupplyPaths
from fluidgraph_core.results.presenting import unknown_table
from fluidgraph_core.results.verdicts import (
    PassMarks,
    least_flow,
    least_pressure,
    marks_of,
    received,
    shortfalls,
    statuses_of,
)

__all__ = [
    "JSON_NAMES",
    "SCHEMA_VERSION",
    "LazyRows",
    "Outlook",
    "PassMarks",
    "RoundTrips",
    "Shortfalls",
    "Step",
    "SupplyPaths",
    "Topology",
    "least_flow",
    "least_pressure",
    "marks_of",
    "plain_rows",
    "received",
    "shortfalls",
    "statuses_of",
    "unknown_table",
]
