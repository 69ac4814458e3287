"""What the tables of a network file mean: their values in SI units with defaults filled in, and the network."""

from fluidgraph_core.descriptors import Interpreter
from fluidgraph_plugins.interpreter.bad_values import (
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
from fluidgraph_plugins.interpreter.building import build_network
from fluidgraph_plugins.interpreter.defaults import OPTION
from fluidgraph_plugins.interpreter.queries import (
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
from fluidgraph_plugins.interpreter.scenarios import check_scenario
from fluidgraph_plugins.interpreter.tables import InterpretedRows
from fluidgraph_plugins.interpreter.values import normal

__all__ = [
    "OPTION",
    "BadChoice",
    "BadValue",
    "FixedKey",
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
]

interpreter = Interpreter("tables", InterpretedRows, build_network, check_scenario)
