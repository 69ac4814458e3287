"""From a checked document to the typed network."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import PurePath
from typing import Any

from attrs import fields, has
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, override

from fluidgraph_core import Diagnostic, Document, Link, Network, Node, Scenario
from fluidgraph_core.document import ROW_TABLES, SINGLE_TABLES, TYPES, Row
from fluidgraph_core.model import Curve, Demand


def build_network(document: Document, warnings: tuple[Diagnostic, ...]) -> Network:
    structure, rows = _converter().structure, document.rows
    options, fluid, times = (structure(rows[t][0].values, SINGLE_TABLES[t]) for t in ("network", "fluid", "times"))
    patterns, controls, rules = (
        tuple(structure(row.values, ROW_TABLES[t]) for row in rows[t]) for t in ("patterns", "controls", "rules")
    )
    owned = {table: [key.name for key in document.schema.extra_keys if key.table == table] for table in TYPES}

    def element(row: Row) -> dict[str, Any]:
        values = {**row.values, "type": row.type}
        if names := owned[str(row.path[0])]:
            values["extra"] = {name: values[name] for name in names if name in values} or None
        return values

    return Network(
        name=options.name or PurePath(document.file or "network").stem,
        options=options,
        fluid=fluid,
        times=times,
        nodes=tuple(structure(element(row), Node) for row in document.nodes),
        links=tuple(structure(element(row), Link) for row in document.links),
        patterns=patterns,
        controls=controls,
        rules=rules,
        scenarios=tuple(build_scenario(row.values) for row in rows["scenarios"]),
        settings={plugin: document.settings(plugin) for plugin in document.schema.plugins},
        warnings=warnings,
    )


def build_scenario(values: Mapping[str, Any]) -> Scenario:
    structure = _converter().structure
    changes = {reference: dict(changed) for reference, changed in values.get("set", {}).items()}
    for changed in changes.values():
        if "demands" in changed:
            changed["demands"] = tuple(structure(demand, Demand) for demand in changed["demands"])
    return structure({**values, "set": changes}, Scenario)


def _exactly(value: Any, wanted: type) -> Any:
    """Left to itself, cattrs would make 1.0 of `true` and "None" of None."""
    if type(value) is not wanted or value != value:
        raise TypeError(f"{value!r} is no {wanted.__name__}")
    return value


def _exactly_or_none(wanted: type) -> Callable[[Any, Any], Any]:
    return lambda value, _optional: None if value is None else _exactly(value, wanted)


@cache
def _converter() -> Converter:
    converter = Converter(detailed_validation=False)

    def by_file_keys(row: Any) -> Any:
        renamed: dict[str, Any] = {
            f.name: override(rename=key.name) for f in fields(row) if (key := f.metadata.get("key")) and key.name
        }
        return make_dict_structure_fn(row, converter, **renamed)

    for plain in (float, str, bool):
        converter.register_structure_hook(plain, _exactly)
        converter.register_structure_hook(plain | None, _exactly_or_none(plain))  # spares cattrs a look-up per value
    converter.register_structure_hook_func(lambda kind: kind == Curve, lambda points, _kind: points)  # read as tuples
    converter.register_structure_hook_factory(has, by_file_keys)
    return converter
