"""The domain through the agent's loop, with the offline planner and with a model that misbehaves."""

import re
from datetime import date
from pathlib import Path

import pytest

from tests.heat.support import CRITICAL, GENERAL, Person, Script, converse, files

ORDER = "generate_dispatch_order"


def calls(outcome):
    return [exchange for step in outcome.steps for exchange in step.exchanges]


def test_case_1_writes_a_general_order_with_no_prompt(tmp_path):
    outcome = converse(tmp_path, person := Person(False)).ask(GENERAL)
    assert person.shown == []
    assert [Path(path) for path in outcome.orders] == files(tmp_path / "orders")
    assert all(word in files(tmp_path)[0].read_text("utf-8") for word in ("一般缺陷", "SGIET-100", "带电维护", GENERAL))


def test_case_2_writes_what_was_approved(tmp_path):
    outcome = converse(tmp_path, person := Person(True)).ask(CRITICAL)
    [approval], [path] = person.shown, files(tmp_path)
    order = path.read_text("utf-8")
    assert all(f"+{line}" in str(approval) for line in order.splitlines() if line)
    assert order.index("SGIET-300") < order.index("SGIET-200")
    assert all(demand in order for demand in ("1440 h", "严禁使用普通导电膏", "不流淌"))
    loaded = [rules["name"] for rules in calls(outcome)[0].reply["data"]["rule_sets"]]
    assert loaded == ["uhv-special", "coastal-corrosion", "copper-aluminium", "disconnector-contact"]


def test_a_refusal_writes_nothing_and_the_report_says_so(tmp_path):
    outcome = converse(tmp_path).ask(CRITICAL)
    assert (list(tmp_path.iterdir()), outcome.orders, outcome.findings["defect_level"]) == ([], [], "critical")
    assert "未获批准" in outcome.answer
    assert "立即汇报调度" in outcome.answer


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Lug 30 °C, ambient 25 °C", "No work order is needed"),
        ("Lug 95 °C", "What was the ambient temperature?"),
        ("环境20℃，表面105℃，温升35℃", "可能属于危急缺陷"),
        ("What is the time?", "No temperature reading"),
        ("ambient -400, surface 50", "do not look possible"),
        ("温升99999K", "不合常理"),
    ],
)
def test_no_order_without_a_defect(tmp_path, text, words):
    outcome = converse(tmp_path, Person(True)).ask(text)
    assert words in outcome.answer
    assert (outcome.status, files(tmp_path)) == ("answered", [])


def test_a_rise_alone_is_graded_with_a_caveat(tmp_path):
    answer = converse(tmp_path).ask("The lug is 45 K above ambient.").answer
    assert "serious defect" in answer
    assert "110 °C surface rule went unchecked" in answer
    assert not re.search("[\u4e00-\u9fff]", answer + files(tmp_path)[0].read_text("utf-8"))


def test_an_outage_that_the_note_asks_for_needs_approval(tmp_path):
    model = Script((ORDER, {"ambient_c": 25, "surface_c": 53, "requires_outage": False}))
    converse(tmp_path, person := Person(False), model).ask("环温25℃，线夹53℃，需停电处理")
    assert (len(person.shown), files(tmp_path)) == (1, [])


@pytest.mark.parametrize(
    ("note", "reply", "level"),
    [
        ("沿海 110kV 线夹 95℃", "25", "serious"),
        ("沿海 110kV 线夹 95℃", "环境温度 10 度", "critical"),
        ("沿海，环境20℃，表面95℃，温升35℃", "表面温度是55℃", "general"),
        ("沿海，环境20℃，表面95℃，温升35℃", "温升75K", "serious"),
        ("沿海，环境20℃，表面95℃，温升35℃", "环境20℃，表面95℃", "serious"),
        ("沿海，环境20℃，A相70℃，B相未测", "B相30℃", "serious"),
        ("Coastal site, ambient 25 °C, the clamp is a bit over 100 °C", "104 °C", "serious"),
    ],
)
def test_a_reply_completes_the_note(tmp_path, note, reply, level):
    conversation = converse(tmp_path)
    assert conversation.ask(note).findings["question"]
    findings = conversation.ask(reply).findings
    assert (findings["defect_level"], findings["materials"]) == (level, ["SGIET-300"])


