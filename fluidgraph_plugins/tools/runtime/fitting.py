"""Fits a reply into a model's context, and says what was left out and how to get it."""

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from fluidgraph_core import Diagnostic
from fluidgraph_core.language import _
from fluidgraph_plugins.studies.replies import Page

__all__ = ["Page", "fitted", "unabridged"]

REPLY_BYTES = 19_000
CUTS = ((5, REPLY_BYTES), (5, 1500), (1, 300), (1, 60))
"""The least room for rows and the longest text, in order of preference: texts are cut only to make room for rows."""
WARNINGS_SHARE = 0.25
MOST_FIELDS = 60
"""An object with more is keyed by ids, and is cut as a list is."""


def unabridged(envelope: Mapping[str, Any]) -> dict[str, Any]:
    """The envelope as plain JSON data."""
    return _Cut().of(envelope)


def fitted(envelope: Mapping[str, Any]) -> dict[str, Any] | None:
    """As much of the envelope as a reply to a model holds; None if no cut is small enough."""
    for room, longest in CUTS:

        def overflows(room: int, longest: int = longest) -> bool:
            # Measured with every character escaped, as the least thrifty client writes it.
            return len(json.dumps(_Cut(room, longest).of(envelope))) > REPLY_BYTES

        if not overflows(room):
            # Grow from below, so that a large reply is never spelled out in full.
            while not overflows(2 * room):
                room *= 2
                if room > REPLY_BYTES:
                    return _Cut(room, longest).of(envelope)
            room += bisect_right(range(room + 1, 2 * room), False, key=overflows)
            return _Cut(room, longest).of(envelope)
    return None


class _Cut:
    """One attempt: `room` items of each list, and `longest` characters of each text."""

    def __init__(self, room: int | None = None, longest: int | None = None) -> None:
        self._room, self._longest = room, longest
        self._omitted: dict[str, int] = {}

    def of(self, envelope: Mapping[str, Any]) -> dict[str, Any]:
        plain = self._object(envelope, "")
        if self._omitted:
            plain["warnings"].append(_shortened(self._omitted).to_dict())
        return plain

    def _plain(self, value: Any, place: str) -> Any:
        if isinstance(value, str):
            shown = self._head(value, self._longest, place)
            return _encodable(value if len(shown) == len(value) else f"{shown}…")
        if isinstance(value, Diagnostic):
            # A plugin's context may hold a date, a path or a NaN, none of which JSON has.
            return self._object(json.loads(json.dumps(value.to_dict(), default=str), parse_constant=str), place)
        if isinstance(value, Mapping):
            if len(value) > MOST_FIELDS and place != "data":
                value = dict(self._head(list(value.items()), self._room and self._room // 4 + 1, place))
            return self._object(value, place)
        if isinstance(value, Sequence):
            room = self._room and (int(self._room * WARNINGS_SHARE) if place == "warnings" else self._room)
            return self._rows(self._head(value, room, place), place)
        if isinstance(value, float) and not isfinite(value):
            raise ValueError(place)  # a client would read it as null, which means something else
        return value

    def _rows(self, rows: Sequence[Any], place: str) -> list[Any]:
        return [self._plain(row, f"{place}[]") for row in rows]

    def _head(self, value: Sequence[Any], most: int | None, place: str) -> Sequence[Any]:
        if most is None or len(value) <= most:
            return value
        self._omitted[place] = self._omitted.get(place, 0) + len(value) - most
        return value[:most]

    def _object(self, value: Mapping[str, Any], place: str) -> dict[str, Any]:
        plain, left_out = dict(value), dict(value.get("left_out", ()))
        for key, item in value.items():
            if item is None or (type(item) is float and isfinite(item)):  # most of a large result
                continue
            inner = f"{place}.{key}" if place else key
            if isinstance(item, Page):
                shown = item.turn(self._room)
                plain[key] = _encodable(shown) if isinstance(shown, str) else self._rows(shown, inner)
                if counts := item.left_out(len(shown)):
                    left_out[key] = counts
            else:
                plain[key] = self._plain(item, inner)
        return plain | {"left_out": left_out} if left_out else plain


def _encodable(text: str) -> str:
    """JSON and file names can hold half a surrogate pair, which no transport can send."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def _shortened(omitted: Mapping[str, int]) -> Diagnostic:
    return Diagnostic(
        "reply_shortened",
        "warning",
        _("This reply was shortened. Its context counts the items or characters left out of each field."),
        suggestion=_(
            "For further errors, call parse_network with the same input and offset set to the number seen so far; "
            "for anything else, use the tool's filters. "
            "The command 'fluidgraph tool' prints replies whole."
        ),
        context={"left_out": omitted},
    )
