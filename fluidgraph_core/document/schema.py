"""Which tables a network file has, and which keys each takes."""

from collections.abc import Iterable
from typing import Any

from attrs import asdict, evolve, fields, fields_dict

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.model.elements import (
    Control,
    Demand,
    Fluid,
    Group,
    Hold,
    Link,
    Node,
    Options,
    Pattern,
    Scenario,
    Service,
    Times,
)
from fluidgraph_core.model.keys import LARGEST_LOSS, Key
from fluidgraph_core.model.rules import Action, Premise, Rule
from fluidgraph_core.units import Dimension

SINGLE_TABLES: dict[str, Any] = {"fluid": Fluid, "network": Options, "times": Times}
LINK_TABLES = {"pipes": "pipe", "valves": "valve", "inline_pumps": "inline_pump", "exchangers": "exchanger"}
"""Each table of links, with the type of a row that names none."""
ROW_TABLES: dict[str, Any] = {
    "nodes": Node,
    **dict.fromkeys(LINK_TABLES, Link),
    "groups": Group,
    "services": Service,
    "patterns": Pattern,
    "controls": Control,
    "rules": Rule,
    "scenarios": Scenario,
}
RULE_PARTS: dict[str, Any] = {"when": Premise, "then": Action, "else": Action}
ITEM_TABLES = {"demands": Demand, "holds": Hold, **RULE_PARTS}
"""The keys that hold a table, or a list of them."""
TABLES = (*SINGLE_TABLES, "defaults", *ROW_TABLES, "plugins")
TYPES: dict[str, tuple[str, ...]] = {
    "nodes": fields(Node).type.metadata["key"].choices,
    "pipes": ("pipe",),
    "valves": fields(Link).type.metadata["key"].choices,
    "inline_pumps": ("inline_pump",),
    "exchangers": ("exchanger",),
}
"""The element types of each table."""
TABLE_OF_TYPE = {type: table for table, types in TYPES.items() for type in types}

IDENTITY = frozenset({"id", "type", "from", "to"})
"""Keys that say which element a row is. No default or scenario gives them."""
FRICTION_COEFFICIENTS = ("hazen_williams", "roughness", "manning")
RESISTANCES = ("resistance", "kv", "cv", "design_drop")
"""The ways to state a loss that grows with the square of the flow."""
ALTERNATIVES = (
    (*RESISTANCES, *FRICTION_COEFFICIENTS),
    ("minor_loss", "kv"),
    ("minor_loss", "cv"),
    ("curve", "power"),
    ("holds", "speed"),
    ("holds", "pattern"),
)
"""Groups of keys of which an element has at most one."""

_MODELS: dict[str, Any] = {**SINGLE_TABLES, **ROW_TABLES, **ITEM_TABLES}
_REFINEMENTS: dict[tuple[str | None, str], dict[str, Any]] = {
    ("pipe", "resistance"): {"range": "positive"},
    ("exchanger", "resistance"): {"range": "positive"},
    ("prv", "setting"): {"dimension": Dimension.PRESSURE},
    ("psv", "setting"): {"dimension": Dimension.PRESSURE},
    ("pbv", "setting"): {"dimension": Dimension.PRESSURE, "range": "non_negative"},
    ("fcv", "setting"): {"dimension": Dimension.FLOW, "range": "non_negative"},
    ("tcv", "setting"): {"range": "non_negative", "most": LARGEST_LOSS},
    ("pcv", "setting"): {"range": "non_negative", "most": 100.0},
    ("pcv", "curve"): {"axes": (Dimension.NONE, Dimension.NONE)},
}
"""What a key means for one type of element, where that differs from its declaration."""
TYPE_DEPENDENT = frozenset({"setting", "curve"})
"""Keys whose units are unknown until the valve's type is."""


class Schema:
    def __init__(self, extra_keys: Iterable[Key] = ()) -> None:
        self._keys = {
            table: [evolve(key, name=key.name or f.name) for f in fields(model) if (key := f.metadata.get("key"))]
            for table, model in _MODELS.items()
        }
        self.extra_keys: list[Key] = []
        self.refused_keys: list[Key] = []
        """Plugins' keys whose name is taken, or whose table takes none."""
        for key in extra_keys:
            if self._has_room_for(key):
                self._keys.setdefault(key.table, []).append(key)
                self.extra_keys.append(key)
            else:
                self.refused_keys.append(key)
        self.plugins = [table.removeprefix("plugins.") for table in self._keys if table.startswith("plugins.")]
        """The names of the `[plugins.<name>]` tables."""
        self._by_type: dict[tuple[str, str | None], dict[str, Key]] = {}

    def keys(self, table: str, type: str | None = None) -> dict[str, Key]:
        """The keys of a table's rows of one type; without a type, of all its rows."""
        if (table, type) not in self._by_type:
            types = [type] if type else TYPES.get(table, ())
            self._by_type[table, type] = {
                key.name: _refined(key, changes) if (changes := _REFINEMENTS.get((type, key.name))) else key
                for key in self._keys.get(table, ())
                if key.types is None or not frozenset(key.types).isdisjoint(types)
            }
        return self._by_type[table, type]

    def _has_room_for(self, key: Key) -> bool:
        if key.table in TYPES:
            return key.name not in IDENTITY and key.name not in fields_dict(_MODELS[key.table])
        return key.table.startswith("plugins.")


def _refined(key: Key, changes: dict[str, Any]) -> Key:
    """Unlike `evolve`, this lets the lower bound follow a new range."""
    return Key(**{name: value for name, value in asdict(key, recurse=False).items() if name != "least"} | changes)


def location_of(path: KeyPath) -> str | None:
    """Spell a path as users read it: `[[pipes]][0].to` or `[fluid].density`."""
    if not path:
        return None
    table, *steps = path
    is_of_rows = isinstance(steps[0], int) if steps else table in ROW_TABLES
    head = f"[[{table}]]" if is_of_rows else f"[{table}]"
    return head + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
