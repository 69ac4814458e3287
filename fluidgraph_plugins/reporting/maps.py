"""What a report shows on a map of the network, for the formats that can draw one.

An element is named by its id, with `link:` or `node:` before it where a link and a node share that id. A load is named
by its `load_id`. Values are in the units of a table's cells, and times are seconds.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, Literal

from attrs import Factory, field, frozen
from numpy.typing import ArrayLike

from fluidgraph_core import AnalysisResult
from fluidgraph_plugins.reporting.display import Column


@frozen
class Scale:
    """A column that colours elements."""

    column: Column
    worst: Literal["high", "low"] = "high"
    limit: float | None = None
    """What is worse than this fails."""


@frozen
class Colouring:
    scale: Scale
    values: Mapping[str, float | None]
    """By element. None is not known, and an element that is left out was not examined."""
    failing: Container[str] = ()
    """The elements that fail a limit of their own."""
    of_loads: bool = False
    """Whether its elements are named as loads are."""


@frozen
class Effect:
    """The loads to which a case does one thing."""

    mark: Literal["UNREACHABLE", "no_water", "LOW_PRESSURE", "LOW_FLOW", "HIGH_PRESSURE", "lost", "on_storage"]
    """`no_water` is dry, whether cut off or not. `lost` is out of service in a way that the result does not say."""
    loads: Sequence[str] = ()
    begins: Sequence[float] = ()
    """For each load, counted from the start of the outage. Empty at an instant, as is `lasts`."""
    lasts: Sequence[float] = ()
    count: int = field(default=Factory(lambda effect: len(effect.loads), takes_self=True), kw_only=True)
    """To be given where the result counts the loads without naming them."""
    harmed_from: Sequence[float] = field(default=(), kw_only=True)
    """For each load, where a lesser harm may come before `begins`, as low pressure does before no water."""


@frozen
class ValveSite:
    """An isolation valve on a link, next to one of its nodes. Without a node, the link is itself the valve."""

    name: str
    link: str
    node: str | None = None
    note: str = field(default="", eq=False)
    """What helps to find it, such as its street."""


@frozen
class Annotation:
    """Something to point out: an action, a thing to build, a finding. The panel lists it, and the map names it."""

    kind: Literal["open", "close", "set", "started", "keep_shut", "stuck", "new", "error", "warning"]
    elements: Sequence[str | ValveSite]
    """The first is the one that is named where there is no room for all."""
    title: str
    note: str = ""
    """A few words beside the title, such as a time or a cost."""
    text: str = ""
    """Sentences, shown once it is chosen."""


@frozen
class Case:
    """A failure, a shutdown or a plan that the reader can choose, to see all that it does."""

    name: str
    failed: Sequence[str]
    figures: Sequence[float | None] = ()
    """One for each of the map's `case_scales`."""
    effects: Sequence[Effect] = ()
    """Worst first."""
    solved: bool = True
    notes: Sequence[str] = ()
    emptied: Mapping[str, float] = Factory(dict)
    """By tank: when it runs empty, counted from the start of the outage."""
    valves: Sequence[ValveSite] = ()
    """Those to close."""
    owners: Sequence[str] = Factory(lambda case: case.failed if len(case.failed) == 1 else (), takes_self=True)
    """The elements that take its colour and lead to it, such as all that a segment holds. A combination has none."""
    number: int | None = None
    """A segment's, which is written on the map."""
    annotations: Sequence[Annotation] = field(default=(), kw_only=True)
    """Shown while it is chosen: the actions of a plan, a valve that is stuck, a standby that starts."""
    shut: Sequence[str] = field(default=(), kw_only=True)
    """The links inside the section that it shuts. By default, its `owners` if it has `valves`."""
    worked_on: Sequence[str] = field(default=(), kw_only=True)
    """The links for whose sake it is shut, which the map names. By default its owner, if it has only one."""
    doubtful: bool = field(default=False, kw_only=True)
    """Whether it is not known to be harmless though no load is harmed. Its `notes` say why."""
    drains: bool = field(default=False, kw_only=True)
    """Whether it is harmless only while the tanks last. Its `notes` say for how long."""
    excused: bool = field(default=False, kw_only=True)
    """Whether the verdict does not count its harm, as when a coil that fails takes out only itself."""
    state: Callable[[], AnalysisResult] | None = field(default=None, kw_only=True, eq=False)
    """The network in this case, for its flows. It is too much to hold for each case of a large network."""


@frozen
class TimelineEntry:
    time: float
    element: str
    text: str
    """What changed and why, as a sentence."""
    state: str | None = None
    """`open`, `active`, `closed` or `failed`, where a link or a source is so from then on."""


@frozen(kw_only=True, eq=False)
class Timeline:
    """A run, step by step. Nodes and links come in the order of the map's analysis, and NaN is null."""

    times: Sequence[float]
    pressures: ArrayLike
    """[step, node]"""
    flows: ArrayLike
    """[step, link]"""
    loads: Sequence[str]
    statuses: ArrayLike
    """[step, load], as numbers of `Status`."""
    tanks: Sequence[str]
    levels: ArrayLike
    """[step, tank]"""
    emptied: Sequence[str] = ()
    """The tanks that are empty when they are at their lowest."""
    events: Sequence[TimelineEntry] = ()
    """In order. They change the states that the map's analysis gives."""
    outage: tuple[float, float] | None = None
    """From when to when."""
    harmed: Mapping[str, float] | None = None
    """The loads that the outage harms, each with the time at which that begins."""
    normal: "Timeline | None" = None
    """The same hours without the outage, which each element's chart shows beside its own line."""


@frozen
class Map:
    """An element's panel also lists its row in each of the report's tables that has one row for an element."""

    analysis: AnalysisResult
    """The network and its state: before any of the cases, or at the start of the timeline."""
    name: str = ""
    """What tells it from the other maps of a page; by default, the analysis's scenario."""
    colourings: Sequence[Colouring] = ()
    """The map opens with the first. Pressure and velocity are offered without being listed."""
    cases: Sequence[Case] | None = None
    """Worst first."""
    case_scales: Sequence[Scale] = ()
    """The first says how much harm a case does."""
    tried: Sequence[str] = ()
    """Elements that were failed alone and did no harm, if `cases` leaves those out."""
    untried: Sequence[str] | None = field(default=None, kw_only=True)
    """The failures that were left out. By default, every link and source in service of which nothing is said."""
    timeline: Timeline | None = None
    before: AnalysisResult | None = None
    """An earlier state, against which changes are marked."""
    chosen: str | Case | None = None
    """The load or the case that the map opens with. Such a case stays on the map until another is chosen."""
    beside: Sequence[Any] = ()
    """Other results, whose own pages the reader can switch to."""
    annotations: Sequence[Annotation] = ()
    """Always shown, and listed first."""
    heading: str = ""
    """Of the list that the panel opens with, where that is of annotations, or of cases that are no failures."""
