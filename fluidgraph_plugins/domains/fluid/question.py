"""What a question in English or Chinese asks of a network."""

import re
from collections.abc import Container
from itertools import islice

from attrs import Factory, define

from fluidgraph_core import Dimension, Network
from fluidgraph_plugins.agent.quantities import figures, plain
from fluidgraph_plugins.domains.fluid import vocabulary as words
from fluidgraph_plugins.domains.fluid.mentions import Mention, find_mentions
from fluidgraph_plugins.domains.fluid.parameters import is_readable
from fluidgraph_plugins.domains.fluid.suppositions import Action, UnclearError, suppositions
from fluidgraph_plugins.domains.fluid.unknown_words import unfamiliar

_MOST_FIGURES = 20


@define
class Question:
    cues: set[str] = Factory(set)
    scenarios: list[str] = Factory(list)
    fail: list[str] = Factory(list)
    apart: bool = False
    """Each of `fail` is a case of its own."""
    open: list[str] = Factory(list)
    nodes: list[str] = Factory(list)
    elements: list[str] = Factory(list)
    """The links and sources that are asked about, not failed."""
    options: dict[str, str] = Factory(dict)
    top: int | None = None
    unknown: list[str] = Factory(list)
    """Words that look like ids and are not."""
    unfamiliar: list[str] = Factory(list)
    beyond: bool = False
    """It supposes something other than a failure or an opening, which no tool can try."""

    @property
    def names_a_case(self) -> bool:
        return bool(self.scenarios or self.fail or self.open)


def read_question(text: str, network: Network) -> Question:
    question = Question()
    text = _take_settings(question, plain(text), network)
    mentions, text = find_mentions(text, network)
    question.cues = cues = {name for name, cue in words.CUES.items() if cue.search(text)}
    question.unknown, question.unfamiliar = words.LIKE_AN_ID.findall(text), unfamiliar(text)
    try:
        actions = suppositions(text, mentions, seeks_failures=bool(cues & {"sweep", "pairs", "segments"}))
    except UnclearError:
        question.beyond = True
        return question
    for mention in mentions:
        _take_mention(question, mention, actions.get(mention), network)
    if "pairs" in cues and len(question.fail) != 2:  # or else it only counts the two that are named
        cues.add("sweep")
    if len(question.fail) > 1:
        is_contest = "compare" in cues and not question.scenarios and not words.BOTH.search(text)
        question.apart = is_contest or bool(words.EITHER.search(text))
    question.beyond |= _is_ambiguous(question, text)
    return question


def _is_ambiguous(question: Question, text: str) -> bool:
    if question.apart and len(question.fail) > 2 and re.search(r"(?ai)\band\b|[和与及]", text):
        return True
    if len(question.scenarios) > 1 and "compare" not in question.cues and words.TOGETHER.search(text):
        return True
    return bool(set(question.fail) & set(question.open) or (len(question.open) > 1 and words.EITHER.search(text)))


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
        question.top = words.NUMERALS.get(top[group].lower()) or int(top[group]) or None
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


def _take_mention(question: Question, mention: Mention, action: Action | None, network: Network) -> None:
    meanings = mention.meanings
    if "scenario" in meanings:
        _note(question.scenarios, meanings["scenario"])
    elif action and mention.switchable:
        _note(question.fail if action == "fail" else question.open, _reference(mention.switchable, meanings, network))
    elif "node" in meanings and not (mention.switchable and "segments" in question.cues):
        _note(question.nodes, meanings["node"])
    elif mention.switchable:
        _note(question.elements, _reference(mention.switchable, meanings, network))


def _reference(id: str, meanings: Container[str], network: Network) -> str:
    """Say whether the link or the node is meant, where they share an id and the question tells."""
    is_shared = sum(element.id == id for element in network.elements) > 1
    if not is_shared or ("link" in meanings and "source" in meanings):
        return id
    return f"link:{id}" if "link" in meanings else f"node:{id}"


def _note(ids: list[str], id: str) -> None:
    if id not in ids:
        ids.append(id)
