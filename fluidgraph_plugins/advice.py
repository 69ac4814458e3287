"""Advice on a mistyped name, and on the hard-to-see characters that may be its cause."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any

from attrs import evolve

from fluidgraph_core import Problem
from fluidgraph_core.diagnostics import Deferred, Edit, KeyPath
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import sentences
from fluidgraph_core.suggestions import FEW, Names, did_you_mean, folded

_SHORTEST_WORD = 4
"""In a shorter name, such as kv or cv, one letter makes another."""
_SLIPS = (
    (r"^\s*(?:```|~~~)", N_("This is a pasted code fence. Delete the line.")),
    (r"[“”„‟‘’‚«»]", N_('The line has curly quotes. Type straight ones (") instead.')),
    (r"[\u00a0\u2007\u202f]", N_("The line has a no-break space. Type an ordinary space instead.")),
    (r"[\u3000\uff01-\uff5e【】。]", N_("The line has full-width characters. Type their ASCII forms instead.")),
    (r"[\u2010-\u2015\u2212]", N_("The line has a typographic dash. Type a plain hyphen (-) instead.")),
    (r"[\u00ad\u200b-\u200f\u2060\ufeff]", N_("The line has an invisible character. Type it afresh.")),
    (r"\d,\d", N_("This looks like a decimal comma. Write a decimal point, and no thousands separator.")),
)

PASS_MARKS = {"min_pressure": N_("minimum pressure"), "max_pressure": N_("maximum pressure")}


def slip_in(text: str) -> str | None:
    """Advice on what a word processor, a chat window or another keyboard left in a text that did not parse."""
    return next((_(advice) for pattern, advice in _SLIPS if re.search(pattern, text)), None)


def with_cause(advice: str, written: str, meant: str = "") -> str:
    """Put first which hard-to-see character sets a name or a quantity apart from the one that was meant."""
    cause = None if written.isascii() else slip_in(written)
    return sentences([cause, advice]) if cause != slip_in(meant) else advice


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
        listed = known.names if len(known.names) <= FEW else known.nearest(name, most=8, likeness=0.0)
        context = {**problem.context, listed_as: sorted(listed)}
        return evolve(problem, suggestion=advice, context=context, edit=_respelling(name, near))

    return Deferred(message, path, None, context or {}, finish=finish)


def _respelling(name: str, near: list[str]) -> Edit | None:
    """The edit to the nearest name, unless another is as near."""
    from difflib import SequenceMatcher

    likeness = [SequenceMatcher(None, folded(name), folded(other)).ratio() for other in near]
    if not near or likeness[0] <= max(likeness[1:], default=0.0):
        return None
    return Edit(name, near[0], is_sure_respelling(name, near))


def is_sure_respelling(name: str, known: Iterable[str]) -> bool:
    """Whether one name alone differs from it by no more than case or, in a word, by one slip of the finger."""
    name = folded(name)
    alike = [other for other in map(folded, known) if _is_one_slip(name, other)]
    return alike.count(name) == 1 or (len(alike) == 1 and len(alike[0]) >= _SHORTEST_WORD)


def _is_one_slip(name: str, other: str) -> bool:
    at = sum(1 for _pair in takewhile(lambda pair: pair[0] == pair[1], zip(name, other, strict=False)))
    rest, other_rest = name[at:], other[at:]
    return other_rest in (rest[1:], rest[1::-1] + rest[2:]) or other_rest[1:] in (rest, rest[1:])
