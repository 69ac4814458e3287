"""Which of the words around a number belong to it. Labels stand before it or, as in "25 °C ambient", after it."""

import re
from collections.abc import Iterator, Sequence

from attrs import Factory, define, evolve, frozen

from fluidgraph_plugins.domains.heat.notes.comparisons import compared_with
from fluidgraph_plugins.domains.heat.notes.tokens import Number, Token, Unit, first, until
from fluidgraph_plugins.domains.heat.notes.vocabulary import BREAKS, NAMES, PLACES, TIMES, WORDS, Kind

_MAY_TRAIL = (*NAMES, *PLACES, *TIMES, Kind.LIMIT, Kind.CLIMATE)
_OPEN_A_STATEMENT = (Kind.MISSING, Kind.TOO_HOT, Kind.THAN, Kind.VERSUS, Kind.NOISE, Kind.QUANTITY, Kind.FROM, Kind.IF)
_INTRODUCING = (Kind.SURFACE, Kind.MEASURED, Kind.NOISE, Kind.QUANTITY, Kind.CLOSE, *PLACES, *TIMES)
_COMPARING = (Kind.THAN, Kind.GAP, Kind.CHANGE)
_NOT_THE_JOINT = (Kind.AMBIENT, Kind.ELSE)
_PRESENT_TENSE = ("reads", "shows", "showing", "measures", "runs", "running")
_NOT_UP = "(?<![+升])(?<![+升][了 ])"
_PLAIN = re.compile(rf"(?>{WORDS['level']}|{WORDS['later']}|{WORDS['connector']}){{0,20}}{_NOT_UP}")
_ARRIVING, _BEING, _THING = (
    re.compile(rf"{WORDS[name]}{WORDS['connector']}{{0,6}}{_NOT_UP}$") for name in ("arriving", "being", "thing")
)
_ONWARD = re.compile(rf" ?(?:$|[^ -~的每]|[()=:|\-、&\"']|{WORDS['onward']})")
_REACH = 12
"""How many tokens away a label may be."""


@frozen(kw_only=True)
class Labelled:
    token: Token
    number: Number
    following: Token
    before: Sequence[Token]
    after: Sequence[Token]
    words_before: Sequence[Token]
    words_after: Sequence[Token]
    """Every known word of its clause, as far as the neighbouring numbers."""
    compared_with: Token | None
    time: Kind | None
    """The last word of time that is still in force."""
    continues_list: bool
    sentence: int
    place: int
    """Changes whenever the note may have moved on to another part or phase."""

    @property
    def ends_clause(self) -> bool:
        return self.following.kind in (*BREAKS, Kind.CLOSE) and not self.following.gap.strip(" 了")

    @property
    def lead(self) -> str:
        return "".join(word.gap + word.text for word in self.words_before) + self.token.gap

    @property
    def clause(self) -> str:
        return self.lead + self.token.text + ("".join(w.gap + w.text for w in self.words_after) or self.following.gap)

    @property
    def is_arrival(self) -> bool:
        return bool(_ARRIVING.search(self.lead[-40:]))

    @property
    def is_level(self) -> bool:
        """Whether the words on both sides are known to leave it a temperature, and not an amount of warming."""
        chain, gap = [*self.words_before, self.token], self.token.gap
        named = max((at + 1 for at, word in enumerate(chain) if word.kind in _INTRODUCING), default=0)
        gaps = (word.gap.rpartition(" and ")[2] if word.kind is not Kind.BY else "+" for word in chain[named:])
        is_said_of_a_place = first(chain, Kind.SURFACE, *PLACES) and _BEING.search(gap)
        is_led = self.is_arrival or is_said_of_a_place or _THING.search(gap) or all(map(_PLAIN.fullmatch, gaps))
        return bool(is_led and self.is_complete)

    @property
    def is_complete(self) -> bool:
        """Whether no word follows that could make it an amount on top of another."""
        after = self.following
        is_compared = after.kind in _COMPARING and not (after.gap.strip() or after.text == "exceeds")
        return bool(_ONWARD.match(after.gap) or after.listed) and not is_compared

    def mentions(self, *kinds: Kind) -> bool:
        return first([*self.words_before, *self.words_after], *kinds) is not None

    @property
    def where(self) -> str | None:
        """The phase that it belongs to or, with none, the part."""
        token = self.nearest(Kind.PHASE, Kind.PEER) or self.nearest(Kind.PART)
        return token.place if token else None

    def in_unit(self, unit: Unit) -> "Labelled":
        return evolve(self, number=evolve(self.number, unit=unit))

    def nearest(self, *kinds: Kind) -> Token | None:
        return first([*self.after, *reversed(self.before)], *kinds)

    def led_by(self, *kinds: Kind) -> bool:
        return bool(self.before) and self.before[-1].kind in kinds and self.token.joined

    def bound_to(self, *kinds: Kind, across_verbs: bool = False) -> bool:
        """Whether such a label reaches the number with no unknown word between: "rated rise 65 K".

        A verb in the present cuts the bond too: "the lug flagged last month reads 120".
        """
        chain, verbs = [*self.before, self.token], () if across_verbs else _PRESENT_TENSE
        cuts = (at for at, token in enumerate(chain) if not token.joined or token.text in verbs)
        return first([*chain[max(cuts, default=0) :], *self.after], *kinds) is not None


