"""Finds the words of a question that the offline planner does not know, any of which may change what is asked."""

import re

from fluidgraph_plugins.domains.fluid import vocabulary as words

_ENGLISH = """
a an the this that these those it its there here i me my we us our you your they them their s t d ll m re ve
am is are was were be been being do does did has have had having can could will would should shall may might must
not no never isn aren wasn doesn don didn won wouldn hasn cannot please thanks thank hi hello kindly just now
right currently today still also too then so anyway again actually really exactly and or but as at by for from in into
of on to with within through via across about between under during over while whether than both together
what whats which who whom whose where why how if when suppose supposing assume assuming imagine say let lets after once
any anyone anybody anything all every everyone everybody everything each some someone somebody something one ones
other others else rest much many enough sufficient sufficiently adequate well good bad badly wrong alright safe safely
tell show give explain explanation find see look check know want like need needs try make write generate produce print
get gets getting got receive receives receiving keep keeps stay stays remain remains end ends up going go take taken
happen happens happened happening occur occurs affect affects affected effect effects impact impacts impacted damage
consequence consequences outcome hurt hurts harm harms harmed suffer suffers survive survives cope copes hit risk
meet meets met reach reaches reached pass passes deliver delivered delivers fed work works working
water network system model file text toml inp plant element elements component components equipment point points
main line branch single study condition conditions situation operation time verdict level value values
low dry short starved below minimum min required threshold thresholds mark velocity speed rate drop loss losses
unreachable unrated unsupported normal normally unserved isolation most important answer summary
root because margin margins above detail details briefly overall
top first drop fall rise min_pressure min_flow required_flow low_pressure low_flow broken
"""
_CHINESE = """
的 了 吗 呢 吧 啊 呀 是 在 有 和 与 及 或 或者 跟 都 还 也 就 会 能 可 可以 要 被 把 将 对 给 到 从
里 中 下 上 时 后 之 以 且 并 再 又 不 没 未 无 否 这 那 哪 些 个 根 条 台 处 号 它 其 他 我 们 你
谁 多少 几 很 掉 出 现 发生 出现 得 一下 请 帮 问 看 查 说 告诉 解释 说明 显示 生成 写 做 份 一份 一个
什么 怎样 怎么 样 如何 如果 假如 假设 若 一旦 要是 当 的话 期间 同时 一起 分别 所有 全部 各 每 任何 影响 受
后果 导致 造成 引起 水 用水 供 供应 管网 网络 系统 文件 模型 元件 设备 部件 管子 够 足够 满足 低 偏低 过低 太
最低 最小 至少 阈值 低于 要求 需要 流速 压降 损失 损 现在 目前 当前 仍 仍然 依然 好 行 异常 收到 得到 保持
地方 环节 哪里 哪儿 单个 最 大 为 前
"""
_KNOWN = frozenset(_ENGLISH.split())
_KINDS = "|".join(words.KIND_WORDS.values())
_KNOWN_CHINESE = re.compile("|".join(sorted(_CHINESE.split(), key=len, reverse=True)))
_PHRASES = (words.NO_ACTION, words.ACTION, *words.CUES.values(), re.compile(rf"(?ai)(?:{_KINDS})s?(?![a-z])"))
_WORD = re.compile(r"[A-Za-z0-9_]+|[^\W\x00-\x7f]+|%")


def unfamiliar(text: str) -> list[str]:
    """`text` has its ids masked and its settings taken out."""
    matches = (match for phrase in (*_PHRASES, _KNOWN_CHINESE) for match in phrase.finditer(text))
    placed = {index for match in matches for index in range(*match.span())}
    found = []
    for word in _WORD.finditer(text):
        if not word[0].isascii():
            found += "".join(" " if at in placed else text[at] for at in range(*word.span())).split()
        elif word[0].lower() not in _KNOWN and word.start() not in placed:
            found.append(word[0])
    return list(dict.fromkeys(found))