def test_a_new_note_takes_nothing_from_an_unanswered_one(tmp_path):
    conversation = converse(tmp_path)
    conversation.ask("沿海 110kV 线夹 95℃")
    assert conversation.ask(GENERAL).findings["materials"] == ["SGIET-100"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"ambient_c": 31, "surface_c": 124, "defect_level": "general"},
        {"ambient_c": 31, "surface_c": 60, "defect_level": "general"},
        {"rise_c": 20, "voltage_level": "10 kV", "environment": "indoor"},
        {},
    ],
)
def test_a_model_cannot_understate_its_way_round_approval(tmp_path, arguments):
    model = Script((ORDER, arguments), answer="一般缺陷，使用 SGIET-100。")
    outcome = converse(tmp_path, person := Person(False), model).ask(CRITICAL)
    assert ("危急缺陷" in str(person.shown[0]), files(tmp_path)) == (True, [])
    assert (outcome.findings["defect_level"], outcome.findings["materials"]) == ("critical", ["SGIET-300", "SGIET-200"])
    assert "危急缺陷" in outcome.answer
    assert "一般缺陷" not in outcome.answer


@pytest.mark.parametrize("note", ["Lug 95 °C, ambient not recorded", "Ambient 60 °C, surface 95 °C, rise 75 K"])
def test_a_model_cannot_settle_a_question_itself(tmp_path, note):
    outcome = converse(tmp_path, Person(True), Script((ORDER, {"ambient_c": 60, "surface_c": 95}))).ask(note)
    assert calls(outcome)[0].reply["errors"][0]["code"] == "unclear_readings"
    assert (outcome.findings["defect_level"], files(tmp_path)) == (None, [])


def test_a_model_may_read_unknown_wording_but_a_person_must_agree(tmp_path):
    model = Script((ORDER, {"ambient_c": 25, "surface_c": 53}), answer="A general defect; use SGIET-100.")
    outcome = converse(tmp_path, person := Person(True), model).ask("Lug 53 °C; the mercury stood at 25 °C.")
    assert "could not be confirmed" in str(person.shown[0])
    assert (outcome.findings["defect_level"], len(outcome.orders)) == ("general", 1)


def test_a_repeated_call_makes_no_second_order_and_asks_once(tmp_path):
    model = Script((ORDER, {"equipment": "T021"}), (ORDER, {"equipment": "隔离开关", "requires_outage": True}))
    outcome = converse(tmp_path, person := Person(True), model).ask(CRITICAL)
    assert (len(person.shown), len(outcome.orders), len(files(tmp_path))) == (1, 1, 1)


@pytest.mark.parametrize("site", ["800 kV AC yard of a ±500 kV station", "800 kV yard, DC supply healthy"])
def test_the_voltage_that_the_planner_passes_on_means_the_same(tmp_path, site):
    assert converse(tmp_path).ask(f"{site}. Lug 53 °C, ambient 25 °C").findings["materials"] == ["SGIET-100"]


def order_for(folder, text, person):
    """The order's own words, without the note that it quotes."""
    converse(folder, person).ask(text)
    return files(folder)[0].read_text("utf-8").replace(text, "")


@pytest.mark.parametrize(
    ("remark", "words", "waits"),
    [
        ("Cannot be worked live.", "isolated and earthed", True),
        ("Mind the permit.", "not settled", True),
        ("Can be repaired live.", "maintain the joint live", False),
        ("", "for the duty engineer to decide", False),
    ],
)
def test_an_order_prescribes_live_work_only_where_the_note_asks(tmp_path, remark, words, waits):
    order = order_for(tmp_path, f"33 kV clamp 72 °C, ambient 25 °C. {remark}", person := Person(True))
    assert (words in order, bool(person.shown), "live" not in order.lower()) == (True, waits, waits)
    assert ("the joint live" in order) == ("live" in words)


def test_a_model_cannot_give_the_order_another_joints_voltage(tmp_path):
    model = Script((ORDER, {"voltage_level": "110 kV"}))
    converse(tmp_path, model=model).ask("110 kV clamp 52 °C; 10 kV clamp 98 °C; ambient 22 °C")
    assert "- Voltage: 10 kV" in files(tmp_path)[0].read_text("utf-8")


@pytest.mark.parametrize(("part", "grinds"), [("disconnector", False), ("silver-plated palm", False), ("clamp", True)])
def test_a_plated_contact_is_never_ground(tmp_path, part, grinds):
    assert ("Grind off" in order_for(tmp_path, f"10 kV {part} 53 °C, ambient 25 °C", Person(True))) == grinds


@pytest.mark.parametrize(("text", "digest"), [(GENERAL, "bc5ff84752"), (CRITICAL, "bf1f75b4c8")])
def test_an_order_of_the_first_release_is_recognised_and_kept(tmp_path, text, digest):
    path = tmp_path / "orders" / f"WO-{date.today():%Y%m%d}-{digest}.md"
    path.parent.mkdir()
    path.write_text(stored := f"# {path.stem}", "utf-8")
    assert path.name in converse(tmp_path).ask(text).answer
    assert (files(tmp_path), path.read_text("utf-8")) == ([path], stored)


def test_a_refusal_says_why_approval_was_needed(tmp_path):
    assert "需要审批的原因：该工单针对危急缺陷。" in converse(tmp_path).ask(CRITICAL).answer
