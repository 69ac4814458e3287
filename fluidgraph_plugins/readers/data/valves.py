"""A register of isolation valves: the link that each is on, the node that it is next to, and its condition."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from fluidgraph_core import Key
from fluidgraph_core.language import _
from fluidgraph_plugins.readers.data.cells import Ids, word_of
from fluidgraph_plugins.readers.data.registers import LINK_HEADINGS, NODE_HEADINGS, Entry, Layout, Register

VALVES = Layout(
    {
        "link": LINK_HEADINGS,
        "node": NODE_HEADINGS,
        "valve": ("valve", "valve_id", "valve_number", "valve_no", "name", "id"),
        "state": ("state", "valve_state", "normal_position"),
        "status": ("status", "valve_status"),
    },
    required=("link", "node"),
    keys=(Key("operable", "flag", "Whether it can be turned."),),
    code="invalid_valve_list",
    telling=("status",),
    signs={
        "state": ("closed", "shut", "normally closed", "关闭", "常闭"),
        "operable": ("inoperable", "not operable", "seized", "stuck", "broken"),
    },
)
_CLOSED = ("closed", "close", "shut", "c", "nc", "normally closed", "关", "关闭", "常闭")
_OPEN = ("open", "opened", "o", "normally open", "active", "in service", "开", "开启", "常开")


def valve_rows(
    register: Register, ends: Mapping[str, tuple[str, str]], valves: Collection[str]
) -> Iterator[dict[str, Any]]:
    """Each sound row, with the ids as the network spells them. `ends` are those of each link.

    A link among `valves` is one itself, and so needs no node.
    """
    links = Ids(ends)
    for entry in register:
        named, near = entry.text("link"), entry.text("node")
        link, node = links.meant_by(named), None
        if not (named and (near or link in valves)):
            message, advice = _("A valve needs both a link and a node."), _("Fill in both, or remove the row.")
            entry.report("node" if named else "link", message, advice)
        elif link is None:
            message = _("The network has no link '{id}'.").format(id=named)
            entry.report("link", message, links.advice_on(named), "unknown_target")
        elif near and (node := near if near in ends[link] else Ids(ends[link]).meant_by(near)) is None:
            entry.report("node", *not_an_end(near, link, *ends[link]), "unknown_endpoint")
        else:
            closing = [is_closed(entry, field) for field in ("state", "status") if entry.states(field)]
            row = {"valve": entry.text("valve") or None, "link": link, "node": node}
            row |= {"state": "closed" if any(closing) else None, "operable": entry.value("operable")}
            yield {name: value for name, value in row.items() if value is not None} | entry.carried


def not_an_end(node: str | None, link: str, start: str, end: str) -> tuple[str, str]:
    message = _("Node '{node}' is not an end of link '{link}'.").format(node=node, link=link)
    return message, _("That link joins '{start}' and '{end}'.").format(start=start, end=end)


def is_closed(entry: Entry, field: str) -> bool:
    if (word := word_of(entry.text(field))) not in (*_CLOSED, *_OPEN):
        message = _("'{text}' is neither open nor closed.").format(text=entry.text(field))
        entry.report(field, message, _("Write open or closed. If the column means something else, rename it."))
    return word in _CLOSED
