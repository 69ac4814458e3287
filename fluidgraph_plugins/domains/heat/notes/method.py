"""What a normalised note says of working live or with the circuit out.

There is no end to the ways of restricting work, so each clause must show that it does not: it is wholly routine advice,
or it describes something known and directs nobody. Any other waits for a person, unless it wholly asks for live work.
"""

import re
from typing import Literal

from fluidgraph_plugins.domains.heat.notes.site import is_denied
from fluidgraph_plugins.domains.heat.notes.tokens import first, tokenise
from fluidgraph_plugins.domains.heat.notes.vocabulary import NAMES, Kind, patterns

Method = Literal["unstated", "live", "unclear", "outage"]

_WORDS = {name: re.compile(pattern) for name, pattern in patterns("method").items()}
_TOPIC = re.compile("|".join((_WORDS["topic"].pattern, *patterns("conditions").values())))
_DESCRIBING = (*NAMES, Kind.NUMBER, Kind.NOISE, Kind.QUANTITY, Kind.MEASURED, Kind.CLIMATE, Kind.LIMIT, Kind.MISSING)
_DEGREES = re.compile(r"\d ?(?:°|度|[摄华]氏|deg|[cfk](?![a-z]))")


def read_method(text: str) -> Method:
    text = _WORDS["deferred"].sub("计划", text)
    if _WORDS["not_live"].search(text) or any(not is_denied(match) for match in _WORDS["outage"].finditer(text)):
        return "outage"
    clauses = [clause.strip() for clause in re.split(r"(?<=\?)|[,;!()\n]|\.(?!\d)", text)]
    clauses = [clause for clause in clauses if clause and not _WORDS["no_outage"].fullmatch(clause)]
    heading = next((at for at, clause in enumerate(clauses) if _DEGREES.search(clause)), len(clauses))
    concerned = [at for at, clause in enumerate(clauses) if not _leaves_method_open(clause, is_heading=at < heading)]
    if not concerned:
        return "unstated"
    is_asked_for = all(_WORDS["live"].fullmatch(clauses[at]) for at in concerned)
    is_qualified = any(map(_WORDS["caveat"].search, clauses[max(concerned[0] - 1, 0) :]))
    return "live" if is_asked_for and not is_qualified else "unclear"


def _leaves_method_open(clause: str, *, is_heading: bool) -> bool:
    if not any(map(str.isalpha, _WORDS["routine"].sub("", clause))):
        return True
    words = _WORDS["aside"].sub("~", clause)
    if _WORDS["subject"].search(words) or _WORDS["directive"].search(words):
        return False
    *read, rest = _DEGREES.split(words)
    if _WORDS["work"].search(_WORDS["routine"].sub("~", rest) if read else rest):
        return False
    # The heading names the place, in any words. Further on, it is not enough to name a piece of equipment.
    return bool(read or is_heading or _TOPIC.search(clause) or first(tokenise(clause), *_DESCRIBING))
