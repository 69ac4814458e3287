"""`--data`: the user's own CSV and Excel tables, joined to the elements of any network."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from fluidgraph_core import Document, Overlay, Parsed, Source

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def with_data(document: Document, source: Source) -> Parsed:
    """Tables that the file names are relative to it, and come before those that the caller names."""
    network, given = document.tables.get("network"), source.options.get("data") or ()
    named = network.get("data") if isinstance(network, Mapping) else None
    folder = source.path.parent if source.path else Path()
    paths = [folder / name for name in named if isinstance(name, str)] if isinstance(named, list | tuple) else []
    paths += map(Path, [given] if isinstance(given, str | PathLike) else given)
    if not paths:
        return document.parsed
    from fluidgraph_plugins.readers.data.joining import joined

    return joined(document, source, paths)


overlay = Overlay("data", with_data)
