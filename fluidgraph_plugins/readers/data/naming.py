"""The registers that a network names under `[network]`, read into it, so that every study finds them there."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from fluidgraph_core import Document, InputError, Parsed, Source
from fluidgraph_core.interpreter import normal
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_plugins.readers.data.cells import heading_of
from fluidgraph_plugins.readers.data.elements import Elements
from fluidgraph_plugins.readers.data.hydrants import HYDRANTS, hydrant_rows
from fluidgraph_plugins.readers.data.registers import NODE_HEADINGS, Register
from fluidgraph_plugins.readers.data.valves import VALVES, valve_rows


def with_registers(document: Document, source: Source, folder: Path) -> Parsed:
    elements, diagnostics = Elements(document), list(document.parsed.diagnostics)
    network = elements.tables["network"] = dict(document.tables["network"])
    for name, layout, read in (("valves", VALVES, _valves), ("hydrants", HYDRANTS, _hydrants)):
        if (table := network.pop(name, None)) is None:
            continue
        try:
            if isinstance(table, list | tuple) and not table:
                network[name] = []
                continue
            if name == "valves" and isinstance(table, list | tuple) and all(map(_is_a_link_itself, table)):
                table = [{**row, "node": None} for row in table]  # TOML has no empty value to make the column with
            register = Register(folder / table if isinstance(table, str) else table, layout, source)
            network[name] = read(register, elements)
            diagnostics += register.diagnostics
        except InputError as error:
            diagnostics += error.diagnostics
    return evolve(document.parsed, tables=elements.tables, diagnostics=tuple(diagnostics))


def _is_a_link_itself(row: object) -> bool:
    return isinstance(row, Mapping) and all(heading_of(str(key)).name not in NODE_HEADINGS for key in row)


def _valves(register: Register, elements: Elements) -> list[dict[str, Any]]:
    links = elements.by_id("link")
    ends = {name: _texts(elements.row(link), ("from", "to")) for name, link in links.items()}
    valves = {name for name, link in links.items() if link[0] == "valves" and elements.type_of(link) != "check"}
    rows = [*valve_rows(register, ends, valves)]
    for row in rows:
        if row.get("state") == "closed":
            elements.change(links[row["link"]], {"locked_closed": True})
    return rows


def _hydrants(register: Register, elements: Elements) -> list[dict[str, Any]]:
    nodes = elements.by_id("node")
    sources = {name for name, node in nodes.items() if elements.type_of(node) in SOURCE_TYPES}
    return [*hydrant_rows(register, nodes, sources)]


def _texts(row: Mapping[str, Any], keys: Iterable[str]) -> Any:
    return tuple(normal(str(row.get(key))) for key in keys)
