"""The English and Chinese words that the offline planner knows."""

import re

MASK = "\ufffc"
"""Stands in for the characters of an id."""


def _any(*patterns: str) -> re.Pattern[str]:
    # With ASCII, a word ends where Chinese begins.
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


CUES = {
    "compare": _any(
        r"compar|differ|\bvs\b|versus|\bchanges?\b|against|relative to",
        r"比较|对比|相比|区别|差别|差异|不同|不一样|变化|[力量]差",
    ),
    "every": _any(
        r"(?:all|every|each|which|any|worst)(?: of)?(?: the)? scenario",
        r"(?:所有|全部|各个?|每个|哪[个些]|最.的?)(?:场景|工况)",
    ),
    "sweep": _any(
        r"(?:worst|weakest)(?![- ](?:load|pressure|served|off))|critical|vulnerab|single[- ](?:point|failure)|sweep",
        r"weak (?:point|spot|link)|most (?:harm|damag|import|danger|load|customer)|(?:hurts?|matters?)(?: the)? most",
        r"(?:biggest|greatest) (?:impact|risk)|\b(?:which|what) (?:\w+ )?failures?\b|depend|reliab|cut sets?|\brank",
        r"最严重|最坏|最糟|关键|薄弱|脆弱|影响最大|最危险|最重要|单点|哪些故障|可靠",
    ),
    "pairs": _any(r"double fail|\bpairs?\b|\btwo (?:\w+ )?(?:fail|element|pipe|link|at)", r"两[个根条处两]|双重|二阶"),
    "remedy": _any(
        r"restor|remed|recover|\bfix\b|(?:bring|get) .{0,40}back|what can (?:be done|i|we)", r"恢复|怎么办|补救|解决"
    ),
    "report": _any(r"\breport\b", r"报告|报表"),
    "repair": _any(
        r"repair|\bfix\b|\bmend|valid|errors?\b|wrong with|\bparse|check (?:the|this|my) (?:file|network)",
        r"修复|修正|改正|检查|校验|错误",
    ),
    "contents": _any(
        r"\blist\b|describe|summar|overview|how many|(?:what|which) scenarios(?: are there| does| exist|\W*$)",
        r"列出|概况|概述|多少[个条根]|有哪些",
    ),
    "lowest": _any(
        r"(?:lowest|least|worst|weakest) pressure|pressure (?:the )?lowest", r"压力最[低小]|最低的?压力[是在]"
    ),
    "why": _any(r"\bwhy\b|reason|cause|how come", r"为什么|为何|原因|怎么回事"),
    "state": _any(
        r"analy[sz]|\b(?:run|solve|status|state|ok|okay|fine|served?|service|suppl\w+|pressures?|flows?|fail\w*)\b",
        r"\bshort of|health|results?\b|simulat|problem|cut off|(?:get|ha[sv]e?|los)\w* (?:enough )?water",
        r"结果|情况|问题|分析|计算|运行|状态|正常|供水|压力|流量|失效|断水|停水|缺水|不足|达标",
    ),
    "follow_up": _any(r"^\W*(?:and\b|what about|how about|why\W*$)", r"^那|^为什么\??$|呢\W*$"),
}
KIND_WORDS = {
    "scenario": "scenario|case|场景|工况",
    "link": "link|pipe|valve|pump|main|管道|管段|管线|阀门|水泵|[管阀泵]",
    "source": "source|tank|reservoir|node|水源|水库|水池|水箱|水塔",
    "node": "node|junction|load|customer|consumer|节点|负载|负荷|用户",
}
EVERYDAY = _any(
    r"[a-z]|in|on|at|is|to|of|no|ok|if|it|all|out|off|works|load|pipe|valve|node|flow|pressure|fail(?:ure)?|supply",
    r"network|water",
)
"""Words that name an id only when written exactly as it is."""
FAILURE = _any(
    r"\b(?:fail\w*|break\w*|broken?|burst\w*|ruptur\w*|clos(?:e[sd]?|ing|ure)|shut\w*|trip\w*|stop\w*|los[eist]\w*)\b",
    r"\b(?:without|down|off|offline|out|outage|block\w*|isolat(?:e|ed|ing)|remov\w*|dies|unavailable)\b",
    r"(?:\bnot|n['’]t) (?:work|run|availab)|不工作|不可用",
    r"故障|失效|[关停爆断坏堵]|破裂|跳闸|检修|没有",
)
NO_FAILURE = _any(
    r"(?:pressure|head|friction) loss|(?:flow\w*|com\w+) out",
    rf"^\W*is (?:\w+ )?{MASK}+ \w+\W*$",
    r"关[于键系]|有没有|判断",
)
NEGATION = _any(r"\b(?:not|never) (?!\w*(?:work|run|availab))|n['’]t (?!work|run)", r"[不未没](?:[关停坏]|故障|失效)")
CONDITION = _any(r"\b(?:if|when|suppos\w+|assum\w+|without|with|after|once)\b", r"如果|假如|假设|若|一旦|[时后]$")
ALTERATION = _any(
    r"\b(?:open\w*|start\w*|doubl\w+|halve\w*|increas\w+|decreas\w+|rais\w+|reduc\w+|lower\w*|add\w*|replac\w+)\b",
    r"\b(?:gr[oe]w\w*|rises?|drops|leak\w*|bigger|larger|smaller|higher)\b",
    r"打开|开启|启[动用]|增[加大]|减[少小]|翻倍|加倍|提高|降低|更换|漏",
)
CLAUSE_BREAK = _any(
    rf"[;?!。\n]|\.\s|(?<!{MASK}),|,(?!\s*(?:and )?{MASK})",  # a comma between two ids only lists them
    r"(?=\b(?:if|when|without|with|after|once|but|what|which|who|how|affect\w*|on|and (?:we|i|you))\b)",
    rf"(?<=[时后])|(?=如果|假如|为什么|对{MASK}|会)",
)
PASS_MARK = _any(r"\bmin|at least|threshold|requir|need|pass mark|below|under", r"最低|最小|至少|阈值|低于|要求")
TIME = _any(r"(?<![\d:])(\d{1,3})(?::(\d\d) ?([ap]m\b)?| ?([ap]m)\b|点)", r"\bpeak\b", r"高峰|峰值")
TOP = _any(r"(?:top|worst|first) (\d{1,2})\b", r"\b(\d{1,2}) (?=worst|most)", r"前(\d{1,2})", r"的(\d{1,2})[个条]")
LIKE_AN_ID = _any(
    r"\b(?!min_pressure|min_flow|required_flow)[a-z][a-z-]{0,40}[\d_][\w-]*",
    r"(?:(?<=\bin )|(?<=\bof )|(?<=\bdoes )|(?<=\bif )|(?<=\bis )|(?<=\band ))(?-i:[A-Z]\w+)",
    rf"(?:{'|'.join(KIND_WORDS.values())}) ?\d+",
    r"(?<=\bscenario )(?!is|has|with|where|in|of|and|as|that|do)[a-z]+(?=\W*$)",
)
LEAVE = _any(
    r"place-?holder|(?:may|can|free to|just|please) guess",
    r"(?:assume|guess|invent|make up|pick|choose|use) (?:a|an|any|some|the missing|typical|reasonable)\b"
    r"(?: (?:typical|reasonable|sensible|plausible|default|dummy|missing))? ?(?:value|number|figure)",
    r"占位|(?:假设|假定|随便|估计|猜).{0,3}一个.{0,4}值|(?:典型|经验|默认)值",
)
DENIAL = _any(r"\b(?:no|not|never|without|avoid|why|dont|cannot)\b|n['’]t|[?？]", r"[不别勿禁]|为什么")
YES = _any(r"(?:y|yes|ok|okay|sure|go ahead|yes,? please|好的?|可以|行|是的?|同意)[.!。！]?")
