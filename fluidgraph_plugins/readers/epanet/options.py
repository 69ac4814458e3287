"""[OPTIONS]: the units of the file, its fluid and how its demands are drawn."""

from collections.abc import Iterable

from fluidgraph_core.language import _
from fluidgraph_plugins.readers.epanet.draft import SEPARATOR_ADVICE, Draft, Line, tidy
from fluidgraph_plugins.readers.epanet.units import (
    FLOW_UNITS,
    FRICTION_KEYS,
    PRESSURE_UNITS,
    WATER_VISCOSITY,
    Scales,
    scales_of,
)

PLACEHOLDER_PRESSURE = 0.1
"""The REQUIRED PRESSURE that editors write when nobody chose one, and the least gap that EPANET takes."""

SUCKING_EMITTERS = "BACKFLOW ALLOWED YES"
"""Kept for a file in which EPANET lets emitters draw water in, whether it says so or leaves that to the default."""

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
_TUNING = (
    "TRIAL",
    "ACCU",
    "UNBA",
    "HEADERROR",
    "FLOWCHANGE",
    "CHECKFREQ",
    "MAXCHECK",
    "DAMPLIMIT",
    "HTOL",
    "QTOL",
    "RQTOL",
)
"""Of EPANET's own iteration. It is kept only to be written again."""
_IGNORED = ("HYDR", "QUAL", "DIFF", "TOLER", "SEGM", "MAP", "VERI")


def name_of(line: Line) -> str | None:
    """The option that a row states, spelt in full."""
    first, second = (token.upper() for token in [*line.tokens, ""][:2])
    return next((name for (a, b), name in _NAMES.items() if first.startswith(a) and second.startswith(b)), None)


class Options:
    """The last row of each option, read on demand."""

    def __init__(self, draft: Draft, lines: Iterable[Line]) -> None:
        self._draft = draft
        self._values: dict[str, tuple[Line, int]] = {}
        self._tuning: list[str] = []
        for line in lines:
            self._note(line)
        self._units = self.choice("UNITS", FLOW_UNITS, "GPM"), self.choice("PRESSURE", PRESSURE_UNITS, "")
        self.friction_key = FRICTION_KEYS[self.choice("HEADLOSS", list(FRICTION_KEYS), "H-W")]
        self.gravity, self.emitter_exponent = self.number("SPECIFIC GRAVITY", 1.0), self.number("EMITTER EXPONENT", 0.5)

    def scales(self, version: str) -> Scales:
        return scales_of(*self._units, self.friction_key, self.gravity, self.emitter_exponent, version)

    def worth_keeping(self, has_emitters: bool) -> list[str]:
        """The rows that say how the file was written and how EPANET runs it, and not what the network is."""
        backflow = [f"BACKFLOW ALLOWED {self.choice('BACKFLOW ALLOWED', ['YES', 'NO'], 'YES')}"] if has_emitters else []
        units = zip(("UNITS", "PRESSURE"), self._units, strict=True)
        return [f"{name} {unit}" for name, unit in units if unit not in ("", "LPS", "SI")] + self._tuning + backflow

    def _note(self, line: Line) -> None:
        first, second = (token.upper() for token in [*line.tokens, ""][:2])
        if (name := name_of(line)) is None:
            if second and first.startswith(_TUNING):
                self._tuning.append(" ".join(line.tokens).upper())
            elif second and not first.startswith(_IGNORED):
                self._draft.unknown_option(line, _NAMES.values())
        elif "=" in first + second or not (second or first.isalpha()):  # EPANET would skip UNITS=LPS and read GPM
            self._draft.report("syntax_error", line, 0, _("This option cannot be read."), _(SEPARATOR_ADVICE), name)
        elif len(line.tokens) > (column := len(name.split())):
            self.override(name, line, column)
        elif second and not second.isalpha() and (first, second) != ("EMITTER", "0.5"):
            self._draft.skip(line)  # as EPANET skips a name without its second word; old files write the default so

    def override(self, name: str, line: Line, column: int) -> None:
        self._values[name] = line, column

    def states(self, name: str) -> bool:
        return name in self._values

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


def read_fluid(options: Options, scales: Scales) -> None:
    density, viscosity = 1000 * options.gravity, options.number("VISCOSITY", 1.0)
    options.put("SPECIFIC GRAVITY", ("fluid", "density"), density)
    kinematic = viscosity * (WATER_VISCOSITY if viscosity > 1e-3 else scales.length**2)
    options.put("VISCOSITY", ("fluid", "viscosity"), kinematic * density)
    if options.emitter_exponent != 0.5:
        options.put("EMITTER EXPONENT", ("network", "emitter_exponent"), options.emitter_exponent)


def read_demand_model(options: Options, scales: Scales) -> None:
    if (multiplier := options.number("DEMAND MULTIPLIER", 1.0)) != 1.0:
        options.put("DEMAND MULTIPLIER", ("network", "demand_multiplier"), multiplier)
    lowest = options.number("MINIMUM PRESSURE", 0.0, zero_allowed=True)
    required = options.number("REQUIRED PRESSURE", PLACEHOLDER_PRESSURE, zero_allowed=True)
    if required > PLACEHOLDER_PRESSURE:
        options.put("REQUIRED PRESSURE", ("defaults", "load", "min_pressure"), required * scales.pressure)
    else:
        required = lowest + PLACEHOLDER_PRESSURE
    if options.choice("DEMAND MODEL", ["DDA", "PDA"], "DDA") == "PDA":
        options.put("DEMAND MODEL", ("network", "demand_model"), "pressure")
        options.put("MINIMUM PRESSURE", ("network", "zero_flow_pressure"), lowest * scales.pressure)
        options.put("REQUIRED PRESSURE", ("network", "full_flow_pressure"), required * scales.pressure)
        options.put("PRESSURE EXPONENT", ("network", "demand_exponent"), options.number("PRESSURE EXPONENT", 0.5))
