"""What a run comes to for each tank and each load."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from attrs import asdict, evolve, frozen

from fluidgraph_core import Network, Status
from fluidgraph_core.arrays import Flags, Floats, nullable
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.outages import Trace

_BY_STEP = ("times", "levels", "pressure", "flow", "required", "delivered", "statuses", "dry", "lost")
_SAME_LEVEL = 1e-6


@frozen
class TankHistory:
    node_id: str
    levels: tuple[float, ...]
    """Above the floor, one for each of the run's times."""
    lowest_level: float | None
    empty_at: float | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, recurse=False) | {"levels": list(self.levels)}


@frozen
class LoadHistory:
    """A load is out while it is cut off or under a pass mark, failure or no failure."""

    load_id: str
    status: str
    """Its worst."""
    first_out: float | None
    hours_out: float | None
    lowest_pressure: float | None
    undelivered_volume: float | None
    first_harm: float | None
    """From the start of the outage until it is worse off than in normal running."""
    first_dry: float | None
    """The same until it is dry as well."""
    dry_at: float | None
    hours_dry: float | None
    """These two are as `first_out` and `hours_out`."""


def in_order_of_harm(loads: Iterable[LoadHistory]) -> list[tuple[float, str]]:
    """The time and id of each that is harmed."""
    return sorted((load.first_harm, load.load_id) for load in loads if load.first_harm is not None)


def since(trace: Trace, start: int) -> Trace:
    """The steps from a time on."""
    kept = trace.times >= start
    rows = {name: getattr(trace, name)[kept] for name in _BY_STEP}
    dry = rows["levels"] <= trace.levels.min(axis=0, initial=np.inf) + _SAME_LEVEL
    dry_again = np.fmin.reduce(np.where(dry, rows["times"][:, np.newaxis], np.nan), axis=0, initial=np.nan)
    return evolve(trace, empty_at=np.where(trace.empty_at < start, dry_again, trace.empty_at), **rows)


def tank_histories(network: Network, trace: Trace) -> list[TankHistory]:
    ids = network.graph.node_ids
    return [
        TankHistory(ids[node], tuple(levels), min(levels, default=None), empty_at)
        for node, levels, empty_at in zip(
            trace.tanks.tolist(), trace.levels.T.tolist(), nullable(trace.empty_at), strict=True
        )
    ]


def load_histories(network: Network, trace: Trace) -> list[LoadHistory]:
    out = trace.statuses >= Status.LOW_FLOW
    worst = trace.statuses.max(axis=0, initial=Status.NORMAL)
    if not trace.supported:  # what held so far may not have lasted
        worst[worst < Status.LOW_FLOW] = Status.UNSUPPORTED
    pressures = np.where(trace.required > 0, trace.pressure[:, trace.loads], np.nan)
    pressures[:, len(trace.loads) - len(network.graph.exchangers) :] = np.nan
    columns = (
        [Status(status).name for status in worst.tolist()],
        _first_times(trace, out),
        known(trace, _totals(trace, out) / HOUR),
        nullable(np.fmin.reduce(pressures, axis=0, initial=np.nan)),
        known(trace, undelivered_volumes(network, trace)),
        nullable(trace.first_harmed),
        nullable(trace.first_dry),
        _first_times(trace, trace.dry),
        known(trace, _totals(trace, trace.dry) / HOUR),
    )
    return [LoadHistory(*row) for row in zip(network.graph.load_ids(trace.loads), *columns, strict=True)]


def undelivered_volumes(network: Network, trace: Trace) -> Floats:
    short = np.maximum(trace.required - np.nan_to_num(trace.delivered), 0.0)
    exchangers = slice(len(trace.loads) - len(network.graph.exchangers), None)
    short[:, exchangers] *= trace.statuses[:, exchangers] >= Status.LOW_FLOW  # until then, any flow will do
    return _totals(trace, np.where(trace.required > 0, short, 0.0))


def known(trace: Trace, totals: Floats) -> list[float | None]:
    """A run that ends early keeps what it found until then, but nothing so far is not nothing."""
    return nullable(np.where((totals > 0) | trace.supported, totals, np.nan))


def _first_times(trace: Trace, holds: Flags) -> list[float | None]:
    return nullable(np.fmin.reduce(np.where(holds, trace.times[:, np.newaxis], np.nan), axis=0, initial=np.nan))


def _totals(trace: Trace, rates: Floats | Flags) -> Floats:
    """Each step's value holds until the next step."""
    totals: Floats = (np.diff(trace.times)[:, np.newaxis] * rates[:-1]).sum(axis=0, dtype=float)
    return totals
