"""What a normalised note says of working live or with the circuit out.

Live work is read only from a clause that is wholly a known request for it. Whatever else touches the subject is an
outage or is unclear, and both wait for a person. So a word that the reader does not know costs an approval.
"""

import re
from typing import Literal

from fluidgraph_plugins.domains.heat.notes.site import is_denied
from fluidgraph_plugins.domains.heat.notes.vocabulary import patterns

Method = Literal["unstated", "live", "unclear", "outage"]

_WORDS = {name: re.compile(pattern) for name, pattern in patterns("method").items()}


def read_method(text: str) -> Method:
    if _WORDS["not_live"].search(text) or any(not is_denied(match) for match in _WORDS["outage"].finditer(text)):
        return "outage"
    clauses = [clause.strip() for clause in re.split(r"(?<=\?)|[,;!()\n]|\.(?!\d)", _WORDS["aside"].sub("~", text))]
    clauses = [clause for clause in clauses if clause and not _WORDS["no_outage"].fullmatch(clause)]
    concerned = [at for at, clause in enumerate(clauses) if _WORDS["subject"].search(clause)]
    if not concerned:
        return "unstated"
    is_asked_for = all(_WORDS["live"].fullmatch(clauses[at]) for at in concerned)
    is_qualified = any(map(_WORDS["caveat"].search, clauses[max(concerned[0] - 1, 0) :]))
    return "live" if is_asked_for and not is_qualified else "unclear"
