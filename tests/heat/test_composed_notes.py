"""Notes put together at random from clauses of known meaning, and text that is no note at all."""

import random
from decimal import Decimal

import pytest

from fluidgraph_plugins.domains.heat.notes import LONGEST_NOTE
from tests.heat.support import assess

CHINESE = {
    "ambient": ["环境温度{}℃", "环温{}度", "气温：{}摄氏度", "室温 {} °C", "环境温度约为{}℃", "当时气温{}度"],
    "surface": ["表面温度{}℃", "热点{}度", "线夹温度达{}℃", "B相{}℃", "红外测得{}度", "接头实测 {} °C", "触头最高{}℃"],
    "rise": ["温升{}K", "温升{}℃", "高于环境温度{}度", "ΔT={}℃", "比环温高{}度"],
    "other": [
        *("110kV青河线117号塔", "湿度85%", "风速3m/s", "负荷电流312A", "2025年7月15日", "天气晴", "非沿海", "负荷正常"),
        *("相间温差12K", "允许温度130℃", "额定电流1250A", "2#主变", "发射率0.9", "上次测温125℃", "油温115℃"),
    ],
    "separator": ["，", "；", "。", " ", "\n", "、"],
}
ENGLISH = {
    "ambient": ["ambient {}°C", "air temperature was {} C", "{} °C ambient", "Ambient: {} degrees", "amb {}C"],
    "surface": ["surface {}°C", "the lug reads {} C", "{} °C on the clamp", "hot spot at {} degrees", "phase B {}C"],
    "rise": ["rise {} K", "{}°C above ambient", "ΔT = {} °C", "a rise of {} degrees", "{} K rise"],
    "other": [
        *("132 kV bay 114", "humidity 85%", "wind 3 m/s", "load 312 A", "2025-07-15", "not coastal", "tower 120"),
        *("12 K between phases", "limit 130°C", "rated 1250 A", "emissivity 0.9", "last month 125°C", "oil 115°C"),
    ],
    "separator": [", ", "; ", ". ", "\n"],
}


def grade(surface, rise):
    if rise >= 80 or surface >= 110:
        return "critical"
    return "serious" if rise >= 40 else "general" if rise >= 15 else "none"


def compose(words, chance):
    ambient = Decimal(chance.randrange(-300, 450)) / 10
    rise = Decimal(chance.choice(["3", "14.9", "15", "39.9", "40", "79.9", "80", "95"]))
    values = {"ambient": ambient, "surface": ambient + rise, "rise": rise}
    clauses = [
        chance.choice(words[role]).format(values[role]) for role in chance.sample(list(values), chance.randint(2, 3))
    ]
    clauses += chance.sample(words["other"], chance.randint(0, 4))
    chance.shuffle(clauses)
    return chance.choice(words["separator"]).join(clauses), grade(ambient + rise, rise)


@pytest.mark.parametrize("words", [CHINESE, ENGLISH], ids=["zh", "en"])
def test_a_composed_note_is_never_misgraded_and_seldom_asked_about(words):
    chance = random.Random(5)
    notes = [compose(words, chance) for _ in range(1500)]
    graded = [(text, level, assess(text)[0].level) for text, level in notes]
    assert [(text, found) for text, level, found in graded if found not in (level, None)] == []
    assert sum(found is None for _, _, found in graded) <= len(notes) // 100


@pytest.mark.parametrize(
    ("words", "remarks"),
    [
        (CHINESE, ["那边那个{}度", "另一处{}", "绕组引出线{}℃", "去年换的那只{}℃", "若干处{}℃"]),
        (
            ENGLISH,
            ["the gizmo {}°C", "the far one was {}", "water pump starter {}C", "feeder {}C", "the last {}°C"],
        ),
    ],
    ids=["zh", "en"],
)
def test_a_hot_number_in_unknown_words_is_never_passed_over(words, remarks):
    chance = random.Random(6)
    notes = [f"{compose(words, chance)[0]}; {chance.choice(remarks).format(140)}" for _ in range(300)]
    assert [text for text in notes if assess(text)[0].level not in ("critical", None)] == []


def test_any_jumble_gets_a_grade_or_a_question():
    chance = random.Random(8)
    clauses = [clause.format(95) for words in (CHINESE, ENGLISH) for group in words.values() for clause in group]
    odd = [
        "\0",
        "\ud800",
        "٣",
        "½",
        "1e999",
        "9" * 40,
        "零下",
        "一百",
        "点",
        "±",
        "-",
        "/",
        "(",
        ")",
        "from ",
        "比",
        "{}",
    ]
    for _ in range(3000):
        cuts = [chance.choice(clauses + odd)[chance.randrange(3) :] for _ in range(chance.randrange(12))]
        verdict, materials = assess("".join(cuts))
        assert (verdict.level is None) != (verdict.question is None)
        assert materials


@pytest.mark.parametrize(
    "unit", ["1", "1,", "1/", "一", " ", "no ", "铜", "25℃ ambient ", "表面9℃;", "1kV沿海", "(", "b "]
)
def test_repetition_up_to_the_limit_is_read(unit):
    """Work that grew faster than the text would make this hang."""
    ending = "。本次表面温度120℃"
    assert assess(unit * ((LONGEST_NOTE - len(ending)) // len(unit)) + ending)[0].readings.problem != "too_long"


def test_a_note_past_the_limit_is_refused_whole():
    verdict, _ = assess("ambient 20°C, surface 30°C. " + "x" * LONGEST_NOTE)
    assert verdict.level is None
    assert str(LONGEST_NOTE) in verdict.question
