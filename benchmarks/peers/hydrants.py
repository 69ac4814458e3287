"""Fire flow as a script on EPANET's toolkit does it best: warm, and to 1% in four or five solves."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from epanet import toolkit as en  # type: ignore[import-untyped]

from benchmarks.peers.toolkit import Toolkit

RESIDUAL = 14.0
"""In metres."""
_FIRST_FLOW, _MOST_FLOW, _MOST_SOLVES = 50.0, 2000.0, 12


class Hydrants(Toolkit):
    """Flows are in L/s."""

    def __init__(self, path: os.PathLike[str] | str) -> None:
        super().__init__(path, opened=False)
        project = self._project
        en.setflowunits(project, en.LPS)
        en.setoption(project, en.PRESS_UNITS, en.METERS)
        en.addpattern(project, "steady-fire")
        self._multiplier = en.getoption(project, en.DEMANDMULT)
        self.open()
        self._static = self.pressures - RESIDUAL
        numbers = range(1, len(self._static) + 1)
        junctions = np.array([en.getnodetype(project, node) == en.JUNCTION for node in numbers])
        drawing = np.array([en.getnodevalue(project, node, en.FULLDEMAND) > 0 for node in numbers])
        self._watched = junctions & drawing & (self._static >= 0)
        self.nodes: list[int] = (np.flatnonzero(junctions & (self._static > 1)) + 1).tolist()

    def node_id(self, node: int) -> str:
        return str(en.getnodeid(self._project, node))

    @contextmanager
    def burning(self, node: int) -> Iterator[Callable[[float], float]]:
        """Lend a function that gives, for a flow, the greatest part that it uses of any margin."""
        project, watched = self._project, self._watched.copy()
        watched[node - 1] = True
        en.adddemand(project, node, 0.0, "steady-fire", "")
        slot, static = en.getnumdemands(project, node), self._static[watched]

        def used(flow: float) -> float:
            en.setbasedemand(project, node, slot, flow / self._multiplier)
            self.solve()
            return float((1 - (self.pressures[watched] - RESIDUAL) / static).max())

        yield used
        en.setbasedemand(project, node, slot, 0.0)

    def available_flow(self, node: int) -> float:
        flow = _FIRST_FLOW
        with self.burning(node) as used:
            for _ in range(_MOST_SOLVES):
                last, flow = flow, flow * max(used(flow), 1e-9) ** -0.54
                if abs(flow - last) < 0.01 * last or flow > _MOST_FLOW:
                    break
        return flow
