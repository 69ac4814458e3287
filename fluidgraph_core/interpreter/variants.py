"""Elements as scenarios change them. Rules see each such variant as a row, so `set` can make nothing they refuse."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from attrs import fields

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import References, Row, Schema
from fluidgraph_core.interpreter.bad_values import BadValue
from fluidgraph_core.interpreter.defaults import without_identity
from fluidgraph_core.interpreter.values import PerLength, ValueReader, normal
from fluidgraph_core.model.elements import Link
from fluidgraph_core.units import WrongUnit


def read_variants(scenarios: list[Row], references: References, schema: Schema, reader: ValueReader) -> list[Row]:
    """Turn each scenario's `set` into usable values, and return the variants, each after its parent."""
    variants: list[Row] = []
    current: dict[Row, Row] = {}  # each element as the scenario at hand finds it
    before: dict[Row, dict[Row, Row]] = {}
    for scenario in _there_and_back(scenarios, references.scenarios):
        if scenario in before:
            current |= before.pop(scenario)
            continue
        before[scenario] = {}
        changes: dict[str, dict[str, Any]] = {}
        for name, written in scenario.values.get("set", {}).items():
            path, reference = (*scenario.path, "set", str(name)), normal(str(name))
            element = references.element(reference)
            if element and element.type and (raw := reader.mapping(written, path)) is not None:
                parent = current.get(element, element)
                before[scenario].setdefault(element, parent)
                current[element], changed = _variant(parent, str(element.path[0]), raw, path, schema, reader)
                changes[reference] = changes.get(reference, {}) | changed
                variants.append(current[element])
        if "set" in scenario.values:
            scenario.values["set"] = changes
    return variants


def apply_length(row: Row, reader: ValueReader) -> None:
    """Turn a failure rate for each metre into that of the whole pipe. Without a length there is none."""
    if type(row.values.get("failure_rate")) is PerLength:
        row.rate_per_length = float(row.values.pop("failure_rate"))
    if row.rate_per_length is None:
        return
    if row.type != "pipe":
        written = row.raw.get("failure_rate", f"{row.rate_per_length:g} /m/s")
        reader.note(
            BadValue(row.path_of("failure_rate"), written, WrongUnit, fields(Link).failure_rate.metadata["key"])
        )
    elif "length" in row.values:
        row.values["failure_rate"] = row.rate_per_length * row.values["length"]


def _variant(
    parent: Row, table: str, raw: Mapping[str, Any], path: KeyPath, schema: Schema, reader: ValueReader
) -> tuple[Row, dict[str, Any]]:
    """The changed element, and the values that differ."""
    changed, faulty = reader.table(schema.keys(table, parent.type), without_identity(raw, path, reader), path)
    kept = {key: value for key, value in parent.values.items() if key not in faulty}
    variant = Row(path, parent.type, raw, kept | changed, parent.faulty.difference(changed) | faulty, parent=parent)
    variant.rate_per_length = None if "failure_rate" in changed else parent.rate_per_length
    apply_length(variant, reader)
    if variant.rate_per_length is not None and "failure_rate" in variant.values:
        changed["failure_rate"] = variant.values["failure_rate"]
    return variant, changed


def _there_and_back(scenarios: list[Row], known: Mapping[str, Row]) -> list[Row]:
    """Every scenario twice: before all those that extend it, and after them. A cycle is entered anywhere."""
    heirs: dict[Row | None, list[Row]] = defaultdict(list)
    for scenario in scenarios:
        heirs[known.get(scenario.values.get("extends", ""))].append(scenario)
    order: list[Row] = []
    entered: set[Row] = set()
    for root in (*heirs[None], *scenarios):
        stack = [] if root in entered else [root]
        while stack:
            order.append(scenario := stack.pop())
            if scenario not in entered:
                entered.add(scenario)
                stack += [scenario, *(heir for heir in reversed(heirs[scenario]) if heir not in entered)]
    return order
