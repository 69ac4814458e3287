"""What the outage of a run does, as a map shows it."""

from collections.abc import Callable
from typing import Any

from fluidgraph_core import AnalysisResult
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.reporting import maps
from fluidgraph_plugins.simulation.report import SimulationResult
from fluidgraph_plugins.simulation.rows import LoadHistory


def emptied_in(run: SimulationResult) -> dict[str, float]:
    """By tank: when it runs empty, counted from the start of the outage."""
    times = {tank.node_id: tank.empty_at for tank in run.tanks}
    return {tank: time - run.start for tank, time in times.items() if time is not None and time >= run.start}


def plant_state(run: SimulationResult, seconds: float) -> Callable[[], AnalysisResult] | None:
    """A plant's flows are worth seeing, and a standby must be seen to start."""
    is_plant = run.basis.standbys or len(run.basis.drawing) < len(run.basis.load_ids)
    return (lambda: run.engine.result(run.solved_at(round(seconds)))) if is_plant and run.supported else None


def effects_of(run: SimulationResult) -> list[maps.Effect]:
    """Those that are dry stand apart from those that are only low."""
    harmed = [load for load in run.loads if load.first_harm is not None]
    dry, effects = [load for load in harmed if load.first_dry is not None], []
    if dry:
        spells = [load.first_dry or 0.0 for load in dry], [(load.hours_dry or 0.0) * HOUR for load in dry]
        effects.append(
            maps.Effect(
                "no_water",
                [load.load_id for load in dry],
                *spells,
                harmed_from=[load.first_harm or 0.0 for load in dry],
            )
        )
    marks: tuple[Any, ...] = "LOW_PRESSURE", "LOW_FLOW", "HIGH_PRESSURE", "lost"
    for mark in marks:
        if low := [load for load in harmed if load.first_dry is None and _mark(load) == mark]:
            spells = [load.first_harm or 0.0 for load in low], [(load.hours_out or 0.0) * HOUR for load in low]
            effects.append(maps.Effect(mark, [load.load_id for load in low], *spells))
    return effects


def _mark(load: LoadHistory) -> str:
    return load.status if load.status in ("LOW_PRESSURE", "LOW_FLOW", "HIGH_PRESSURE") else "lost"
