"""The TOML reader."""

from fluidgraph_core import Parsed, Reader, Source
from fluidgraph_plugins.readers.toml.importing import with_import
from fluidgraph_plugins.readers.toml.parsing import parse


def read(source: Source) -> Parsed:
    return with_import(parse(source), source)


reader = Reader("toml", (".toml",), read)
