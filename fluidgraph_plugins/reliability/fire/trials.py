"""Trying fires at hydrants, with and without failures."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core import Engine, Situation
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages.fires import FireLimits, Fires, FireSolver, TryFires
from fluidgraph_plugins.reliability.fire.search import fires_at, with_available_flows

_FIRST_GUESS = 0.05
_BATCHES, _MOST_AT_ONCE, _FEWEST_AT_ONCE, _CASES_IN_MEMORY = 8, 4096, 128, 100_000


@frozen(eq=False)
class FireConditions:
    """All that a fire's outcome depends on."""

    engine: Engine
    situation: Situation
    solver: str
    limits: FireLimits

    def try_fires(self, fires: Fires, searching: bool) -> None:
        """A solver takes one failure with each fire, so a group is out in the situation that it is given."""
        groups = np.where(np.isin(fires["failure"], [*self.situation.network.graph.groups]), fires["failure"], -1)
        for group in np.unique(groups).tolist():
            some = fires[groups == group]
            failures = some["failure"].copy()
            some["failure"] = failures if group < 0 else -1
            self._solver(group)(some, searching)
            some["failure"] = failures
            fires[groups == group] = some

    @cached_property
    def _solver(self) -> Callable[[int], TryFires]:
        solver: FireSolver = self.engine.registry.get("fire_solvers", self.solver)
        return cache(lambda group: solver.prepare(self.situation.failing([group] * (group >= 0)), self.limits))


@frozen
class Trials:
    conditions: FireConditions
    job: Job
    required: float | None = None

    def at_hydrants(self, nodes: Ints) -> tuple[Fires, Fires]:
        """The fires at the required flow, which stay unsolved if there is none, and at the available one."""
        fires = fires_at(nodes, self.required or _FIRST_GUESS)
        found = [each for _batch, each in self.job.map(_at_hydrants, (self.conditions, self.required), _batches(fires))]
        asked, available = (np.concatenate([fires[:0], *(each[name] for each in found)]) for name in ("asked", "most"))
        return asked, available

    def at_required_flow(self, fires: Fires) -> Fires:
        """A few, after the same failures."""
        asked = fires_at(fires["node"], self.required or _FIRST_GUESS, fires["failure"])
        self.conditions.try_fires(asked, False)
        return asked

    def after_failures(self, fires: Fires, failures: Ints, refused: Flags) -> Iterator[Fires]:
        """For each fire, the same after each failure. Those `refused` are left unsolved."""

        def batches() -> Iterator[Fires]:
            for some in np.array_split(fires, len(fires) * len(failures) // _CASES_IN_MEMORY + 1):
                nodes, flows = some["node"].repeat(len(failures)), some["flow"].repeat(len(failures))
                yield from _batches(fires_at(nodes, flows, np.tile(failures, len(some))))

        found = fires[:0]
        for _batch, each in self.job.map(_most, self.conditions, batches(), len(fires) * len(failures)):
            found = np.concatenate([found, each["most"]])
            while len(found) >= len(failures):
                after, found = found[: len(failures)], found[len(failures) :]
                after["solved"] &= ~refused
                yield after


def _batches(fires: Fires) -> Iterator[Fires]:
    size = min(max(-(-len(fires) // _BATCHES), _FEWEST_AT_ONCE), _MOST_AT_ONCE)
    return (fires[first : first + size] for first in range(0, len(fires), size))


def _at_hydrants(shared: tuple[FireConditions, float | None], fires: Fires) -> dict[str, Any]:
    (conditions, required), asked = shared, fires.copy()
    if required:
        conditions.try_fires(asked, False)
    return {"asked": asked, **_most(conditions, asked)}


def _most(conditions: FireConditions, guesses: Fires) -> dict[str, Any]:
    return {"most": with_available_flows(conditions.try_fires, guesses)}
