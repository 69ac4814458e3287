"""One result of each kind that has a page, all of the town."""

from fluidgraph_core import analyze
from fluidgraph_plugins.explanation import compare, explain
from fluidgraph_plugins.reliability import reliability, sweep, sweep_segments
from tests.support import EXAMPLES

TOWN, VALVES = EXAMPLES / "town.inp", EXAMPLES / "town_valves.csv"

KINDS = {
    "analysis": lambda town: analyze(town, fail=["HarbourMain"]),
    "scenarios": lambda town: [analyze(town), analyze(town, fail=["P33"])],
    "explanation": lambda town: explain(analyze(town), "School"),
    "comparison": lambda town: compare(analyze(town), analyze(town, fail=["P33"])),
    "sweep": lambda town: sweep(town, list_loads=True),
    "segments": lambda town: sweep_segments(town, valves=VALVES),
    "reliability": lambda town: reliability(town, order=1),
}
