"""Which nodes are tried as hydrants."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from fluidgraph_core import Diagnostic, InputError, Network
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.readers.data.cells import Ids
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.registers import NODE_HEADINGS, Layout, Register, opener

_HYDRANTS = Layout({"node": (*NODE_HEADINGS, "hydrant", "hydrant_id", "id")}, required=("node",))
_MOST_ERRORS = 20


def hydrant_numbers(network: Network, nodes: Iterable[str] | None) -> Ints:
    """The numbers of the nodes named, each once; by default of all that are no source."""
    numbers: Sequence[int | None]
    if nodes is None:
        numbers = np.flatnonzero(np.isnan(network.instant.source_pressure)).tolist()
    else:
        ids = list(nodes)
        numbers = [_number(network, id) for id in ids]
        _refuse(_fault(network, id) for id, number in zip(ids, numbers, strict=True) if number is None)
    if not numbers:
        raise InputError.of("unknown_target", _("There is no hydrant to try."), _("Name at least one junction."))
    return np.array([*dict.fromkeys(numbers)], np.int64)


def read_hydrants(network: Network, path: Table, encoding: str | None = None) -> list[str]:
    """The ids in a table with a column headed `node`, `junction` or `hydrant`."""
    register, ids, found = Register(path, _HYDRANTS, opener(encoding)), Ids(network.graph.node_index), []
    for entry in register:
        found.append(id := ids.meant_by(entry.text("node")) or entry.text("node"))
        if _number(network, id) is None:
            fault = _fault(network, id)
            entry.report("node", fault.message, fault.suggestion or "", fault.code)
    register.close()
    return found


def _number(network: Network, id: str) -> int | None:
    index = network.graph.node_index
    number = index[id] if id in index else index.get(unicodedata.normalize("NFC", id).removeprefix("node:"))
    return None if number is None or network.nodes[number].type in SOURCE_TYPES else number


def _fault(network: Network, id: str) -> Diagnostic:
    if id in network.graph.node_index:
        message, advice = _("'{id}' is a source, so it cannot be a hydrant."), _("Name a junction next to it.")
    elif not id:
        message, advice = _("A hydrant has no node."), _("Fill it in, or remove the row.")
    else:
        message, advice = _("The network has no node '{id}'."), did_you_mean(nearest(id, network.graph.node_index))
    return Diagnostic("unknown_target", "error", message.format(id=id), field="nodes", suggestion=advice)


def _refuse(faults: Iterable[Diagnostic]) -> None:
    if found := list(islice(faults, _MOST_ERRORS)):
        raise InputError(found)
