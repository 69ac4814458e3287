"""The parts of a reply to a language model, which has room for only some rows of a long table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from fluidgraph_core import Diagnostic
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import plain_rows

CHARACTERS_PER_ROW = 20


def _spelled(rows: Sequence[Any]) -> Sequence[Any]:
    if not rows or isinstance(rows[0], Mapping | Sequence | Diagnostic | int | float | None):
        return rows
    return [row.to_dict() for row in rows] if hasattr(rows[0], "to_dict") else plain_rows(rows)


@frozen(slots=False)
class Page:
    """Rows, or a text, of which a reply shows as much as fits.

    Where any are left out, `left_out.<key>` beside it gives `total`, `shown`, `omitted` and `next_offset`.
    """

    items: Sequence[Any]
    offset: int = 0
    limit: int | None = None
    how: str = "Repeat the call with offset=next_offset."
    rank: Callable[[Sequence[Any]], Sequence[Any]] = lambda rows: rows
    """Sorts the worst first, if they are not so already. Rows that are all shown keep their order."""
    spell: Callable[[Sequence[Any]], Sequence[Any]] = _spelled
    """Makes JSON data of the rows that are shown."""
    share: float = 1
    """Its part of the room, against the other pages of the reply."""
    total: int | None = None
    """How many there were before a filter."""
    notable: int | None = None
    """How many of the first rows matter. The rest are harmless, and are shown only with all the others or by offset."""

    @cached_property
    def _ranked(self) -> Sequence[Any]:
        return self.rank(self.items)

    def turn(self, room: int | None) -> Sequence[Any]:
        count = len(self.items)
        if room is not None:
            count = int(room * (CHARACTERS_PER_ROW if isinstance(self.items, str) else self.share))
        end = self.offset + min(count, count if self.limit is None else self.limit)
        if isinstance(self.items, str):
            text = self.items[self.offset : end]
            return text if end >= len(self.items) else text[: text.rfind("\n") + 1] or text
        is_whole = self.offset == 0 and end >= len(self.items)
        end = min(end, self._last)
        return self.spell(self.items if is_whole else self._ranked[self.offset : end])

    def left_out(self, shown: int) -> dict[str, Any] | None:
        total, end = self.total or len(self.items), self.offset + shown
        if shown == total:
            return None
        counts = {"total": total, "shown": shown, "omitted": total - shown}
        if total != len(self.items):
            counts["matching"] = len(self.items)
        if self._last < len(self.items):
            counts["harmless"] = len(self.items) - self._last
        return counts | ({"next_offset": end, "how": self.how} if end < self._last else {"next_offset": None})

    @property
    def _last(self) -> int:
        return len(self.items) if self.notable is None or self.offset >= max(self.notable, 1) else self.notable


@frozen
class Excerpt:
    """The part of a result that a call asks for."""

    offset: int = 0
    limit: int | None = None
    element: str | None = None
    whole: bool = False
    """Whether it is for a person, with room for everything."""

    def page(self, rows: Sequence[Any], **details: Any) -> Page:
        """`details` are further fields of `Page`."""
        return Page(rows, self.offset, self.limit, **details)

    def page_of_harm(self, rows: Sequence[Any], matters: Callable[[Any], object]) -> Page:
        """A page that, if it is shortened, has only the rows that matter."""
        notable, rest = [row for row in rows if matters(row)], [row for row in rows if not matters(row)]
        return self.page(rows, rank=lambda _rows: notable + rest, notable=len(notable))


def unknown_ids(wanted: Sequence[str], known: Iterable[str]) -> list[Diagnostic]:
    """A warning for the ids in a filter that match nothing."""
    if wanted and (unknown := sorted(set(wanted).difference(known))):
        message = _("No row has these ids: {ids}.").format(ids=listing(unknown))
        return [Diagnostic("unknown_target", "warning", message, field="ids")]
    return []
