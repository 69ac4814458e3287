"""What a question in English or Chinese asks of a network."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import islice

from attrs import Factory, define

from fluidgraph_core import Dimension, Network
from fluidgraph_plugins.agent.fluid import vocabulary as words
from fluidgraph_plugins.agent.fluid.mentions import Mention, find_mentions
from fluidgraph_plugins.agent.fluid.parameters import is_readable
from fluidgraph_plugins.agent.quantities import figures, plain

_MOST_FIGURES = 20


@define
class Question:
    cues: set[str] = Factory(set)
    scenarios: list[str] = Factory(list)
    fail: list[str] = Factory(list)
    nodes: list[str] = Factory(list)
    elements: list[str] = Factory(list)
    """The links and sources that are asked about, not failed."""
    options: dict[str, str] = Factory(dict)
    top: int | None = None
    unknown: list[str] = Factory(list)
    """Words that look like ids and are not."""
    beyond: bool = False
    """It supposes something other than a failure, which no tool can try."""


def read_question(text: str, network: Network) -> Question:
    question = Question()
    text = _take_settings(question, plain(text), network)
    mentions, text = find_mentions(text, network)
    question.cues = {name for name, cue in words.CUES.items() if cue.search(text)}
    question.unknown = words.LIKE_AN_ID.findall(text)
    starts = [mention.start for mention in mentions]
    for start, clause in _clauses(text):
        within = mentions[bisect_left(starts, start) : bisect_left(starts, start + len(clause))]
        _take_clause(question, clause, within, network)
    return question


def _take_settings(question: Question, text: str, network: Network) -> str:
    """Note the numbers that are not ids, and blank them."""

    def is_id(word: str) -> bool:
        return set(find_mentions(word, network)[1]) == {words.MASK}

    for figure in islice(figures(text), _MOST_FIGURES):
        if not (figure.unit and isinstance(figure.unit.measures, Dimension)) or is_id(figure.text):
            continue
        if figure.unit.measures in (Dimension.PRESSURE, Dimension.LENGTH) and words.PASS_MARK.search(text):
            in_si = f"{figure.si:.10g} {'m' if figure.unit.measures is Dimension.LENGTH else 'Pa'}"
            question.options["min_pressure"] = figure.text if is_readable(figure.text) else in_si
        else:
            question.beyond = True
        text = text.replace(figure.text, " ")
    if (time := words.TIME.search(text)) and not is_id(_word_around(time)):
        question.options["at"] = _time_of(time, text)
        text = text[: time.start()] + " " + text[time.end() :]
    if (order := re.search(r"(?i)\bN-([12])(?!\d)", text)) and not is_id(order[0]):
        text = text.replace(order[0], " sweep pairs " if order[1] == "2" else " sweep ")
    if (top := words.TOP.search(text)) and (group := top.lastindex):
        question.top = int(top[group]) or None
        text = text[: top.start(group)] + text[top.end(group) :]
    return text


def _word_around(match: re.Match[str]) -> str:
    """The match with any letters that hyphens join to it, as in a scenario named `peak-day`."""
    before, after = match.string[: match.start()][-40:], match.string[match.end() :]
    return re.split(r"(?a)[^\w-]", before)[-1] + match[0] + re.split(r"(?a)[^\w-]", after)[0]


def _time_of(time: re.Match[str], text: str) -> str:
    if not time[1]:
        return "peak"
    half = (time[3] or time[4] or ("pm" if re.search("下午|晚上", text) else "")).lower()
    hour = int(time[1]) % 12 + 12 * (half == "pm") if half else int(time[1])
    return f"{hour:02}:{time[2] or '00'}"


def _clauses(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for match in words.CLAUSE_BREAK.finditer(f"{text}\n"):
        yield start, text[start : match.start()]
        start = match.end()


def _take_clause(question: Question, clause: str, mentions: list[Mention], network: Network) -> None:
    supposes = bool(words.CONDITION.search(clause.strip()))
    is_denied = supposes and words.NEGATION.search(clause)
    fails = not is_denied and words.FAILURE.search(words.NO_FAILURE.sub("", clause))
    for mention in mentions:
        meanings = mention.meanings
        switchable = meanings.get("link") or meanings.get("source")
        if "scenario" in meanings:
            _note(question.scenarios, meanings["scenario"])
        elif switchable and fails and (supposes or "node" not in meanings):
            _note(question.fail, _reference(switchable, meanings, network))
        elif "node" in meanings:
            _note(question.nodes, meanings["node"])
        elif switchable:
            _note(question.elements, switchable)
    if supposes and fails and not mentions:
        pumps = [element.id for element in network.elements if element.type in ("pump", "inline_pump")]
        if len(pumps) == 1 and re.search("(?i)pump|泵", clause):
            _note(question.fail, pumps[0])
        elif "sweep" not in question.cues:
            question.beyond = True
    question.beyond |= supposes and bool(words.ALTERATION.search(clause)) and "pairs" not in question.cues


def _reference(id: str, meanings: Container[str], network: Network) -> str:
    """Say whether the link or the node is meant, where they share an id and the question tells."""
    is_shared = sum(element.id == id for element in network.elements) > 1
    if not is_shared or ("link" in meanings and "source" in meanings):
        return id
    return f"link:{id}" if "link" in meanings else f"node:{id}"


def _note(ids: list[str], id: str) -> None:
    if id not in ids:
        ids.append(id)
