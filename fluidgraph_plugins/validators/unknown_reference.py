from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import LINK_TABLES, Row
from fluidgraph_core.interpreter import may_hold
from fluidgraph_core.language import N_, _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("unknown_reference")
def unknown_reference(document: Document) -> Iterator[Problem]:
    """A pattern, a curve, or the link or node of a control or a rule is not defined.

    ## Why
    The demand, speed or control that depends on it cannot be worked out.

    ## Example
    ```toml
    nodes = [{ id = "J1", type = "junction", demand = "1 L/s", pattern = "dayly" }]
    patterns = [{ id = "daily", factors = [0.5, 1.5] }]
    ```
    ```toml
    controls = [{ link = "V2", state = "closed", time = "2 h" }]
    ```

    ## Fix
    ```toml
    nodes = [{ id = "J1", type = "junction", demand = "1 L/s", pattern = "daily" }]
    patterns = [{ id = "daily", factors = [0.5, 1.5] }]
    controls = [{ link = "V1", state = "closed", time = "2 h" }]
    ```
    """
    references = document.references
    controls = [row for table in ("controls", "when", "then", "else") for row in document.rows[table]]
    kinds = (
        (N_("The file defines no pattern '{id}'."), _pattern_uses(document), references.patterns, ["patterns"]),
        (N_("The file defines no link '{id}'."), _link_uses(document, controls), references.links, list(LINK_TABLES)),
        (N_("The file defines no node '{id}'."), _uses(controls, "node"), references.nodes, ["nodes"]),
    )
    for message, uses, defined, tables in kinds:
        names = Names(defined)
        for name, path in uses:
            if name not in defined and not may_hold(document, name, *tables):
                yield misnamed(_(message).format(id=name), path, None, {"referenced": name}, name=name, known=names)


def _uses(rows: list[Row], key: str) -> Iterator[tuple[str, KeyPath]]:
    return ((row.values[key], (*row.path, key)) for row in rows if key in row.raw and key in row.values)


def _link_uses(document: Document, commands: list[Row]) -> Iterator[tuple[str, KeyPath]]:
    """A control may name a source instead, or another node that `invalid_control` then refuses."""
    for name, path in _uses(commands, "link"):
        if path[0] != "controls" or not any(row.path[0] == "nodes" for row in document.references.matches(name)):
            yield name, path


def _pattern_uses(document: Document) -> Iterator[tuple[str, KeyPath]]:
    rows = document.elements("junction", "reservoir", "inline_pump") + document.rows["defaults"]
    yield from _uses(rows, "pattern")
    for row in rows:
        for index, demand in enumerate(row.values.get("demands", ()) if "demands" in row.raw else ()):
            if "pattern" in demand:
                yield demand["pattern"], (*row.path, "demands", index, "pattern")
