"""A register of hydrants: the node of each, and perhaps its name and the flow that it must give."""

from collections.abc import Collection, Iterator
from typing import Any

from fluidgraph_core import Dimension, Key
from fluidgraph_core.language import _
from fluidgraph_plugins.readers.data.cells import Ids
from fluidgraph_plugins.readers.data.registers import NODE_HEADINGS, Layout, Register

_NAMES = ("hydrant", "hydrant_id", "hydrant_number", "hydrant_no", "name", "id")
HYDRANTS = Layout(
    {
        "node": (*NODE_HEADINGS, "hydrant", "hydrant_id", "id"),
        "hydrant": _NAMES,
        "required_flow": ("required_flow", "required_fire_flow", "fire_flow"),
    },
    required=("node",),
    keys=(Key("required_flow", "number", "What it must give.", Dimension.FLOW, "positive"),),
)


def hydrant_rows(register: Register, nodes: Collection[str], sources: Collection[str]) -> Iterator[dict[str, Any]]:
    """Each sound row, with the node as the network spells it."""
    ids = Ids(nodes)
    for entry in register:
        named = entry.text("node")
        node = ids.meant_by(named) or ids.meant_by(named.removeprefix("node:"))
        if node is None or node in sources:
            entry.report("node", *no_hydrant(node or named, node is not None, ids), "unknown_target")
        else:
            row = {"hydrant": entry.text("hydrant") or None, "node": node}
            row["required_flow"] = None if (flow := entry.number("required_flow")) is None else f"{flow!r} m³/s"
            yield {name: value for name, value in row.items() if value is not None} | entry.carried


def no_hydrant(name: str, is_source: bool, nodes: Ids) -> tuple[str, str]:
    if is_source:
        return _("'{id}' is a source, so it cannot be a hydrant.").format(id=name), _("Name a junction next to it.")
    if not name:
        return _("A hydrant has no node."), _("Fill it in, or remove the row.")
    return _("The network has no node '{id}'.").format(id=name), nodes.advice_on(name)
