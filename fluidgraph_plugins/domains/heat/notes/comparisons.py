"""Numbers that are differences by their grammar: "45 °C above ambient", "exceeds phase A by 20", 比环境高45度."""

from itertools import dropwhile

from fluidgraph_plugins.domains.heat.notes.tokens import Token, first, until
from fluidgraph_plugins.domains.heat.notes.vocabulary import BREAKS, PLACES, Kind

_COMPARABLE = (Kind.AMBIENT, *PLACES, Kind.PAST, Kind.RECENT, Kind.LIMIT)
_BY = (Kind.BY, Kind.GAP, Kind.CHANGE, Kind.THAN)
_REACH = 8


def compared_with(tokens: list[Token], index: int) -> Token | None:
    """What the number at `index` is a difference from, if it is one."""
    ahead = until(tokens[index + 1 : index + _REACH], *BREAKS)
    is_suffix = ahead and ahead[0].kind is Kind.THAN and ahead[0].text.isascii() and not ahead[0].gap.strip()
    if is_suffix and not ahead[0].text.startswith("exceed") and not first(ahead, Kind.BY):
        return first(ahead[:4], *_COMPARABLE)
    behind = until(tokens[max(index - _REACH, 0) : index][::-1], *BREAKS)[::-1]
    for at in reversed(range(len(behind) - 1)):
        word, rest = behind[at], behind[at + 1 :]
        if word.kind in (Kind.THAN, Kind.VERSUS) and (rest[0].kind in _COMPARABLE or rest[0].number):
            return first(rest, *_COMPARABLE) if _completes(word, rest, tokens[index], tokens[index + 1]) else None
    return None


def _completes(word: Token, between: list[Token], number: Token, following: Token) -> bool:
    """Whether a number is the amount of the comparison that `word` opened."""
    since_a_value = list(dropwhile(lambda token: not token.number, between))[1:]
    if any(token.kind not in (*_BY, Kind.CLOSE) for token in since_a_value):
        return False
    # 高于环境45℃ needs no "by", but in 高于环境(25℃)45℃ the first number is the ambient itself.
    is_direct = word.kind is Kind.THAN and not word.text.isascii() and not set(number.gap) & set("(的")
    return between[-1].kind in _BY or (is_direct and not following.number)
