"""What a question in English or Chinese asks of a network."""

import re
from collections.abc import Iterator

from attrs import Factory, define

from fluidgraph_core import Dimension, Network
from fluidgraph_plugins.agent.fluid.mentions import KIND_WORD, MASK, Mention, find_mentions
from fluidgraph_plugins.agent.quantities import figures, plain

_CUES = {
    "compare": r"compar|differ|\bvs\b|versus|\bchanges?\b|against|relative to|比较|对比|相比|区别|差别|差异|变化",
    "every": r"(?:all|every|each|which|what|any|worst)(?: of)?(?: the)? scenario|(?:所有|全部|各个?|每个|哪[个些]|最\w的?)(?:场景|工况)",
    "sweep": r"(?:worst|weakest)(?![- ](?:load|pressure|served|off))|critical|vulnerab|single[- ]point|sweep|weak (?:point|spot|link)"
    r"|most (?:harm|damag|import|danger|load|customer)|(?:hurts?|matters?)(?: the)? most|(?:biggest|greatest) (?:impact|risk)"
    r"|\b(?:which|what) (?:\w+ )?failures?\b|depend|reliab|cut sets?|最严重|最坏|最糟|关键|薄弱|脆弱|影响最大|最危险|最重要|单点|哪些故障|可靠",
    "pairs": r"double fail|\bpairs?\b|\btwo\b|两[个根条处两]|双重|二阶",
    "remedy": r"restor|remed|recover|\bfix\b|bring .*back|get .*back|what can (?:be done|i|we)|恢复|怎么办|补救|解决",
    "report": r"\breport\b|报告|报表",
    "repair": r"repair|\bfix\b|\bmend|valid|errors?\b|wrong with|\bparse|check (?:the|this|my) (?:file|network)|修复|修正|改正|检查|校验|错误",
    "contents": r"\blist\b|describe|summar|overview|how many|what scenarios|scenarios (?:are|does|exist)|列出|概况|概述|多少[个条根]|有哪些",
    "lowest": r"(?:lowest|least|worst|weakest) pressure|pressure (?:the )?lowest|压力最[低小]|最低的?压力(?:是|在)",
    "why": r"\bwhy\b|reason|cause|how come|为什么|为何|原因|怎么回事",
    "state": r"analy[sz]|\b(?:run|solve|status|state|ok|okay|fine|served?|service|suppl\w+|pressures?|flows?|fail\w*|short)\b"
    r"|cut off|get\w* (?:enough )?water|分析|计算|运行|状态|正常|供水|压力|流量|失效|断水|停水|缺水|不足|达标",
    "follow_up": r"^\W*(?:and|what about|how about|why\W*$|那|为什么\W*$)|呢\W*$",
}
_FAILURE = re.compile(
    r"\b(?:fail\w*|break\w*|broken?|burst\w*|ruptur\w*|clos(?:e|es|ed|ing|ure)|shut\w*|trip\w*|stop\w*|los[est]\w*|losing"
    r"|without|down|off|offline|out|outage|block\w*|isolat(?:e|ed|ing)|remov\w*|dies|unavailable)\b"
    r"|故障|失效|[关停爆断坏堵]|破裂|跳闸|检修|没有",
    re.IGNORECASE,
)
_NO_FAILURE = re.compile(
    r"(?:pressure|head|friction) loss|(?:flow\w*|com\w+) out|关[于键系]|有没有|判断", re.IGNORECASE
)
_NEGATION = re.compile(r"\b(?:not|never)\b|n['’]t|[不未没](?:[关停坏]|故障|失效)", re.IGNORECASE)
_CONDITION = re.compile(
    r"\b(?:if|when|suppos\w+|assum\w+|without|with|after|once)\b|如果|假如|假设|若|一旦|[时后]$", re.IGNORECASE
)
_ALTERATION = re.compile(
    r"\b(?:open\w*|start\w*|doubl\w+|halve\w*|increas\w+|decreas\w+|rais\w+|reduc\w+|lower\w*|add\w*|replac\w+|gr[oe]w\w*"
    r"|rises?|leak\w*|bigger|larger|smaller)\b|打开|开启|启[动用]|增[加大]|减[少小]|翻倍|加倍|提高|降低|更换|漏",
    re.IGNORECASE,
)
# A comma between two ids only lists them.
_CLAUSE_BREAK = re.compile(
    rf"[;?!。\n]|\.\s|(?<!{MASK}),|,(?!\s*(?:and )?{MASK})|(?<=[时后])|(?=如果|假如|为什么|对{MASK}|会|\b(?:if|when|without|with|after|once"
    r"|but|affect\w*|on|and (?:we|i|you))\b)",
    re.IGNORECASE,
)
_PASS_MARK = re.compile(
    r"min|at least|threshold|requir|need|pass mark|below|under|最低|最小|至少|阈值|低于|要求", re.IGNORECASE
)
_TIME = re.compile(r"(?<![\d:])(\d{1,3})(?::(\d\d) ?([ap]m\b)?| ?([ap]m)\b|点)|\bpeak\b|高峰|峰值", re.IGNORECASE)
_TOP = re.compile(
    r"(?:top|worst|first|前|最\w{1,2}的) ?(\d{1,2})\b|\b(\d{1,2}) (?=worst|most)|前(\d{1,2})|的(\d{1,2})[个条]", re.I
)
_NAME = re.compile(
    rf"(?i)[a-z][\w-]*[\d_][\w-]*|(?:(?<=\bin )|(?<=\bof )|(?<=does )|(?<=\bif )|(?<=\bis ))(?-i:[A-Z]\w+)|(?:{KIND_WORD}) ?\d+",
    re.ASCII,
)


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
    question.cues |= {name for name, pattern in _CUES.items() if re.search(pattern, text, re.IGNORECASE)}
    question.unknown = [name for name in _NAME.findall(text) if name.lower() not in ("min_pressure", "min_flow")]
    for start, clause in _clauses(text):
        _take_clause(question, clause, [each for each in mentions if 0 <= each.start - start < len(clause)], network)
    return question


