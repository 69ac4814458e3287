"""The sections that change no result: where elements lie on the map, and their tags."""

import math
from collections.abc import Iterable, Iterator

from fluidgraph_core.language import _
from fluidgraph_plugins.advice import slip_in
from fluidgraph_plugins.readers.epanet.draft import Draft, Entry, Line, Row, starting

_FARTHEST = 1e15


def read_coordinates(draft: Draft, lines: Iterable[Line]) -> None:
    for row, x, y in _points(draft, lines, draft.nodes):
        row["x"], row["y"] = x, y


def read_vertices(draft: Draft, lines: Iterable[Line]) -> None:
    for row, x, y in _points(draft, lines, draft.links):
        row.setdefault("vertices", []).append([x, y])


def _points(draft: Draft, lines: Iterable[Line], elements: dict[str, Entry]) -> Iterator[tuple[Row, float, float]]:
    """Rows for elements that were deleted are passed over. Those that cannot be read share one warning."""
    unread = []
    for line in lines:
        try:
            x, y = float(line.tokens[1]), float(line.tokens[2])
        except (IndexError, ValueError):
            x = y = math.nan
        if not abs(x) + abs(y) < _FARTHEST:
            unread.append(line)
        elif entry := elements.get(line.tokens[0]):
            yield entry.row, x, y
    if unread:
        message = _("Map points that cannot be read are left out: {count}, of which this is the first.")
        advice = slip_in(" ".join(unread[0].tokens)) or _("Write an id and two plain numbers.")
        draft.report("unreadable_coordinates", unread[0], 1, message.format(count=len(unread)), advice, None, "warning")


def read_tags(draft: Draft, lines: Iterable[Line]) -> None:
    for line in lines:
        elements = {"NODE": draft.nodes, "LINK": draft.links}.get(starting(line.tokens[0], ["NODE", "LINK"]) or "", {})
        if len(line.tokens) > 2 and (entry := elements.get(line.tokens[1])):
            entry.row["attributes"] = {"tag": " ".join(line.tokens[2:])}
