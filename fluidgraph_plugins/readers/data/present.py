"""A table of the present state: tank levels, link states, pump speeds and valve settings."""

from collections.abc import Iterator, Mapping
from typing import Any

from fluidgraph_core import Dimension, Key, Network
from fluidgraph_core.language import _
from fluidgraph_plugins.readers.data.cells import Ids
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.registers import LINK_HEADINGS, NODE_HEADINGS, Layout, Register, opener
from fluidgraph_plugins.readers.data.valves import is_closed

_NUMBERS = (
    Key("level", "number", "A tank's.", dimension=Dimension.LENGTH),
    Key("speed", "number", "A pump's."),
    Key("setting", "number", "A valve's."),
)
_OF_IDS = (*NODE_HEADINGS, *LINK_HEADINGS, "tank", "tank_id", "pump", "pump_id", "valve", "valve_id", "element", "id")
PRESENT = Layout(
    {"id": _OF_IDS, "link": (*LINK_HEADINGS, "pump", "valve"), "state": ("state", "status")},
    required=("id",),
    keys=_NUMBERS,
    telling=("state",),
)


def read_present(network: Network, table: Table, encoding: str | None) -> list[Mapping[str, Mapping[str, Any]]]:
    """Each row as an id with its values, as a scenario's `set` holds them."""
    register = Register(table, PRESENT, opener(encoding))
    rows = list(_rows(network, register))
    register.close()
    return rows


def _rows(network: Network, register: Register) -> Iterator[Mapping[str, Mapping[str, Any]]]:
    graph = network.graph
    ids = Ids({*graph.link_ids, *graph.node_ids, *graph.references[: len(network.elements)]})
    for entry in register:
        values = {key.name: value for key in _NUMBERS if (value := entry.value(key.name)) is not None}
        if entry.states("state"):
            values["state"] = "closed" if is_closed(entry, "state") else "open"
        column = "id" if entry.text("id") or not entry.has("link") else "link"
        if not any(map(entry.has, ("state", *(key.name for key in _NUMBERS)))):
            message = _("The table has no column of levels, states, speeds or settings.")
            entry.report(column, message, _("Head one of them so, as in 'level (m)'."))
            return
        if (id := ids.meant_by(entry.text(column))) is None:
            message = _("The network has no element '{id}'.").format(id=entry.text(column))
            entry.report(column, message, ids.advice_on(entry.text(column)), "unknown_target")
        elif values:
            kind = ("node:" if "level" in values else "link:") * (len(graph.matches(id)) > 1)
            yield {kind + id: values}
