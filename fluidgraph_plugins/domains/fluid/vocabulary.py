"""The English and Chinese words that the offline planner knows. A question that holds any other is declined."""

import re

SWITCH, OTHER = 0xE000, 0xEC00
"""Each id in a question gives way to one private character: from here for links and sources, and for the rest."""
_SWITCH, _ID = "[\ue000-\uebff]", "[\ue000-\uf7ff]"


def _any(*patterns: str) -> re.Pattern[str]:
    # With ASCII, a word ends where Chinese begins.
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


KIND_WORDS = {
    "scenario": "scenario|case|场景|工况",
    "link": "link|pipe|valve|pump|main|管道|管段|管线|阀门|水泵|[管阀泵]",
    "source": "source|tank|reservoir|node|水源|水库|水池|水箱|水塔",
    "node": "node|junction|load|customer|consumer|hydrant|节点|负载|负荷|用户|用水点|消火栓",
}
_KIND = "|".join(KIND_WORDS.values())
NAMING = _any(rf"(?:\bthe )?(?:\b(?:{_KIND})s?[ :#]*|{_KIND})?(?={_ID})", rf"(?<={_ID})[号 ]?(?:{_KIND})(?![a-z])")
EVERYDAY = _any(
    r"[a-z]|in|on|at|is|to|of|no|ok|if|it|all|out|off|works|load|pipe|valve|node|flow|pressure|fail(?:ure)?|supply",
    r"network|water",
)
"""Words that name an id only when written exactly as it is."""

_IF = r"(?:\b(?:if|when|once|after|suppos\w+|assum\w+) (?:that |we |i )?|如果|假如|假设|若|一旦|要是|当)?"
_LIST = rf"(?:both )?({_SWITCH}(?:(?:[ ,、&+和与及或者跟]|and|or)+{_SWITCH}){{0,50}})"
_IS = r"(?:\s|'s|\b(?:is|are|was|were|has|have|both|all|goes|go|gets?)\b|[都被]|同时|分别|发生|出现)*"
_ACTIONS = {
    "fail": (
        r"\b(?:fail\w*|break\w*|broken?|burst\w*|ruptur\w*|clos(?:e[sd]?|ing|ure)|shut\w*|trip\w*|stop\w*|block\w*"
        r"|los(?:es?|t|ing|s)|without|down|off|offline|outage|out of service|isolated|unavailable"
        r"|(?:under|for) (?:repair|maintenance)|(?:not|isn't|aren't) (?:working|running|available))\b"
        r"|故障|失效|关闭|关断|停[运用机止电]|爆[管裂]|损坏|堵塞|断[裂开]|破裂|跳闸|[检维]修|不工作|[关停爆断坏堵]"
    ),
    "open": r"\b(?:(?:re-?)?open(?:s|ed|ing)?|(?:re)?start(?:s|ed|ing)?|repaired)\b|打开|开启|启[动用]|投[入运]|修好",
}
SUPPOSITION = _any(
    *(
        rf"(?P<{action}>{_IF}(?:(?:turn|switch|shut|take)\w* (?:{_LIST} {particle}\b|{particle} {_LIST})"
        rf"|(?:{verb})(?: (?:on|of|in))? ?{_LIST}|(?<!does )(?<!^is ){_LIST}{_IS}(?: ?(?:{verb})){{1,3}}))"
        for (action, verb), particle in zip(_ACTIONS.items(), ("(?:off|down|out of service)", "on"), strict=True)
    )
)
SUPPOSING = _any("if|when", *_ACTIONS.values())
SWITCHES = re.compile(_SWITCH)
EITHER, BOTH = _any(r"\bor\b|或|分别"), _any(r"\band\b|[和与及]")
ASKED_ABOUT = _any(
    rf"(?:(?:flow|pressure|velocity|loss|drop) (?:in|at|of|through|across) |affects? |happens? to |对|影响){_SWITCH}",
    rf"{_SWITCH}(?:'s|[的里中])* ?(?:flow|pressure|velocity|流量|压力|流速|压降)",
)

