"""`--data`: the user's own tables, joined to the elements of any network."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from fluidgraph_core import Document, Overlay, Parsed, Source

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def with_data(document: Document, source: Source) -> Parsed:
    """Tables that the file names are relative to it, and come before those that the caller names."""
    network = document.tables.get("network")
    given: Any = source.options.get("data")
    named = network.get("data") if isinstance(network, Mapping) else None
    folder = source.path.parent if source.path else Path()
    tables: list[Any] = [folder / n for n in named if isinstance(n, str)] if isinstance(named, list | tuple) else []
    is_several = isinstance(given, list | tuple) and not any(isinstance(each, Mapping) for each in given)
    tables += [] if given is None else given if is_several else [given]
    if tables:
        from fluidgraph_plugins.readers.data.joining import joined

        document = evolve(document, parsed=joined(document, source, tables))
    if isinstance(network, Mapping) and any(network.get(name) is not None for name in ("valves", "hydrants")):
        from fluidgraph_plugins.readers.data.naming import with_registers

        return with_registers(document, source, folder)
    return document.parsed


overlay = Overlay("data", with_data)
