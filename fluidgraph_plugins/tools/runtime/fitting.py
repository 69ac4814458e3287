"""Fits a reply into a model's context, and says what was left out and how to get it."""

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from fluidgraph_core import Diagnostic
from fluidgraph_core.language import _

REPLY_BYTES = 19_000
LONGEST_TEXT = 1500
"""Characters of one id, message or reason, in a reply that does not fit whole."""
LINE = 20
"""The characters of paged text that count as one item."""


@frozen
class Page:
    """Rows, or a text, of which a reply shows as much as fits. Put the worst rows first.

    Where any are left out, `left_out.<key>` beside it gives `total`, `shown`, `omitted` and `next_offset`.
    """

    items: Sequence[Any]
    offset: int = 0
    limit: int | None = None
    how: str = "Call again with offset=next_offset."


def fit(envelope: Mapping[str, Any], most_bytes: int | None) -> dict[str, Any]:
    """The envelope as plain JSON data, as much of it as `most_bytes` holds."""
    if most_bytes is None:
        return _Cut().of(envelope)

    def size(cut: _Cut) -> int:
        # With every character escaped, as the least thrifty client writes it.
        return len(json.dumps(cut.of(envelope)))

    # No list of this many items fits, so a large reply is never spelled out in full.
    ample = most_bytes // 3
    for longest in (most_bytes, LONGEST_TEXT, 300, 60):
        # Shorten texts only where that alone keeps a reply from showing a few rows.
        rows = 1 if longest < LONGEST_TEXT else 5
        if size(_Cut(rows, longest)) <= most_bytes:
            while rows < ample and size(_Cut(2 * rows, longest)) <= most_bytes:
                rows *= 2
            more = bisect_right(range(rows + 1, 2 * rows), most_bytes, key=lambda n: size(_Cut(n, longest)))
            return _Cut(rows + more, longest).of(envelope)
    note = _shortened(_("The reply is too large to show."), {})
    return {**envelope, "data": None, "errors": [note | {"severity": "error"}], "warnings": [], "ok": False}


class _Cut:
    """One attempt: at most `rows` items of each list, and `longest` characters of each text."""

    def __init__(self, rows: int | None = None, longest: int | None = None) -> None:
        self.rows, self.longest = rows, longest
        self.omitted: dict[str, int] = {}

    def of(self, envelope: Mapping[str, Any]) -> dict[str, Any]:
        plain: dict[str, Any] = self._plain(envelope, "")
        if self.omitted:
            message = _("This reply was shortened. Its context counts the items or characters left out of each field.")
            plain["warnings"].append(_shortened(message, self.omitted))
        return plain

    def _plain(self, value: Any, place: str) -> Any:
        if isinstance(value, Diagnostic):
            value = value.to_dict()
        if isinstance(value, str):
            shown = self._head(value, self.longest, place)
            return value if len(shown) == len(value) else f"{shown}…"
        if isinstance(value, Mapping):
            return self._object(value, place)
        if isinstance(value, Sequence):
            return [self._plain(item, f"{place}[]") for item in self._head(value, self.rows, place)]
        return value

    def _head(self, value: Sequence[Any], most: int | None, place: str) -> Sequence[Any]:
        if most is None or len(value) <= most:
            return value
        self.omitted[place] = self.omitted.get(place, 0) + len(value) - most
        return value[:most]

    def _object(self, value: Mapping[str, Any], place: str) -> dict[str, Any]:
        plain: dict[str, Any] = {}
        left_out = {}
        for key, item in value.items():
            inner = f"{place}.{key}" if place else key
            if not isinstance(item, Page):
                plain[key] = self._plain(item, inner)
                continue
            shown = self._turn(item)
            plain[key] = shown if isinstance(shown, str) else self._plain(shown, inner)
            total, end = len(item.items), item.offset + len(shown)
            if len(shown) < total:
                left_out[key] = {"total": total, "shown": len(shown), "omitted": total - len(shown)}
                left_out[key] |= {"next_offset": end, "how": item.how} if end < total else {"next_offset": None}
        return plain | {"left_out": left_out} if left_out else plain

    def _turn(self, page: Page) -> Sequence[Any]:
        text = isinstance(page.items, str)
        room = self.rows * LINE if text and self.rows else self.rows
        most = min(count for count in (room, page.limit, len(page.items)) if count is not None)
        shown = page.items[page.offset : page.offset + most]
        if isinstance(shown, str) and page.offset + most < len(page.items):
            return shown[: shown.rfind("\n") + 1] or shown
        return shown


def _shortened(message: str, omitted: Mapping[str, int]) -> dict[str, Any]:
    suggestion = _(
        "Mend the errors shown and call again, or ask for less with the tool's filters. "
        "The command 'fluidgraph tool' prints replies whole."
    )
    context = {"left_out": dict(omitted)}
    return Diagnostic("reply_shortened", "warning", message, suggestion=suggestion, context=context).to_dict()
