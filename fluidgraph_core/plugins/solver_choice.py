"""Choosing a solver for a situation and running it."""

from collections.abc import Iterable
from functools import lru_cache

from attrs import evolve

from fluidgraph_core.checks import TopologyChecker
from fluidgraph_core.descriptors import Solver
from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.engine_interface import EngineInterface
from fluidgraph_core.model.situation import Situation
from fluidgraph_core.phrases import sentences
from fluidgraph_core.plugins.checking import warning_of
from fluidgraph_core.plugins.registry import Registry
from fluidgraph_core.results.solved import Solved
from fluidgraph_core.results.state import Obstacle


def solve(engine: EngineInterface, registry: Registry, situation: Situation, choice: str | None) -> Solved:
    """Use the chosen solver or, under `auto`, the first by priority that no topology checker objects to."""
    choice, situation = choice or situation.network.options.solver, situation.with_valves_stuck()
    offered = _offered(registry, name := choice if choice in registry.collect("solvers") else choice.lower())
    for solver, checkers in offered:
        obstacle, warnings = check_topology(registry, checkers, situation, first_only=solver is not offered[-1][0])
        if obstacle is None:
            break
    warnings = situation.warnings + warnings
    if obstacle:
        blocked = Solved.blocked(situation, obstacle, None if name == "auto" else name)
        return evolve(blocked, engine=engine, warnings=warnings)
    with registry.blaming("solvers", solver.name):
        if isinstance(outcome := solver.solve(situation), Obstacle):
            return evolve(Solved.blocked(situation, outcome, solver.name), engine=engine, warnings=warnings)
        if solver.name in registry.third_party("solvers"):
            outcome.check_shape(len(situation.network.nodes), len(situation.network.links))
    return Solved(situation, outcome, solver.name, engine=engine, warnings=warnings)


@lru_cache(16)
def _offered(registry: Registry, name: str) -> list[tuple[Solver, list[TopologyChecker]]]:
    solvers, foreign = registry.collect("solvers").values(), registry.third_party("solvers")
    offered: list[Solver] = [solver for solver in solvers if name == "auto" and solver.priority is not None]
    offered.sort(key=lambda solver: (-(solver.priority or 0), solver.name in foreign))
    return [(s, topology_checkers(registry, s.name)) for s in offered or [registry.get("solvers", name, "auto")]]


def topology_checkers(registry: Registry, solver: str | None, third_party_only: bool = False) -> list[TopologyChecker]:
    """Those that speak for a solver, the cheapest first."""
    checkers = registry.collect("topology_checkers")
    chosen = [checkers[name] for name in (registry.third_party("topology_checkers") if third_party_only else checkers)]
    return sorted((c for c in chosen if c.solvers is None or solver in c.solvers), key=lambda checker: checker.cost)


def check_topology(
    registry: Registry, checkers: Iterable[TopologyChecker], situation: Situation, first_only: bool = False
) -> tuple[Obstacle | None, tuple[Diagnostic, ...]]:
    """What the checkers refuse, as one obstacle, and what they warn of."""
    obstacles, warnings, ignored = [], [], situation.network.options.ignore
    for checker in checkers:
        with registry.blaming("topology_checkers", checker.name):
            for found in checker.check(situation) or ():
                if isinstance(found, Obstacle):
                    if first_only:
                        return found, ()
                    obstacles.append(evolve(found, code=checker.name))
                elif registry.shows(checker.name, checker.by_default) and checker.name not in ignored:
                    warnings.append(warning_of(checker.name, found))
    if not obstacles:
        return None, tuple(warnings)
    elements = tuple(dict.fromkeys(element for obstacle in obstacles for element in obstacle.elements))
    return evolve(obstacles[0], reason=sentences(o.reason for o in obstacles), elements=elements), tuple(warnings)
