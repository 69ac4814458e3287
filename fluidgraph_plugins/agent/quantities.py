"""Finds the numbers in prose, each with its unit."""

import math
import re
import unicodedata
from collections.abc import Iterator

from attrs import frozen

from fluidgraph_core import Dimension
from fluidgraph_core.units import GRAVITY
from fluidgraph_plugins import units


@frozen
class Unit:
    measures: Dimension | str
    size: float
    zero: float = 0.0
    """Where a temperature scale starts, in kelvin."""


_CONVERTIBLE = {
    "1 Pa": "Pa pascal pascals 帕 帕斯卡",
    "1 kPa": "kPa kilopascal kilopascals 千帕",
    "10 kPa": "万帕 万Pa",
    "1 MPa": "MPa megapascal megapascals 兆帕",
    "1 bar": "bar bars barg 巴",
    "100 Pa": "mbar hPa",
    "1 psi": "psi psig",
    "101325 Pa": "atm atmospheres 个大气压",
    "98066.5 Pa": "kgf/cm2 kg/cm2 公斤",
    "1 m3/s": "m3/s 立方米/秒 立方米每秒",
    "1 m3/h": "m3/h CMH 立方米/小时 立方米每小时",
    "1 m3/d": "m3/d m3/day CMD",
    "1 L/s": "L/s LPS L/sec litres_per_second liters_per_second litres/s liters/s 升/秒 升每秒",
    "1 L/min": "L/min LPM litres_per_minute liters_per_minute 升/分钟 升/分",
    "1 L/h": "L/h",
    "1 gpm": "gpm gal/min gallons_per_minute",
    "1 ft3/s": "cfs ft3/s",
    "1000000 gal/d": "MGD",
    "1 m/s": "m/s metres_per_second meters_per_second 米/秒 米每秒",
    "1 ft/s": "ft/s fps",
    "1 m": "m metre metres meter meters mH2O 米",
    "1 mm": "mm millimetres millimeters 毫米",
    "1 cm": "cm 厘米",
    "1 km": "km 公里 千米",
    "1 ft": "ft feet foot",
    "1 in": "inch inches",
    "1 m3": "m3 立方米",
    "1 L": "L litres liters 升",
    "1 s": "s seconds 秒",
    "1 min": "min minutes 分钟",
    "1 h": "h hr hrs hour hours 小时 个小时",
    "1 d": "day days 天",
    "1 W": "W",
    "1 kW": "kW 千瓦",
    "1 kg/m3": "kg/m3",
}
_OTHERS = {
    Unit("temperature", 1, 273.15): "°C C degC degrees degrees_C degrees_Celsius Celsius 度 摄氏度",
    Unit("temperature", 5 / 9, 459.67 * 5 / 9): "°F F degF degrees_F degrees_Fahrenheit Fahrenheit 华氏度",
    Unit("temperature", 1): "K kelvin",
    Unit("voltage", 1): "V volts 伏",
    Unit("voltage", 1e3): "kV kilovolts 千伏",
    Unit("voltage", 1e4): "万伏",
    Unit("current", 1): "A amps amperes 安 安培",
    Unit("current", 1e3): "kA 千安",
    Unit(Dimension.NONE, 0.01): "% percent",
}


def _fold(spelling: str) -> str:
    """Case tells single letters apart, but people write KPa and kv."""
    return spelling if len(spelling) == 1 else spelling.lower().replace("_", " ")


def _spellings() -> Iterator[tuple[str, Unit]]:
    convertible = {Unit(*units.parse(size)[::-1]): names for size, names in _CONVERTIBLE.items()}
    for unit, names in (convertible | _OTHERS).items():
        yield from ((_fold(name), unit) for name in names.split())


_UNITS = dict(_spellings())
_UNIT = "|".join(
    (re.escape(name) if len(name) == 1 else f"(?i:{re.escape(name)})") + ("(?![A-Za-z0-9相])" if name.isascii() else "")
    for name in sorted(_UNITS, key=len, reverse=True)
)
NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d{1,30}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
# A bare number that touches a letter, a quote or a separator is part of an id, a date or a path.
_FIGURE = re.compile(
    rf"(?<![A-Za-z\d_.])(?:({NUMBER})[ *-]{{0,3}}({_UNIT})"
    rf"|(?<![A-Za-z\d][-/:\\])(?<!['‘“])({NUMBER})(?![A-Za-z\d_]|[-/:.][A-Za-z\d]))"
)
_RANGE_DASH = re.compile(rf"(?<=\d)-(?={NUMBER} ?(?:{_UNIT}))")
_POWER_OF_TEN = re.compile(r" ?[×x*] ?10(?:\^\{?(-?\d+)\}?|([⁻⁰¹²³⁴-⁹]+))")
_MARKUP = re.compile(r"\\(?:text|mathrm)|\\[,; ]|[${}^`]|(?<=\d)_(?=\d{3}\b)|(?<=°) ")


@frozen
class Figure:
    value: float
    unit: Unit | None = None
    slack: float = 0.0
    """How far off a value may be that rounds to this one."""
    text: str = ""

    @property
    def si(self) -> float:
        return self.value * (self.unit.size if self.unit else 1.0)

    def into(self, unit: Unit) -> Iterator[float]:
        """Its value in another unit. A temperature may be a reading or a difference, and a pressure a head of water."""
        if self.unit is None:
            return
        between, head = (self.unit.measures, unit.measures), 1e3 * GRAVITY
        if self.unit.measures == unit.measures:
            yield self.si / unit.size
            yield (self.si + self.unit.zero - unit.zero) / unit.size
        elif between == (Dimension.PRESSURE, Dimension.LENGTH) and unit.size in (1.0, 0.3048):
            yield self.si / head / unit.size


def unit_named(spelling: str) -> Unit | None:
    return _UNITS.get(_fold(spelling))


def known_units() -> set[Unit]:
    return set(_UNITS.values())


def plain(text: str) -> str:
    """Text without the full-width forms, superscripts and markup that would hide a quantity."""
    text = _POWER_OF_TEN.sub(lambda power: f"e{power[1] or power[2]}", text).replace("º", "°")
    return _MARKUP.sub("", unicodedata.normalize("NFKC", text).replace("−", "-").replace("\\circ", "°"))


def figures(text: str) -> Iterator[Figure]:
    for match in _FIGURE.finditer(_RANGE_DASH.sub(" to ", plain(text))):
        number = (match[1] or match[3]).replace(",", "")
        if math.isfinite(value := float(number)):
            yield Figure(value, unit_named(match[2] or ""), _slack(number), match[0])


def _slack(number: str) -> float:
    digits, _, exponent = number.lower().lstrip("-").partition("e")
    whole, _, decimals = digits.partition(".")
    if not float(number):
        return 0.0  # nothing rounds to zero, which has a meaning of its own
    # The zeros that end a whole number may be rounding, down to two significant digits.
    zeros = min(len(whole) - len(whole.rstrip("0")), max(len(whole) - 2, 0))
    return 0.5 * 10.0 ** (int(exponent or 0) + (-len(decimals) or zeros))
