"""The TOML reader."""

from fluidgraph_core import Reader
from fluidgraph_plugins.readers.toml.parsing import parse

reader = Reader("toml", (".toml",), parse)
