"""The nearest names to a mistyped one."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from attrs import field, frozen

from fluidgraph_core.diagnostics import Problem
from fluidgraph_core.language import _

_FEW = 50
"""Up to this many names are all compared, and all listed."""
_LONGEST = 64
_NEIGHBOURS = 8


class Names:
    """Known names, indexed at the first search so that each further one is quick however many there are."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = known

    def nearest(self, name: str, most: int = 3, likeness: float = 0.5) -> list[str]:
        from difflib import get_close_matches

        folded = _fold(name)
        candidates = self._folded if len(self._folded) <= _FEW else set(self._shortlist(folded))
        return [self._folded[match] for match in get_close_matches(folded, candidates, most, likeness)]

    def available(self, name: str) -> list[str]:
        """All of a few names, or the nearest of many; sorted."""
        return sorted(self._known if len(self._folded) <= _FEW else self.nearest(name, _NEIGHBOURS, 0.0))

    @cached_property
    def _folded(self) -> dict[str, str]:
        self._known = list(self._known)
        return {_fold(name): name for name in self._known}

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


def _fold(name: str) -> str:
    return name[:_LONGEST].casefold()


def nearest(name: str, known: Iterable[str], most: int = 3) -> list[str]:
    return Names(known).nearest(name, most)


def did_you_mean(names: list[str]) -> str:
    if names:
        return _("Did you mean '{name}'?").format(name=names[0])
    return _("Check the spelling against the file.")


@frozen
class Misnamed(Problem):
    """A name that is not among the known ones. The nearest are sought only if the problem is shown."""

    name: str = field(kw_only=True)
    known: Names = field(kw_only=True)
    listed_as: str = field(kw_only=True, default="available")
    """The entry of the context that lists the known names."""

    def resolved(self) -> Problem:
        """The problem's own suggestion serves where no name is near."""
        near = self.known.nearest(self.name)
        advice = self.suggestion if self.suggestion and not near else did_you_mean(near)
        context = {**self.context, self.listed_as: self.known.available(self.name)}
        return Problem(self.message, self.path, advice, context, self.field)
