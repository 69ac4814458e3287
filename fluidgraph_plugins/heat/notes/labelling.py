"""Which of the words around a number belong to it. Labels stand before it or, as in "25 °C ambient", after it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import frozen

from fluidgraph_plugins.heat.notes.tokens import Number, Token
from fluidgraph_plugins.heat.notes.vocabulary import Kind

NAMES = (Kind.AMBIENT, Kind.SURFACE, Kind.RISE, Kind.GAP, Kind.CHANGE, Kind.BETWEEN, Kind.ELSE)
PLACES = (Kind.PHASE, Kind.PEER, Kind.PART)
_TIMES = (Kind.NOW, Kind.PAST, Kind.YESTERDAY)
_BREAKS = (Kind.COMMA, Kind.STOP)
_MAY_TRAIL = (*NAMES, *PLACES, *_TIMES, Kind.LIMIT, Kind.CLIMATE)
_COMPARABLE = (Kind.AMBIENT, *PLACES, Kind.PAST, Kind.YESTERDAY, Kind.LIMIT)
_PRESENT_TENSE = ("reads", "shows", "showing", "measures", "runs", "running")
_REACH = 12
"""How many tokens away a label may be."""


@frozen
class Labelled:
    token: Token
    number: Number
    index: int
    before: Sequence[Token]
    after: Sequence[Token]
    compared_with: Token | None
    """Where the number is a difference, what from: the ambient in "45 °C above ambient"."""
    time: Kind | None
    """The last word of time that is still in force."""
    continues_list: bool
    following: Token
    sentence: int
    place: int
    """Changes whenever the note may have moved on to another part or phase."""

    @property
    def ends_clause(self) -> bool:
        return self.following.kind in (*_BREAKS, Kind.CLOSE) and not self.following.gap.strip()

    def nearest(self, *kinds: Kind) -> Token | None:
        return next((label for label in (*self.after, *reversed(self.before)) if label.kind in kinds), None)

    def led_by(self, *kinds: Kind) -> bool:
        return bool(self.before) and self.before[-1].kind in kinds and self.token.joined

    def bound_to(self, kind: Kind) -> bool:
        """Whether such a label reaches the number with no unknown word between: "rated rise 65 K"."""
        chain = [*self.before, self.token]
        unbroken = max((at for at, token in enumerate(chain) if not token.joined), default=0)
        # "The lug repaired last month reads 120" is about today.
        present = max((at for at, token in enumerate(chain) if token.text in _PRESENT_TENSE), default=0)
        return any(label.kind is kind for label in (*chain[max(unbroken, present) :], *self.after))


def label_numbers(tokens: list[Token]) -> Iterator[Labelled]:
    before: list[Token] = []
    spare: list[Token] = []  # from a clause that had no number: "the clamp is hot, 95 °C"
    waiting: list[Token] = []  # the second name of "ambient/surface 25/95"
    time, sentence, place, taken_until = None, 0, 0, 0
    for index, token in enumerate(tokens):
        place += token.kind in (*PLACES, Kind.NOISE) or not token.joined or bool(token.number and not token.number.unit)
        if index < taken_until:
            continue
        if token.kind in _BREAKS:
            spare, before = [label for label in before if label.kind in (*NAMES, *PLACES)][-1:], []
            if token.kind is Kind.STOP:
                time, sentence = None, sentence + 1
        elif token.kind is Kind.CLOSE:
            time = time if before else None
        elif token.number:
            continues = _continues(tokens[index - 1], token)
            if continues and waiting:
                before, waiting = waiting[:1], waiting[1:]
            elif tokens[index + 1].number and tokens[index + 1].listed:
                before, waiting = _split_names(before)
            after = _trailing(tokens, index, before)
            compared = _compared_with(tokens, index)
            own_time = next((label.kind for label in after if label.kind in _TIMES), time)
            labels = before if before or after or not token.joined else spare
            yield Labelled(
                token, token.number, index, labels, after, compared, own_time, continues, tokens[index + 1], sentence, place
            )
            before, spare, taken_until = [], [], index + 1 + len(after)
        elif token.kind is Kind.NOISE and token.text[0].isdigit():
            before = [label for label in before if label.kind not in (Kind.QUANTITY, Kind.LIMIT)]  # it was theirs
        else:
            before = [*before[-_REACH:], token]
            if token.kind in _TIMES and tokens[index - 1].kind not in (Kind.THAN, Kind.VERSUS):
                time = token.kind


def _continues(previous: Token, token: Token) -> bool:
    """Whether a number is the next of a list, or the one before in another unit: "68 °F (20 °C)"."""
    if not (previous.number and token.number):
        return False
    return token.listed or (token.gap.strip() == "(" and previous.number.unit != token.number.unit)


def _split_names(labels: list[Token]) -> tuple[list[Token], list[Token]]:
    names = [label for label in labels if label.kind in (*NAMES, Kind.PART)]
    first = next((at for at, name in enumerate(names[1:]) if name.listed), None)
    return (labels, []) if first is None else ([names[first]], names[first + 1 :])


def _trailing(tokens: list[Token], index: int, before: list[Token]) -> list[Token]:
    """The labels after a number that are not the next number's."""
    run = _run_after(tokens, index)
    if not run or _leads_on(tokens, index, run):
        return []
    if before and tokens[index].joined and any(label.kind in NAMES for label in before[-2:]):
        is_ambient = any(label.kind is Kind.AMBIENT for label in before[-2:])
        return [] if is_ambient and run[0].kind in PLACES else [label for label in run if label.kind not in NAMES]
    return run