EARLY_CUES = {
    "segments": _any(
        r"\b(?:which|what) valves? (?:\w+ ){0,4}?(?:clos|shut)\w*(?: to (?:repair|isolate|fix|work on))?",
        rf"(?:[检维]修(?={_SWITCH}.{{0,3}}关))|关闭?哪[些个几]+阀门?",
    ),
    "isolate": _any(
        rf"(?:\bisolat(?:e|ing)|\b(?:can|may) (?:i|we) (?:shut|close)(?: down| off)?) (?={_SWITCH})",
        rf"隔离(?={_SWITCH})|(?:能否|可以|能不能)(?:关闭?|停)(?={_SWITCH})",
    ),
    "of_a_link": _any(r"\b(?:pressure|head|friction) (?:loss|drop)|velocity|\bspeed\b|流速|压降"),
}
"""Taken out first, since their verbs suppose nothing."""
CUES = {
    "compare": _any(r"compar\w*|differ\w*|\bvs\b|versus|against|比较|对比|相比|区别|差别|差异|不同|不一样"),
    "change": _any(r"\b(?:chang(?:es?|ed)|gains?|helps?|improves?|drop|fall|rise)\b|变化|改善|[上下][升降]"),
    "every": _any(
        r"(?:all|every|each|which|any)(?: of)?(?: the)? scenarios?\b(?! are there| exist)",
        r"(?:所有|全部|各个?|每个|哪[个些])(?:场景|工况)",
    ),
    "n_plus_1": _any(r"\bN ?\+ ?1\b|redundan\w*|冗余"),
    "sweep": _any(
        r"(?:worst|weakest)(?= (?:single |double )?(?:fail|pipe|link|valve|pump|element|point))|(?:most )?critical",
        r"(?<=failures are )(?:the )?worst",
        r"single[- ](?:points? of )?failures?|sweep|\bN-[12]\b|\b(?:which|what) (?=(?:\w+ )?failures?\b)|depends? on",
        r"reliab\w*|cut sets?|\brank|最严重|最坏|最?关键|薄弱|影响最大|最重要|单点|哪些(?=.{0,3}故障)|可靠性?",
    ),
    "pairs": _any(r"\bdouble(?= fail)|\bpairs?\b|\bN-2\b|双重|二阶"),
    "simulate": _any(r"simulat\w*|over time|模拟|仿真"),
    "fire": _any(r"fire[- ]?flows?|(?:which|each|every|all) hydrants?|residual|消防(?:流量|水量|校核)?|[余残]压"),
    "remedy": _any(r"restor(?:e|ing)\b|remed\w*|what (?:can|should) (?:be done|i do|we do)|恢复|怎么办|补救"),
    "report": _any(r"\breport\b|报告|报表"),
    "repair": _any(r"\b(?:repair|fix|mend|correct|(?:in)?valid|errors?|parse)\b|修复|修正|改正|校验|错误"),
    "contents": _any(r"\blist\b|describe|summar\w*|overview|scenarios (?:are there|exist)|列出|概况|概述|有哪些"),
    "lowest": _any(r"(?:lowest|least) pressure|pressure (?:the )?lowest|压力最[低小]|最低的?压力(?=[是在])"),
    "of_a_load": _any(r"\b(?:margins?|minimum|required|thresholds?|min_\w+|required_flow)\b|最[低小]|阈值|裕[度量]"),
    "why": _any(r"\bwhy\b|reason|cause|how come|wrong with|为什么|为何|原因|怎么回事"),
    "state": _any(
        r"(?:\bnot |\b(?:is|does)n't )?\b(?:analy[sz]\w+|run|solve|check|status|state|ok|fine|served|supplied"
        r"|okay|service|pressures?|flows?|fail(?:s|ing)?|short of|results?|problems?|cut off|low|dry|unreachable)\b",
        rf"(?:get|ha[sv]e?|los)\w* (?:enough )?(?:water|supply|service|pressure)|^is (?={_SWITCH} (?:closed|open)\W*$)",
        rf"(?<=^is {_SWITCH} )(?:closed|open)|(?<=why )(?:is|does)n't|\bno water",
        r"结果|情况|问题|分析|计算|检查|运行|状态|正常|供水|压力|流量|失效|有没有|没?有水|[断停缺没]水|断供|不足|达标|不可达",
    ),
    "loads": _any(r"\b(?:which|what) (?:load|customer|consumer|node)s?\b|\bwho\b|谁|哪[个些](?:用户|负[荷载]|节点)"),
    "valves": _any(r"\bvalves?\b|阀门?"),
    "pumps": _any(r"\bpumps?\b|水?泵"),
    "elements": _any(r"\b(?:pipe|link|element|component|failure)s?\b|故障|元件|设备|管道"),
    "follow_up": _any(r"^\W*(?:and\b|what about|how about|why\W*$)|^那|^为什么\??$|呢\W*$"),
}
EQUIPMENT = _any(KIND_WORDS["link"], "source|tank|reservoir|水[源库池箱塔]")
PASS_MARK = _any(r"\bmin\w*|at least|threshold|requir\w*|needs?|pass mark|below|under|above|最[低小]|至少|低于|要求")
TIME = _any(
    r"(?:\bfrom |从)?(?:([早凌上])[上晨午]|([晚下])[上午])?(?<![\d:])"
    r"(\d{1,3})(?::(\d\d) ?([ap]m\b)?| ?([ap]m)\b|点钟?)(?:开始|起)?",
    r"(?<!off.)\bpeak(?: (?:hour|time|demand)s?)?\b|(?:用水)?(?:高峰|峰值)(?:时段|期)?",
)
TOP = _any(r"(?:top|(?<=worst)) (\d\d?)\b", r"\b(\d\d?) (?=worst|most)", r"[前的](\d\d?)[个条根]")
FILLER = _any(
    r"\b(?:an?|the|this|that|it|its|there|i|me|my|we|our|you|s|is|are|was|be|do|does|did|has|have|can|could|will|would"
    r"|please|thanks|now|still|so|and|at|by|for|in|of|on|to|with|through|across|between|under|during|whether|what|whats"
    r"|which|where|how|much|any|all|every|each|every(?:one|thing)|any(?:one|thing)|enough|tell|show|give|explain|find"
    r"|write|gets?|happens?|affect\w*|effect|impact|water|network|system|model|file|plant|study|scenarios?|loads?"
    r"|customers?|available|meets?|many|operation)\b",
    r"什么|怎么?样|怎么|如何|多少|是否|一下|一份|告诉|解释|生成|影响|导致|管网|网络|系统|文件|所有|全部|用户|负[载荷]",
    r"哪[个些里儿]|期间|持续|满足|需要|[的了吗呢吧啊是在有和与都还会能要对给里中下时后请帮我为]",
)
