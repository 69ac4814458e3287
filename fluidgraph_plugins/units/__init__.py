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
from fluidgraph_plugins.units.wording import figure, kilopascals, litres_per_second, metres

__all__ = [
    "UNITS",
    "DecimalComma",
    "MissingUnit",
    "NeedsDensity",
    "UnitError",
    "UnknownUnit",
    "WrongUnit",
    "figure",
    "kilopascals",
    "litres_per_second",
    "metres",
    "parse",
    "to_si",
    "unit_advice",
]
