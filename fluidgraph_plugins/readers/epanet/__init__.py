"""The reader of EPANET's .inp files. It yields the same tables as a TOML file, in SI units."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fluidgraph_core import InputError, Parsed, Reader, Source
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


def read(source: Source) -> Parsed:
    from fluidgraph_plugins.readers.epanet.translation import translate

    return translate(source)


def text_of(model: object) -> str | None:
    """A WNTR model as WNTR writes it. If there is such a model, WNTR is imported already."""
    if not ((wntr := sys.modules.get("wntr")) and isinstance(model, wntr.network.WaterNetworkModel)):
        return None
    own = ("required_pressure", "minimum_pressure", "pressure_exponent")
    lost = [id for id, node in model.junctions() if any(getattr(node, key) is not None for key in own)]
    if lost := lost + [id for id, node in model.nodes() if getattr(node, "leak", False)]:
        message = _("These nodes have a leak or demand pressures of their own, which WNTR does not write out: {ids}.")
        advice = _("Remove them from the model, and give pass marks as a min_pressure column of data=.")
        raise InputError.of("inexpressible", message.format(ids=listing(lost)), advice)
    with TemporaryDirectory() as folder:
        wntr.epanet.io.InpFile().write(str(path := Path(folder, "model.inp")), model)
        return path.read_text("utf-8")


reader = Reader("inp", (".inp",), read, text_of)
