"""From a checked document to the typed network."""

from functools import cache
from pathlib import PurePath
from typing import Any

from attrs import fields, has
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, override

from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.document import Document
from fluidgraph_core.network import Network
from fluidgraph_core.schema import ROW_TABLES, SINGLE_TABLES


def build_network(document: Document, warnings: tuple[Diagnostic, ...]) -> Network:
    structure, rows = _converter().structure, document.rows
    options, fluid, times = (structure(rows[t][0].values, SINGLE_TABLES[t]) for t in ("network", "fluid", "times"))
    nodes, patterns, controls, scenarios = (
        tuple(structure(row.values, ROW_TABLES[table]) for row in rows[table])
        for table in ("nodes", "patterns", "controls", "scenarios")
    )
    return Network(
        name=options.name or PurePath(document.file or "network").stem,
        options=options,
        fluid=fluid,
        times=times,
        nodes=nodes,
        links=tuple(structure({**row.values, "type": row.type}, ROW_TABLES["pipes"]) for row in document.links),
        patterns=patterns,
        controls=controls,
        scenarios=scenarios,
        warnings=warnings,
    )


@cache
def _converter() -> Converter:
    converter = Converter(detailed_validation=False)

    def by_file_keys(row: Any) -> Any:
        renamed: dict[str, Any] = {
            f.name: override(rename=key.name) for f in fields(row) if (key := f.metadata.get("key")) and key.name
        }
        return make_dict_structure_fn(row, converter, **renamed)

    converter.register_structure_hook_factory(has, by_file_keys)
    return converter
