"""The nearest names to a mistyped one."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from attrs import evolve, field, frozen

from fluidgraph_core.diagnostics import Edit, KeyPath, Problem
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import sentences

_FEW = 50
"""Up to this many names are all compared, and all listed."""
_LONGEST = 64
_NEIGHBOURS = 8
_SLIPS = (
    (r"^\s*(?:```|~~~)", N_("This is a pasted code fence. Delete the line.")),
    (r"[“”„‟‘’‚«»]", N_('The line has curly quotes. Type straight ones (") instead.')),
    (r"[\u00a0\u2007\u202f]", N_("The line has a no-break space. Type an ordinary space instead.")),
    (r"[\u3000\uff01-\uff5e【】。]", N_("The line has full-width characters. Type their ASCII forms instead.")),
    (r"[\u2010-\u2015\u2212]", N_("The line has a typographic dash. Type a plain hyphen (-) instead.")),
    (r"[\u00ad\u200b-\u200f\u2060\ufeff]", N_("The line has an invisible character. Type it afresh.")),
    (r"\d,\d", N_("This looks like a decimal comma. Write a decimal point, and no thousands separator.")),
)


class Names:
    """Known names, indexed at the first search so that each further one is quick however many there are."""

    def __init__(self, known: Iterable[str], likeness: float = 0.5) -> None:
        self._known, self._likeness = list(known), likeness

    def nearest(self, name: str, most: int = 3) -> list[str]:
        return self._closest(name, most, self._likeness)

    def available(self, name: str) -> list[str]:
        """All of a few names, or the nearest of many; sorted."""
        return sorted(self._known if len(self._known) <= _FEW else self._closest(name, _NEIGHBOURS, 0.0))

    def _closest(self, name: str, most: int, likeness: float) -> list[str]:
        from difflib import get_close_matches

        folded = _fold(name)
        candidates = self._folded if len(self._known) <= _FEW else set(self._shortlist(folded))
        return [self._folded[match] for match in get_close_matches(folded, candidates, most, likeness)]

    @cached_property
    def _folded(self) -> dict[str, str]:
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
    return unicodedata.normalize("NFKC", name[:_LONGEST]).casefold()


def nearest(name: str, known: Iterable[str], most: int = 3) -> list[str]:
    return Names(known).nearest(name, most)


def did_you_mean(names: list[str]) -> str:
    if names:
        return _("Did you mean '{name}'?").format(name=names[0])
    return _("Check the spelling against the file.")


def slip_in(text: str) -> str | None:
    """Advice on what a word processor, a chat window or another keyboard left in a text that did not parse."""
    return next((_(advice) for pattern, advice in _SLIPS if re.search(pattern, text)), None)


def with_cause(advice: str, written: str, meant: str = "") -> str:
    """Put first which hard-to-see character sets a name or a quantity apart from the one that was meant."""
    cause = None if written.isascii() else slip_in(written)
    return sentences([cause, advice]) if cause != slip_in(meant) else advice


@frozen
class Deferred(Problem):
    """A problem that is costly to word in full. It is finished only if it is listed, and not merely counted."""

    finish: Callable[[Problem], Problem] = field(kw_only=True)


def misnamed(
    message: str,
    path: KeyPath,
    otherwise: str | None = None,
    context: Mapping[str, Any] | None = None,
    *,
    name: str,
    known: Names,
    listed_as: str = "available",
) -> Problem:
    """A name that is not among the known ones. The advice is the nearest or, if none is near, `otherwise`."""

    def finish(problem: Problem) -> Problem:
        near = known.nearest(name)
        advice = otherwise if otherwise and not near else did_you_mean(near)
        advice = with_cause(advice, name, *near[:1])
        context = {**problem.context, listed_as: known.available(name)}
        return evolve(problem, suggestion=advice, context=context, edit=_respelling(name, near))

    return Deferred(message, path, None, context or {}, finish=finish)


def _respelling(name: str, near: list[str]) -> Edit | None:
    """The edit to the nearest name, unless another is as near."""
    from difflib import SequenceMatcher

    likeness = [SequenceMatcher(None, _fold(name), _fold(other)).ratio() for other in near]
    return Edit(name, near[0]) if near and likeness[0] > max(likeness[1:], default=0.0) else None
