"""What a study is of: one instant, or outages with a start and a duration."""

from attrs import frozen

from fluidgraph_core import Network
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import DAY, HOUR, Time, bad_time, default_start, duration_of, time_of
from fluidgraph_plugins.outages import Cases, varies_with_time

ANY_START = "any"


@frozen
class Timing:
    starts: tuple[int, ...] = ()
    """None at an instant. Of several, each case takes its worst."""
    duration: int | None = None
    """An instant has one only where nothing varies with time, and then only if it was given."""
    is_screening: bool = False
    """Whether it is one instant of a network that varies with time."""

    @property
    def over_time(self) -> bool:
        return bool(self.starts)

    @property
    def span(self) -> tuple[int, int] | None:
        """The seconds of the run within which all its cases lie."""
        return (self.starts[0], self.starts[-1] + (self.duration or 0)) if self.starts else None

    def cases(self, failures: Ints) -> Cases:
        """`[case, failure]` element numbers as outages from the first start."""
        return Cases.failing(failures, min(self.starts, default=0), self.duration or 0)


def timing_of(network: Network, start: Time | None, duration: Time | None) -> Timing:
    varies = varies_with_time(network.origin or network)
    if network.is_instant and varies and (start, duration) != (None, None):
        message = _("A study is of one instant (--at) or of an outage (--from, --for), not of both.")
        raise bad_time("at", message, _("Leave out --at to follow the outage over time."))
    lasts = None if duration is None else duration_of(duration)
    is_any = isinstance(start, str) and start.strip().lower() == ANY_START
    given = None if start is None or is_any else time_of(network, start)
    if network.is_instant or not varies:
        return Timing((), lasts, varies)
    first = default_start(network) if given is None else given
    return Timing(tuple(range(first, first + DAY, 6 * HOUR)) if is_any else (first,), lasts or DAY)
