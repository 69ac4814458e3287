"""Quantities with a unit, and the names of units."""

from fluidgraph_core.units.quantities import (
    GRAVITY,
    DecimalComma,
    MissingUnit,
    NeedsDensity,
    UnitError,
    UnknownUnit,
    WrongUnit,
    parse,
    to_si,
)

__all__ = [
    "GRAVITY",
    "DecimalComma",
    "MissingUnit",
    "NeedsDensity",
    "UnitError",
    "UnknownUnit",
    "WrongUnit",
    "parse",
    "to_si",
]
