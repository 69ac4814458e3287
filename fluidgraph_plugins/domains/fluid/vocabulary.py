"""The English and Chinese words that the offline planner knows."""

import re

MASK = "\ufffc"
"""Stands in for the characters of an id."""


def _any(*patterns: str) -> re.Pattern[str]:
    # With ASCII, a word ends where Chinese begins.
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


CUES = {
    "compare": _any(
        r"compar|differ|\bvs\b|versus|against|relative to|\b(?:better|worse)(?: off)?\b",
        r"比较|对比|相比|区别|差别|差异|不同|不一样|[力量]差",
    ),
    "change": _any(
        r"\b(?:chang(?:es?|ed)|gains?|helps?|improves?)\b",
        r"\bhow (?:much|far)\b(?=[^?.]{0,60}\b(?:drop|fall|rise|more|less|higher|lower)\b)",
        r"变化|改善|(?:[上下][升降]|[升降][高低]|增加|减少)了?(?=多少)",
    ),
    "every": _any(
        r"(?:all|every|each|which|any|worst)(?: of)?(?: the)? scenario",
        r"(?:所有|全部|各个?|每个|哪[个些]|最.的?)(?:场景|工况)",
    ),
    "sweep": _any(
        r"(?:worst|weakest)(?![- ](?:load|pressure|served|off))|critical|vulnerab|single[- ](?:point|failure)|sweep",
        r"weak (?:point|spot|link)|most (?:harm|damag|import|danger|load|customer)|(?:hurts?|matters?)(?: the)? most",
        r"(?:biggest|greatest) (?:impact|risk)|\b(?:which|what) (?:\w+ )?failures?\b|depend|reliab|cut sets?|\brank",
        r"\bwhat (?:could|can|would) (?:cut off|knock out|take out)",
        r"最严重|最坏|最糟|关键|薄弱|脆弱|影响最大|最危险|最重要|更重要|单点|哪些.{0,3}故障|可靠",
    ),
    "pairs": _any(r"\bdouble(?= fail)|\bpairs?\b|\btwo(?= (?:fail|element|pipe|link|at))", r"两[个根条处两]|双重|二阶"),
    "segments": _any(
        r"\b(?:which|what) valves? (?:\w+ ){0,4}?(?:clos|shut)\w*(?: to (?:repair|isolate|fix|work on))?",
        r"关闭?哪[些个几]+阀门?",
    ),
    "remedy": _any(
        r"restor(?:e|ing)\b|remed|recover|\bfix\b|\bback\b|what (?:can|should) (?:be done|i do|we do)",
        r"恢复|怎么办|补救|解决",
    ),
    "report": _any(r"\breport\b", r"报告|报表"),
    "repair": _any(
        r"repair|\bfix\b|\bmend|\bcorrect\b|\b(?:in)?valid|errors?\b|wrong with|\bparse",
        r"check (?:the|this|my) (?:file|network)",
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
        r"\b(?:low|dry|unreachable|starved|all ?right)\b",
        r"结果|情况|问题|分析|计算|运行|状态|正常|供水|压力|流量|失效|[断停缺没有]水|断供|不足|达标",
    ),
    "loads": _any(
        r"\b(?:which|what) (?:load|customer|consumer|node)s?\b|\bwho\b", r"谁|哪[个些](?:用户|负[荷载]|节点)"
    ),
    "equipment": _any(r"\b(?:which|what) (?:link|pipe|valve|pump|source|tank)s?\b", r"哪[个些根条台][管阀泵水]"),
    "valves": _any(r"\bvalves?\b", "阀"),
    "pumps": _any(r"\bpumps?\b", "泵"),
    "follow_up": _any(r"^\W*(?:and\b|what about|how about|why\W*$)", r"^那|^为什么\??$|呢\W*$"),
}
KIND_WORDS = {
    "scenario": "scenario|case|场景|工况",
    "link": "link|pipe|valve|pump|main|管道|管段|管线|阀门|水泵|[管阀泵]",
    "source": "source|tank|reservoir|node|水源|水库|水池|水箱|水塔",
    "node": "node|junction|load|customer|consumer|节点|负载|负荷|用户|用水点",
}
EVERYDAY = _any(
    r"[a-z]|in|on|at|is|to|of|no|ok|if|it|all|out|off|works|load|pipe|valve|node|flow|pressure|fail(?:ure)?|supply",
    r"network|water",
)
"""Words that name an id only when written exactly as it is."""
_FAILURE = _any(
    r"\b(?:fail(?:s|ed|ing|ures?)?|break(?:s|ing|age)?|broken?|burst\w*|ruptur\w*|clos(?:e[sd]?|ing|ure)|shut\w*)\b",
    r"\b(?:trip(?:s|ped|ping)?|stop\w*|los(?:es?|t|ing|s)|without|down|off|offline|out(?: of service)?|outage)\b",
    r"\b(?:block\w*|isolat(?:e[sd]?|ing)|remov\w*|dies|unavailable|gone|(?:under|for) (?:repair|maintenance))\b",
    r"\b(?:stuck|sticks|jam\w*|goes|went|turn\w*|switch\w*)(?= (?:shut|closed|off|down|out)\b)",
    rf"\b(?:turn|switch)\w*(?= {MASK}+ off\b)",
    r"(?:\bnot|n['’]t) (?:work|run|availab)\w*|不工作|不可用",
    r"故障|失效|关闭|关断|停[运用机止电]|爆[管裂]|[损]坏|堵塞|断[裂开]|[关停爆断坏堵]|破裂|跳闸|[检维]修|隔离|没有",
)
_OPENING = _any(
    r"\b(?:(?:re-?)?open(?:s|ed|ing)?|(?:re)?start(?:s|ed|ing)?|(?:switch|turn)\w* on|repaired|restored)\b",
    rf"\b(?:turn|switch)\w*(?= {MASK}+ on\b)",
    r"打开|开启|启[动用]|投[入运]|修好",
)
ACTION = _any(rf"(?P<open>{_OPENING.pattern})", rf"(?:{_FAILURE.pattern})(?: ?(?:{_FAILURE.pattern})){{0,3}}")
VERDICT = _any(r"fail\w*|los\w+|outage|without|out(?: of service)?|down|broken|n.?t \w+|失效|故障|没有|断")
"""The actions that may also be said of a load, as what becomes of it."""
NO_ACTION = _any(
    r"(?:(?<=pressure )|(?<=friction ))loss|\bhead loss|(?:(?<=flow )|(?<=flows ))out\b",
    r"(?:flowing|com\w+|find|work) out\b|\b(?:better|worse) off|\bcuts? off|knock out",
    r"\b(?:los\w+|without|out of) (?:its |their |any )?(?:water|supply|pressure)|\blos\w+ service|\b(?:we|i) lose\W*$",
    r"\b(?:tell me|check|see|know) if\b",
    rf"^\W*(?:why )?(?:is|does) (?:the )?(?:valve |pipe |pump |link )?{MASK}+ \w+(?: in {MASK}+)?\W*$",
    CUES["segments"].pattern,
    r"关[于键系]|有没有|没有水|判断|[断停]水|断供",
)
EQUIPMENT = _any(r"\b(?:link|pipe|valve|pump|main|source|tank|reservoir)s?\b", r"[管阀泵]|水[源库池箱塔]")
NEGATION = _any(r"\b(?:not|never|no)\b|n['’]t\b", r"[不未没别][会是要]?~|~~")
"""In a clause whose actions read `~`."""
CONDITION = _any(r"\b(?:if|when|suppos\w+|assum\w+|imagine|after|once)\b", r"如果|假如|假设|若|一旦|要是|[时后]$|期间$")
_KIND = "|".join(KIND_WORDS.values())
_MEASURE = "flow|pressure|velocity|speed|流量|压力|流速|压降"
LISTED = _any(rf"(?:[\s,、&+:]|and|or|the|(?:{_KIND})s?|或者|[和与及或跟号])*")
ASKED_BEFORE = _any(
    rf"(?:(?:{_MEASURE})\w* (?:\w+ )?(?:in|at|of|through|across) |affects? |happens? to |(?:effect|impact) on |对|影响)"
    rf"(?:the )?(?:(?:{_KIND})s? ?:?)?$"
)
ASKED_AFTER = _any(rf"(?:'s|[的里中])* ?(?:{_MEASURE})")
EITHER = _any(r"\bor\b|\beach\b", r"或|分别")
TOGETHER = _any(r"\btogether\b", r"同时|一起")
BOTH = _any(r"\bboth\b|都", TOGETHER.pattern)
CLAUSE_BREAK = _any(
    rf"[;?!。\n]|\.\s|(?<!{MASK}),|,(?!\s*(?:and )?{MASK})",  # a comma between two ids only lists them
    r"(?=\b(?:if|when|without|with|after|once|but|what|which|who|how|affect\w*)\b)",
    r"(?=\b(?:(?<!ed )(?<!ch )(?<!rn )(?<!burst )(?<!break )on|and (?:we|i|you|tell|show))\b)",
    rf"(?<=[^同]时)|(?<=后)|(?<=期间)|(?=如果|假如|为什么|对{MASK}|会)",
)
PASS_MARK = _any(r"\bmin|at least|threshold|requir|need|pass mark|below|under|above", r"最低|最小|至少|阈值|低于|要求")
TIME = _any(
    r"(?:[早晚]上|[上下]午|凌晨)?(?<![\d:])(\d{1,3})(?::(\d\d) ?([ap]m\b)?| ?([ap]m)\b|点钟?)时?",
    r"(?<!off.)\bpeak(?: (?:hour|time|demand)s?)?\b",
    r"(?:用水)?(?:高峰|峰值)(?:时段|时|期)?",
)
NUMERALS = {
    word: number
    for numerals in ("one two three four five six seven eight nine ten", "一 两 三 四 五 六 七 八 九 十")
    for number, word in enumerate(numerals.split(), 1)
}
_FEW = rf"(\d{{1,2}}|{'|'.join(NUMERALS)})"
TOP = _any(rf"(?:top|worst|first) {_FEW}\b(?!-)", rf"\b{_FEW} (?=worst|most)", rf"前{_FEW}", rf"的{_FEW}[个条根]")
LIKE_AN_ID = _any(
    r"\b(?!min_pressure|min_flow|required_flow)[a-z][a-z-]{0,40}[\d_][\w-]*",
    r"(?:(?<=\bin )|(?<=\bof )|(?<=\bdoes )|(?<=\bif )|(?<=\bis )|(?<=\band ))(?-i:[A-Z]\w+)",
    rf"(?:{'|'.join(KIND_WORDS.values())}) ?\d+",
    r"(?<=\bscenario )(?!is|has|with|where|in|of|and|as|that|do)[a-z]+(?=\W*$)",
)
