"""The reader of EPANET's .inp files. It yields the same tables as a TOML file, in SI units."""

from fluidgraph_core import Parsed, Reader, Source


def read(source: Source) -> Parsed:
    from fluidgraph_plugins.readers.epanet.translation import translate

    return translate(source)


reader = Reader("inp", (".inp",), read)