def label_numbers(tokens: list[Token]) -> Iterator[Labelled]:
    reader, taken_until = _Reader(tokens), 0
    for index, token in enumerate(tokens):
        is_bare_number = token.number is not None and token.number.unit is None
        reader.place += token.kind in (*PLACES, Kind.NOISE) or is_bare_number or not token.joined
        if token.number:
            yield (found := reader.label(index, token.number))
            taken_until = index + len(found.after) + 1
        elif index >= taken_until:
            reader.note(token, tokens[index - 1])


@define
class _Reader:
    """What is in mind at one point of a note."""

    tokens: list[Token]
    labels: list[Token] = Factory(list)
    spare: list[Token] = Factory(list)
    """A label from a clause that had no number: "the clamp is hot, 95 °C"."""
    waiting: list[Token] = Factory(list)
    """The second name of "ambient/surface 25/95"."""
    time: Kind | None = None
    sentence: int = 0
    sentence_has_number: bool = False
    place: int = 0

    def note(self, token: Token, previous: Token) -> None:
        if token.kind in BREAKS:
            self.spare, self.labels = [label for label in self.labels if label.kind in (*NAMES, *PLACES)][-1:], []
            if token.kind is Kind.STOP:
                self.time, self.sentence, self.sentence_has_number = None, self.sentence + 1, False
        elif token.kind is Kind.CLOSE:
            self.time = self.time if self.labels else None
        elif token.kind is Kind.NOISE and token.text[0].isdigit():  # "rated 630 A" uses up its label
            self.labels = [label for label in self.labels if label.kind not in (Kind.QUANTITY, Kind.LIMIT, Kind.BELOW)]
        else:
            self.labels = [*self.labels[-_REACH:], token]
            if token.kind in TIMES and previous.kind not in (Kind.THAN, Kind.VERSUS):
                self.time = token.kind

    def label(self, index: int, number: Number) -> Labelled:
        token, following, before = self.tokens[index], self.tokens[index + 1], self.labels
        continues = _continues(self.tokens[index - 1], token)
        if continues and self.waiting:
            before, self.waiting = self.waiting[:1], self.waiting[1:]
        elif following.number and following.listed:
            before, self.waiting = _split_names(before)
        after = _trailing(self.tokens, index, before)
        found = Labelled(
            token=token,
            number=number,
            following=following,
            before=before if before or after or not token.joined else self.spare,
            after=after,
            words_before=until(self.tokens[max(index - _REACH, 0) : index][::-1], Kind.NUMBER, *BREAKS)[::-1],
            words_after=until(self.tokens[index + 1 : index + _REACH], Kind.NUMBER, *BREAKS),
            compared_with=compared_with(self.tokens, index),
            time=next((label.kind for label in after if label.kind in TIMES), self.time),
            continues_list=continues,
            sentence=self.sentence,
            place=self.place,
        )
        if self.sentence_has_number and first(before, Kind.PAST, Kind.RECENT) and not first(before, *NAMES):
            self.time = None  # it was an aside: "surface 95, last month 60, ambient 25"
        self.labels, self.spare, self.sentence_has_number = [], [], True
        return found


def _continues(previous: Token, token: Token) -> bool:
    """Whether a number is the next of a list, or the one before in another unit: "68 °F (20 °C)"."""
    if not (previous.number and token.number):
        return False
    return token.listed or (token.gap.strip() == "(" and previous.number.unit != token.number.unit)


def _split_names(labels: list[Token]) -> tuple[list[Token], list[Token]]:
    names = [label for label in labels if label.kind in (*NAMES, Kind.PART)]
    at = next((at for at, name in enumerate(names[1:]) if name.listed), None)
    return (labels, []) if at is None else ([names[at]], names[at + 1 :])


def _trailing(tokens: list[Token], index: int, before: list[Token]) -> list[Token]:
    """The labels after a number that are its own."""
    run = _run_after(tokens, index)
    if not run or _leads_on(tokens, index, run):
        return []
    leading = before[-2:] if tokens[index].joined else []
    rest = tokens[index + len(run) + 1]
    if not rest.joined and not rest.gap.startswith(("下", "中", "里")):  # they may open a remark instead
        is_remark = run[0].kind in _NOT_THE_JOINT and first(leading, *PLACES)  # "lug 95 °C oil leaking"
        if is_remark or not (run[0].text.isascii() or run[0].kind is Kind.ELSE):
            return []
    if first(leading, Kind.AMBIENT) and run[0].kind in PLACES:
        return []
    is_made_precise = first(leading, Kind.GAP, Kind.CHANGE) and run[0].kind in (Kind.RISE, Kind.BETWEEN)
    if first(leading, *NAMES) and not is_made_precise:
        return [label for label in run if label.kind not in NAMES]
    return run


def _run_after(tokens: list[Token], index: int) -> list[Token]:
    run: list[Token] = []
    for token in tokens[index + 1 : index + 5]:
        is_label = token.kind in _MAY_TRAIL or (run and token.kind is Kind.MEASURED)
        is_attached = token.joined or (not run and token.gap.strip() in ("in", "for"))
        if not (is_label and is_attached) or (token.kind in (*NAMES, *PLACES) and first(run, *_NOT_THE_JOINT)):
            break
        run.append(token)
    return run


def _leads_on(tokens: list[Token], index: int, run: list[Token]) -> bool:
    """Whether the labels after a number open the next statement. In "25 ambient 53 surface" they do not."""
    for _ in range(_REACH):
        index += len(run) + 1
        if tokens[index].kind in _OPEN_A_STATEMENT:
            return tokens[index].joined
        if not (tokens[index].number and tokens[index].joined):
            return False
        if not first(run := _run_after(tokens, index), *NAMES):
            break
    return True
