"""Finds a network's ids in a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from fluidgraph_core import Network
from fluidgraph_core.model import BASE, SOURCE_TYPES
from fluidgraph_plugins.domains.fluid.vocabulary import EVERYDAY, KIND_WORDS, OTHER, SWITCH

Kind = Literal["scenario", "link", "source", "node"]
MASK = "\ufffc"
_MOST_IDS = 1000
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[a-z]{3})(?=\d)")
_THE_PUMP = re.compile(rf"(?ai)(?:\bthe pump\b|(?<![{MASK}号水])水?泵)(?![ :]*[{MASK}\d])")
_JOINED_BEFORE, _JOINED_AFTER = r"(?<![A-Za-z0-9_])(?<![A-Za-z0-9][-.])", r"(?![A-Za-z0-9_]|[-.][A-Za-z0-9])"


@frozen(eq=False)
class Mention:
    start: int
    end: int
    meanings: dict[Kind, str]
    """An .inp file may give a node and a link the same id."""

    @property
    def switchable(self) -> str | None:
        return None if "scenario" in self.meanings else self.meanings.get("link") or self.meanings.get("source")

    def reference(self, network: Network) -> str:
        """Says whether the link or the source is meant, where a link and a node share the id and the question tells."""
        id = str(self.switchable)
        if len(network.graph.matches(id)) <= 1 or {"link", "source"} <= self.meanings.keys():
            return id
        return f"link:{id}" if "link" in self.meanings else f"node:{id}"


def find_mentions(text: str, network: Network) -> tuple[dict[str, Mention], str]:
    """The ids in order, by the sign that stands for each in the text, so that its letters pass for no other word."""
    text = re.sub("[\ue000-\uf8ff]", "?", text)
    lowered = text.lower()
    candidates: dict[str, list[tuple[Kind, str]]] = defaultdict(list)
    for spelling, kind, id in _spellings(network):
        if (folded := spelling.lower()) in lowered:
            candidates[folded].append((kind, id))
    mentions = []
    for spelling in sorted(candidates, key=len, reverse=True):
        before = _JOINED_BEFORE if spelling[0].isascii() else ""
        after = _JOINED_AFTER if spelling[-1].isascii() else ""
        for match in re.finditer(before + re.escape(spelling) + after, text, re.IGNORECASE):
            exact = {kind: id for kind, id in candidates[spelling] if id == match[0]}
            if meanings := exact or ({} if EVERYDAY.fullmatch(spelling) else dict(candidates[spelling])):
                mentions.append(Mention(*match.span(), _narrowed(meanings, text, *match.span())))
                text = text[: match.start()] + MASK * len(match[0]) + text[match.end() :]
    pumps = [element for element in network.elements if element.type in ("pump", "inline_pump")]
    if len(pumps) == 1 and (unnamed := _THE_PUMP.search(text)):
        mentions.append(Mention(*unnamed.span(), {"source" if pumps[0].type == "pump" else "link": pumps[0].id}))
    ordered = enumerate(sorted(mentions, key=lambda mention: mention.start)[:_MOST_IDS])
    signs = {chr((SWITCH if mention.switchable else OTHER) + number): mention for number, mention in ordered}
    for sign, mention in reversed(signs.items()):
        text = text[: mention.start] + sign + text[mention.end :]
    return signs, text.replace(MASK, "x")


def _spellings(network: Network) -> Iterator[tuple[str, Kind, str]]:
    named: list[tuple[Kind, str]] = [("scenario", BASE), *(("scenario", each.id) for each in network.scenarios)]
    named += [("link", id) for id in (*network.graph.link_ids, *network.graph.group_index)]  # a group fails as one
    named += [("source" if node.type in SOURCE_TYPES else "node", node.id) for node in network.nodes]
    for kind, id in named:
        yield id, kind, id
        if (spoken := _WORD_BREAK.sub(" ", id).strip()) not in (id, ""):
            yield spoken, kind, id
    yield from ((each.description, "scenario", each.id) for each in network.scenarios if each.description)


def _narrowed(meanings: dict[Kind, str], text: str, start: int, end: int) -> dict[Kind, str]:
    """The meanings that a neighbouring word such as "pipe" leaves."""
    before, after = text[max(start - 20, 0) : start], text[end : end + 8]
    fitting = {
        kind: id
        for kind, id in meanings.items()
        if re.search(rf"(?i)(?:{KIND_WORDS[kind]})s?[ :#'\"]*$", before)
        or re.match(rf"号(?:{KIND_WORDS[kind]})", after)
    }
    return fitting or meanings
