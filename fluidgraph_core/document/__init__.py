"""A network file as plain tables, before it is checked."""

from fluidgraph_core.document.row import Row
from fluidgraph_core.document.schema import (
    ALTERNATIVES,
    FRICTION_COEFFICIENTS,
    IDENTITY,
    ITEM_TABLES,
    LINK_TABLES,
    RESISTANCES,
    ROW_TABLES,
    RULE_PARTS,
    SINGLE_TABLES,
    TABLE_OF_TYPE,
    TABLES,
    TYPE_DEPENDENT,
    TYPES,
    Schema,
    location_of,
)
from fluidgraph_core.document.tables import References, Rows

__all__ = [
    "ALTERNATIVES",
    "FRICTION_COEFFICIENTS",
    "IDENTITY",
    "ITEM_TABLES",
    "LINK_TABLES",
    "RESISTANCES",
    "ROW_TABLES",
    "RULE_PARTS",
    "SINGLE_TABLES",
    "TABLES",
    "TABLE_OF_TYPE",
    "TYPES",
    "TYPE_DEPENDENT",
    "References",
    "Row",
    "Rows",
    "Schema",
    "location_of",
]
