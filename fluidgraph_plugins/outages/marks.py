"""What a load is held to in an outage, where normal running already fails it.

Such a load is *weak*. It is not harmed by what it suffers anyway, but one that is low is held to four fifths of its
lowest normal pressure, so that it can still be made worse. One that dips under even the least mark may dip a little
earlier or later, but over a case's hours no more than an hour longer, and is never excused being cut off.
"""

from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from fluidgraph_core import Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints

LEAST_MARK = 0.1
"""Metres of head: the mark of a load that states none, and the least to which one is lowered."""
GIVE_OR_TAKE = 3600
"""Normal running counts this many seconds either way, so that a pump which starts a little later harms nobody."""
SAME_MOMENT = 60
"""Seconds by which rounding may move what normal running does too."""
LOWERED = 0.8
CLEAR, UNDER, CUT_OFF = range(3)
_LOW_PRESSURE, _UNREACHABLE = int(Status.LOW_PRESSURE), int(Status.UNREACHABLE)
_CELLS_AT_ONCE = 2**15
"""So that the tables on the way stay in the processor's cache."""

MARK = np.dtype(
    [
        *((name, float) for name in ("head", "flow", "shortfall", "span")),
        ("under_for", np.int32),
        ("status", np.int8),
        ("state", np.int8),
        ("lasting_state", np.int8),
    ],
    align=True,
)
"""`status` is the worst in normal running around that time. A load that is low there must keep `head`, in metres of
pressure (NaN if it dips under the least mark), and `flow`. `shortfall` is what it lacks anyway. It draws by the mark
`span`, or in full if that is -1. Its `state` says whether it is under its mark at that very time, and `under_for` for
how many seconds it has been since the first row. `lasting_state` is the best of its states around that time."""


@frozen(eq=False)
class Marks:
    times: Ints
    weak: Ints
    """Places in the list of loads."""
    table: NDArray[np.void]
    """`MARK` by [row, weak load]. Each row holds from its time to the next."""

    def moved(self, loads: list[str], others: list[str]) -> "Marks":
        """From one list of loads to another."""
        place = {name: index for index, name in enumerate(others)}
        weak = np.array([place.get(loads[index], -1) for index in self.weak.tolist()], np.int64)
        return Marks(self.times, weak[weak >= 0], np.ascontiguousarray(self.table[:, weak >= 0]))


@frozen(eq=False)
class Service:
    """What normal running gives the loads, by [step, load]. Pressures are in metres."""

    times: Ints
    statuses: Codes
    pressure: Floats
    required: Floats
    delivered: Floats

    def of(self, loads: slice) -> "Service":
        tables: list[Any] = [self.statuses, self.pressure, self.required, self.delivered]
        return Service(self.times, *(np.ascontiguousarray(table[:, loads]) for table in tables))

    def judging(self, exchangers: Flags) -> "Service":
        """An exchanger's pressure is not judged, and it lacks water only while it fails."""
        if not exchangers.any():
            return self
        whole = exchangers & (self.statuses < Status.LOW_FLOW)
        pressure, delivered = np.where(exchangers, 0.0, self.pressure), np.where(whole, self.required, self.delivered)
        return evolve(self, pressure=pressure, delivered=delivered)


def unless_high(statuses: Codes) -> Codes:
    """Too high a pressure makes no load weak: `Baseline.harmful_pressure` allows for it."""
    return np.where(statuses == int(Status.HIGH_PRESSURE), np.uint8(Status.NORMAL), statuses)


def marks_after(normal: Service, weak: Ints, pass_mark: Floats, min_flow: Floats, over_time: bool) -> Marks:
    """`normal` and the pass marks, NaN where none is stated, are those of the `weak` loads alone."""
    table, size = np.zeros(normal.statuses.shape, MARK), _CELLS_AT_ONCE // len(normal.times) + 1
    for some in (slice(first, first + size) for first in range(0, len(weak), size)):
        _fill(table[:, some], normal.of(some), pass_mark[some], min_flow[some], over_time)
    return Marks(normal.times, weak, table)


def _fill(table: NDArray[np.void], normal: Service, pass_mark: Floats, min_flow: Floats, over_time: bool) -> None:
    times, drawing = normal.times, normal.required > 0
    first = np.maximum(np.searchsorted(times, times - GIVE_OR_TAKE, "right") - 1, 0)
    last = np.searchsorted(times, np.append(times[1:] - 1, times[-1:]) + GIVE_OR_TAKE, "right")

    def around(extreme: np.ufunc, values: Any) -> Any:
        return _over_windows(extreme, values, first, last)

    status = around(np.maximum, normal.statuses * drawing)
    lowest = around(np.minimum, np.where(drawing, np.fmax(normal.pressure, -np.inf), np.inf))
    delivered = np.where(np.isnan(normal.delivered), 0.0, normal.delivered)
    shortfall = np.maximum(normal.required - delivered, 0.0)
    head = np.where(lowest >= LEAST_MARK, np.maximum(LOWERED * lowest.astype(float), LEAST_MARK), np.nan)
    span = np.where(status >= _LOW_PRESSURE, head, np.nan_to_num(pass_mark, nan=LEAST_MARK))
    span[np.isnan(span) | (shortfall > 0)] = -1.0
    too_low = ~(normal.pressure >= LEAST_MARK)
    if not np.isnan(min_flow).all():
        table["flow"] = np.where(around(np.minimum, np.where(drawing, delivered, np.inf)) >= min_flow, min_flow, 0.0)
        too_low |= normal.delivered < min_flow
    under = ((normal.statuses == _LOW_PRESSURE) & too_low) | (normal.statuses == int(Status.LOW_FLOW))
    state = np.where(normal.statuses == _UNREACHABLE, np.int8(CUT_OFF), under * np.int8(UNDER)) * drawing
    status[over_time & (lowest < 0)] = _UNREACHABLE
    table["status"], table["head"], table["shortfall"], table["span"] = status, head, shortfall, span
    seconds = np.diff(times).astype(np.int32)[:, np.newaxis]
    table["state"], table["under_for"][1:] = state, np.cumsum((state[:-1] > CLEAR) * seconds, axis=0, dtype=np.int32)
    table["lasting_state"] = around(np.minimum, state)


def _over_windows(extreme: np.ufunc, values: Any, first: Ints, last: Ints) -> Any:
    """Of the rows from each `first` to before its `last`. Two runs whose length is a power of two cover any window."""
    found, length = np.empty_like(values), 1
    while len(rows := np.flatnonzero(last - first >= length)):
        rows = rows[(last - first)[rows] < 2 * length]
        found[rows] = extreme(values[first[rows]], values[last[rows] - length])
        values, length = extreme(values[:-length], values[length:]), 2 * length
    return found
