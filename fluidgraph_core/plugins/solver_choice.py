"""Choosing a solver for a situation and running it."""

from collections.abc import Iterator

from attrs import evolve

from fluidgraph_core.descriptors import Solver, TopologyChecker
from fluidgraph_core.diagnostics import InputError, internal_error
from fluidgraph_core.model.situation import Situation
from fluidgraph_core.phrases import sentences
from fluidgraph_core.plugins.registry import Registry
from fluidgraph_core.results.solved import Solved
from fluidgraph_core.results.state import Obstacle


def solve(registry: Registry, situation: Situation, choice: str | None) -> Solved:
    """Use the chosen solver or, under `auto`, the first by priority that no topology checker objects to."""
    choice = choice or situation.network.options.solver
    name = choice if choice in registry.collect("solvers") else choice.lower()
    candidates: list[Solver] = list(registry.collect("solvers").values()) if name == "auto" else []
    *preferred, last = sorted(candidates, key=lambda s: -s.priority) or [registry.get("solvers", name, "auto")]
    solver = next((s for s in preferred if next(_obstacles(registry, situation, s), None) is None), last)
    if solver is last and (obstacles := list(_obstacles(registry, situation, last))):
        return Solved.blocked(situation, _merged(obstacles), None if name == "auto" else name)
    try:
        outcome = solver.solve(situation)
    except Exception as error:
        raise InputError([internal_error(error, solver.name)]) from error
    if isinstance(outcome, Obstacle):
        return Solved.blocked(situation, outcome, solver.name)
    return Solved(situation, outcome, solver.name)


def _obstacles(registry: Registry, situation: Situation, solver: Solver) -> Iterator[Obstacle]:
    checkers: list[TopologyChecker] = list(registry.collect("topology_checkers").values())
    for checker in sorted(checkers, key=lambda checker: checker.cost):
        if checker.solvers is None or solver.name in checker.solvers:
            try:
                found = [evolve(obstacle, code=checker.name) for obstacle in checker.check(situation)]
            except Exception as error:
                raise InputError([internal_error(error, checker.name)]) from error
            yield from found


def _merged(obstacles: list[Obstacle]) -> Obstacle:
    elements = dict.fromkeys(element for obstacle in obstacles for element in obstacle.elements)
    return evolve(obstacles[0], reason=sentences([obstacle.reason for obstacle in obstacles]), elements=tuple(elements))
