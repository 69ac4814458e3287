"""The quantities that an answer states, each with whom it is said of."""

import re
from collections.abc import Collection, Iterator

from attrs import frozen

from fluidgraph_core import Dimension
from fluidgraph_plugins.agent.domain import Topic
from fluidgraph_plugins.agent.quantities import NUMBER, Figure, figures, plain, unit_named

_COUNT = re.compile(r"-?0*\d\d?")
"""A whole number under 100 is taken for a count or a list's numbering, unless a unit or a quantity is named."""
_QUANTITIES: dict[Dimension | str, str] = {
    Dimension.PRESSURE: "pressure|压力",
    Dimension.FLOW: "flow|流量",
    Dimension.VELOCITY: "velocity|流速",
    Dimension.LENGTH: r"head\b|水头",
    "temperature": "temperature|ΔT|温度|温升",
}
_IS = r"(?:\b(?:is|was|be|of|to|at)|[=为是])(?: ?(?:about|only|just|around|约))?"
_BARE = {
    measures: re.compile(rf"(?ai)(?:{names})(?:[^.,;:\n]{{0,30}}?{_IS})? ?(-?\d\d?)[ *]*(?=$|[|;)。]|[.,](?!\d)|and )")
    for measures, names in _QUANTITIES.items()
}
_HEADING_UNIT = re.compile(r"(?:[(\[,]| in )\s*([^()\[\],]+?)[)\]* ]*$")
_STATEMENT_END = re.compile(r"[\n;。]|[.!?] |\b(?:but|while|whereas|other|remaining)\b|[而但另]|其[他余]")
_ASIDE = re.compile(r"\b(?:because|since|as|when|once|than|unlike)\b|因为|由于|比")
"""After one, a sentence may return to an earlier subject."""
_SAID_OF_NEXT = re.compile(r"(?i)(?:\b(?:at|for|to|in|when|if)|\() ?(?:load|node|junction|pipe|scenario)? ?\**$")


@frozen
class Claim:
    figure: Figure
    subjects: frozenset[str] = frozenset()
    measures: Dimension | str | None = None
    """For a small number without a unit, what the words before it name."""


def claims(answer: str, subjects: Collection[str], topic: Topic) -> Iterator[Claim]:
    text = with_column_units(answer)
    ids = _pattern_of([id for id in subjects if id in text], topic)
    for statement in _STATEMENT_END.split(text):
        parts = [statement] if re.search(topic.unless, statement) else ids.split(statement)
        named: set[str] = set()
        shared = parts[1::2] if _ASIDE.search(statement) else []
        for words, following in zip(parts[::2], [*parts[1::2], None], strict=True):
            found = list(figures(words))
            said_of = frozenset(named | {following} if following and _SAID_OF_NEXT.search(words) else named)
            yield from (Claim(figure, said_of.union(shared)) for figure in found if not _COUNT.fullmatch(figure.text))
            if following:  # ids with no figure between them share the figures that follow
                named = {following} if found else named | {following}
        for measures, bare in _BARE.items():
            for number in bare.findall(statement):
                yield Claim(next(figures(number)), frozenset(parts[1::2]), measures)


def _pattern_of(ids: list[str], topic: Topic) -> re.Pattern[str]:
    """An id that is a number counts only where it cannot be a figure, a count or a list's numbering."""
    spellings = []
    for id in map(re.escape, sorted(ids, key=len, reverse=True)):
        if re.fullmatch(r"[\d\\.]+", id):
            places = [*(f"(?<=(?i:{kind})){id}" for kind in topic.kinds), rf"(?<=^\| ){id}(?= \|)"]
            id = "|".join([*places, rf"(?<=^- ){id}(?=:| is )", rf"(?<=\bat ){id}(?=\W*$)"])
        spellings.append(topic.mention.replace("{}", f"(?:{id})"))
    return re.compile(rf"(?a)(?<![\w.])({'|'.join(spellings) or '(?!)'})(?!\w|\.\d)")


def with_column_units(text: str) -> str:
    """Give each number in a Markdown table the unit of its column's heading, or else the quantity that it names."""
    lines: list[str] = []
    forms: list[str] = []
    for line in plain(text).split("\n"):
        cells = line.split("|")
        if len(cells) == 1:
            forms = []
        elif not forms:
            forms = list(map(_form_under, cells))
        elif len(cells) == len(forms):
            cells = [
                form.format(cell.rstrip()) if re.fullmatch(rf"[ *+]*{NUMBER}[ *]*", cell) else cell
                for cell, form in zip(cells, forms, strict=True)
            ]
        lines.append("|".join(cells))
    return "\n".join(lines)


def _form_under(heading: str) -> str:
    if (unit := _HEADING_UNIT.search(heading)) and unit_named(unit[1]):
        return f"{{}} {unit[1]}"
    quantity = re.fullmatch(rf"(?i)\W*({'|'.join(_QUANTITIES.values())})\W*", heading)
    return f" {quantity[1]} ={{}} " if quantity else "{} "
