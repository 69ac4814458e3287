"""Quantities written with a unit, such as "300 kPa", turned into SI numbers."""

import re
import unicodedata
from enum import Enum
from fractions import Fraction
from functools import lru_cache

GRAVITY = 9.80665


class Dimension(Enum):
    """Powers of metre, kilogram and second."""

    NONE = (0, 0, 0)
    LENGTH = (1, 0, 0)
    AREA = (2, 0, 0)
    VOLUME = (3, 0, 0)
    TIME = (0, 0, 1)
    RATE = (0, 0, -1)
    RATE_PER_LENGTH = (-1, 0, -1)
    VELOCITY = (1, 0, -1)
    FLOW = (3, 0, -1)
    PRESSURE = (-1, 1, -2)
    POWER = (2, 1, -3)
    DENSITY = (-3, 1, 0)
    VISCOSITY = (-1, 1, -1)
    KINEMATIC_VISCOSITY = (2, 0, -1)
    RESISTANCE = (-7, 1, 0)


class UnitError(ValueError):
    """The text is no quantity of the wanted dimension."""


class UnknownUnit(UnitError):
    pass


class WrongUnit(UnitError):
    pass


class NeedsDensity(UnitError):
    pass


_Powers = tuple[int, ...]
_MASS, _FORCE = (0, 1, 0), (1, 1, -2)
_GALLON = Fraction("0.003785411784")
_SIZES: dict[_Powers, dict[str, str | Fraction]] = {
    Dimension.NONE.value: {"1": "1"},
    Dimension.LENGTH.value: {"m": "1", "mm": "1e-3", "cm": "1e-2", "km": "1e3", "in": ".0254", "ft": ".3048"},
    Dimension.VOLUME.value: {"L l": "1e-3", "gal": _GALLON},
    Dimension.TIME.value: {"s": "1", "min": "60", "h": "3600", "d day": "86400", "year yr a": "31536000"},
    Dimension.FLOW.value: {"gpm": _GALLON / 60},
    Dimension.PRESSURE.value: {"Pa": "1", "kPa": "1e3", "MPa": "1e6", "bar": "1e5", "psi": "6894.757293168"},
    Dimension.POWER.value: {"W": "1", "kW": "1e3", "hp": "745.7"},
    Dimension.VISCOSITY.value: {"cP": "1e-3"},
    _MASS: {"kg": "1"},
    _FORCE: {"N": "1"},
}
# Fractions keep "50 mm" and 0.05 the very same number.
_UNITS = {
    name: (Fraction(size), powers)
    for powers, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
_QUANTITY = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)\s*(\S.*?)\s*")
_FACTOR = re.compile(r"([/*·. ]*)([A-Za-z]+|1)\^?(\d?)")


def parse(text: str) -> tuple[float, Dimension]:
    """The SI value and the dimension of a quantity."""
    match = _QUANTITY.fullmatch(unicodedata.normalize("NFKC", text))
    if not match:
        raise UnitError(text)
    size, dimension = _unit(match[2])
    return float(Fraction(match[1]) * size), dimension


def to_si(text: str, wanted: Dimension, density: float | None = None) -> float:
    """Convert a quantity. With a density, a head serves as a pressure and the other way round."""
    value, found = parse(text)
    if found is wanted:
        return value
    bridges = {
        (Dimension.LENGTH, Dimension.PRESSURE): GRAVITY,
        (Dimension.KINEMATIC_VISCOSITY, Dimension.VISCOSITY): 1.0,
    }
    if (found, wanted) not in bridges:
        raise WrongUnit(text)
    if density is None:
        raise NeedsDensity(text)
    return value * density * bridges[found, wanted]


@lru_cache(maxsize=256)
def _unit(text: str) -> tuple[Fraction, Dimension]:
    factors = _FACTOR.findall(text)
    if _FACTOR.sub("", text) or any(name not in _UNITS for _, name, _ in factors):
        raise UnknownUnit(text)
    size, powers = Fraction(1), (0, 0, 0)
    for operator, name, digit in factors:
        exponent = int(digit or 1) * (-1 if "/" in operator else 1)
        size *= _UNITS[name][0] ** exponent
        m, kg, s = (total + exponent * power for total, power in zip(powers, _UNITS[name][1], strict=True))
        powers = (m, kg, s)
    try:
        return size, Dimension(powers)
    except ValueError:
        raise WrongUnit(text) from None
