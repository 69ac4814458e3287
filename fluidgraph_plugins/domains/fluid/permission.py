"""Whether the user has allowed a placeholder."""

import re

from fluidgraph_plugins.agent.domain import Request
from fluidgraph_plugins.domains.fluid.parameters import split_pasted

_LEAVE = re.compile(
    r"(?ai)place-?holder|(?:may|can|free to|just|please) guess"
    r"|(?:assume|guess|invent|make up|pick|choose|use) (?:a|an|any|some|the missing|typical|reasonable)\b"
    r"(?: (?:typical|reasonable|sensible|plausible|default|dummy|missing))? ?(?:value|number|figure)"
    r"|占位|(?:假设|假定|随便|估计|猜).{0,3}一个.{0,4}值|(?:典型|经验|默认)值"
)
_DENIAL = re.compile(r"(?ai)\b(?:no|not|never|without|avoid|why|dont|cannot)\b|n['’]t|[?？]|[不别勿禁]|为什么")
_YES = re.compile(r"(?i)(?:y|yes|ok|okay|sure|go ahead|yes,? please|好的?|可以|行|是的?|同意)[.!。！]?")


def has_leave(request: Request) -> bool:
    """The user's last word on placeholders, or their yes to an offer of one."""
    leave, offered = False, False
    for each in request.conversation:
        words = split_pasted(each.text)[0]
        for clause in re.split(r"[,;!，。；！\n]|\. |(?<=[?？])", words):
            if _LEAVE.search(clause):
                leave = not _DENIAL.search(clause)
        leave = leave or (offered and bool(_YES.fullmatch(words.strip())))
        offered = bool(_LEAVE.search(each.answer))
    return leave
