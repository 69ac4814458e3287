"""The tables in which the kernels judge loads, and the `Harm` that they come to."""

from typing import Any

import numpy as np

from fluidgraph_core import Status
from fluidgraph_core.arrays import Codes
from fluidgraph_core.model import needs_treatment
from fluidgraph_core.results import VACUUM, least_flow, least_pressure
from fluidgraph_plugins.outages import FIGURES, LEAST_MARK, WORSENED, Baseline, Harm, blank_figures
from fluidgraph_plugins.outages.harm import DRY_SLACK, SIGNALS
from fluidgraph_plugins.outages.marks import MARK
from fluidgraph_plugins.solvers.looped.doubts import excused_pumps
from fluidgraph_plugins.solvers.looped.kernels.records import Records
from fluidgraph_plugins.solvers.looped.kernels.tally import HEAD_LIMITS, LOAD, SPELL, Tally
from fluidgraph_plugins.solvers.looped.planning import Model

_LEAST = ("storage_hours", "first_harm", "first_dry", "lowest_pressure")
_BY_LOAD = {"grades": np.uint8, "stored": bool, "dried": bool}
_BY_LOAD_OVER_TIME = ("first_harmed", "seconds_harmed", "first_dry", "seconds_dry", "seconds_interrupted")
_NO_TABLES: dict[str, Any] = {
    name: np.zeros((0, 0), kind)
    for name, kind in (
        _BY_LOAD
        | dict.fromkeys((*_BY_LOAD_OVER_TIME, "empty_at", "inflow_change"), float)
        | {"statuses": np.uint8, "spells": SPELL}
    ).items()
}
NO_LOADS = Tally(
    loads=np.zeros(0, LOAD),
    head_limits=np.zeros(0, HEAD_LIMITS),
    excused_pumps=np.zeros(0, np.uint8),
    weak=np.zeros(0, np.int64),
    times=np.zeros(1, np.int64),
    marks=np.zeros((1, 0), MARK),
    closing_times=np.zeros(0, np.int64),
    under_at_closing=np.zeros((0, 0), bool),
    longest_step=1,
    dry_head=0.0,
    longer_than=0,
    checks_flow=False,
    checks_high=False,
    pressure_driven=False,
    needs_all_heads=True,
    figures=np.zeros(1, FIGURES),
    signals=np.zeros(0, SIGNALS),
    **_NO_TABLES,
)
"""Judges no load, so nothing reads its one row of figures."""


def tally_for(model: Model, baseline: Baseline, over_time: bool) -> Tally:
    """With no cases yet. Only the verdicts of an instant let a load with no pass mark down to zero pressure."""
    scope, instant, marks = model.scope, model.network.instant, baseline.marks
    loads = np.zeros(len(scope.loads), LOAD)
    loads["node"], loads["elevation"] = model.topology.number[scope.loads], instant.elevation[scope.loads]
    unstated = LEAST_MARK * instant.weight if over_time or model.forces_pressure_driven else 0.0
    loads["least_head"] = loads["elevation"] + least_pressure(scope.min_pressure, unstated) / instant.weight
    loads["most_head"] = loads["elevation"] + baseline.most_pressure / instant.weight
    loads["harmful_head"] = loads["elevation"] + baseline.harmful_pressure(instant.weight) / instant.weight
    loads["least_flow"] = least_flow(scope.min_flow, 0.0 if model.driven_loads else np.nan)
    loads["outlet"] = np.where(np.arange(len(loads)) < model.driven_loads, np.arange(len(loads)), -1)
    loads["exchanger"] = np.arange(len(loads)) - (len(loads) - len(model.plan.plant.exchangers))
    loads["design_flow"][loads["exchanger"] >= 0] = instant.required_flow[instant.is_exchanger]
    loads["network_node"], loads["mean_flow"] = scope.loads, scope.mean_flow
    loads["customers"] = 0.0 if baseline.customers is None else baseline.customers
    loads["weak"], loads["stored"] = -1, baseline.stored
    loads["weak"][marks.weak] = np.arange(len(marks.weak))
    loads["treated"] = needs_treatment(model.network, scope.loads) & (loads["exchanger"] < 0)
    checks_flow = bool(
        scope.equipment.limited or loads["treated"].any() or (model.driven_loads and loads["least_flow"].any())
    )
    loads["has_other_marks"] = (
        (loads["exchanger"] >= 0) | (loads["least_flow"] > 0) | checks_flow | baseline.has_maximums
    )
    return NO_LOADS._replace(
        loads=loads,
        head_limits=_head_limits(model, baseline, loads),
        excused_pumps=excused_pumps(model, baseline.doubted),
        weak=marks.weak,
        times=marks.times,
        marks=marks.table,
        dry_head=baseline.dry_below / instant.weight + DRY_SLACK,
        longer_than=baseline.longer_than,
        checks_flow=checks_flow,
        checks_high=baseline.has_maximums,
        pressure_driven=model.forces_pressure_driven,
        needs_all_heads=len(model.plan.plant.exchangers) + len(model.plan.plant.units) > 0,
    )


