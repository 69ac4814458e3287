"""The nearest names to a mistyped one."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from fluidgraph_core.language import _

FEW = 50
"""Up to this many names are all compared, and all listed."""
_LONGEST = 64
_NEIGHBOURS = 8


class Names:
    """Known names, indexed at the first search so that each further one is quick however many there are."""

    def __init__(self, known: Iterable[str], likeness: float = 0.5) -> None:
        self.names, self._likeness = list(known), likeness

    def nearest(self, name: str, most: int = 3, likeness: float | None = None) -> list[str]:
        from difflib import get_close_matches

        name, likeness = folded(name), self._likeness if likeness is None else likeness
        candidates = self._folded if len(self.names) <= FEW else set(self._shortlist(name))
        return [self._folded[match] for match in get_close_matches(name, candidates, most, likeness)]

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {folded(name): name for name in self.names}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._folded)

    @cached_property
    def _letters(self) -> list[str]:
        return ["", *set("".join(self._folded))]

    def _shortlist(self, name: str) -> Iterator[str]:
        """A name's neighbours in alphabetical order, and the names one slip of the finger away."""
        position = bisect_left(self._sorted, name)
        yield from self._sorted[max(position - _NEIGHBOURS, 0) : position + _NEIGHBOURS]
        for index in range(len(name) + 1):
            head, tail = name[:index], name[index:]
            slips = [head + letter + rest for rest in (tail, tail[1:]) for letter in self._letters]
            yield from self._folded.keys() & [*slips, head + tail[1::-1] + tail[2:]]


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name[:_LONGEST]).casefold()


def nearest(name: str, known: Iterable[str], most: int = 3) -> list[str]:
    return Names(known).nearest(name, most)


def did_you_mean(names: list[str]) -> str:
    if names:
        return _("Did you mean '{name}'?").format(name=names[0])
    return _("Check the spelling against the file.")
