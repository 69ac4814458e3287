"""[OPTIONS]: the units of the file, its fluid and how its demands are drawn."""

import math

from attrs import frozen

from fluidgraph_core.language import _
from fluidgraph_core.units import GRAVITY
from fluidgraph_plugins.readers.epanet.draft import SEPARATOR_ADVICE, Draft, Line, tidy

FOOT = 0.3048
PRESSURE_VALVES = ("prv", "psv", "pbv")
_CFS = 0.028317
_PSI_PER_FOOT = 0.4333
_WATER_VISCOSITY = 1.1e-5 * FOOT**2
_PLACEHOLDER_PRESSURE = 0.1
"""The REQUIRED PRESSURE that editors write when nobody chose one, and the least gap that EPANET takes."""

# EPANET's own rounded factors, without which heads would differ from its by millimetres.
_US_PER_CFS = {"CFS": 1.0, "GPM": 448.831, "MGD": 0.64632, "IMGD": 0.5382, "AFD": 1.9837}
_SI_PER_CFS = {"LPS": 28.317, "LPM": 1699.0, "MLD": 2.4466, "CMH": 101.94, "CMD": 2446.6, "CMS": _CFS, "SI": 28.317}
_PER_PSI = {"PSI": 1.0, "KPA": 6.895, "BAR": 0.068948}
_HEADS = {"METERS": 1.0, "METRES": 1.0, "FEET": FOOT}
_FRICTION_KEYS = {"H-W": "hazen_williams", "D-W": "roughness", "C-M": "manning"}

_NAMES = {
    ("UNIT", ""): "UNITS",
    ("HEADL", ""): "HEADLOSS",
    ("VISC", ""): "VISCOSITY",
    ("SPEC", ""): "SPECIFIC GRAVITY",
    ("PATT", ""): "PATTERN",
    ("EMIT", "BACK"): "BACKFLOW ALLOWED",
    ("EMIT", ""): "EMITTER EXPONENT",
    ("DEMA", "MODEL"): "DEMAND MODEL",
    ("DEMA", ""): "DEMAND MULTIPLIER",
    ("MINI", ""): "MINIMUM PRESSURE",
    ("REQ", ""): "REQUIRED PRESSURE",
    ("PRES", "EXP"): "PRESSURE EXPONENT",
    ("PRES", ""): "PRESSURE",
    ("BACK", ""): "BACKFLOW ALLOWED",
    ("HYDR", "USE"): "HYDRAULICS USE",
}
"""The option that the stems of a row's first two words stand for."""
_IGNORED = (
    *("HYDR", "QUAL", "DIFF", "TOLER", "SEGM", "MAP", "VERI", "TRIAL", "ACCU", "UNBA", "HEADERROR", "FLOWCHANGE"),
    *("CHECKFREQ", "MAXCHECK", "DAMPLIMIT", "HTOL", "QTOL", "RQTOL"),
)
"""Water quality, and the tuning of EPANET's own iteration."""


@frozen
class Scales:
    """The SI size of each unit that the file uses."""

    flow: float
    length: float
    diameter: float
    pressure: float
    power: float
    emitter: float
    friction: float
    friction_key: str

    def of_setting(self, link_type: str | None) -> float:
        return self.pressure if link_type in PRESSURE_VALVES else self.flow if link_type == "fcv" else 1.0


