"""Checking a scenario that was built in Python, by the validators that check those of a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from attrs import evolve, fields, fields_dict, has

from fluidgraph_core.diagnostics import Diagnostic, InputError
from fluidgraph_core.document import TABLE_OF_TYPE, TYPES
from fluidgraph_core.document.document import Document, Parsed
from fluidgraph_core.interpreter.building import build_scenario
from fluidgraph_core.interpreter.resizing import only_resizes
from fluidgraph_core.interpreter.tables import InterpretedRows
from fluidgraph_core.interpreter.values import normal
from fluidgraph_core.model import STUCK_OPEN, Pattern
from fluidgraph_core.model.elements import Link, Node, Scenario
from fluidgraph_core.model.network import Network
from fluidgraph_core.plugins.checking import check_document
from fluidgraph_core.plugins.registry import Registry

_NEVER_WRITTEN = ("import", "data", "changed_by_data", "valves", "hydrants", "accounts", "extends")
"""What has been taken into the network already."""


def check_scenario(registry: Registry, network: Network, scenario: Scenario) -> tuple[Scenario, list[Diagnostic]]:
    """The scenario in SI units, with its warnings.

    The elements that it names are checked alone first, which is quick. Only a doubt, or a third party's validator,
    which may look at anything, calls for the whole network.
    """
    is_whole = bool(registry.third_party("validators"))
    if not is_whole and only_resizes(registry.schema, network, scenario):
        return _with_rates(network, scenario), []
    written = _written(scenario) | {"id": "scenario"}
    document = _document(registry, network, written, None if is_whole else _named(network, written))
    if (found := _about_scenario(check_document(registry, document))) and not is_whole:
        document = _document(registry, network, written, None)
        found = _about_scenario(check_document(registry, document))
    if not all(map(_lies_in_scenario, found)):  # such as a density that it needs, unless that was amiss before
        before = check_document(registry, _document(registry, network, None, None))
        found = [diagnostic for diagnostic in found if diagnostic not in before]
    if any(diagnostic.severity == "error" for diagnostic in found):
        raise InputError(found)
    checked = build_scenario(document.rows["scenarios"][0].values)
    changes = {name: dict(values) for name, values in checked.set.items()}
    for name, key in _unset(written):
        field = fields_dict(type(network.elements[network.find(name)])).get(key)
        changes[name][key] = field and field.default
    return _with_rates(network, evolve(checked, set=changes)), found


def _with_rates(network: Network, scenario: Scenario) -> Scenario:
    """A pipe whose failure rate was stated per length fails more often as it grows."""
    rated = {}
    for name, values in scenario.set.items():
        if values.get("length") and "failure_rate" not in values:
            rate = network.links[network.find(name)].rate_per_length
            if rate is not None:
                rated[name] = {**values, "failure_rate": rate * values["length"]}
    return evolve(scenario, set={**scenario.set, **rated}) if rated else scenario


def _unset(scenario: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each element and key that the scenario takes away by giving None, which a file cannot say."""
    for name, values in scenario["set"].items() if isinstance(scenario.get("set"), dict) else ():
        if isinstance(values, dict):
            yield from ((normal(str(name)), key) for key, value in values.items() if value is None)


def _about_scenario(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found for found in diagnostics if found.severity == "error" or _lies_in_scenario(found)]


def _lies_in_scenario(diagnostic: Diagnostic) -> bool:
    return (diagnostic.location or "").startswith("[[scenarios]]")


def _named(network: Network, scenario: Mapping[str, Any]) -> list[int]:
    """The elements that a scenario names, with what a network of them needs: the ends of links, and a source."""
    graph, links = network.graph, len(network.links)
    lists = [scenario.get(key) for key in ("failed", "closed", "opened", "set")]
    names = [normal(str(name)) for listed in lists if isinstance(listed, list | dict) for name in listed]
    numbers = {
        number for name in names for number in graph.matches(name) or graph.matches(name.removeprefix(STUCK_OPEN))
    }
    ends = [end.item(number) for number in numbers if number < links for end in (graph.start, graph.end)]
    return sorted(numbers.union(links + node for node in (*ends, network.instant.sources.item(0))))


def _document(registry: Registry, network: Network, scenario: Any, excerpt: list[int] | None) -> Document:
    tables: dict[str, Any] = {"network": _written(network.options), "fluid": _written(network.fluid)}
    tables |= {"plugins": network.settings, "scenarios": [scenario] if scenario else []}
    if excerpt is None:
        whole = ("times", "groups", "services", "patterns", "controls", "rules")
        tables |= {name: _written(getattr(network, name)) for name in whole}
    else:
        tables["groups"] = [{"id": group.id} for group in network.groups]
    patterns, unset = set(), defaultdict(list)
    for name, key in _unset(scenario or {}):
        for number in network.graph.matches(name):
            unset[number].append(key)
    for number in range(len(network.elements)) if excerpt is None else excerpt:
        element = network.elements[number]
        tables.setdefault(TABLE_OF_TYPE[element.type], []).append(_row(element, unset.get(number, ())))
        patterns |= {element.pattern, *(demand.pattern for demand in getattr(element, "demands", ()))}
    if excerpt is not None:  # a scenario that names another pattern raises a doubt
        tables["patterns"] = [extremes for name, extremes in network.derived(_extremes).items() if name in patterns]
    return Document(Parsed(tables), registry.schema, InterpretedRows)


def _row(element: Link | Node, without: Iterable[str]) -> dict[str, Any]:
    row: dict[str, Any] = _written(element) | dict(element.extra or {})
    if TYPES[TABLE_OF_TYPE[element.type]] == (element.type,):  # its table says so
        del row["type"]
    for key in without:
        row.pop(key, None)
    return row


def _extremes(network: Network) -> dict[str, Any]:
    """All that a check asks of a pattern, which may have thousands of factors."""
    return {p.id: _written(Pattern(id=p.id, factors=(min(p.factors), max(p.factors)))) for p in network.patterns}


def _written(value: Any) -> Any:
    """A part of the model as a file would hold it."""
    if value is None or isinstance(value, float | str | int):
        return value
    if has(type(value)):
        stated = ((key, getattr(value, name), default) for name, key, default in _keys(value.__class__))
        return {key: _written(own) for key, own, default in stated if own != default and own is not None}
    if isinstance(value, Mapping):
        return {name: _written(item) for name, item in value.items()}
    return [_written(item) for item in value] if isinstance(value, Iterable) else value


@cache
def _keys(model: Any) -> list[tuple[str, str, Any]]:
    named = [(f.name, f.metadata["key"].name or f.name, f.default) for f in fields(model) if "key" in f.metadata]
    return [entry for entry in named if entry[1] not in _NEVER_WRITTEN]


def document_of(registry: Registry, network: Network) -> Document:
    """A network as a file would hold it, less its scenarios."""
    return _document(registry, network, None, None)


def whole_document_of(registry: Registry, network: Network) -> Document:
    """With its scenarios and registers too, so that it can be saved."""
    tables = dict(document_of(registry, network).tables)
    tables["network"] |= {name: _written(getattr(network.options, name)) for name in ("valves", "hydrants")}
    tables["scenarios"] = [_written(s) | ({"extends": s.extends} if s.extends else {}) for s in network.scenarios]
    for row, node in zip(tables["nodes"], network.nodes, strict=True):
        row |= {"accounts": _written(node.accounts)} if node.accounts else {}
    return Document(Parsed({name: table for name, table in tables.items() if table}), registry.schema, InterpretedRows)
