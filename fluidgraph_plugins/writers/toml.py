"""A network as one TOML file."""

from pathlib import Path

from fluidgraph_core import RenderOptions, Writer
from fluidgraph_plugins.readers import Conversion


def write(conversion: Conversion, path: Path, options: RenderOptions) -> None:
    path.write_bytes(conversion.text.encode("utf-8", "backslashreplace"))


writer = Writer("toml", write, (".toml",), takes="network")
