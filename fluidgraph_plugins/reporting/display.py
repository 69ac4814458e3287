"""How values read in a report: display units, rounding and null."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import frozen

from fluidgraph_core import InputError, RenderOptions, units
from fluidgraph_core.language import ENGLISH, N_, _, current_language
from fluidgraph_core.messages import Measure, Message, Template
from fluidgraph_core.phrases import listing
from fluidgraph_core.units import GRAVITY, figure
from fluidgraph_plugins.clock import DAY, elapsed_text, time_of_day_text, time_text

Words = Literal["text", "prose", "status", "reference"]
Quantity = Literal["pressure", "flow", "velocity", "length", "diameter", "volume", "hours", "duration", "time"]
Kind = Words | Quantity | Literal["count", "number"]


@frozen
class Column:
    key: str
    title: str
    kind: Kind = "text"
    """`prose` is a sentence or more, and `reference` names some other element than the row's own. `number` has no unit
    and is shown to three significant figures. A `duration`, and a `time` from the start, are in seconds."""
    signed: bool = False
    """Whether it is a difference: a gain has a plus, and what is too small to show is no change."""
    detail: bool = False
    """Whether the terminal, which is short of room, leaves it out."""
    element: Literal["link", "node", "load", "either"] | None = None
    """Set where its cells name what the rows are about, by which the table is joined to others and to a map."""
    dated: bool = False
    """Whether a `time` reads as the clock and the calendar show it, as a crew needs it."""
    if_null: str = ""
    """Why a cell may have no value, in a few words."""
    minor: bool = False
    """Whether a page leaves it out until the reader asks for all columns."""

    @property
    def numeric(self) -> bool:
        return self.kind not in ("text", "prose", "status", "reference")


@frozen
class Unit:
    label: str
    size: float
    """In SI units."""
    decimals: int


def _units(decimals: Mapping[str, int]) -> dict[str, Unit]:
    return {name: Unit(name.replace("3", "³"), units.parse(f"1 {name}")[0], n) for name, n in decimals.items()}


# A conventional metre or foot of water is a unit like any other. It stands in for head where no density is stated.
_HEADS = _units({"m": 2, "ft": 1})
PRESSURE_UNITS = _units({"kPa": 2, "MPa": 4, "bar": 3, "psi": 2}) | {
    name: Unit(f"{name}H2O", 1000 * GRAVITY * head.size, head.decimals) for name, head in _HEADS.items()
}
FLOW_UNITS = _units({"L/s": 2, "L/min": 1, "m3/h": 2, "m3/d": 1, "gpm": 1, "mgd": 3, "cfs": 3})
US_UNITS = {"psi", "ft", "gpm", "mgd", "cfs"}
_SIZES = ("velocity", "length", "diameter", "volume")
SIZES = {
    "metric": dict(zip(_SIZES, _units({"m/s": 2, "m": 2, "mm": 0, "m3": 1}).values(), strict=True)),
    "us": dict(zip(_SIZES, _units({"ft/s": 2, "ft": 1, "in": 1, "gal": 0}).values(), strict=True)),
}
SWITCHABLE = ("pressure", "flow", *_SIZES)
"""The kinds whose unit the reader chooses."""
_TIMES = {"hours": Unit("h", 1.0, 1), "duration": Unit("h", 3600.0, 1), "time": Unit("h", 3600.0, 2)}

# A translation puts its own word beside the code.
_STATUSES = {
    N_("NORMAL"),
    N_("UNRATED"),
    N_("LOW_FLOW"),
    N_("HIGH_PRESSURE"),
    N_("LOW_PRESSURE"),
    N_("UNREACHABLE"),
    N_("UNSUPPORTED"),
}


def null_text() -> str:
    return _("no value (null)")


def unit_named(name: str, known: Mapping[str, Unit]) -> str:
    """The key of the unit that a user means, however they case or spell it."""
    for key, unit in known.items():
        if name.casefold().replace("^", "") in (key.casefold(), unit.label.casefold()):
            return key
    message = _("'{unit}' is not a display unit.").format(unit=name)
    raise InputError.of("unknown_display_unit", message, _("Choose one of: {names}.").format(names=listing([*known])))


@frozen
class Display:
    _units: Mapping[str, Unit]
    clock_start: float = 0.0
    """The time of day at the start of the run."""
    pressure_unit: str = "kPa"
    flow_unit: str = "L/s"
    density: float | None = None

    @classmethod
    def of(cls, options: RenderOptions, density: float | None = None, clock_start: float = 0.0) -> "Display":
        """Lengths, velocities and volumes are in US units where pressures or flows are."""
        pressure = unit_named(options.pressure_unit or "kPa", PRESSURE_UNITS)
        flow = unit_named(options.flow_unit or "L/s", FLOW_UNITS)
        chosen = {"pressure": PRESSURE_UNITS[pressure], "flow": FLOW_UNITS[flow]}
        if (head := _HEADS.get(pressure)) and density:
            chosen["pressure"] = Unit(head.label, density * GRAVITY * head.size, head.decimals)
        sizes = SIZES["us" if {pressure, flow} & US_UNITS else "metric"]
        return cls(chosen | _TIMES | sizes, clock_start, pressure, flow, density)

    def unit(self, kind: str) -> Unit:
        return self._units[kind]

    def label(self, column: Column) -> str:
        """The unit in which a column's cells are read; empty if it has none."""
        return self._units[column.kind].label if column.kind in self._units and column.kind != "time" else ""

    def heading(self, column: Column) -> str:
        return f"{column.title} ({self.label(column)})" if self.label(column) else column.title

    def field(self, column: Column) -> str:
        """The heading of `converted` cells in a file for programs."""
        name = column.key if current_language() == ENGLISH else column.title
        return f"{name} ({self._units[column.kind].label})" if column.kind in self._units else name

    def converted(self, column: Column, value: Any) -> Any:
        """A cell in the display units. Ten figures keep all that was computed and drop the noise of converting."""
        if value is None or isinstance(value, str):
            return value and str(self.restate(value))
        if unit := self._units.get(column.kind):
            value /= unit.size
        return float(f"{value + 0.0:.10g}") if isinstance(value, float) else value

    def cell(self, column: Column, value: Any) -> str:
        """A cell as people read it, without its unit."""
        if value is None:
            return null_text()
        if isinstance(value, str):
            return _(value) if column.kind == "status" and value in _STATUSES else str(self.restate(value))
        if column.kind == "time":
            return self.dated(value) if column.dated else time_text(value, self.clock_start)
        if unit := self._units.get(column.kind):
            value = round(value / unit.size, unit.decimals) if column.signed else value / unit.size
            text = figure(value, unit.decimals)
        else:
            text = f"{value:.3g}" if column.kind == "number" and abs(value) < 100 else f"{value:.0f}"
        return f"+{text}" if column.signed and value > 0 else text

    def dated(self, seconds: float) -> str:
        """The day and the clock's time. With am and pm where a bare 22:00 would count from the start of the run."""
        days, rest = divmod(int((seconds + self.clock_start) // 60 * 60), DAY)
        time = time_of_day_text(rest) if self.clock_start else elapsed_text(rest)
        return _("day {day}, {time}").format(day=days + 1, time=time)

    def quantity(self, kind: str, value: float | None) -> str:
        """An SI value with its unit, for a sentence."""
        if value is None:
            return null_text()
        if kind == "time":
            return time_text(value, self.clock_start)
        unit = self._units[kind]
        size = value / unit.size
        text = f"{f'{size:,.0f}' if abs(size) >= 1e4 else figure(size, unit.decimals, trim=True)} {unit.label}"
        return Measure.of(kind, value, text) if kind in SWITCHABLE else text

    def restate(self, text: str) -> str:
        """Word a message in the display units, from the values that it carries and keeps. Other text stays as it is."""
        if isinstance(text, Measure):
            return self.quantity(text.kind, text.value)
        if not isinstance(text, Message):
            return text
        if (self.pressure_unit, self.flow_unit) == ("kPa", "L/s"):
            return text
        named = {name: self.restate(part) for name, part in text.named_parts.items()}
        return Template(text.template).format(*map(self.restate, text.parts), **named)
