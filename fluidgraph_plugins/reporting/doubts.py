"""Doubts, in words."""

from collections.abc import Iterable, Iterator

from fluidgraph_core import Doubt
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import listing

_NAMED = 5
_SENTENCES = {
    "vacuum": N_("The pressure at {ids} is below a full vacuum, and water does not pass there."),
    "beyond_curve": N_("Past the end of its curve, where its head is not known: pump {ids}."),
    "unknown_pressure": N_(
        "The pressure behind {ids} is not known: at a constant power it would lift more than any real pump."
    ),
}
_PHRASES = {
    "vacuum": N_("vacuum at {ids}"),
    "beyond_curve": N_("{ids} beyond its curve"),
    "unknown_pressure": N_("unknown pressure behind {ids}"),
}


def doubt_sentences(doubts: Iterable[Doubt]) -> Iterator[str]:
    for doubt in doubts:
        if doubt.code in _SENTENCES:  # a saved result may hold anything
            yield _(_SENTENCES[doubt.code]).format(ids=listing(doubt.elements, _NAMED))


def in_doubt(doubts: Iterable[Doubt]) -> Iterator[str]:
    """What a conclusion leads with."""
    if said := list(doubt_sentences(doubts)):
        yield from (_("These figures are in doubt."), *said)


def already_in_doubt(doubts: Iterable[Doubt]) -> Iterator[str]:
    """The same for a study, of those that it charges to no case."""
    if said := list(doubt_sentences(doubts)):
        yield from (_("The model is in doubt even as it stands."), *said)


def doubt_cell(doubts: Iterable[Doubt]) -> str:
    return "; ".join(_(_PHRASES[doubt.code]).format(ids=listing(doubt.elements, _NAMED)) for doubt in doubts)
