"""Where a run parts from EPANET's because an emitter stands above the grade line."""

from collections.abc import Iterator

from fluidgraph_core import Diagnostic, Network
from fluidgraph_core.arrays import Floats
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers.epanet.options import SUCKING_EMITTERS


def emitter_caveats(network: Network, pressure: Floats) -> Iterator[Diagnostic]:
    """`pressure` is by [step, node]."""
    if SUCKING_EMITTERS not in network.options.epanet_options or not pressure.size:
        return
    if dry := [node.id for k, node in enumerate(network.nodes) if node.emitter and (pressure[:, k] < -1.0).any()]:
        message = _("These emitters meet a negative pressure, at which EPANET lets them suck water in: {ids}.")
        advice = _("Here they are dry. For EPANET to agree, add BACKFLOW ALLOWED NO to the file's [OPTIONS].")
        yield Diagnostic("emitter_backflow", "warning", message.format(ids=listing(dry)), suggestion=advice)
