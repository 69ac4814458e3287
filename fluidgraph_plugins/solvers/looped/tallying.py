"""The tables in which the kernels judge loads, and the `Harm` that they come to."""

import numpy as np

from fluidgraph_core import Status
from fluidgraph_core.arrays import Codes
from fluidgraph_core.results import least_flow, least_pressure
from fluidgraph_plugins.outages import FIGURES, LEAST_MARK, WORSENED, Baseline, Harm, blank_figures
from fluidgraph_plugins.outages.marks import MARK
from fluidgraph_plugins.solvers.looped.kernels.judging import LOAD, Tally
from fluidgraph_plugins.solvers.looped.planning import Model

_LEAST = ("storage_hours", "first_harm", "lowest_pressure")
_NO_TABLE = {dtype: np.zeros((0, 0), dtype) for dtype in (np.uint8, bool, float)}
NO_LOADS = Tally(
    np.zeros(0, LOAD),
    np.zeros(0, np.int64),
    np.zeros(1, np.int64),
    np.zeros((1, 0), MARK),
    False,
    False,
    True,
    np.zeros(1, FIGURES),
    *(_NO_TABLE[dtype] for dtype in (np.uint8, np.uint8, bool, float, float, float)),
)
"""Judges no load, so nothing reads its one row of figures."""


def tally_for(model: Model, baseline: Baseline, over_time: bool) -> Tally:
    """With no cases yet. Only the verdicts of an instant let a load with no pass mark down to zero pressure."""
    scope, instant, marks = model.scope, model.network.instant, baseline.marks
    loads = np.zeros(len(scope.loads), LOAD)
    loads["node"], loads["elevation"] = model.topology.number[scope.loads], instant.elevation[scope.loads]
    unstated = LEAST_MARK * instant.weight if over_time or model.forces_pressure_driven else 0.0
    loads["least_head"] = loads["elevation"] + least_pressure(scope.min_pressure, unstated) / instant.weight
    loads["least_flow"] = least_flow(scope.min_flow, 0.0 if model.driven_loads else np.nan)
    loads["outlet"] = np.where(np.arange(len(loads)) < model.driven_loads, np.arange(len(loads)), -1)
    loads["exchanger"] = np.arange(len(loads)) - (len(loads) - len(model.plan.plant.exchangers))
    loads["design_flow"][loads["exchanger"] >= 0] = instant.required_flow[instant.is_exchanger]
    loads["weak"], loads["stored"] = -1, baseline.stored
    loads["weak"][marks.weak] = np.arange(len(marks.weak))
    checks_flow = bool(scope.equipment.limited or (model.driven_loads and loads["least_flow"].any()))
    return NO_LOADS._replace(
        loads=loads,
        weak=marks.weak,
        times=marks.times,
        marks=marks.table,
        checks_flow=checks_flow,
        pressure_driven=model.forces_pressure_driven,
        needs_all_heads=len(model.plan.plant.exchangers) > 0,
    )


def with_cases(tally: Tally, cases: int, detailed: bool = False, tanks: int | None = None) -> Tally:
    """Room for some cases. Those over time have `tanks`."""
    figures, shape = np.zeros(cases, FIGURES), (cases, len(tally.loads))
    for name in _LEAST:
        figures[name] = np.inf
    tally = tally._replace(figures=figures)
    if detailed:
        tally = tally._replace(grades=np.zeros(shape, np.uint8), stored=np.zeros(shape, bool))
    if tanks is None:
        return tally._replace(statuses=np.zeros(shape, np.uint8)) if detailed else tally
    tally = tally._replace(empty_at=np.full((cases, tanks), np.nan))
    return tally._replace(first_harmed=np.full(shape, np.nan), seconds_harmed=np.zeros(shape)) if detailed else tally


def harm_in(tally: Tally, model: Model, passed: Codes, detailed: bool, over_time: bool) -> Harm:
    """`passed` is each load's status where it passes."""
    figures, blank = tally.figures, blank_figures(1, over_time)[0]
    figures["lowest_pressure"] *= model.network.instant.weight
    for name in FIGURES.names or ():
        if name in _LEAST:
            figures[name][figures[name] == np.inf] = np.nan
        elif blank[name] != blank[name]:
            figures[name] = np.nan
    empty_at = tally.empty_at if over_time else None
    if not detailed:
        return Harm(figures=figures, empty_at=empty_at)
    failing = (
        np.where(tally.grades == WORSENED, np.uint8(Status.LOW_PRESSURE), tally.grades) if over_time else tally.statuses
    )
    return Harm(
        figures=figures,
        statuses=np.maximum(failing, passed),
        grades=tally.grades,
        stored=tally.stored,
        first_harmed=tally.first_harmed if over_time else None,
        seconds_harmed=tally.seconds_harmed if over_time else None,
        empty_at=empty_at,
    )
