"""One spelling for everything that has several: lower case, half-width, simplified Chinese, numbers in digits."""

import re
import unicodedata

from fluidgraph_plugins.domains.heat.wording import Language

# Replaced before NFKC, which would turn "①53" into 153 and "º" into a letter.
_SIGNS = str.maketrans(
    dict.fromkeys(map(chr, range(ord("①"), ord("⑳") + 1)), ";")
    | dict.fromkeys("º˚⁰", "°")
    | dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("∆△", "Δ")
    | dict.fromkeys("\u200b\u200c\u200d\ufeff*`")
    | {"。": ";\n", "〜": "~", "’": "'", "\r": "\n", "【": "(", "】": ")", "_": " "}
)
_SIMPLIFIED = str.maketrans(
    "環溫氣熱點測攝華鹽霧銅鋁壓電負無線夾頭觸開關離間於較過達為約號額許內陸邊島濱濕風紅實現兩萬昇閘發傳幹晝極寬滿記錄報標準閾圍處與",
    "环温气热点测摄华盐雾铜铝压电负无线夹头触开关离间于较过达为约号额许内陆边岛滨湿风红实现两万升闸发传干昼极宽满记录报标准阈围处与",
)

_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_PLACES = {"十": 10, "百": 100, "千": 1000}
_DIGIT = f"[{''.join(_DIGITS)}]"
_CHINESE_NUMBER = re.compile(
    rf"(?!十分|一度[达升高超])((?:{_DIGIT}|十)(?:{_DIGIT}|[十百]|千(?![伏瓦米安])){{0,8}})(?:点({_DIGIT}{{1,3}}))?"
)
_CHINESE_UNIT = re.compile(r" ?(?:度|摄氏|华氏|°|k|[千万]?伏|号)")

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = dict(zip(f"{_SMALL} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))
_ONES = "|".join(_SMALL.split()[:10])
_BELOW_100 = rf"(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_ONES}))?|{_SMALL.replace(' ', '|')}"
_ENGLISH_NUMBER = re.compile(
    rf"\b((?:(?:a|{_ONES}) )?hundred(?: (?:and )?(?:{_BELOW_100}))?|{_BELOW_100})(?: point ({_ONES}))?\b"
)
_ENGLISH_UNIT = re.compile(r" ?(?:deg|°|celsius|fahrenheit|kelvin|below(?! [1-9])|[cfk]\b)")

_NUMBER = r"\d{1,4}(?:\.\d{1,6})?"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<![\d.,])(\d{1,3}),(\d00|050)(?:,(000))?(?![\d.]| ?(?:°|度|c\b))", r"\1\2\3"),
        (r"(?<![\d.,])(\d{1,3}),(\d)(?![\d.]|,\d| ?[号#])", r"\1.\2"),
        (r"(?<=\d)点(?=\d{1,2} ?(?:度|°|摄))", "."),
        (r"(?<=\d) (?=000 ?k?v)|\(t[\da-z]\)", ""),
        (rf"= ?{_NUMBER}[°c度 ]{{0,4}}- ?{_NUMBER}[°c度 ]{{0,4}}=", "="),  # ΔT = 91 - 30 = 61
        (r"(?:(?<=\d)|(?<=[°\d ][cfk])|(?<=度)) ?\|", ","),
        (r"(?<=\d)度半", ".5度"),
        (r"\ba(?= degree\b)", "1"),
        (r"\+/?-|正负|plus[ /-](?:or )?minus ", "±"),
        (r"(?:负|\bminus|\bnegative) ?-?(?=\d)", " -"),
        (rf"(?<![\d.])({_NUMBER})([a-z° ]{{0,20}}?) below(?: (?:zero|0|freezing)\b|(?=[,;.]|$))", r"-\1\2"),
        (r"(?:冰点|0度)以下(?=\d)", " -"),
        (r"[上过破]百度", "100多度"),
        (rf"(?<!\d)(?<!\d )([摄华]氏)(?:温?度)? ?(-?{_NUMBER}) ?度?", r"\2\1度"),
        (r": ?\n", ": "),
    )
]


def normalise(text: str) -> str:
    text = re.sub(r"，(?![0０]{3})", ", ", text.translate(_SIGNS))
    text = unicodedata.normalize("NFKC", text).lower().translate(_SIMPLIFIED)
    text = re.sub(r"\s+", lambda space: "\n" if "\n" in space[0] else " ", text)
    text = _CHINESE_NUMBER.sub(_chinese_number, text.replace("零下", "负").replace("零上", ""))
    text = _ENGLISH_NUMBER.sub(_english_number, text)
    if text.count("- ") == 1:  # one such dash is a sign; several are how the writer lays out a list
        text = re.sub(r"(?<=[温度:]) ?- (?=\d)", "-", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def language_of(text: str) -> Language:
    """The language with more words, a Chinese word being about two characters. Units and symbols do not count."""
    characters = len(re.findall(r"[\u4e00-\u9fff]", text))
    return "zh" if characters and characters >= 2 * len(re.findall(r"[A-Za-z][a-z]{2,}", text)) else "en"


def _chinese_number(match: re.Match[str]) -> str:
    whole, fraction = match[1], match[2] or ""
    if len(whole) == 1 and not fraction and not _CHINESE_UNIT.match(match.string, match.end()):
        return match[0]  # part of a word, such as 三相 or 一般
    total = digits = 0
    for character in whole:
        if character in _PLACES:
            total, digits = total + (digits % 10 or 1) * _PLACES[character], 0
        else:
            digits = digits * 10 + _DIGITS[character]
    if whole[-2:-1] in ("百", "千"):  # 一百一 is 110
        digits *= _PLACES[whole[-2]] // 10
    return f"{total + digits}.{''.join(str(_DIGITS[digit]) for digit in fraction)}".removesuffix(".")


def _english_number(match: re.Match[str]) -> str:
    total = 0
    for word in re.split("[ -]", match[1]):
        total = (total or 1) * 100 if word == "hundred" else total + _WORDS.get(word, 0)
    if total < 10 and not _ENGLISH_UNIT.match(match.string, match.end()):
        return match[0]  # "one lug", "three phases"
    return f"{total}.{_WORDS[match[2]]}" if match[2] else str(total)