def _head_limits(model: Model, baseline: Baseline, loads: Records) -> Records:
    instant, number, links = model.network.instant, model.topology.number, len(model.network.links)
    limits, nodes = np.zeros(len(model.cold.demand), HEAD_LIMITS), np.arange(len(model.network.nodes))
    limits["vacuum"], limits["highest"], limits["least_margin"] = -np.inf, np.inf, np.inf
    limits["element"][number[nodes]], limits["vacuum"][number[nodes]] = (
        nodes + links,
        instant.elevation + VACUUM / instant.weight,
    )
    limits["vacuum"][number[np.array(baseline.doubted.get("vacuum", ()), int) - links]] = -np.inf
    highest = loads["elevation"] + baseline.highest_pressure / instant.weight
    known = (loads["exchanger"] < 0) & ~np.isnan(highest)
    limits["highest"][loads["node"][known]] = highest[known]
    return limits


def with_cases(tally: Tally, cases: int, detailed: bool = False, tanks: int | None = None) -> Tally:
    """Room for some cases. Those over time have `tanks`."""
    figures, shape = np.zeros(cases, FIGURES), (cases, len(tally.loads))
    for name in _LEAST:
        figures[name] = np.inf
    tables: dict[str, Any] = {name: np.zeros(shape, kind) for name, kind in _BY_LOAD.items() if detailed}
    if tanks is not None:
        tables |= {"empty_at": np.full((cases, tanks), np.nan), "signals": np.zeros(cases, SIGNALS)}
        tables["inflow_change"] = np.zeros((cases, tanks))
    if detailed and tanks is None:
        tables["statuses"] = np.zeros(shape, np.uint8)
    elif detailed:
        tables |= {name: np.full(shape, np.nan) if "first" in name else np.zeros(shape) for name in _BY_LOAD_OVER_TIME}
        tables["spells"] = np.zeros(shape, SPELL)
    return tally._replace(figures=figures, **tables)


def harm_in(tally: Tally, model: Model, passed: Codes, detailed: bool, over_time: bool) -> Harm:
    """`passed` is each load's status where it passes."""
    figures, blank = tally.figures, blank_figures(1, over_time)[0]
    for name in ("lowest_pressure", "pressure_rise"):
        figures[name] *= model.network.instant.weight
    for name in FIGURES.names or ():
        if name in _LEAST:
            figures[name][figures[name] == np.inf] = np.nan
        elif blank[name] != blank[name]:
            figures[name] = np.nan
    names = [*(("empty_at", "signals") if over_time else ()), *(_BY_LOAD if detailed else ())]
    tables = {name: getattr(tally, name) for name in (*names, *(_BY_LOAD_OVER_TIME if detailed and over_time else ()))}
    if detailed:
        worst = np.where(tally.grades == WORSENED, np.uint8(Status.LOW_PRESSURE), tally.grades)
        tables["statuses"] = np.maximum(worst if over_time else tally.statuses, passed)
    return Harm(figures=figures, **tables)
