"""The values that a user states, each with the element and the parameter that it is said of."""

import re
from collections.abc import Collection, Iterator

from attrs import frozen

from fluidgraph_plugins.agent.quantities import Figure, figures, plain

_SPOKEN = {"min": "(?:min|minimum|最低|最小)", "required": "(?:required|需求|所需)", "pressure": "(?:pressure|压力)"}
_SPOKEN |= {"flow": "(?:flow|流量)", "diameter": "(?:diameter|直径|管径)", "resistance": "(?:resistance|阻力)"}
_SPOKEN |= {"length": "(?:length|长度|管长)", "elevation": "(?:elevation|高程|标高)", "density": "(?:density|密度)"}


@frozen
class Statement:
    figure: Figure
    owners: set[str]
    """Empty where it names none."""
    words: str
    """The rest of its clause."""


def statements(text: str, ids: Collection[str]) -> Iterator[Statement]:
    """A clause of ids alone belongs to its neighbours, as in "L1, L2 and L3 need 300 kPa"."""
    named = [(owners := ids_in(clause, ids), without(clause, owners)) for clause in clauses(text)]
    for index, (owners, rest) in enumerate(named):
        for neighbours in (reversed(named[max(index - 20, 0) : index]), named[index + 1 : index + 20]):
            for others, words in neighbours:
                if re.search(r"\w", words):
                    break
                owners = owners | others
        yield from (Statement(figure, owners, rest.replace(figure.text, " ")) for figure in figures(rest))


def clauses(text: str) -> list[str]:
    return re.split(r"[;!?。\n]|[,.](?!\d)(?:\s|$|(?=[^\x00-\x7f]))|,(?=\D)|(?<=\S) and (?=.*\d)", plain(text))


def ids_in(clause: str, ids: Collection[str]) -> set[str]:
    lowered = clause.lower()
    return {id for id in ids if id.lower() in lowered and _whole(id).search(clause)}


def without(clause: str, ids: Collection[str]) -> str:
    for id in ids:
        clause = _whole(id).sub(" ", clause)
    return clause


def names_key(clause: str, key: str) -> bool:
    """The words "minimum pressure" name `min_pressure`, and not `pressure`."""
    spoken = "[ _]?".join(_SPOKEN.get(word, re.escape(word)) for word in key.split("_"))
    return bool(re.search(rf"(?i)(?<!min.)(?<!minimum )(?<!最[低小])(?<!required.){spoken}", clause))


def _whole(id: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.]){re.escape(id)}(?!\w|\.\d)", re.ASCII | (re.IGNORECASE if len(id) > 1 else 0))
