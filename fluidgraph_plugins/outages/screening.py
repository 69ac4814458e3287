"""A third party's topology checkers, applied to every case of a study."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from fluidgraph_core import Diagnostic, Engine, Obstacle, Situation
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.plugins import check_topology, topology_checkers


def screen(
    engine: Engine, situation: Situation, solver: str | None, failures: Ints
) -> tuple[Flags, tuple[tuple[int, Diagnostic], ...]]:
    """Which cases they refuse, and their warnings with the case of each."""
    checkers = topology_checkers(engine.registry, solver, third_party_only=True)
    refused, warnings = np.zeros(len(failures), bool), list[tuple[int, Diagnostic]]()

    @cache  # a failure comes once for each of its starts
    def checked(*elements: int) -> tuple[Obstacle | None, Sequence[Diagnostic]]:
        return check_topology(engine.registry, checkers, situation.failing(e for e in elements if e >= 0))

    for case, elements in enumerate(failures.tolist() if checkers else ()):
        obstacle, doubts = checked(*elements)
        refused[case] = obstacle is not None
        warnings += [(case, doubt) for doubt in doubts]
    return refused, tuple(warnings)
