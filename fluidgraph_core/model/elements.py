"""The typed rows of a network file, in SI units. Each field declares its key."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from fluidgraph_core.model.keys import LARGEST_LOSS, key, number
from fluidgraph_core.units import Dimension as D

Curve = tuple[tuple[float, float], ...]
Records = tuple[Mapping[str, Any], ...]
"""The rows of a register, each by its headings."""

BASE = "base"
"""The id of the network as written."""
SOURCE_TYPES = frozenset({"pump", "reservoir", "tank", "expansion_vessel"})
CONTROL_VALVE_TYPES = frozenset({"prv", "psv", "fcv", "tcv", "pbv", "gpv", "pcv"})
REGULATOR_TYPES = frozenset({"prv", "psv", "fcv", "pbv"})
"""The valves that can also fail wide open."""
ONE_WAY_TYPES = frozenset({"inline_pump", "check"})
MIN_SPEED = 1e-3
"""A pump that holds a pressure turns no slower, since its curve has no meaning at rest."""

_SOURCES = "pump reservoir tank expansion_vessel"
_PRESSURISED = "pump expansion_vessel"
_DRAWING = "junction load"
_SETTABLE = "prv psv fcv tcv pbv pcv"
_VALVES = f"valve check gpv {_SETTABLE}"
_LOSSY = f"pipe exchanger {_VALVES}"
_STANDBY_FOR = "Duties, one of which it replaces when that is out or cut off."
_FED_BY = "Groups that feed it, such as switchboards. It is out only when all of them are."
_PROPOSED = "It does not exist until a scenario opens it, or sets this to false."
_ATTRIBUTES = "Text that results carry along, such as a material, a street or an EPANET tag."


@frozen(kw_only=True)
class Demand:
    flow: float = number("Base flow; negative for an inflow.", D.FLOW, required=True)
    pattern: str | None = key("id", "Pattern that scales the flow.")


@frozen(kw_only=True)
class Hold:
    node: str = key("id", "Node whose pressure is held.", required=True)
    against: str | None = key("id", "Node whose pressure is taken from that, for a differential.")
    pressure: float = number("Pressure, or difference, to hold.", D.PRESSURE, "positive", required=True)


@frozen(kw_only=True)
class Node:
    id: str = key("id", "Unique name.", required=True)
    type: str = key("choice", "What the node is.", choices=f"{_SOURCES} {_DRAWING}", required=True)
    elevation: float | None = number("Height above the datum; a tank's floor.", D.LENGTH, required="tank")
    x: float | None = number("Map coordinate.")
    y: float | None = number("Map coordinate.")
    state: str = key("choice", "A closed source stands by.", choices="open closed", default="open", types=_SOURCES)
    standby_for: tuple[str, ...] = key("ids", _STANDBY_FOR, default=(), types=_SOURCES)
    fed_by: tuple[str, ...] = key("ids", _FED_BY, default=(), types=_SOURCES)
    pressure: float | None = number("Pressure held.", D.PRESSURE, "positive", types=_PRESSURISED, required=_PRESSURISED)
    supply_limit: float | None = number("Most that the source delivers.", D.FLOW, "positive", types="pump reservoir")
    head: float | None = number("Water level above the datum.", D.LENGTH, types="reservoir", required="reservoir")
    level: float | None = number(
        "Water level above the floor.", D.LENGTH, "non_negative", types="tank", required="tank"
    )
    min_level: float | None = number("Level when empty.", D.LENGTH, "non_negative", types="tank", required="tank")
    max_level: float | None = number("Level when full.", D.LENGTH, "non_negative", types="tank", required="tank")
    diameter: float | None = number("0 makes a tank endless.", D.LENGTH, "non_negative", types="tank", required="tank")
    volume_curve: Curve | None = key(
        "curve", "[level, volume] points that replace the diameter.", types="tank", axes=(D.LENGTH, D.VOLUME)
    )
    overflow: bool = key("flag", "Whether a full tank still takes water.", default=False, types="tank")
    required_flow: float | None = number(
        "The demand; on a junction it replaces `demand` and `demands`.",
        D.FLOW,
        "positive",
        types=_DRAWING,
        required="load",
    )
    min_flow: float | None = number("Pass mark for flow.", D.FLOW, "positive", types=_DRAWING, required="load")
    min_pressure: float | None = number(
        "Pass mark for pressure.", D.PRESSURE, "positive", types=_DRAWING, required="load"
    )
    inherited_min_pressure: float | None = None
    """The `min_pressure` that it took from the caller or from `[defaults.load]`, which are meant for loads alone."""
    max_pressure: float | None = number("Highest pressure that passes.", D.PRESSURE, "positive", types=_DRAWING)
    demand: float | None = number("Base flow; negative for an inflow.", D.FLOW, types="junction")
    pattern: str | None = key("id", "Pattern that scales `demand` or `head`.", types="junction reservoir")
    demands: tuple[Demand, ...] = key("demands", "Further flows, each with its pattern.", default=(), types="junction")
    emitter: float | None = number(
        "C in q = C·p^emitter_exponent, as in `170 gpm/psi^0.5`. A bare number is for m³/s and Pa.",
        range="non_negative",
        types=_DRAWING,
    )
    customers: float | None = number("How many customers the load stands for.", range="non_negative", types=_DRAWING)
    critical: bool = key("flag", "Whether reports name this load, as for a hospital.", default=False, types=_DRAWING)
    accounts: Records = key("table", "The accounts that it serves, to be notified.", default=(), types=_DRAWING)
    proposed: bool = key("flag", _PROPOSED, default=False)
    failure_rate: float | None = number("Failures per unit of time.", D.RATE, "non_negative", types=_SOURCES)
    repair_time: float | None = number("Mean time to repair.", D.TIME, "positive", types=_SOURCES)
    attributes: Mapping[str, str] | None = key("labels", _ATTRIBUTES)
    extra: Mapping[str, Any] | None = None
    """Values of the keys that plugins own."""

    @property
    def stores(self) -> bool:
        """Whether it is a tank whose level moves."""
        return self.level is not None and bool(self.diameter or self.volume_curve)


@frozen(kw_only=True)
class Link:
    """A row of `[[valves]]`, or of `[[pipes]]`, `[[inline_pumps]]` or `[[exchangers]]`, whose singular is its type."""

    id: str = key("id", "Unique name.", required=True)
    start: str = key("id", "Node where positive flow enters.", name="from", required=True)
    end: str = key("id", "Node where positive flow leaves.", name="to", required=True)
    type: str = key("choice", "What the valve does.", choices=_VALVES, default="valve", types=_VALVES)
    state: str = key("choice", "A closed link carries nothing.", choices="open closed", default="open")
    standby_for: tuple[str, ...] = key("ids", _STANDBY_FOR, default=(), types=f"inline_pump exchanger {_VALVES}")
    fed_by: tuple[str, ...] = key("ids", _FED_BY, default=())
    isolates: bool | None = key(
        "flag", "Whether it is closed for work. Unless stated, no other type is where `valve` is used.", types=_VALVES
    )
    role: str = key(
        "choice",
        "`plant` is a chiller or boiler, and no load.",
        choices="load plant",
        default="load",
        types="exchanger",
    )
    diameter: float | None = number("Bore.", D.LENGTH, "positive", types=_LOSSY, required="pipe tcv pcv")
    resistance: float | None = number("R in Δp = R·Q².", D.RESISTANCE, "non_negative", types=_LOSSY, most=LARGEST_LOSS)
    kv: float | None = number("Flow of water at a drop of 1 bar, in m³/h.", range="positive", types=_LOSSY, least=1e-6)
    cv: float | None = number("Flow of water at 1 psi, in US gpm.", range="positive", types=_LOSSY, least=1e-6)
    design_drop: float | None = number("Loss at `required_flow`.", D.PRESSURE, "positive", types="exchanger")
    required_flow: float | None = number("Design flow.", D.FLOW, "positive", types="exchanger", required="exchanger")
    min_flow: float | None = number(
        "Pass mark for useful flow, which a load must state.", D.FLOW, "positive", types="exchanger"
    )
    length: float | None = number("Length.", D.LENGTH, "positive", types="pipe")
    hazen_williams: float | None = number("Hazen-Williams C.", range="positive", types="pipe")
    roughness: float | None = number("Darcy-Weisbach wall roughness.", D.LENGTH, "non_negative", types="pipe")
    manning: float | None = number("Chezy-Manning n.", range="positive", types="pipe")
    minor_loss: float | None = number(
        "K in Δh = K·v²/2g.", range="non_negative", types=f"pipe {_VALVES}", most=LARGEST_LOSS
    )
    check_valve: bool = key("flag", "Whether the pipe refuses reverse flow.", default=False, types="pipe")
    leak_area: float | None = number("Leak area of the whole pipe.", D.AREA, "non_negative", types="pipe")
    leak_expansion: float | None = number("Added leak area per metre of head.", D.LENGTH, "non_negative", types="pipe")
    setting: float | None = number(
        "Pressure (prv, psv, pbv), flow (fcv), loss coefficient (tcv) or percent open (pcv).",
        types=_SETTABLE,
        required=_SETTABLE,
    )
    regulating: bool = key("flag", "False holds the valve fully open.", default=True, types=f"gpv {_SETTABLE}")
    curve: Curve | None = key(
        "curve",
        "[flow, head] points of a pump or gpv; [percent open, percent capacity] points of a pcv.",
        types="inline_pump gpv pcv",
        required="gpv",
        axes=(D.FLOW, D.LENGTH),
    )
    power: float | None = number("Constant hydraulic power.", D.POWER, "positive", types="inline_pump")
    speed: float = number(
        "Speed relative to the curve's.", range="non_negative", default=1.0, types="inline_pump", least=1e-6, most=1e4
    )
    pattern: str | None = key("id", "Pattern that replaces the speed.", types="inline_pump")
    holds: Hold | None = key("row", "Pressure that it holds by varying its speed.", types="inline_pump")
    min_speed: float = number(
        "Lowest speed under `holds`.", range="non_negative", default=0.0, types="inline_pump", most=1e4
    )
    max_speed: float = number(
        "Highest speed under `holds`.", range="positive", default=1.0, types="inline_pump", least=1e-3, most=1e4
    )
    locked_closed: bool = key("flag", "Closed whatever the controls say, until a scenario opens it.", default=False)
    proposed: bool = key("flag", _PROPOSED, default=False)
    failure_rate: float | None = number("Failures per unit of time, or per length and time.", D.RATE, "non_negative")
    rate_per_length: float | None = None
    """Where `failure_rate` was stated so, and thus follows a change of length."""
    repair_time: float | None = number("Mean time to repair.", D.TIME, "positive")
    vertices: Curve = key("curve", "[x, y] map points that the link passes, from its start to its end.", default=())
    attributes: Mapping[str, str] | None = key("labels", _ATTRIBUTES)
    extra: Mapping[str, Any] | None = None
    """Values of the keys that plugins own."""

    @property
    def is_on(self) -> bool:
        """Open and, if a pump, turning."""
        return self.state == "open" and self.speed > 0


@frozen(kw_only=True)
class Group:
    """What fails as one: a switchboard, a pump station, a flood plain."""

    id: str = key("id", "Unique name.", required=True)
    members: tuple[str, ...] = key("ids", "Links, sources and groups that are out whenever it is.", default=())
    fed_by: tuple[str, ...] = key("ids", _FED_BY, default=())
    failure_rate: float | None = number("Failures per unit of time.", D.RATE, "non_negative")
    repair_time: float | None = number("Mean time to repair.", D.TIME, "positive")


@frozen(kw_only=True)
class Service:
    """Loads that stand in for each other, such as the coils of a hall."""

    id: str = key("id", "Unique name.", required=True)
    loads: tuple[str, ...] = key("ids", "The loads whose place it takes in verdicts.", required=True)
    needs: float | None = number("How many of them must be served; all, unless stated.", range="positive")

    @property
    def needed(self) -> int:
        return round(self.needs or len(self.loads))


@frozen(kw_only=True)
class Pattern:
    id: str = key("id", "Name among the patterns.", required=True)
    factors: tuple[float, ...] = key("numbers", "One factor for each period; they repeat.", required=True)


@frozen(kw_only=True)
class Control:
    """One action (`state` or `setting`) on one condition (a time, or a node with one limit)."""

    link: str = key("id", "Link or source that is acted on.", required=True)
    state: str | None = key("choice", "Open runs a pump at speed 1 and opens a valve fully.", choices="open closed")
    setting: float | None = number("New setting of a valve, or speed of a pump.")
    time: float | None = number("Time from the start.", D.TIME, "non_negative")
    clock_time: float | None = number("Time of day.", D.TIME, "non_negative")
    node: str | None = key("id", "Node that is watched.")
    level_above: float | None = number("Tank level at or above which it acts.", D.LENGTH)
    level_below: float | None = number("Tank level at or below which it acts.", D.LENGTH)
    pressure_above: float | None = number("Pressure at or above which it acts.", D.PRESSURE)
    pressure_below: float | None = number("Pressure at or below which it acts.", D.PRESSURE)
    delay: float = number("Orders pressure controls: the shortest acts first.", D.TIME, "non_negative", default=0.0)


@frozen(kw_only=True)
class Scenario:
    id: str = key("id", "Name among the scenarios.", required=True)
    description: str | None = key("text", "What the scenario stands for.")
    extends: str | None = key("id", "Scenario that this one builds on.")
    failed: tuple[str, ...] = key(
        "ids", "Links, sources and groups that are out; `open:ID` is a valve stuck open.", default=()
    )
    closed: tuple[str, ...] = key("ids", "Links and sources that are shut.", default=())
    opened: tuple[str, ...] = key("ids", "Links and sources that are put in service.", default=())
    set: Mapping[str, Mapping[str, Any]] = key("changes", "set.<id>.<key> = value")
    actions: tuple[str, ...] = key("texts", "What is done later, such as `+2h open Tie`.", default=())
    now: Mapping[str, Mapping[str, Any]] | None = None
    """What is measured when the outage starts. No file holds it."""
    is_what_if: bool = False
    """Whether it stands for what was typed beside a question, and not for a scenario of the user's."""


