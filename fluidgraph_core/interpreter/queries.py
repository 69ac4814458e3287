"""What several validators ask of a document: what could not be read, and what is certain in spite of that."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from fluidgraph_core.diagnostics import KeyPath, Problem
from fluidgraph_core.document import LINK_TABLES, ROW_TABLES, RULE_PARTS, TABLE_OF_TYPE, TYPES, Row
from fluidgraph_core.document.document import Document
from fluidgraph_core.interpreter.bad_values import BadValue
from fluidgraph_core.interpreter.defaults import OPTION
from fluidgraph_core.interpreter.tables import InterpretedRows
from fluidgraph_core.interpreter.values import normal
from fluidgraph_core.model.keys import Key

T = TypeVar("T")


def _once(ask: Callable[[Document], T]) -> Callable[[Document], T]:
    answers: WeakKeyDictionary[Document, T] = WeakKeyDictionary()

    @wraps(ask)
    def remembered(document: Document) -> T:
        if document not in answers:
            answers[document] = ask(document)
        return answers[document]

    return remembered


def _rows(document: Document) -> InterpretedRows:
    return cast(InterpretedRows, document.rows)


def bad_values_of(document: Document, *causes: type[ValueError]) -> list[BadValue]:
    """The unusable values of the file that have one of these causes."""
    found = _rows(document).bad_values.values()
    return [value for value in found if issubclass(value.cause, causes) and value.path[:1] != OPTION]


def option_fault(document: Document, key: str) -> BadValue | None:
    """What is wrong with one of the caller's pass marks."""
    return _rows(document).bad_values.get((*OPTION, key))


@_once
def samples(document: Document) -> list[Row]:
    """An element for each type and set of keys. A large network has few, and what holds of their keys holds of all."""
    rows = document.elements()
    return list({(row.type, row.faulty, row.rate_per_length is None, *row.values): row for row in rows}.values())


def examine_keys(document: Document, check: Callable[[Row], Iterable[Problem]], *types: str) -> Iterator[Problem]:
    """Examine the elements of some types with a check that looks only at which keys they have."""
    if any(any(True for _problem in check(row)) for row in samples(document) if row.type in types):
        yield from examine(document.elements(*types), check)


@_once
def lacking(document: Document) -> list[tuple[Row, Key]]:
    """Each required key that a row does not state."""
    found, are_complete = [], all(_is_complete(document, row) for row in samples(document))
    for table in (*ROW_TABLES, *RULE_PARTS, "plugins"):
        required: dict[object, dict[str, Key]] = {}
        if table in TYPES and are_complete:
            continue
        for row in document.rows[table]:
            if (kind := row.path[1] if table == "plugins" else row.type) not in required:
                keys = document.schema.keys(f"plugins.{kind}" if table == "plugins" else table, row.type)
                required[kind] = {name: key for name, key in keys.items() if key.is_required(row.type)}
            if not required[kind].keys() <= row.values.keys():
                found += [(row, key) for name, key in required[kind].items() if not row.states(name)]
    return found


def _is_complete(document: Document, element: Row) -> bool:
    keys = document.schema.keys(TABLE_OF_TYPE.get(element.type or "", ""), element.type)
    return bool(keys) and all(element.states(name) for name, key in keys.items() if key.is_required(element.type))


def may_hold(document: Document, name: str, *tables: str) -> bool:
    """Whether an id might be that of a row which could not be read. To call it unknown would be noise."""
    return _lost_sections(document) or any(name in _rows(document).strays.get(table, ()) for table in tables)


@_once
def nodes_are_known(document: Document) -> bool:
    """Whether every node was read and has a type, so that what is absent among them is truly absent."""
    was_read = not _lost_sections(document) and "nodes" not in _rows(document).strays
    return was_read and all(row.type for row in document.nodes)


@_once
def layout_is_known(document: Document) -> bool:
    """Whether, besides, it is certain what joins what."""
    nodes = document.references.nodes
    return (
        nodes_are_known(document)
        and len(nodes) == len(document.nodes)
        and _rows(document).strays.keys().isdisjoint(LINK_TABLES)
        and all(
            (start := row.values.get("from")) in nodes and (end := row.values.get("to")) in nodes and start != end
            for row in document.links
        )
    )


@_once
def _lost_sections(document: Document) -> bool:
    return any(diagnostic.code == "unknown_table" for diagnostic in document.parsed.diagnostics)


def targets(scenario: Row) -> Iterator[tuple[str, str, KeyPath]]:
    """Each reference of a scenario to an element: the key that holds it, the reference and its path."""
    for key in ("failed", "closed", "opened"):
        for index, reference in enumerate(scenario.values.get(key, ())):
            yield key, reference, (*scenario.path, key, index)
    if "set" in scenario.values:
        for written in map(str, scenario.raw["set"]):
            yield "set", normal(written), (*scenario.path, "set", written)


@_once
def loads_of(document: Document) -> list[Row]:
    """The loads, and the junctions that draw water at some time; variants included."""
    reversing = {row.id for row in document.rows["patterns"] if min(row.values.get("factors") or [0]) < 0}

    def draws(values: dict[str, Any]) -> bool:
        if "required_flow" in values or _draws(values, "demand", reversing):
            return True
        return "demands" in values and any(_draws(further, "flow", reversing) for further in values["demands"])

    return document.elements("load") + [row for row in document.elements("junction") if draws(row.values)]


def _draws(values: Mapping[str, Any], key: str, reversing: Collection[str | None]) -> bool:
    flow: float = values.get(key, 0.0)
    return flow > 0 or (flow < 0 and "pattern" in values and values["pattern"] in reversing)


def examine(rows: Iterable[Row], check: Callable[[Row], Iterable[Problem]]) -> Iterator[Problem]:
    """Check each row, but no variant of an element that was at fault before the scenario changed it."""
    at_fault: set[Row | None] = set()
    for row in rows:
        if row.parent in at_fault:
            at_fault.add(row)
            continue
        for problem in check(row):
            at_fault.add(row)
            yield problem
