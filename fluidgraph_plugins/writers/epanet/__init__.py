"""The writer of EPANET's .inp files. It edits the file that a network came from, or else an empty one."""

from pathlib import Path

from fluidgraph_core import RenderOptions, Writer
from fluidgraph_plugins.readers import Conversion


def write(conversion: Conversion, path: Path, options: RenderOptions) -> None:
    from fluidgraph_plugins.writers.epanet.writing import inp_of

    path.write_bytes(inp_of(conversion))


writer = Writer("inp", write, (".inp",), takes="network")
