"""One result of each kind that has a page, all of the town."""

from fluidgraph_core import analyze
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.explanation import compare, explain
from fluidgraph_plugins.reliability import (
    compare_options,
    fire_flow,
    invest,
    isolate,
    reliability,
    respond,
    risk,
    sweep,
    sweep_segments,
)
from fluidgraph_plugins.simulation import simulate
from tests.support import EXAMPLES

TOWN, VALVES = EXAMPLES / "town_plan.toml", EXAMPLES / "town_valves.csv"

KINDS = {
    "analysis": lambda town: analyze(town, fail=["HarbourMain"]),
    "scenarios": lambda town: [analyze(town), analyze(town, fail=["P33"])],
    "explanation": lambda town: explain(analyze(town), "School"),
    "comparison": lambda town: compare(analyze(town), analyze(town, fail=["P33"])),
    "sweep": lambda town: sweep(town, list_loads=True, start=0),
    "segments": lambda town: sweep_segments(town, valves=VALVES, start=0),
    "simulation": lambda town: simulate(town, fail=["RisingMain"], duration="8 h"),
    "fire flow": lambda town: fire_flow(town, residual="14 m", flow="32 L/s"),
    "isolation": lambda town: isolate(town, "P33", valves=VALVES, start="22:00", duration="8 h", windows=True),
    "risk": lambda town: risk(town, valves=VALVES),
    "options": lambda town: compare_options(sweep, town, ["base", "hill_link"], list_loads=True, start=0),
    "reliability": lambda town: reliability(town, order=1, start=0),
    "audit": audit,
    "respond": lambda town: respond(town, fail=["HarbourMain"], start="8:00", duration="8 h", most=1),
    "invest": lambda town: invest(town, budget=70000, valves=VALVES, candidates=EXAMPLES / "town_candidates.csv"),
}