def _run_after(tokens: list[Token], index: int) -> list[Token]:
    run: list[Token] = []
    for token in tokens[index + 1 : index + 5]:
        is_label = token.kind in _MAY_TRAIL or (run and token.kind is Kind.MEASURED)
        second_subject = token.kind in (*NAMES, *PLACES) and any(t.kind in (Kind.AMBIENT, Kind.ELSE) for t in run)
        if not is_label or second_subject or not (token.joined or (not run and token.gap.strip() in ("in", "for"))):
            break
        run.append(token)
    return run


def _leads_on(tokens: list[Token], index: int, run: list[Token]) -> bool:
    """Whether the labels after a number open the next statement. In "25 ambient 53 surface" they do not."""
    for _ in range(_REACH):
        index += len(run) + 1
        if tokens[index].kind in (Kind.MISSING, Kind.THAN, Kind.VERSUS, Kind.NOISE, Kind.QUANTITY, Kind.FROM):
            return tokens[index].joined
        if not (tokens[index].number and tokens[index].joined):
            return False
        run = _run_after(tokens, index)
        if not any(label.kind in NAMES for label in run):
            break
    return True


def _compared_with(tokens: list[Token], index: int) -> Token | None:
    token, following = tokens[index], tokens[index + 1]
    if following.kind is Kind.THAN and following.text.isascii() and not following.gap.strip():
        ahead = _clause(tokens[index + 2 : index + 6])
        if not any(later.kind is Kind.BY for later in ahead):  # "45 °C above the 25 °C ambient"
            return next((later for later in ahead if later.kind in _COMPARABLE), None)
    behind = _clause(tokens[max(index - _REACH, 0) : index][::-1])[::-1]
    for at, (word, target) in reversed(list(enumerate(pairwise(behind)))):
        if word.kind in (Kind.THAN, Kind.VERSUS) and (target.kind in _COMPARABLE or target.number):
            between = behind[at + 1 :]
            by = between[-1].kind in (Kind.BY, Kind.GAP, Kind.CHANGE, Kind.THAN)  # "above ambient by 45", 比环境高45
            # 高于环境45℃ is a difference, while in 高于环境(25℃)45℃ the first number is the ambient.
            direct = word.kind is Kind.THAN and not word.text.isascii() and not set(token.gap) & set("(的")
            if by or (direct and not following.number):
                return next((label for label in between if label.kind in _COMPARABLE), None)
    return None


def _clause(tokens: list[Token]) -> list[Token]:
    return tokens[: next((at for at, token in enumerate(tokens) if token.kind in _BREAKS), None)]