def _take_settings(question: Question, text: str, network: Network) -> str:
    """Note the numbers that are not ids, and blank them."""
    for figure in figures(text):
        if figure.unit and not find_mentions(figure.text, network)[1].endswith(MASK):
            if figure.unit.measures in (Dimension.PRESSURE, Dimension.LENGTH) and _PASS_MARK.search(text):
                is_head = figure.unit.measures is Dimension.LENGTH
                question.options["min_pressure"] = f"{figure.si:.10g} m" if is_head else f"{figure.si / 1e3:.10g} kPa"
            elif isinstance(figure.unit.measures, Dimension):
                question.beyond = True
            else:
                continue
            text = text.replace(figure.text, " ")
    is_scenario = {each.id.lower() for each in network.scenarios}.__contains__
    if (time := _TIME.search(text)) and not is_scenario(time[0].lower()):
        question.options["at"] = _time_of(time, text)
        text = text.replace(time[0], " ")
    if order := re.search(r"(?i)\bN-([12])(?!\d)", text):
        if not any(element.id == order[0] for element in network.elements):
            text = text.replace(order[0], " sweep pairs " if order[1] == "2" else " sweep ")
    if top := _TOP.search(text):
        question.top = int(top[top.lastindex or 0]) or None
        text = text[: top.start(top.lastindex or 0)] + text[top.end(top.lastindex or 0) :]
    return text


def _time_of(time: re.Match[str], text: str) -> str:
    if not time[1]:
        return "peak"
    half = (time[3] or time[4] or ("pm" if re.search("下午|晚上", text) else "")).lower()
    hour = int(time[1]) % 12 + 12 * (half == "pm") if half else int(time[1])
    return f"{hour:02}:{time[2] or '00'}"


def _clauses(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for match in _CLAUSE_BREAK.finditer(f"{text}\n"):
        yield start, text[start : match.start()]
        start = match.end()


def _take_clause(question: Question, clause: str, mentions: list[Mention], network: Network) -> None:
    supposes = bool(_CONDITION.search(clause.strip()))
    fails = bool(_FAILURE.search(_NO_FAILURE.sub("", clause))) and not (supposes and _NEGATION.search(clause))
    for mention in mentions:
        meanings = mention.meanings
        switchable = meanings.get("link") or meanings.get("source")
        if "scenario" in meanings:
            _note(question.scenarios, meanings["scenario"])
        elif switchable and fails and (supposes or "node" not in meanings):
            is_shared = {switchable} <= {link.id for link in network.links} & {node.id for node in network.nodes}
            prefix = (
                "" if not is_shared or {"link", "source"} <= {*meanings} else "link:" if "link" in meanings else "node:"
            )
            _note(question.fail, prefix + switchable)
        elif "node" in meanings:
            _note(question.nodes, meanings["node"])
        elif switchable:
            _note(question.elements, switchable)
    if supposes and fails and not mentions and re.search(rf"(?i)\bthe\b|{KIND_WORD}", clause):
        pumps = [element.id for element in network.elements if element.type in ("pump", "inline_pump")]
        if len(pumps) == 1 and re.search("(?i)pump|泵", clause):
            _note(question.fail, pumps[0])
        elif question.cues.isdisjoint({"sweep"}):
            question.beyond = True
    question.beyond |= supposes and bool(_ALTERATION.search(clause)) and "pairs" not in question.cues


def _note(ids: list[str], id: str) -> None:
    if id not in ids:
        ids.append(id)
