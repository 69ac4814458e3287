"""A batch of cases: where each starts, what happens in it, and when it ends."""

import hashlib
from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from fluidgraph_core.arrays import Flags, Ints

FOREVER = 2**60
"""The duration of an outage that is never repaired."""


class Happening(IntEnum):
    """What an event does to its element. Values are in SI units, as in the network's own rows."""

    NOTHING = 0
    """Pads a case that has fewer events than others."""
    FAIL = 1
    OPEN = 2
    """Whatever the controls say. A pump or a source runs. A valve is wide open, unless it is `SET` too."""
    CLOSE = 3
    """As a failure, but a later `OPEN` ends it."""
    SET = 4
    """A valve's setting or a pump's speed, whenever it is on. If nothing else would ever put it on, this does."""
    DEMAND = 5
    """A node draws this flow in place of its own."""
    LEAK = 6
    """A junction loses the value times the root of its pressure in metres of head. Leaks add up; one of 0 ends them."""
    RESTORE = 7
    """Ends all of the above: the element is back in service, and with its controls."""
    FOUND_LEVEL = 8
    """A tank's measured level. What is found holds nothing: controls and rules go on from it."""
    FOUND_OPEN = 9
    FOUND_CLOSED = 10
    FOUND_SETTING = 11
    """It is on, at this setting or speed, unless it is found closed."""


class Stop(IntEnum):
    """What ends a case before its horizon. Its figures are then those up to that moment."""

    NEVER = 0
    AT_FIRST_HARM = 1
    AT_FIRST_DRY = 2


EVENT = np.dtype([("after", np.int64), ("value", float), ("element", np.int32), ("kind", np.int32)])
"""`after` is in seconds from the case's start, and `kind` a `Happening`. Links are numbered first, then nodes."""
TIMING = np.dtype([("start", np.int64), ("duration", np.int64), ("horizon", np.int64), ("stop", np.int64)])
"""A case takes up normal running at `start`, in seconds of the run. `duration` later its outage ends, and with it every
event before then. It is followed until `horizon` after its start, or until its `Stop`. An instant has no horizon."""

Seconds = int | Ints
"""One time for all cases, or one for each."""


def events_of(rows: Iterable[tuple[int, Happening, int] | tuple[int, Happening, int, float]]) -> NDArray[np.void]:
    """`EVENT`s from (seconds after the start, kind, element) and, where the kind takes one, a value."""
    return np.array([(after, sum(value), element, kind) for after, kind, element, *value in rows], EVENT)


@frozen(eq=False)
class Cases:
    """Plain arrays, so that they are cheap to build, slice and send to another process."""

    timing: NDArray[np.void]
    """`TIMING` by case."""
    events: NDArray[np.void]
    """`EVENT` by [case, place], in any order. Of two at one time, the later place has the last word."""

    @classmethod
    def failing(
        cls,
        failures: Ints | Sequence[Sequence[int]],
        start: Seconds = 0,
        duration: Seconds = 0,
        horizon: Seconds | None = None,
        stop: Stop = Stop.NEVER,
    ) -> "Cases":
        """Outages of `[case, failure]` element numbers, padded with -1. By default each ends with its outage."""
        elements = np.asarray(failures, np.int64)
        events = np.zeros(elements.shape, EVENT)
        events["element"], events["kind"] = np.maximum(elements, 0), (elements >= 0) * int(Happening.FAIL)
        return cls(np.zeros(len(events), TIMING), events).timed(
            start, duration, duration if horizon is None else horizon, stop
        )

    @classmethod
    def joined(cls, batches: Sequence["Cases"]) -> "Cases":
        places = max(batch.events.shape[1] for batch in batches)
        padded = (batch.adding(np.zeros(places - batch.events.shape[1], EVENT)).events for batch in batches)
        return cls(np.concatenate([batch.timing for batch in batches]), np.concatenate(list(padded)))

    def __len__(self) -> int:
        return len(self.timing)

    def __getitem__(self, cases: slice | Ints | Flags) -> "Cases":
        return Cases(np.ascontiguousarray(self.timing[cases]), np.ascontiguousarray(self.events[cases]))

    def timed(
        self,
        start: Seconds | None = None,
        duration: Seconds | None = None,
        horizon: Seconds | None = None,
        stop: Stop | None = None,
    ) -> "Cases":
        """The same events at other times. What is not given stays."""
        timing = self.timing.copy()
        for name, given in (("start", start), ("duration", duration), ("horizon", horizon), ("stop", stop)):
            if given is not None:
                timing[name] = given
        return evolve(self, timing=timing)

    def adding(self, events: NDArray[np.void]) -> "Cases":
        """With further `EVENT`s: one list for all cases, or one for each."""
        more = np.broadcast_to(events, (len(self), events.shape[-1]))
        return evolve(self, events=np.concatenate([self.events, more], axis=1))

    @property
    def start(self) -> Ints:
        return self.timing["start"]

    @property
    def until(self) -> Ints:
        """Each one's last second of the run."""
        until: Ints = self.start + self.timing["horizon"]
        return until

    @property
    def failures(self) -> Ints:
        """`[case, place]`: the elements that are out from the start, and -1 in the places of other events."""
        failing = (self.events["kind"] == int(Happening.FAIL)) & (self.events["after"] == 0)
        return np.where(failing, self.events["element"], -1).astype(np.int64)

    @property
    def plain(self) -> Flags:
        """By case: whether nothing happens in it but its `failures`."""
        plain: Flags = ((self.events["kind"] == int(Happening.NOTHING)) | (self.failures >= 0)).all(axis=1)
        return plain

    def digest(self) -> str:
        """Equal for equal batches, in any process."""
        content = repr(self.events.shape).encode() + self.timing.tobytes() + self.events.tobytes()
        return hashlib.sha256(content).hexdigest()
