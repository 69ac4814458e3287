"""What a study is of: one instant, or outages with a start and a duration."""

from typing import Any

from attrs import frozen

from fluidgraph_core import Engine, Network, Situation
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import DAY, HOUR, Time, bad_time, default_start, duration_of, time_of
from fluidgraph_plugins.outages import OutageStudy, Study, varies_with_time

AnyStudy = Study | OutageStudy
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


@frozen
class Recipe:
    """All that it takes to set up a study, here or on a worker."""

    engine: Engine
    situation: Situation
    timing: Timing
    solver: str | None
    demand: str
    marks_from: "Recipe | None" = None

    def study(self) -> AnyStudy:
        starts = self.timing.starts
        marks: Any = self.marks_from and self.marks_from.study()  # of the same kind, since the timing is the same
        if not starts:
            return Study(self.engine, self.situation, self.solver, demand=self.demand, marks_from=marks)
        hours = starts[0], starts[-1] + (self.timing.duration or 0)
        return OutageStudy(self.engine, self.situation, *hours, self.solver, demand=self.demand, marks_from=marks)

    def identity(self) -> object:
        """What the verdicts depend on, apart from the plugins."""
        network = self.situation.network
        model = (network.options, network.fluid, network.times, network.elements, network.patterns)
        acting = (network.controls, network.rules, network.settings, network.at, self.situation.out_of_service)
        return model, acting, self.timing, self.solver, self.demand, self.marks_from and self.marks_from.identity()
