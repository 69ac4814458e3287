"""How values read in a report: display units, rounding and null."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from attrs import frozen

from fluidgraph_core import InputError, RenderOptions, units
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import figure, listing

Kind = Literal["text", "prose", "status", "count", "number", "pressure", "flow", "velocity", "length", "hours"]


@frozen
class Column:
    key: str
    title: str
    kind: Kind = "text"
    """`prose` is a sentence or more. `number` has no unit and is shown to three significant figures."""
    signed: bool = False
    """Whether it is a difference: a gain has a plus, and what is too small to show is no change."""
    detail: bool = False
    """Whether the terminal, which is short of room, leaves it out."""

    @property
    def numeric(self) -> bool:
        return self.kind not in ("text", "prose", "status")


@frozen
class Unit:
    label: str
    size: float
    """In SI units."""
    decimals: int


def _units(decimals: Mapping[str, int]) -> dict[str, Unit]:
    return {name: Unit(name.replace("3", "³"), units.parse(f"1 {name}")[0], n) for name, n in decimals.items()}


HEAD = "m"
# The conventional metre of water is a unit like any other. It stands in for head where no density is stated.
PRESSURE_UNITS = _units({"kPa": 2, "MPa": 4, "bar": 3, "psi": 2}) | {HEAD: Unit("mH2O", 1000 * units.GRAVITY, 2)}
FLOW_UNITS = _units({"L/s": 2, "L/min": 1, "m3/h": 2, "m3/d": 1, "gpm": 1})
_FIXED_UNITS = {"velocity": Unit("m/s", 1.0, 2), "length": Unit("m", 1.0, 2), "hours": Unit("h", 1.0, 1)}
_WORDED_UNITS = {"kPa": ("pressure", 1e3), "L/s": ("flow", 1e-3)}
_WORDED_QUANTITY = r"(?<![0-9A-Za-z.])(?P<value>-?\d+(?:\.\d+)?(?:e-\d+)?) (?P<unit>kPa|L/s)"

# A translation puts its own word beside the code.
_STATUSES = {N_("NORMAL"), N_("UNRATED"), N_("LOW_FLOW"), N_("LOW_PRESSURE"), N_("UNREACHABLE"), N_("UNSUPPORTED")}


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
    _quantities: re.Pattern[str] | None
    """Finds the quantities in a sentence; None when they are in the display units already."""

    @classmethod
    def of(cls, options: RenderOptions, density: float | None = None, ids: Iterable[str] = ()) -> "Display":
        """`ids` are those that sentences may quote: one that looks like a quantity must not be converted."""
        name = unit_named(options.pressure_unit, PRESSURE_UNITS)
        pressure = Unit(HEAD, density * units.GRAVITY, 2) if name == HEAD and density else PRESSURE_UNITS[name]
        flow = FLOW_UNITS[unit_named(options.flow_unit, FLOW_UNITS)]
        quantities = None
        if {pressure.label, flow.label} != _WORDED_UNITS.keys():
            lookalikes = [re.escape(id) for id in ids if " " in id and re.search(_WORDED_QUANTITY, id)]
            quantities = re.compile("|".join([*lookalikes, _WORDED_QUANTITY]))
        return cls(_FIXED_UNITS | {"pressure": pressure, "flow": flow}, quantities)

    def unit(self, kind: str) -> Unit:
        return self._units[kind]

    def label(self, column: Column) -> str:
        """A column's unit; empty if it has none."""
        return self._units[column.kind].label if column.kind in self._units else ""

    def heading(self, column: Column) -> str:
        return f"{column.title} ({self.label(column)})" if self.label(column) else column.title

    def converted(self, column: Column, value: Any) -> Any:
        """A cell in the display units, not rounded."""
        if isinstance(value, str):
            return self.restate(value) if column.kind == "prose" else value
        return value / self._units[column.kind].size if value and column.kind in self._units else value

    def cell(self, column: Column, value: Any) -> str:
        """A cell as people read it, without its unit."""
        if value is None:
            return null_text()
        if isinstance(value, str):
            if column.kind == "status" and value in _STATUSES:
                return _(value)
            return self.restate(value) if column.kind == "prose" else value
        if unit := self._units.get(column.kind):
            value = round(value / unit.size, unit.decimals) if column.signed else value / unit.size
            text = figure(value, unit.decimals)
        else:
            text = f"{value:.3g}" if column.kind == "number" and abs(value) < 100 else f"{value:.0f}"
        return f"+{text}" if column.signed and value > 0 else text

    def quantity(self, kind: str, value: float | None) -> str:
        """An SI value with its unit, for a sentence."""
        if value is None:
            return null_text()
        unit = self._units[kind]
        return f"{figure(value / unit.size, unit.decimals, trim=True)} {unit.label}"

    def restate(self, sentence: str) -> str:
        """Put the kPa and L/s in which results word their reasons into the display units."""
        return self._quantities.sub(self._restated, sentence) if self._quantities else sentence

    def _restated(self, match: re.Match[str]) -> str:
        if not match["unit"]:
            return match[0]
        kind, size = _WORDED_UNITS[match["unit"]]
        return self.quantity(kind, float(match["value"]) * size)
