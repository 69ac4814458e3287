"""Which tables a network file has, and which keys each takes."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve, fields

from fluidgraph_core.elements import Control, Demand, Fluid, Link, Node, Options, Pattern, Scenario, Times
from fluidgraph_core.keys import Key
from fluidgraph_core.units import Dimension

SINGLE_TABLES: dict[str, Any] = {"fluid": Fluid, "network": Options, "times": Times}
LINK_TABLES = {"pipes": "pipe", "valves": "valve", "inline_pumps": "inline_pump"}
"""Each table of links, with the type of a row that names none."""
ROW_TABLES: dict[str, Any] = {
    "nodes": Node,
    **dict.fromkeys(LINK_TABLES, Link),
    "patterns": Pattern,
    "controls": Control,
    "scenarios": Scenario,
}
SETTING_DIMENSIONS = {**dict.fromkeys(("prv", "psv", "pbv"), Dimension.PRESSURE), "fcv": Dimension.FLOW}
CURVE_DIMENSIONS = {
    "inline_pump": (Dimension.FLOW, Dimension.LENGTH),
    "gpv": (Dimension.FLOW, Dimension.LENGTH),
    "pcv": (Dimension.NONE, Dimension.NONE),
    "tank": (Dimension.LENGTH, Dimension.VOLUME),
}


class Schema:
    def __init__(self, extra_keys: Iterable[Key] = ()) -> None:
        self._keys = {
            table: [evolve(key, name=key.name or f.name) for f in fields(row) if (key := f.metadata.get("key"))]
            for table, row in {**SINGLE_TABLES, **ROW_TABLES, "demands": Demand}.items()
        }
        for key in extra_keys:
            self._keys.setdefault(key.table, []).append(key)
        self._by_type: dict[tuple[str, str | None], dict[str, Key]] = {}

    def keys(self, table: str, type: str | None = None) -> dict[str, Key]:
        """The keys of a table's rows of one type; without a type, of all its rows."""
        if (table, type) not in self._by_type:
            self._by_type[table, type] = {
                key.name: evolve(key, dimension=SETTING_DIMENSIONS[type])
                if key.name == "setting" and type in SETTING_DIMENSIONS
                else key
                for key in self._keys[table]
                if type is None or key.types is None or type in key.types
            }
        return self._by_type[table, type]