@frozen(kw_only=True)
class Options:
    """The `[network]` table."""

    name: str | None = key("text", "Name shown in results.")
    title: str | None = key("text", "What the network is: the [TITLE] of an .inp file.")
    solver: str = key("id", "`auto`, `tree`, `looped` or a plugin's.", default="auto")
    demand_model: str = key("choice", "How loads draw.", choices="fixed pressure", default="fixed")
    imported: str | None = key("text", "An .inp file that this file adds to.", name="import")
    data: tuple[str, ...] = key("texts", "CSV or .xlsx tables to join to the elements.", default=())
    changed_by_data: tuple[str, ...] = key("texts", "The hydraulic values that such tables changed.", default=())
    valves: Records | None = key("table", "The register of isolation valves: a file, or its rows.")
    hydrants: Records | None = key("table", "The register of hydrants: a file, or its rows.")
    epanet_version: str | None = key("choice", "Whose pressure units an .inp file is in.", choices="2.2 2.3")
    epanet_options: tuple[str, ...] = key("texts", "Units and accuracy for writing an .inp file.", default=())
    demand_multiplier: float = number("Scales each junction's `demand` and `demands`.", range="positive", default=1.0)
    zero_flow_pressure: float = number("Pressure at which a pressure-driven draw stops.", D.PRESSURE, default=0.0)
    full_flow_pressure: float | None = number(
        "Pressure for a full draw; without it, each load's `min_pressure`.", D.PRESSURE, "positive"
    )
    demand_exponent: float = number("Exponent of a pressure-driven draw.", range="positive", default=0.5, most=10)
    emitter_exponent: float = number("Exponent of an emitter's flow.", range="positive", default=0.5, most=10)
    flow_only: bool = key("flag", "Whether flow alone may prove a circuit that has no plant unit.", default=False)
    shared_ids: bool = key("flag", "Whether a node and a link may have the same id, as in EPANET.", default=False)
    unapplied: tuple[str, ...] = key("texts", "What the original .inp file holds and is not applied.", default=())
    ignore: tuple[str, ...] = key("texts", "Codes of the warnings to hide for this file.", default=())


@frozen(kw_only=True)
class Fluid:
    density: float | None = number("Density.", D.DENSITY, "positive")
    viscosity: float | None = number("Dynamic viscosity; a kinematic one needs its unit.", D.VISCOSITY, "positive")


@frozen(kw_only=True)
class Times:
    duration: float | None = number("Length of a simulation; 0 is as if none were stated.", D.TIME, "non_negative")
    hydraulic_step: float = number("Longest time between solutions.", D.TIME, "positive", default=3600.0, least=1.0)
    report_step: float = number("A solution falls on each multiple.", D.TIME, "positive", default=3600.0, least=1.0)
    rule_step: float | None = number(
        "Time between tests of rules; else a tenth of a step.", D.TIME, "positive", least=1.0
    )
    pattern_step: float = number("Length of a pattern period.", D.TIME, "positive", default=3600.0)
    pattern_start: float = number("How far into the patterns time zero lies.", D.TIME, "non_negative", default=0.0)
    clock_start: float = number("Time of day at time zero.", D.TIME, "non_negative", default=0.0)
