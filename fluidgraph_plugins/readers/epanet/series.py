"""[PATTERNS] and [CURVES], whose rows append to what earlier rows of the same id began."""

from collections.abc import Iterable
from typing import Any

from fluidgraph_plugins.readers.epanet.draft import UNREAD, Draft, Entry, Line, tidy


def read_patterns(draft: Draft, lines: Iterable[Line]) -> set[str]:
    patterns: dict[str, Entry] = {}
    for line in lines:
        name = line.tokens[0]
        if name not in patterns:
            patterns[name] = draft.add("patterns", {"id": name, "factors": []}, line, ("id", "factors"))
        factors = (draft.number(line, column, "factor") for column in range(1, max(len(line.tokens), 2)))
        patterns[name].row["factors"] += [1.0 if factor != factor else factor for factor in factors]  # NaN: reported
    return set(patterns)


class Curves:
    """A curve's units depend on its use, so each is scaled and written into the element that names it."""

    def __init__(self, draft: Draft, lines: Iterable[Line]) -> None:
        self._draft = draft
        self._points: dict[str, list[tuple[Line, float, float]]] = {}
        for line in lines:
            point = line, draft.number(line, 1, "x"), draft.number(line, 2, "y")
            self._points.setdefault(line.tokens[0], []).append(point)

    def attach(self, entry: Entry, key: str, column: int, across: float, up: float) -> None:
        """Give a row the curve that a token of its line names."""
        line = self._draft.line_of(entry)
        points = self._draft.find(line, column, "curve", self._points)
        curve: Any = UNREAD
        origin = line, column
        if points:
            unread = [(row, 1 if x != x else 2) for row, x, y in points if x != x or y != y]
            origin = unread[0] if unread else (points[0][0], 0)
            if not unread:
                curve = [[tidy(x * across), tidy(y * up)] for _, x, y in points]
        self._draft.amend(entry, key, curve, *origin)
