"""A third party's topology checkers, applied to every case of a study."""

import numpy as np

from fluidgraph_core import Diagnostic, Engine, Situation
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.plugins import check_topology, topology_checkers


def screen(
    engine: Engine, situation: Situation, solver: str | None, failures: Ints
) -> tuple[Flags, tuple[tuple[int, Diagnostic], ...]]:
    """Which cases they refuse, and their warnings with the case of each."""
    checkers = topology_checkers(engine.registry, solver, third_party_only=True)
    refused, warnings = np.zeros(len(failures), bool), list[tuple[int, Diagnostic]]()
    for case, elements in enumerate(failures.tolist() if checkers else ()):
        obstacle, doubts = check_topology(engine.registry, checkers, situation.failing(e for e in elements if e >= 0))
        refused[case] = obstacle is not None
        warnings += [(case, doubt) for doubt in doubts]
    return refused, tuple(warnings)
