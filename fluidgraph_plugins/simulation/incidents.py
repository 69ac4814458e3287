"""What goes wrong in one run: elements that are out, and a pipe that loses water until it is shut."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import Factory, frozen

from fluidgraph_core import Diagnostic, Dimension, InputError, Network, Situation
from fluidgraph_core.language import N_, _
from fluidgraph_core.messages import Measure
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.units import GRAVITY
from fluidgraph_plugins.clock import Time, bad_time, duration_text, offset_of
from fluidgraph_plugins.outages import FOREVER, Cases, Happening, events_of
from fluidgraph_plugins.segments.boundaries import Segment
from fluidgraph_plugins.segments.sections import ValvesOption, known_valves
from fluidgraph_plugins.segments.shutdown import Shutdown, shutdown_of
from fluidgraph_plugins.segments.valves import Valve
from fluidgraph_plugins.studies import OutageOptions, option

DISCHARGE_COEFFICIENT = 0.75


@frozen(slots=False)
class IncidentOptions(ValvesOption, OutageOptions):
    burst: str | None = option("A pipe that loses water from the start.", None, takes="link", label=N_("Burst pipe"))
    hole: float | None = option("The diameter of its hole.", None, takes=Dimension.LENGTH, label=N_("Hole"))
    shut_after: Time | None = option(
        "When its segment is shut: 1h. By default never.", None, takes="duration", label=N_("Shut after")
    )


@frozen
class Burst:
    link: int
    hole: float
    shut_after: int | None
    ends: tuple[int, ...]
    """The junctions that share its loss, as elements. A source holds its head whatever leaks beside it."""
    stopped: tuple[int, ...]
    """What carries nothing once it is shut."""

    def to_dict(self, network: Network) -> dict[str, Any]:
        return {"link": network.graph.link_ids[self.link], "hole": self.hole, "shut_after": self.shut_after}

    def assumptions(self, network: Network) -> Iterator[str]:
        hole = Measure.of("diameter", self.hole, f"{self.hole * 1e3:g} mm")
        yield _("Burst: a hole of {hole} in {id}.").format(hole=hole, id=network.graph.link_ids[self.link])
        if len(self.ends) == 1:
            yield _("It all leaks at {id}, since the other end is a source.").format(
                id=network.elements[self.ends[0]].id
            )
        if self.shut_after is None:
            yield _("It is never shut.")
        else:
            yield _("It is shut after {time}.").format(time=duration_text(self.shut_after))

    @property
    def events(self) -> list[tuple[int, Happening, int, float]]:
        each = DISCHARGE_COEFFICIENT * math.pi / 4 * self.hole**2 * math.sqrt(2 * GRAVITY) / len(self.ends)
        leaking = [(0, Happening.LEAK, end, each) for end in self.ends]
        if self.shut_after is None:
            return leaking
        shutting = [(self.shut_after, Happening.FAIL, element, 0.0) for element in self.stopped]
        return [*leaking, *shutting, *((self.shut_after, Happening.LEAK, end, 0.0) for end in self.ends)]


@frozen
class Incident:
    failures: tuple[int, ...] = ()
    burst: Burst | None = None
    section: Segment = Factory(Segment)
    """What a crew shuts for it. Empty where no valves are used."""
    stuck: tuple[Valve, ...] = ()
    names: tuple[str, ...] = ()
    """Of what has failed, without the rest of its section."""
    caveats: tuple[Diagnostic, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.failures or self.burst)

    @property
    def out(self) -> tuple[int, ...]:
        """What carries nothing at some time."""
        return self.failures + (self.burst.stopped if self.burst else ())

    def case(self, start: int, duration: int | None, horizon: int) -> Cases:
        """With no duration, or with nothing wrong, no outage ends."""
        case = Cases.failing([self.failures], start, duration if self and duration else FOREVER, horizon)
        return case.adding(events_of(self.burst.events)) if self.burst else case


def incident_of(
    normal: Situation, failures: Sequence[int], options: IncidentOptions, by_segment: bool, stuck: Sequence[str] = ()
) -> Incident:
    """`by_segment` has each failed link take out its segment, as a burst that is shut does where valves are known."""
    network, valves = normal.network, known_valves(normal.network, options.valves)

    def shutting(links: Sequence[int]) -> Shutdown:
        return shutdown_of(normal, [network.graph.link_ids[link] for link in links], valves, stuck)

    links = [failure for failure in failures if failure < len(network.links) and by_segment]
    out, burst = sorted({*failures, *shutting(links).stopped}), None
    if (link := _burst_link(network, options, out)) is not None:
        burst = _burst(network, options, link, shutting([link]).stopped)
        links += [link] * (burst.shut_after is not None)
    shut, names = shutting(links), tuple(network.graph.references[failure] for failure in failures)
    section = shut.section if valves is not None else Segment()
    return Incident(tuple(out), burst, section, tuple(shut.stuck), names, tuple(shut.caveats))


def _burst_link(network: Network, options: IncidentOptions, failures: list[int]) -> int | None:
    if options.burst is None and (options.hole, options.shut_after) == (None, None):
        return None
    if options.burst is None or options.hole is None:
        message, advice = _("A burst needs its pipe and the size of its hole."), _("Give both --burst and --hole.")
        raise InputError.of("invalid_burst", message, advice)
    index = network.graph.link_index
    number = index[options.burst] if options.burst in index else network.find(options.burst)
    if network.elements[number].type != "pipe" or network.elements[number].proposed:
        message = _("'{id}' is not a pipe in the ground, so it cannot burst.").format(id=options.burst)
        raise InputError.of("invalid_burst", message, _("Name a pipe, or take this out with --fail."))
    if number in failures:
        message = _("'{id}' is shut off from the start, so it loses no water.").format(id=options.burst)
        raise InputError.of("invalid_burst", message, _("Leave it out of --fail, and give --shut-after."))
    return number


def _burst(network: Network, options: IncidentOptions, link: int, stopped: Sequence[int]) -> Burst:
    ends = [node for node in network.graph.ends[link] if network.nodes[node].type not in SOURCE_TYPES]
    if not ends:
        message = _("'{id}' joins two sources, and a burst needs a junction to lose its water at.")
        raise InputError.of("invalid_burst", message.format(id=options.burst), _("Split the pipe at the hole."))
    shut_after = None if options.shut_after is None else offset_of(options.shut_after, "shut_after")
    if (
        shut_after is not None
        and options.duration is not None
        and shut_after >= offset_of(options.duration, "duration")
    ):
        message = _("The burst is repaired before it would be shut, {time} after its start.")
        advice = _("--for counts from the start of the burst, so make it the longer.")
        raise bad_time("shut_after", message.format(time=duration_text(shut_after)), advice)
    elements = tuple(len(network.links) + node for node in ends)
    return Burst(link, options.hole or 0.0, shut_after, elements, () if shut_after is None else tuple(stopped))
