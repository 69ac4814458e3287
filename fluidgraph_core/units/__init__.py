"""What numbers measure, and reading and wording quantities with a unit."""

from fluidgraph_core.units.dimensions import GRAVITY, Dimension
from fluidgraph_core.units.quantities import (
    DecimalComma,
    MissingUnit,
    NeedsDensity,
    UnitError,
    UnknownUnit,
    WrongUnit,
    emitter_to_si,
    parse,
    to_si,
)
from fluidgraph_core.units.wording import figure, kilopascals, litres_per_second, metres, metres_per_second, millimetres

__all__ = [
    "GRAVITY",
    "DecimalComma",
    "Dimension",
    "MissingUnit",
    "NeedsDensity",
    "UnitError",
    "UnknownUnit",
    "WrongUnit",
    "emitter_to_si",
    "figure",
    "kilopascals",
    "litres_per_second",
    "metres",
    "metres_per_second",
    "millimetres",
    "parse",
    "to_si",
]
