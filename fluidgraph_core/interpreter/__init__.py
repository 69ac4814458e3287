"""What the tables of a network file mean: their values in SI units with defaults filled in, and the network."""

from fluidgraph_core.interpreter.bad_values import (
    BadChoice,
    BadValue,
    FixedKey,
    NominalSize,
    NotAPoint,
    NotATable,
    NotRows,
    OutOfRange,
    PastLimit,
    UnknownKey,
    UnknownTable,
    WrongType,
)
from fluidgraph_core.interpreter.building import build_network
from fluidgraph_core.interpreter.defaults import OPTION
from fluidgraph_core.interpreter.queries import (
    bad_values_of,
    examine,
    examine_keys,
    lacking,
    layout_is_known,
    loads_of,
    may_hold,
    nodes_are_known,
    option_fault,
    samples,
    targets,
)
from fluidgraph_core.interpreter.tables import InterpretedRows
from fluidgraph_core.interpreter.usual_units import UNITS, unit_advice
from fluidgraph_core.interpreter.values import normal

__all__ = [
    "OPTION",
    "UNITS",
    "BadChoice",
    "BadValue",
    "FixedKey",
    "InterpretedRows",
    "NominalSize",
    "NotAPoint",
    "NotATable",
    "NotRows",
    "OutOfRange",
    "PastLimit",
    "UnknownKey",
    "UnknownTable",
    "WrongType",
    "bad_values_of",
    "build_network",
    "examine",
    "examine_keys",
    "lacking",
    "layout_is_known",
    "loads_of",
    "may_hold",
    "nodes_are_known",
    "normal",
    "option_fault",
    "samples",
    "targets",
    "unit_advice",
]
