"""From a checked document to the typed network."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import chain, repeat
from operator import itemgetter
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import NOTHING, fields, has

from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.document import ROW_TABLES, SINGLE_TABLES, TYPES, Row, Schema
from fluidgraph_core.document.document import Document
from fluidgraph_core.model import Demand, Hold
from fluidgraph_core.model.elements import Link, Node, Scenario
from fluidgraph_core.model.network import Network

if TYPE_CHECKING:
    from cattrs import Converter

Element = TypeVar("Element", Node, Link)

_BATCH = 500
"""Few enough to stay in the processor's cache."""


def build_network(document: Document, warnings: tuple[Diagnostic, ...]) -> Network:
    structure, rows = _converter().structure, document.rows
    options, fluid, times = (structure(rows[t][0].values, SINGLE_TABLES[t]) for t in ("network", "fluid", "times"))
    groups, services, patterns, controls, rules = (
        tuple(structure(row.values, ROW_TABLES[table]) for row in rows[table])
        for table in ("groups", "services", "patterns", "controls", "rules")
    )
    return Network(
        name=options.name or PurePath(document.file or "network").stem,
        options=options,
        fluid=fluid,
        times=times,
        nodes=_elements(Node, document.nodes, document.schema),
        links=_elements(Link, document.links, document.schema),
        groups=groups,
        services=services,
        patterns=patterns,
        controls=controls,
        rules=rules,
        scenarios=tuple(build_scenario(row.values) for row in rows["scenarios"]),
        settings={plugin: document.settings(plugin) for plugin in document.schema.plugins},
        warnings=warnings,
        file_name=document.file and PurePath(document.file).name,
        pass_mark=_pass_mark(document),
    )


def _pass_mark(document: Document) -> str | None:
    """The caller's, or else the first in the file, that has a unit."""
    rows = (*document.tables.get("defaults", {}).values(), *document.tables.get("nodes", ()))
    marks = chain([document.min_pressure], (row.get("min_pressure") for row in rows))
    return next((mark for mark in marks if isinstance(mark, str)), None)


def _elements(kind: type[Element], rows: list[Row], schema: Schema) -> tuple[Element, ...]:
    """Filled a field at a time, which for a large network takes a third of the time of calling the class for each."""
    elements = [object.__new__(kind) for _row in rows]
    owned = {table: [key.name for key in schema.extra_keys if key.table == table] for table in TYPES}
    for start in range(0, len(rows), _BATCH):
        batch, built = rows[start : start + _BATCH], elements[start : start + _BATCH]
        values = [row.values for row in batch]
        stated = set[str]().union(*values)
        for field in fields(kind):
            name = ((key := field.metadata.get("key")) and key.name) or field.name
            column: Iterable[Any] = repeat(field.default)
            if name == "type":
                column = [row.type for row in batch]
            elif name == "rate_per_length":
                column = [row.rate_per_length for row in batch]
            elif name == "extra" and schema.extra_keys:
                column = (
                    {n: row.values[n] for n in owned[str(row.path[0])] if n in row.values} or None for row in batch
                )
            elif name == "demands" and name in stated:
                column = (tuple(Demand(**further) for further in each.get(name, ())) for each in values)
            elif name == "holds" and name in stated:
                column = (each.get(name) and Hold(**each["holds"]) for each in values)
            elif name == "inherited_min_pressure" and "min_pressure" in stated:
                column = map(_inherited_mark, batch)
            elif field.default is NOTHING:
                column = map(itemgetter(name), values)
            elif name in stated:
                column = map(dict.get, values, repeat(name), column)
            deque(map(getattr(kind, field.name).__set__, built, column), maxlen=0)
    return tuple(elements)


def _inherited_mark(node: Row) -> float | None:
    origin = node.origins.get("min_pressure", ())
    is_own = node.raw.get("min_pressure") is not None or origin[:2] == ("defaults", "junction")
    return None if is_own else node.values.get("min_pressure")


def build_scenario(values: Mapping[str, Any]) -> Scenario:
    structure = _converter().structure
    changes = {reference: dict(changed) for reference, changed in values.get("set", {}).items()}
    for changed in changes.values():
        if "demands" in changed:
            changed["demands"] = tuple(structure(demand, Demand) for demand in changed["demands"])
        if "holds" in changed:
            changed["holds"] = structure(changed["holds"], Hold)
    return structure({**values, "set": changes}, Scenario)


def _exactly(value: Any, wanted: type) -> Any:
    """Left to itself, cattrs would make 1.0 of `true` and "None" of None."""
    if type(value) is not wanted or value != value:
        raise TypeError(f"{value!r} is no {wanted.__name__}")
    return value


def _exactly_or_none(wanted: type) -> Callable[[Any, Any], Any]:
    return lambda value, _optional: None if value is None else _exactly(value, wanted)


@cache
def _converter() -> "Converter":
    from cattrs import Converter  # slow to import
    from cattrs.gen import make_dict_structure_fn, override

    converter = Converter(detailed_validation=False)

    def by_file_keys(row: Any) -> Any:
        renamed: dict[str, Any] = {
            f.name: override(rename=key.name) for f in fields(row) if (key := f.metadata.get("key")) and key.name
        }
        return make_dict_structure_fn(row, converter, **renamed)

    for plain in (float, str, bool):
        converter.register_structure_hook(plain, _exactly)
        converter.register_structure_hook(plain | None, _exactly_or_none(plain))  # spares cattrs a look-up per value
    converter.register_structure_hook_factory(has, by_file_keys)
    return converter
