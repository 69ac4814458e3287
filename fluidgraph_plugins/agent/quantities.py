"""Finds the numbers in prose, each with its unit."""

import math
import re
import unicodedata
from collections.abc import Iterator

from attrs import frozen

from fluidgraph_core import Dimension, units
from fluidgraph_core.units import GRAVITY


@frozen
class Unit:
    measures: Dimension | str
    size: float
    zero: float = 0.0
    """Where a temperature scale starts, in kelvin."""


_SYMBOLS = """
Pa kPa MPa bar bars barg mbar hPa psi psig atm kgf/cm2 kg/cm2 m3/s m3/h CMH m3/d m3/day CMD L/s LPS L/sec L/min LPM L/h
litres/s liters/s litres_per_second liters_per_second litres_per_minute liters_per_minute gpm gal/min gallons_per_minute
cfs ft3/s MGD m/s metres_per_second meters_per_second ft/s m metre metres meter meters mm cm km ft feet foot inch inches
m3 L litres liters gal gallons s seconds min minutes h hr hrs hour hours day days W kW kg/m3
pascal=Pa pascals=Pa kilopascal=kPa kilopascals=kPa megapascal=MPa megapascals=MPa atmospheres=atm fps=ft/s mH2O=m
millimetres=mm millimeters=mm 帕=Pa 帕斯卡=Pa 千帕=kPa 兆帕=MPa 巴=bar 个大气压=atm 公斤=kgf/cm2 米=m 毫米=mm 厘米=cm
立方米/秒=m3/s 立方米每秒=m3/s 立方米/小时=m3/h 立方米每小时=m3/h 升/秒=L/s 升每秒=L/s 升/分钟=L/min 升/分=L/min
米/秒=m/s 米每秒=m/s 公里=km 千米=km 立方米=m3 升=L 秒=s 分钟=min 小时=h 个小时=h 天=d 千瓦=kW
"""
"""Those that a network file takes as they are, and then other words for them."""
_OTHERS = {
    Unit(Dimension.PRESSURE, 1e4): "万帕 万Pa",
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
    for name, _sign, symbol in (entry.partition("=") for entry in _SYMBOLS.split()):
        yield _fold(name), Unit(*units.parse(f"1 {(symbol or name).replace('_', ' ')}")[::-1])
    for unit, names in _OTHERS.items():
        yield from ((_fold(name), unit) for name in names.split())


UNITS = dict(_spellings())
_UNIT = "|".join(
    (re.escape(name) if len(name) == 1 else f"(?i:{re.escape(name)})") + ("(?![A-Za-z0-9相])" if name.isascii() else "")
    for name in sorted(UNITS, key=len, reverse=True)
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
    return UNITS.get(_fold(spelling))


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
