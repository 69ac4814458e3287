"""Which elements a question supposes to be failed or opened. A supposition that cannot be placed is never dropped."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import Factory, define

from fluidgraph_plugins.domains.fluid import vocabulary as words
from fluidgraph_plugins.domains.fluid.mentions import Mention

Action = Literal["fail", "open"]
_MOST_IN_A_CLAUSE = 50


class UnclearError(Exception):
    """The text supposes something other than that named links or sources fail or open."""


@define
class _Listing:
    """Links or sources that are named together, as in "V1, V2 and P1"."""

    start: int
    end: int
    is_asked_about: bool
    """As in "the flow in V1", so that no action applies to it."""
    mentions: list[Mention] = Factory(list)
    action: Action | None = None


def suppositions(text: str, mentions: Sequence[Mention], seeks_failures: bool) -> dict[Mention, Action]:
    """`text` has its ids masked. A question that seeks failures speaks of them without naming any."""
    text = words.NO_ACTION.sub(lambda match: re.sub(f"[^{words.MASK}]", "_", match[0]), text)
    starts = [mention.start for mention in mentions]
    verbs = list(words.ACTION.finditer(text))
    verb_starts = [verb.start() for verb in verbs]
    listings = []
    for start, end in _clauses(text):
        named = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        done = verbs[bisect_left(verb_starts, start) : bisect_left(verb_starts, end)]
        listings += _in_clause(text, text[start:end], named, done, seeks_failures)
    actions = {mention: each.action for each in listings if each.action for mention in each.mentions}
    # In "V1 fails, then V2" and in "Can L1 be fed from V2?", V2 is not merely asked about.
    if not seeks_failures and not all(each.action for each in listings):
        _require(not actions and all(each.switchable or "scenario" in each.meanings for each in mentions))
    return actions


def _clauses(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for match in words.CLAUSE_BREAK.finditer(f"{text}\n"):
        yield start, match.start()
        start = match.end()


def _in_clause(
    text: str, clause: str, mentions: Sequence[Mention], verbs: Sequence[re.Match[str]], seeks: bool
) -> list[_Listing]:
    _require(len(verbs) <= _MOST_IN_A_CLAUSE)
    supposes = bool(words.CONDITION.search(clause.strip()))
    # "Why does 10 fail?" asks about the node of that id, and "Close 10" about the link.
    is_verdict = not supposes and all(words.VERDICT.fullmatch(verb[0]) for verb in verbs)
    switchable = (each for each in mentions if each.switchable and not (is_verdict and "node" in each.meanings))
    listings = [each for each in _listings(text, switchable) if not each.is_asked_about]
    is_about_loads = is_verdict and not words.EQUIPMENT.search(clause)
    for verb in verbs:
        action: Action = "open" if verb["open"] else "fail"
        if listings:
            _bind(verb, action, listings)
        else:
            _require(is_about_loads or (seeks and action == "fail"))
    if listings and verbs:
        _require(not words.NEGATION.search(words.ACTION.sub("~", clause)))
    elif supposes:
        _require(bool(seeks and verbs) or _names_only_a_case(clause, mentions))
    return listings


def _bind(verb: re.Match[str], action: Action, listings: list[_Listing]) -> None:
    """To the nearest listing that can take it. One that has the action already takes it again: "shut V1 down"."""
    willing = [each for each in listings if each.action in (None, action)]
    _require(bool(willing))
    nearest = min(willing, key=lambda each: (max(verb.start() - each.end, each.start - verb.end()), bool(each.action)))
    nearest.action = action


def _require(is_clear: bool) -> None:
    if not is_clear:
        raise UnclearError


def _listings(text: str, mentions: Iterator[Mention]) -> list[_Listing]:
    listings: list[_Listing] = []
    for mention in mentions:
        is_measured = bool(words.ASKED_AFTER.match(text, mention.end))
        if is_measured or not (listings and words.LISTED.fullmatch(text, listings[-1].end, mention.start)):
            is_asked_about = is_measured or words.ASKED_BEFORE.search(text, max(mention.start - 40, 0), mention.start)
            listings.append(_Listing(mention.start, mention.end, bool(is_asked_about)))
        listings[-1].end = mention.end
        listings[-1].mentions.append(mention)
    return listings


def _names_only_a_case(clause: str, mentions: Sequence[Mention]) -> bool:
    """As "when in summer" does, or a clause whose time has been taken out of it."""
    if mentions:
        return all("scenario" in mention.meanings for mention in mentions)
    return not re.search(r"\w", words.CONDITION.sub("", clause.strip()))
