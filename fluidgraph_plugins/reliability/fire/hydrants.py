"""Which nodes are tried as hydrants, and what a register says of each."""

import unicodedata
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from fluidgraph_core import Diagnostic, InputError, Network
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.units import parse
from fluidgraph_plugins.readers.data.cells import Ids
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.hydrants import HYDRANTS, hydrant_rows, no_hydrant
from fluidgraph_plugins.readers.data.registers import Register, opener

_MOST_ERRORS = 20


class Site(str):
    """The id of a hydrant's node, with its row of a register."""

    row: Mapping[str, Any] = {}

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Site":
        site = cls(row["node"])
        site.row = row
        return site

    @property
    def name(self) -> str | None:
        return self.row.get("hydrant")

    @property
    def required_flow(self) -> float | None:
        return parse(self.row["required_flow"])[0] if "required_flow" in self.row else None

    @property
    def attributes(self) -> dict[str, str]:
        return {name: text for name, text in self.row.items() if name not in HYDRANTS.headings}


def sites_of(network: Network, nodes: Iterable[str] | None) -> list[Site]:
    """Those named, each once; by default those of the network's register, or else every node that is no source."""
    index, registered = network.graph.node_index, [*map(Site.of, network.options.hydrants or ())]
    if nodes is None and network.options.hydrants is None:
        sites = [Site(node.id) for node in network.nodes if node.type not in SOURCE_TYPES and not node.proposed]
    elif nodes is None:
        sites = [site for site in registered if not network.nodes[index[site]].proposed]
    else:
        known: dict[str | None, list[Site]] = {}
        for site in registered:
            for name in {site.name, str(site)}:
                known.setdefault(name, []).append(site)
        named = ([id] if isinstance(id, Site) else known.get(id) or [Site(_spelt(network, id))] for id in nodes)
        sites = [site for some in named for site in some]
        _refuse(network, (id for id in sites if id not in index or network.nodes[index[id]].type in SOURCE_TYPES))
    if not sites:
        raise InputError.of("unknown_target", _("There is no hydrant to try."), _("Name at least one junction."))
    return [*{(site, site.name, site.required_flow): site for site in sites}.values()]


def read_hydrants(network: Network, path: Table, encoding: str | None = None) -> list[Site]:
    """The ids in a table with a column headed `node`, `junction` or `hydrant`."""
    register = Register(path, HYDRANTS, opener(encoding))
    sources = {node.id for node in network.nodes if node.type in SOURCE_TYPES}
    rows = [*hydrant_rows(register, network.graph.node_index, sources)]
    register.close()
    return [*map(Site.of, rows)]


def _spelt(network: Network, id: str) -> str:
    plain = unicodedata.normalize("NFC", id).removeprefix("node:")
    return plain if id not in network.graph.node_index and plain in network.graph.node_index else id


def _refuse(network: Network, unfit: Iterable[str]) -> None:
    ids = Ids(index := network.graph.node_index)
    if faults := [no_hydrant(id, id in index, ids) for id in islice(unfit, _MOST_ERRORS)]:
        raise InputError(Diagnostic("unknown_target", "error", m, field="nodes", suggestion=a) for m, a in faults)
