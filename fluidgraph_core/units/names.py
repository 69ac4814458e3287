"""The units that plant and water engineers type. A general unit library would double the start-up time."""

import re
from fractions import Fraction as F
from typing import NamedTuple

from fluidgraph_core.units import dimensions

GRAVITY = F(str(dimensions.GRAVITY))
_INCH, _FOOT, _POUND = F("0.0254"), F("0.3048"), F("0.45359237")
_LITRE, _GALLON, _IMPERIAL_GALLON, _ACRE_FOOT = F("1e-3"), 231 * _INCH**3, F("4.54609e-3"), 43560 * _FOOT**3
_HOUR, _DAY, _WATER = 3600, 86400, 1000 * GRAVITY


class Unit(NamedTuple):
    size: F
    powers: tuple[int, int, int]
    """Of metre, kilogram and second."""


_SIZES: dict[tuple[int, int, int], dict[str, F | int | str]] = {
    (0, 0, 0): {"1 failure failures break breaks burst bursts": 1, "10": 10, "100": 100, "1000": 1000},
    (1, 0, 0): {
        "m metre metres meter meters": 1,
        "um μm micron microns": "1e-6",
        "mm": "1e-3",
        "cm": "1e-2",
        "dm": "0.1",
        "km": 1000,
        'in inch inches "': _INCH,
        "ft foot feet '": _FOOT,
        "mft": _FOOT / 1000,
        "yd": 3 * _FOOT,
        "mi mile miles": 5280 * _FOOT,
    },
    (3, 0, 0): {
        "L litre litres liter liters": _LITRE,
        "mL ml": _LITRE / 1000,
        "kL": 1,
        "ML Ml": 1000,
        "gal gallon gallons USgal": _GALLON,
        "Mgal MG": _GALLON * 10**6,
        "impgal UKgal": _IMPERIAL_GALLON,
    },
    (0, 1, 0): {"kg": 1, "g": "1e-3", "mg": "1e-6", "t": 1000, "lb": _POUND},
    (0, 0, 1): {
        "s sec second seconds": 1,
        "min mins minute minutes": 60,
        "h hr hrs hour hours": _HOUR,
        "d day days": _DAY,
        "week weeks": 7 * _DAY,
        "a y yr yrs year years annum": 365 * _DAY,
    },
    (3, 0, -1): {
        "lps": _LITRE,
        "lpm": _LITRE / 60,
        "lph": _LITRE / _HOUR,
        "MLD": F(1000, _DAY),
        "cms cumec cumecs": 1,
        "cmh": F(1, _HOUR),
        "cmd": F(1, _DAY),
        "gpm USgpm": _GALLON / 60,
        "gph": _GALLON / _HOUR,
        "gpd": _GALLON / _DAY,
        "MGD": _GALLON * 10**6 / _DAY,
        "igpm impgpm UKgpm": _IMPERIAL_GALLON / 60,
        "IMGD": _IMPERIAL_GALLON * 10**6 / _DAY,
        "cfs cusec cusecs": _FOOT**3,
        "cfm": _FOOT**3 / 60,
        "AFD": _ACRE_FOOT / _DAY,
    },
    (1, 1, -2): {"N": 1, "kN": 1000, "kgf": GRAVITY, "lbf": _POUND * GRAVITY},
    (-1, 1, -2): {
        "Pa": 1,
        "mPa": "1e-3",
        "hPa mbar": 100,
        "kPa": 1000,
        "MPa Mpa": 10**6,
        "bar bars": 10**5,
        "atm": 101325,
        "psi": _POUND * GRAVITY / _INCH**2,
        "mWC mca mCE": _WATER,
        "cmWC": _WATER / 100,
        "mmWC": _WATER / 1000,
        "ftWC": _WATER * _FOOT,
        "inWC": _WATER * _INCH,
        "mmHg": "133.322387415",
    },
    (2, 1, -3): {"W": 1, "mW": "1e-3", "kW": 1000, "MW": 10**6, "hp": "745.7"},
    (-1, 1, -1): {"cP": "1e-3"},
    (2, 0, -1): {"cSt": "1e-6"},
}
_UNITS = {
    name: Unit(F(size), powers)
    for powers, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
_ANY_CASE = {name.lower(): unit for name, unit in _UNITS.items() if name.lower() not in {"mpa", "ml", "mg", "mw"}}
"""Letter case is free, except where it alone tells milli from mega."""

_SPELLINGS = (
    (r"\bper\b", "/"),
    (r"(bar|pa|psi|cm\^?2)\s*(?:\(g\)|\(gauge\)|gauge|g)(?![a-z])", r"\1"),
    (r"\bkg(?=\s*/\s*cm\^?2)", "kgf"),
    (r"\b([cm]?m|ft|in)\s*(?:h2o|w\.?[cgs]\b\.?|(?:of\s+)?water(?:\s+column)?)", r"\1WC"),
    (r"\s*(?:of\s+)?head$", ""),
    (r"\b(us|uk|imp)\.?\s+(?=g)", r"\1"),
)


def respelt(text: str) -> str:
    """A unit with each phrase, such as bar(g) or m H2O, as one plain name. Every pressure here is gauge."""
    for phrase, name in _SPELLINGS:
        text = re.sub(phrase, name, text, flags=re.IGNORECASE)
    return text


def find(name: str) -> Unit | None:
    return _UNITS.get(name) or _ANY_CASE.get(name.lower())