class Options:
    """The last row of each option, read on demand."""

    def __init__(self, draft: Draft, lines: list[Line]) -> None:
        self._draft = draft
        self._values: dict[str, tuple[Line, int]] = {}
        for line in lines:
            self._note(line)

    def _note(self, line: Line) -> None:
        first, second = (token.upper() for token in [*line.tokens, ""][:2])
        name = next((n for (a, b), n in _NAMES.items() if first.startswith(a) and second.startswith(b)), None)
        if name is None:
            if second and not first.startswith(_IGNORED):
                self._draft.unknown_option(line, _NAMES.values())
        elif "=" in first + second or not (second or first.isalpha()):  # EPANET would skip UNITS=LPS and read GPM
            self._draft.report("syntax_error", line, 0, _("This option cannot be read."), _(SEPARATOR_ADVICE), name)
        elif len(line.tokens) > (column := len(name.split())):
            self.override(name, line, column)
        elif second and not second.isalpha() and (first, second) != ("EMITTER", "0.5"):
            self._draft.skip(line)  # as EPANET skips a name without its second word; old files write the default so

    def override(self, name: str, line: Line, column: int) -> None:
        self._values[name] = line, column

    def line(self, name: str) -> Line:
        return self._values[name][0]

    def word(self, name: str, default: str) -> str:
        return self._draft.word(*self._values[name], name) if name in self._values else default

    def choice(self, name: str, choices: list[str], default: str) -> str:
        return (name in self._values and self._draft.keyword(*self._values[name], name, choices)) or default

    def number(self, name: str, default: float, zero_allowed: bool = False) -> float:
        """A positive option. Other values are scaled by it, so a faulty one is reported and then set aside."""
        if name not in self._values:
            return default
        value = self._draft.number(*self._values[name], name)
        if value < 0 or (value == 0 and not zero_allowed):
            message = _("{name} is out of range.").format(name=name)
            advice = _("It must be 0 or more.") if zero_allowed else _("It must be greater than 0.")
            self._draft.report("invalid_numeric_range", *self._values[name], message, advice, name)
        return value if value > 0 else default

    def put(self, name: str, path: tuple[str, ...], value: float | str) -> None:
        """Write what an option comes to into the tables."""
        table = self._draft.tables
        for step in path[:-1]:
            table = table.setdefault(step, {})
        table[path[-1]] = value if isinstance(value, str) else tidy(value)
        if name in self._values:
            self._draft.trace(path, *self._values[name])


def read_units_and_fluid(options: Options) -> Scales:
    per_cfs = _US_PER_CFS | _SI_PER_CFS
    unit = options.choice("UNITS", list(per_cfs), "GPM")
    us, flow = unit in _US_PER_CFS, tidy(_CFS / per_cfs[unit])
    length = FOOT if us else 1.0

    gravity = options.number("SPECIFIC GRAVITY", 1.0)
    density, viscosity = 1000 * gravity, options.number("VISCOSITY", 1.0)
    options.put("SPECIFIC GRAVITY", ("fluid", "density"), density)
    kinematic = viscosity * (_WATER_VISCOSITY if viscosity > 1e-3 else length**2)
    options.put("VISCOSITY", ("fluid", "viscosity"), kinematic * density)

    pascals = {name: FOOT / _PSI_PER_FOOT / size * 1000 * GRAVITY for name, size in _PER_PSI.items()}
    pascals |= {name: metres * density * GRAVITY for name, metres in _HEADS.items()}
    usual = "PSI" if us else "METERS"
    if (exponent := options.number("EMITTER EXPONENT", 0.5)) != 0.5:
        options.put("EMITTER EXPONENT", ("network", "emitter_exponent"), exponent)
    try:
        emitter = flow * pascals[usual] ** -exponent
    except OverflowError:
        emitter = math.inf

    friction_key = _FRICTION_KEYS[options.choice("HEADLOSS", list(_FRICTION_KEYS), "H-W")]
    return Scales(
        flow=flow,
        length=length,
        diameter=0.0254 if us else 0.001,
        pressure=pascals[options.choice("PRESSURE", list(pascals), usual)],
        power=(745.7 if us else 1000.0) * gravity,  # EPANET's lift for a power does not depend on the density
        emitter=emitter,
        friction=length / 1000 if friction_key == "roughness" else 1.0,
        friction_key=friction_key,
    )


def read_demand_model(options: Options, scales: Scales) -> None:
    if (multiplier := options.number("DEMAND MULTIPLIER", 1.0)) != 1.0:
        options.put("DEMAND MULTIPLIER", ("network", "demand_multiplier"), multiplier)
    lowest = options.number("MINIMUM PRESSURE", 0.0, zero_allowed=True)
    required = options.number("REQUIRED PRESSURE", _PLACEHOLDER_PRESSURE, zero_allowed=True)
    if required > _PLACEHOLDER_PRESSURE:
        options.put("REQUIRED PRESSURE", ("defaults", "load", "min_pressure"), required * scales.pressure)
    else:
        required = lowest + _PLACEHOLDER_PRESSURE
    if options.choice("DEMAND MODEL", ["DDA", "PDA"], "DDA") == "PDA":
        options.put("DEMAND MODEL", ("network", "demand_model"), "pressure")
        options.put("MINIMUM PRESSURE", ("network", "zero_flow_pressure"), lowest * scales.pressure)
        options.put("REQUIRED PRESSURE", ("network", "full_flow_pressure"), required * scales.pressure)
        options.put("PRESSURE EXPONENT", ("network", "demand_exponent"), options.number("PRESSURE EXPONENT", 0.5))
