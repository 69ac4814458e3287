"""A network file as plain tables, before it is checked."""

from fluidgraph_core.document.bad_values import (
    BadChoice,
    BadValue,
    FixedKey,
    NotAPoint,
    NotATable,
    NotRows,
    OutOfRange,
    PastLimit,
    UnknownKey,
    UnknownTable,
    WrongType,
)
from fluidgraph_core.document.building import build_network
from fluidgraph_core.document.defaults import OPTION
from fluidgraph_core.document.references import targets
from fluidgraph_core.document.row import Row, examine
from fluidgraph_core.document.schema import (
    ALTERNATIVES,
    FRICTION_COEFFICIENTS,
    IDENTITY,
    ITEM_TABLES,
    LINK_TABLES,
    RESISTANCES,
    ROW_TABLES,
    SINGLE_TABLES,
    TABLE_OF_TYPE,
    TABLES,
    TYPES,
    Schema,
    location_of,
)
from fluidgraph_core.document.values import normal

__all__ = [
    "ALTERNATIVES",
    "FRICTION_COEFFICIENTS",
    "IDENTITY",
    "ITEM_TABLES",
    "LINK_TABLES",
    "OPTION",
    "RESISTANCES",
    "ROW_TABLES",
    "SINGLE_TABLES",
    "TABLES",
    "TABLE_OF_TYPE",
    "TYPES",
    "BadChoice",
    "BadValue",
    "FixedKey",
    "NotAPoint",
    "NotATable",
    "NotRows",
    "OutOfRange",
    "PastLimit",
    "Row",
    "Schema",
    "UnknownKey",
    "UnknownTable",
    "WrongType",
    "build_network",
    "examine",
    "location_of",
    "normal",
    "targets",
]
