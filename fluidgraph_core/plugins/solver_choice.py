"""Choosing a solver for a situation and running it."""

from collections.abc import Iterable

from attrs import evolve

from fluidgraph_core.descriptors import Solver, TopologyChecker
from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.model.situation import Situation
from fluidgraph_core.phrases import sentences
from fluidgraph_core.plugins.checking import warning_of
from fluidgraph_core.plugins.registry import Registry
from fluidgraph_core.results.solved import Solved
from fluidgraph_core.results.state import Obstacle


def solve(registry: Registry, situation: Situation, choice: str | None) -> Solved:
    """Use the chosen solver or, under `auto`, the first by priority that no topology checker objects to."""
    choice, solvers = choice or situation.network.options.solver, registry.collect("solvers")
    name, foreign = choice if choice in solvers else choice.lower(), registry.third_party("solvers")
    offered: list[Solver] = [solver for solver in solvers.values() if name == "auto" and solver.priority is not None]
    offered.sort(key=lambda solver: (-(solver.priority or 0), solver.name in foreign))
    *preferred, last = offered or [registry.get("solvers", name, "auto")]
    for solver in (*preferred, last):
        checkers = topology_checkers(registry, solver.name)
        obstacle, warnings = check_topology(registry, checkers, situation, first_only=solver is not last)
        if obstacle is None:
            break
    warnings = situation.warnings + warnings
    if obstacle:
        return evolve(Solved.blocked(situation, obstacle, None if name == "auto" else name), warnings=warnings)
    with registry.blaming("solvers", solver.name):
        if isinstance(outcome := solver.solve(situation), Obstacle):
            return evolve(Solved.blocked(situation, outcome, solver.name), warnings=warnings)
        outcome.check_shape(len(situation.network.nodes), len(situation.network.links))
    return Solved(situation, outcome, solver.name, warnings=warnings)


def topology_checkers(registry: Registry, solver: str | None, third_party_only: bool = False) -> list[TopologyChecker]:
    """Those that speak for a solver, the cheapest first."""
    checkers = registry.collect("topology_checkers")
    chosen = [checkers[name] for name in (registry.third_party("topology_checkers") if third_party_only else checkers)]
    return sorted((c for c in chosen if c.solvers is None or solver in c.solvers), key=lambda checker: checker.cost)


def check_topology(
    registry: Registry, checkers: Iterable[TopologyChecker], situation: Situation, first_only: bool = False
) -> tuple[Obstacle | None, tuple[Diagnostic, ...]]:
    """What the checkers refuse, as one obstacle, and what they warn of."""
    obstacles, warnings = [], []
    for checker in checkers:
        with registry.blaming("topology_checkers", checker.name):
            for found in checker.check(situation) or ():
                if isinstance(found, Obstacle):
                    obstacles.append(evolve(found, code=checker.name))
                elif registry.shows(checker.name) and checker.name not in situation.network.options.ignore:
                    warnings.append(warning_of(checker.name, found))
        if obstacles and first_only:
            break
    return _merged(obstacles) if obstacles else None, tuple(warnings)


def _merged(obstacles: list[Obstacle]) -> Obstacle:
    elements = dict.fromkeys(element for obstacle in obstacles for element in obstacle.elements)
    return evolve(obstacles[0], reason=sentences([obstacle.reason for obstacle in obstacles]), elements=tuple(elements))
