"""Trying fires at hydrants, with and without failures, on several threads."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from attrs import define

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.outages.fires import Fires, TryFires
from fluidgraph_plugins.reliability.fire.search import fires_at, with_available_flows

_FIRST_GUESS = 0.05
_MOST_AT_ONCE, _FEWEST_AT_ONCE, _CASES_IN_MEMORY = 4096, 128, 100_000


@define
class Trials:
    try_fires: TryFires
    required: float | None
    threads: int | None
    progress: Callable[[int, int], None] | None
    _total: int = 0
    _done: int = 0

    def at_hydrants(self, nodes: Ints) -> tuple[Fires, Fires]:
        """The fires at the required flow, which stay unsolved if there is none, and at the available one."""
        self._total += len(nodes)
        asked = fires_at(nodes, self.required or _FIRST_GUESS)
        if self.required:
            self.try_fires(asked, False)
        return asked, self._available(asked)

    def after_failures(self, fires: Fires, failures: Ints, refused: Flags) -> Iterator[Fires]:
        """For each fire, the same after each failure. Those `refused` are left unsolved."""
        self._total += len(fires) * len(failures)
        for some in np.array_split(fires, len(fires) * len(failures) // _CASES_IN_MEMORY + 1):
            nodes, flows = some["node"].repeat(len(failures)), some["flow"].repeat(len(failures))
            found = self._available(fires_at(nodes, flows, np.tile(failures, len(some))))
            found["solved"] &= np.tile(~refused, len(some))
            yield from found.reshape(len(some), len(failures))

    def _available(self, guesses: Fires) -> Fires:
        workers = self.threads or os.cpu_count() or 1
        size = min(max(-(-len(guesses) // workers), _FEWEST_AT_ONCE), _MOST_AT_ONCE)
        parts, found = [guesses[first : first + size] for first in range(0, len(guesses), size)], [guesses[:0]]
        self._count(0)
        with ThreadPoolExecutor(workers) as pool:
            for part in (pool.map if workers > 1 else map)(partial(with_available_flows, self.try_fires), parts):
                found.append(part)
                self._count(len(part))
        return np.concatenate(found)

    def _count(self, cases: int) -> None:
        self._done += cases
        if self.progress:
            self.progress(self._done, self._total)
