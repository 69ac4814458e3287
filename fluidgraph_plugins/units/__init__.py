"""Quantities with a unit, and the names of units."""

from fluidgraph_plugins.units.quantities import (
    DecimalComma,
    MissingUnit,
    NeedsDensity,
    UnitError,
    UnknownUnit,
    WrongUnit,
    parse,
    to_si,
)
from fluidgraph_plugins.units.usual import UNITS, unit_advice

__all__ = [
    "UNITS",
    "DecimalComma",
    "MissingUnit",
    "NeedsDensity",
    "UnitError",
    "UnknownUnit",
    "WrongUnit",
    "parse",
    "to_si",
    "unit_advice",
]
