"""The note reader on model-labelled notes."""

import json
from pathlib import Path

import pytest

from fluidgraph_plugins.domains.heat.notes import read_note
from tests.heat.support import assess, converse


def labelled(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [pytest.param(json.loads(line), id=f"line{number}") for number, line in enumerate(lines, 1)]


@pytest.mark.parametrize("note", labelled("notes.jsonl"))
def test_a_note_gets_its_grade_and_materials(note):
    verdict, materials = assess(note["text"])
    assert (verdict.level, materials) == (note["defect_level"], note["materials"])
    assert (verdict.question is None) == (note["defect_level"] is not None)
    if "rise_c" in note:
        assert float(verdict.readings.rise) == note["rise_c"]


@pytest.mark.parametrize(
    ("name", "needless"), [("hard_notes.jsonl", 53), ("indirect_notes.jsonl", 56), ("field_notes.jsonl", 2)]
)
def test_no_note_is_misgraded_and_needless_questions_are_few(name, needless):
    notes = [each.values[0] for each in labelled(name)]
    found = [(note, assess(note["text"])[0].level) for note in notes]
    assert [note["text"] for note, level in found if level not in (note["defect_level"], None)] == []
    assert sum(level is None and not note["question_is_right"] for note, level in found) <= needless


@pytest.mark.parametrize("note", labelled("reference_notes.jsonl"))
def test_the_findings_of_a_reference_note(note, tmp_path):
    outcome = converse(tmp_path).ask(note["text"])
    expected = {key: value for key, value in note.items() if key not in ("text", "live_work_forbidden")}
    assert outcome.status == "answered"
    assert {key: outcome.findings[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("10kV 母排，环温25℃，ΔT=30K", "zh"),
        ("城东变电站 lug: ambient 25C, surface 53C", "en"),
        ("沿海站 disconnector 发热，环境温度25℃", "zh"),
        ("25/53", "en"),
    ],
)
def test_the_language_is_that_of_most_words(text, language):
    assert read_note(text).language == language


METHODS = {
    "outage": [
        *(
            "需停电处理",
            "严禁带电作业",
            "不具备带电作业条件",
            "不得带电紧固",
            "必须先隔离并接地",
            "可带电处理，但建议停电",
        ),
        *("The repair requires an outage.", "Cannot be worked live.", "No live work.", "Live working is prohibited."),
        *("It must be isolated and earthed.", "Do not work on it while energised."),
    ],
    "unclear": [
        *(
            "上次停电后复测",
            "待转检修后再处理",
            "运行中严禁靠近",
            "若天气允许，可带电处理",
            "可带电处理？",
            "可带电处理，但未获批准",
        ),
        *(
            "验电挂地线后方可作业",
            "带电作业风险大",
            "以下做法一律禁止，带电作业",
            "拉开电源再紧固",
            "不能在运行状态下处理",
        ),
        *("必须结合停电处理", "不能结合停电处理", "检修班不得靠近"),
        *("请先把开关拉掉再紧", "需要解列后处理", "Pull the fuses before work.", "Trip the breaker first."),
        *("Lock out and tag out first.", "Dead working only.", "Live work? Ask the engineer.", "Switch it off first."),
        *("If dry, can be done live.", "Live work is out of the question.", "Hands off until the permit is issued."),
    ],
    "live": ["可带电维护", "建议带电处理，无需停电", "可不停电处理", "Can be repaired live.", "Live work requested."],
    "unstated": [
        *("结合停电处理", "建议结合下次停电检修", "请检修班安排消缺", "请变电检修一班结合停电消缺"),
        "无需停电",
        "不需要停电处理",
        "No outage required.",
        "隔离开关带电检测",
        "Isolator by the dead-end tower.",
    ],
}


@pytest.mark.parametrize(("text", "method"), [(text, method) for method in METHODS for text in METHODS[method]])
def test_the_method_of_work(text, method):
    assert read_note(f"10 kV, 25 °C, 72 °C. {text}").method == method


def test_no_restriction_on_the_work_skips_approval():
    lines = (Path(__file__).parent / "restrictions.txt").read_text("utf-8").splitlines()
    notes = [line if "72" in line else f"10 kV clamp 72 °C, ambient 25 °C. {line}" for line in lines]
    assert [note for note in notes if not read_note(note).bars_live_work] == []


@pytest.mark.parametrize("remark", ["Zorch a frob.", "The breaker zorches.", "噌噌那个咕噜", "Frob it at 72 °C."])
@pytest.mark.parametrize("request_", ["", "Can be repaired live."])
def test_a_remark_in_unknown_words_waits_for_approval(request_, remark):
    assert read_note(f"Lug 72 °C, ambient 25 °C. {request_} {remark}").method == "unclear"


def test_few_ordinary_notes_wait_for_approval():
    notes = [each.values[0] for each in labelled("field_notes.jsonl")]
    assert sum(read_note(note["text"]).bars_live_work for note in notes if not note["question_is_right"]) <= 7


@pytest.mark.parametrize(
    ("text", "voltage", "material"),
    [
        ("1号主变10kV侧铜铝过渡线夹52℃；2号主变110kV侧线夹98℃；环温22℃。", "110 kV", "SGIET-100"),
        ("沿海220kV东山变电站：10kV侧线夹98℃，110kV侧刀闸52℃，环温22℃", "10 kV", "SGIET-300"),
        ("1000kV线夹40℃，35kV刀闸90℃，环温20℃", "35 kV", "SGIET-100"),
        ("1000kV变电站，110kV线夹40℃，35kV刀闸90℃，环温20℃", "35 kV", "SGIET-200"),
        ("环温20℃。110kV刀闸，铜铝过渡，测得50℃。10kV母排，测得90℃。", "10 kV", "SGIET-100"),
        ("110kV铜铝过渡线夹A相52℃，B相线夹98℃，环温20℃", "110 kV", "SGIET-300"),
        ("10kV铜铝过渡线夹测温：1号50℃，2号90℃，环温20℃", "10 kV", "SGIET-300"),
        ("Ambient 20 °C. 98 °C on the 11 kV lug, 50 °C on the 132 kV bimetallic clamp.", "11 kV", "SGIET-100"),
        ("Clamp 50 °C (132 kV), lug 98 °C (11 kV), ambient 20 °C", "11 kV", "SGIET-100"),
        ("220 kV Northfield substation, 33 kV clamp 72 °C, ambient 20 °C", "33 kV", "SGIET-100"),
    ],
)
def test_the_voltage_and_the_metals_are_those_of_the_hottest_joint(text, voltage, material):
    assert (read_note(text).site.voltage, assess(text)[1]) == (voltage, [material])


@pytest.mark.parametrize(
    "text",
    [
        "A相52℃，B相温升60K以上，环温25℃",
        "Phase A 52 °C, phase B rise over 60 K, ambient 25 °C",
        "In a coastal environment it reads 79 °C, ambient 20 °C",
    ],
)
def test_a_reading_in_roundabout_words_needs_no_question(text):
    assert assess(text)[0].level == "serious"


@pytest.mark.parametrize("form", ["Ambient 20 °C, lug 35 °C, {} {} °C.", "环温20℃，线夹35℃，{}{}℃。"])
@pytest.mark.parametrize("word", ["it frobbed", "lug zorched", "plus", "+", "蹿了", "线夹又噌", "升了", "多出"])
@pytest.mark.parametrize("step", [30, 45])
def test_an_unknown_word_never_hides_a_step(form, word, step):
    assert assess(form.format(word, step))[0].level in ("serious", None)
