"""Quantities written with a unit, such as "300 kPa", turned into SI numbers."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from fluidgraph_core.units import names
from fluidgraph_core.units.dimensions import GRAVITY, Dimension


class UnitError(ValueError):
    """The text is no quantity of the wanted dimension."""


class UnknownUnit(UnitError):
    pass


class WrongUnit(UnitError):
    pass


class NeedsDensity(UnitError):
    pass


class MissingUnit(UnitError):
    """A number in quotes, and nothing else."""


class DecimalComma(UnitError):
    """1,500 is one and a half to some and fifteen hundred to others."""


_LONGEST_TEXT = 100
_HIGHEST_POWER = 12
_SIGNS = str.maketrans({"²": "^2", "³": "^3", "⁶": "^6", "⁷": "^7", "¹": "^1", "⁻": "^-", "−": "-", "⋅": "·", "×": "·"})
_QUANTITY = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)\s*(.*)", re.DOTALL)
_TOKEN = re.compile(r"""[\s*·.]*(?:([/(]|10*(?![\d.]))|([A-Za-zμ]+|["')])(?:(?:\s*(?:\^|\*\*)\s*)?(-?\d)(?!\d))?)""")
_WELL_FORMED = re.compile(r"""(?:[^\d.*·]|1\s*/).*(?<![/(])""", re.DOTALL)
"""A unit starts with no stray digit, which would turn 10 100 Pa into 1000 Pa, and does not stop short."""
_EMITTER = re.compile(r"(?P<flow>.+)/\s*(?P<root>√)?(?P<pressure>[^/^*]+)(?:(?:\^|\*\*)\s*(?P<power>\d*\.?\d+))?")
_BRIDGES = {(Dimension.LENGTH, Dimension.PRESSURE): GRAVITY, (Dimension.KINEMATIC_VISCOSITY, Dimension.VISCOSITY): 1.0}


def to_si(text: str, wanted: Dimension, density: float | None = None) -> float:
    """Convert a quantity. With a density, a head serves as a pressure and a kinematic viscosity as a dynamic one."""
    value, found = parse(text)
    if found is wanted:
        return value
    if (found, wanted) not in _BRIDGES:
        raise WrongUnit(text)
    if density is None:
        raise NeedsDensity(text)
    return value * density * _BRIDGES[found, wanted]


def emitter_to_si(text: str, exponent: float, density: float | None) -> float:
    """A flow over a power of a pressure, such as "80 L/min/bar^0.5". The power must be the network's exponent."""
    if not (parts := len(text) <= _LONGEST_TEXT and _EMITTER.fullmatch(text.strip())):
        parse(text)
        raise WrongUnit(text)
    if float(parts["power"] or (0.5 if parts["root"] else 1)) != exponent or (parts["root"] and parts["power"]):
        raise WrongUnit(text)
    pressure = to_si(f"1 {parts['pressure']}", Dimension.PRESSURE, density)
    return to_si(parts["flow"], Dimension.FLOW) / math.pow(pressure, exponent)


@lru_cache(maxsize=4096)
def parse(text: str) -> tuple[float, Dimension]:
    """The SI value and the dimension of a quantity. A value too large for a float is infinite."""
    if len(text) > _LONGEST_TEXT:
        raise UnitError(text)
    plain = unicodedata.normalize("NFKC", text.translate(_SIGNS).replace("^-^", "^-")).strip()
    if re.match(r"[-+]?[\d.]*,\d", plain):
        raise DecimalComma(text)
    if clock := re.fullmatch(r"([0-9]+):([0-5][0-9])(?::([0-5][0-9]))?", plain):
        return 3600.0 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3] or 0), Dimension.TIME
    if not (match := _QUANTITY.fullmatch(plain)):
        raise UnitError(text)
    if not match[2]:
        raise MissingUnit(text)
    size, dimension = _unit(match[2].removesuffix("."))
    value = Fraction(match[1]) * size  # Fractions keep "50 mm" and 0.05 the very same number.
    try:
        return float(value), dimension
    except OverflowError:
        return (math.inf if value > 0 else -math.inf), dimension


@lru_cache(maxsize=256)
def _unit(text: str) -> tuple[Fraction, Dimension]:
    if not _WELL_FORMED.fullmatch(text):
        raise UnknownUnit(text)
    size, powers = Fraction(1), [0, 0, 0]
    for name, exponent in _product(_tokens(names.respelt(text)), nested=False).items():
        unit = names.find(name)
        if unit is None or abs(exponent) > _HIGHEST_POWER:
            raise UnknownUnit(text)
        size *= unit.size**exponent
        powers = [total + exponent * power for total, power in zip(powers, unit.powers, strict=True)]
    try:
        return size, Dimension(tuple(powers))
    except ValueError:
        raise WrongUnit(text) from None


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    """Each name, slash and bracket, with its exponent."""
    position = 0
    while position < len(text):
        if not (token := _TOKEN.match(text, position)):
            raise UnknownUnit(text)
        position = token.end()
        yield token[1] or token[2], int(token[3] or 1)


def _product(tokens: Iterator[tuple[str, int]], nested: bool) -> Counter[str]:
    """The exponent of each name. All that follows a slash divides, as engineers mean by kg/m·s."""
    exponents: Counter[str] = Counter()
    sign = 1
    for token, exponent in tokens:
        if token == "/":
            sign = -1
        elif token == "(":
            exponents.update({name: sign * power for name, power in _product(tokens, nested=True).items()})
        elif token == ")" and nested:
            return Counter({name: power * exponent for name, power in exponents.items()})
        elif token.startswith("10") and sign > 0 and not nested:  # a count belongs in "per 100 km" alone
            raise UnknownUnit(token)
        else:
            exponents[token] += sign * exponent
    if nested:
        raise UnknownUnit("(")
    return exponents
