"""What a study is of: one instant, or outages with their starts, their duration and the time after the repair."""

from attrs import frozen

from fluidgraph_core import Network
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import actions_of
from fluidgraph_plugins.clock import (
    DAY,
    HOUR,
    Time,
    bad_time,
    duration_of,
    is_any_start,
    is_time_of_day,
    period_of,
    recovery_of,
    time_of,
)
from fluidgraph_plugins.outages import Cases, varies_with_time
from fluidgraph_plugins.studies import OutageOptions


@frozen
class Timing:
    starts: tuple[int, ...] = ()
    """None at an instant. Of several, each case takes its worst."""
    duration: int | None = None
    """An instant has one only where nothing varies with time, and then only if it was given."""
    recovery: int = 0
    is_screening: bool = False
    """Whether it is one instant of a network that varies with time."""

    @property
    def over_time(self) -> bool:
        return bool(self.starts)

    @property
    def horizon(self) -> int:
        return (self.duration or 0) + self.recovery

    @property
    def span(self) -> tuple[int, int] | None:
        """The seconds of the run within which all its cases lie."""
        return (self.starts[0], self.starts[-1] + self.horizon) if self.starts else None

    def cases(self, failures: Ints) -> Cases:
        """`[case, failure]` element numbers as outages from the first start."""
        return Cases.failing(failures, min(self.starts, default=0), self.duration or 0, self.horizon)


def timing_of(network: Network, options: OutageOptions, over_time: bool = False) -> Timing:
    is_timetabled = actions_of(network, options.scenario) or getattr(options.scenario, "now", None)
    varies = over_time or bool(is_timetabled) or varies_with_time(network.origin or network)
    if network.is_instant and varies and (options.start, options.duration, options.recovery) != (None, None, None):
        message = _("A study is of one instant (--at) or of an outage (--from, --for, --recovery), not of both.")
        raise bad_time("at", message, _("Leave out --at to follow the outage over time."))
    lasts = None if options.duration is None else duration_of(options.duration)
    starts, recovery = starts_of(network, options.start), recovery_of(options.recovery)
    if network.is_instant or not varies:
        return Timing(duration=lasts, is_screening=varies)
    return Timing(starts, lasts or DAY, recovery)


def starts_of(network: Network, start: Time | None) -> tuple[int, ...]:
    """Every whole hour of the period; a time of day on each of its days; or the one start that is named."""
    period = period_of(network)
    if start is None or is_any_start(start):
        starts = tuple(range(0, period - HOUR + 1, HOUR))
    else:
        first = time_of(network, start)
        starts = tuple(range(first, period, DAY)) if is_time_of_day(start) else (first,)
    return starts if varies_with_time(network.origin or network) else starts[:1]
