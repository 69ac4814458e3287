"""File formats that become a document, and the way from any of them to TOML."""

from fluidgraph_plugins.readers.conversion import Conversion, convert

__all__ = ["Conversion", "convert"]
