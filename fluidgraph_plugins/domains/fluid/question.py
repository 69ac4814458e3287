"""What a question in English or Chinese asks of a network. Each part is taken out of the text as it is understood."""

import re
from itertools import islice

from attrs import Factory, define

from fluidgraph_core import Dimension, Network
from fluidgraph_plugins.agent.quantities import Figure, figures, plain
from fluidgraph_plugins.domains.fluid import vocabulary as words
from fluidgraph_plugins.domains.fluid.mentions import Mention, find_mentions
from fluidgraph_plugins.domains.fluid.parameters import is_readable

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
    figures: dict[str, str] = Factory(dict)
    """Any of `at`, `start`, `duration`, `pressure`, `flow` and `top`."""
    left_over: list[str] = Factory(list)
    """Any of these words may change what is asked."""

    @property
    def names_a_case(self) -> bool:
        return bool(self.scenarios or self.fail or self.open)


def read_question(text: str, network: Network) -> Question:
    question = Question()
    mentions, text = find_mentions(_take_figures(question, plain(text).strip(), network), network)
    text = words.NAMING.sub("", text)
    asked_about = set(words.SWITCHES.findall("".join(words.ASKED_ABOUT.findall(text))))
    text = _take_cues(question, text, words.EARLY_CUES)
    for supposed in words.SUPPOSITION.finditer(text):
        ids = [mentions[sign].reference(network) for sign in words.SWITCHES.findall(supposed[0])]
        (question.fail if supposed["fail"] else question.open).extend(ids)
        if words.EITHER.search(supposed[0]):
            question.apart = True
            if supposed["open"] or words.BOTH.search(supposed[0]):
                question.left_over.append("or")
    text = words.SUPPOSITION.sub(" ", text)
    for sign, mention in mentions.items():
        if sign in text:
            _take_subject(question, mention, network)
    text = _take_cues(question, text, words.CUES)
    if "at" in question.figures and {*question.cues, *question.figures} & {"simulate", "isolate", "duration"}:
        question.figures["start"] = question.figures.pop("at")
    question.apart |= "compare" in question.cues and len(question.fail) > 1 and not question.scenarios
    # In "V1 fails, then V2" and in "Can L1 be fed from V2?", V2 is not merely asked about.
    is_alone = not (question.fail or question.open or question.nodes) or question.cues & {"segments", "isolate"}
    if question.elements and not (is_alone or len(asked_about) == len(question.elements)):
        question.left_over += question.elements
    question.left_over += [
        *set(question.fail) & set(question.open),
        *re.findall(r"[\w%]+", words.FILLER.sub(" ", text)),
    ]
    return question


def _take_cues(question: Question, text: str, cues: dict[str, re.Pattern[str]]) -> str:
    spans = [(name, match.span()) for name, cue in cues.items() for match in cue.finditer(text)]
    question.cues |= {name for name, _span in spans}
    taken = {at for _name, span in spans for at in range(*span)}
    return "".join(" " if at in taken else letter for at, letter in enumerate(text))


def _take_figures(question: Question, text: str, network: Network) -> str:
    def is_id(word: str) -> bool:
        return len(find_mentions(word, network)[1]) == 1

    for figure in islice(figures(text), _MOST_FIGURES):
        if figure.unit and not is_id(figure.text):
            name, unit = _name_of(figure, text)
            if name is None or name in question.figures:
                question.left_over.append(figure.text)
            else:
                question.figures[name] = figure.text if is_readable(figure.text) else f"{figure.si:.10g} {unit}"
            text = text.replace(figure.text, " ")
    if "pressure" in question.figures:
        text = words.PASS_MARK.sub(" ", text)
    if (time := words.TIME.search(text)) and not is_id(_word_around(time)):
        half = time[5] or time[6] or ("am" if time[1] else "pm" if time[2] and int(time[3]) <= 12 else "")
        name = "start" if time[0].lower().startswith(("from", "从")) else "at"
        question.figures[name] = f"{time[3]}:{time[4] or '00'}{half}" if time[3] else "peak"
        text = f"{text[: time.start()]} {text[time.end() :]}"
    if top := words.TOP.search(text):
        question.figures["top"] = top[top.lastindex or 0]
        text = f"{text[: top.start()]} {text[top.end() :]}"
    return text


def _name_of(figure: Figure, text: str) -> tuple[str | None, str]:
    """What a quantity stands for, and its SI unit. A pressure may be that of a pump, which cannot be supposed."""
    measures = figure.unit and figure.unit.measures
    if measures in (Dimension.PRESSURE, Dimension.LENGTH):
        is_wanted = words.PASS_MARK.search(text) or words.CUES["fire"].search(text)
        return "pressure" if is_wanted else None, "m" if measures is Dimension.LENGTH else "Pa"
    return ("duration", "s") if measures is Dimension.TIME else ("flow" if measures is Dimension.FLOW else None, "m3/s")


def _word_around(match: re.Match[str]) -> str:
    """The match with any letters that are joined to it, as in a scenario named `peak-day`."""
    before, after = match.string[: match.start()][-40:], match.string[match.end() :]
    return re.split(r"(?a)[^\w-]", before)[-1] + match[0] + re.split(r"(?a)[^\w-]", after)[0]


def _take_subject(question: Question, mention: Mention, network: Network) -> None:
    meanings = mention.meanings
    if "scenario" in meanings:
        ids, id = question.scenarios, meanings["scenario"]
    elif "node" in meanings and not (mention.switchable and question.cues):  # so far only those that are about links
        ids, id = question.nodes, meanings["node"]
    else:
        ids, id = question.elements, mention.reference(network)
    if id not in ids:
        ids.append(id)
