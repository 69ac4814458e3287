"""The states in which normal running stands at each start, and which of them are most unlike."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.clock import DAY, HOUR
from fluidgraph_plugins.outages import Trace


@frozen(eq=False)
class States:
    distance: Floats
    """[start, start]: by the tanks' levels and trends, the total demand and the hour of the day."""
    lowest: Ints
    """Where each tank is lowest, and all of them together, and where demand is highest."""

    def seeds(self, chosen: Sequence[int], count: int) -> list[int]:
        """With those `chosen`, `count` in all: the extremes, and then whichever is farthest from all before it."""
        seeds = list(chosen)
        for pool, most in ((self.lowest, (len(seeds) + count + 1) // 2), (np.arange(len(self.distance)), count)):
            while len(seeds) < most and (gaps := self.distance[pool][:, seeds].min(axis=1)).max() > 0:
                seeds.append(int(pool[gaps.argmax()]))
        return seeds


def states_at(normal: Trace, starts: Ints) -> States:
    def sampled(columns: Floats, times: Ints) -> Floats:
        """[start, column]"""
        return np.array([np.interp(times, normal.times, column) for column in columns.T]).reshape(-1, len(times)).T

    levels = sampled(normal.levels, starts)
    rising = np.sign(np.round(sampled(normal.levels, starts + HOUR // 4) - levels, 4))
    rows = np.searchsorted(normal.times, starts, "right") - 1
    demand = np.maximum(normal.required[rows], 0.0).sum(axis=1, keepdims=True, dtype=float)
    levels, demand, angle = _scaled(levels), _scaled(demand), 2 * np.pi * starts / DAY
    tanks = np.sqrt(max(levels.shape[1], 1))
    features = np.column_stack([levels / tanks, rising / tanks / 4, demand / 2, np.cos(angle) / 4, np.sin(angle) / 4])
    distance = np.linalg.norm(features[:, np.newaxis] - features, axis=2)
    return States(distance, np.column_stack([levels, levels.sum(axis=1), -demand]).argmin(axis=0))


def _scaled(columns: Floats) -> Floats:
    scaled: Floats = (columns - columns.min(axis=0)) / np.maximum(np.ptp(columns, axis=0), 1e-9)
    return scaled
