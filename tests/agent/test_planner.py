"""The fluid domain's offline planner."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agent.support import EXAMPLE, conversation
from tests.support import EXAMPLES

TOWN = EXAMPLES / "town.inp"
SHARED_IDS = """
[JUNCTIONS]
1 0 1
2 0 1
[RESERVOIRS]
9 40
[PIPES]
1 9 1 100 100 120
2 1 2 100 100 120
[OPTIONS]
UNITS LPS
"""


def ask(text, file=EXAMPLE):
    result = conversation(EXAMPLES, file).ask(text)
    assert result.status == "answered"
    return result


def last_call(result):
    call = [exchange.call for step in result.steps for exchange in step.exchanges][-1]
    return call.tool, {key: value for key, value in call.arguments.items() if value != "base" and key != "limit"}


WHY_L1 = "explain_load", {"load_id": "L1", "scenario_id": "v1_failure"}
V2_FAILS = "analyze_scenario", {"fail": ["V2"]}
COMPARE = "compare_scenarios", {"scenarios": ["normal", "v1_failure"]}
SWEEP = "sweep_failures", {"order": 1}
FLOW = "analyze_scenario", {"fail": ["V1"], "ids": ["MainPipe"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Why does L1 fail in v1_failure?", WHY_L1),
        ("in the v1 failure scenario, what's wrong with l1", WHY_L1),
        ("v1_failure场景下Ｌ１为什么失效？", WHY_L1),
        ("Why does L1 fail?", WHY_L1),
        ("Run v1_failure", ("analyze_scenario", {"scenario_id": "v1_failure"})),
        ("Is everything served?", ("analyze_scenario", {})),
        ("What happens if V2 fails?", V2_FAILS),
        ("Shut valve V2: who loses water?", V2_FAILS),
        ("what if V2 isn't working", V2_FAILS),
        ("关闭V2后哪些负载断水", V2_FAILS),
        ("如果V1和V2都坏了会怎样", ("analyze_scenario", {"fail": ["V1", "V2"]})),
        ("Suppose V1, V2 and P1 are out of service", ("analyze_scenario", {"fail": ["V1", "V2", "P1"]})),
        ("what if the main pipe bursts", ("analyze_scenario", {"fail": ["MainPipe"]})),
        ("what if the pump trips", ("analyze_scenario", {"fail": ["P1"]})),
        ("Does losing V1 affect L2?", ("explain_load", {"load_id": "L2", "fail": ["V1"]})),
        ("What is the pressure loss in MainPipe if V1 is closed?", FLOW),
        ("If V1 fails what is the flow in MainPipe?", FLOW),
        ("V1故障时MainPipe的流量是多少", FLOW),
        ("Is V1 closed?", ("analyze_scenario", {"ids": ["V1"]})),
        ("Compare normal and v1_failure", COMPARE),
        ("normal和v1_failure有什么区别", COMPARE),
        ("How does L2 change when V1 fails?", ("compare_scenarios", {"fail": ["V1"], "ids": ["L2"]})),
        ("What are the 3 worst failures?", SWEEP),
        ("Which pipe is most critical?", SWEEP),
        ("哪个元件最关键？", SWEEP),
        ("How much does L2 gain when V1 fails?", ("compare_scenarios", {"fail": ["V1"], "ids": ["L2"]})),
        ("Which loads are low?", ("analyze_scenario", {})),
        ("V1 fails and we reopen V2", ("analyze_scenario", {"fail": ["V1"], "open": ["V2"]})),
        ("关闭V1打开V2", ("analyze_scenario", {"fail": ["V1"], "open": ["V2"]})),
        ("Is L1 served in v1_failure if V1 is opened?", ("explain_load", WHY_L1[1] | {"open": ["V1"]})),
        ("Which valves do I close to repair PipeA?", ("sweep_segments", {"element": "PipeA"})),
        ("Turn V1 off and turn V2 on", ("analyze_scenario", {"fail": ["V1"], "open": ["V2"]})),
        ("Which valve is the most critical?", ("sweep_failures", {"order": 1, "elements": ["V1", "V2"]})),
        ("哪些阀门故障会导致L1断水", ("assess_reliability", {"load_id": "L1", "order": 1})),
        ("Shut V1 down and open V2", ("analyze_scenario", {"fail": ["V1"], "open": ["V2"]})),
        ("Simulate a burst on V2", V2_FAILS),
        ("Which load has the lowest pressure?", ("explain_load", {"load_id": "L1"})),
        ("Is the plant N+1?", ("assess_reliability", {"order": 1})),
        ("L1满足N+1吗", ("assess_reliability", {"load_id": "L1", "order": 1})),
        ("Run an N-2 study", ("sweep_failures", {"order": 2})),
        ("Which failures cut off L1?", ("assess_reliability", {"load_id": "L1", "order": 1})),
        ("Analyse all scenarios", ("analyze_all_scenarios", {})),
        ("分析所有场景", ("analyze_all_scenarios", {})),
        ("How can I restore L1 in v1_failure?", ("suggest_remedies", WHY_L1[1])),
        ("Write a report on v1_failure", ("render_report", {"scenario_id": "v1_failure"})),
    ],
)
def test_the_words_choose_the_tool(text, expected):
    assert last_call(ask(text)) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tell me a joke", "does not understand"),
        ("Is L9 served?", "no element or scenario 'L9'"),
        ("Why does L1 fail in v9_failure?", "Did you mean 'v1_failure'?"),
        ("Is L1 served if demand doubles?", "can only suppose"),
        ("What is L1's pressure with P1 at 300 kPa?", "can only suppose"),
        ("Is L1 served if the big valve fails?", "can only suppose"),
        ("Is L1 served if gizmo fails?", "can only suppose"),
        ("What if V1 doesn't fail but V2 does?", "can only suppose"),
        ("What if V1 fails open?", "can only suppose"),
        ("First V1 fails, then V2. What is the pressure at L2?", "can only suppose"),
        ("Which pipes supply L1?", "does not understand"),
        ("Can L1 be supplied from V2?", "can only suppose"),
        ("Run normal and v1_failure together", "can only suppose"),
        ("V1 fails, V2 too", "can only suppose"),
        ("What if L1 fails?", "can only suppose"),
        ("Close the valve. Is L1 served?", "can only suppose"),
        ("V1没坏，L1有水吗", "只能假设"),
        ("What if V1 is half closed?", "does not know: half"),
        ("What is the chlorine level at L1?", "does not know: chlorine"),
        ("L1需求翻倍会怎样", "需求翻倍"),
        ("Which load has the lowest pressure margin?", "does not understand"),
        ("Which pipe has the highest velocity?", "does not know: highest"),
        ("Which valve has the lowest pressure drop?", "does not understand"),
        ("Which pump fails?", "does not understand"),
        ("Is L1 served in a failure?", "does not understand"),
        ("Don't close V1. Is L1 served?", "does not understand"),
        ("Report on the 3 worst failures", "does not understand"),
        ("Is L1 served at 4 L/s?", "does not understand"),
        ("Which load is the worst in v1_failure?", "does not understand"),
    ],
)
def test_it_says_what_it_cannot_do_instead_of_answering_another_question(text, words):
    result = ask(text)
    assert words in result.answer
    assert last_call(result)[0] == "parse_network"


@pytest.mark.parametrize("text", ["What if V1 or V2 fails?", "Compare V1 failing with V2 failing", "V1或V2坏了会怎样"])
def test_alternatives_are_not_failed_together(text):
    calls = [exchange.call for step in ask(text).steps for exchange in step.exchanges]
    assert [call.arguments["fail"] for call in calls[1:]] == [["V1"], ["V2"]]


NIGHT = {"start": "10:00pm", "duration": "8 h"}


@pytest.mark.parametrize(
    ("text", "expected", "words"),
    [
        (
            "Simulate a failure of HarbourMain from 10pm for 8 h",
            ("simulate_outage", NIGHT | {"fail": ["HarbourMain"]}),
            "FishMarket: UNREACHABLE",
        ),
        ("May I shut HillMain at 10pm for 8 h?", ("isolate_link", NIGHT | {"link": "HillMain"}), "H5"),
        (
            "Fire flow at Hospital with a residual of 14 m",
            ("fire_flow", {"residual": "14 m", "nodes": ["Hospital"]}),
            "Hospital: available flow",
        ),
        ("What is the fire flow?", ("parse_network", {"path": str(TOWN)}), "What residual pressure"),
    ],
)
def test_plain_patterns_reach_the_studies(text, expected, words):
    result = ask(text, TOWN)
    assert (last_call(result), words in result.answer) == (expected, True)


def test_only_the_running_pumps_are_ranked_as_pumps():
    arguments = last_call(ask("Which pump is most critical?", EXAMPLES / "plant.toml"))[1]
    assert arguments["elements"] == ["Booster1", "PumpA", "PumpB"]


def test_answers_hold_the_solvers_figures_and_null_is_not_zero():
    answer = ask("Compare normal and v1_failure").answer
    assert "L1: NORMAL → UNREACHABLE; pressure 350.4 kPa → no value (null)" in answer
    assert "355.65 kPa → 371.65 kPa; change +16 kPa" in answer
    assert "minimum flow is 1 L/s" in ask("What is the minimum flow at L2?").answer
    assert ask("Where is the pressure lowest?").answer.splitlines()[1] == "- L1: pressure 350.4 kPa."


def test_ids_may_be_anything(tmp_path):
    text = (
        EXAMPLE.read_text("utf-8")
        .replace("v1_failure", "冬季")
        .replace('"L1"', '"医院"')
        .replace('"V2"', '"Gate #2 (old)"')
    )
    (path := tmp_path / "net.toml").write_text(text, "utf-8")
    assert ask("冬季医院为什么没水", path).findings["results"][-1]["isolation_point"] == "V1"
    assert last_call(ask("Is L2 fine if gate #2 (old) is shut?", path))[1]["fail"] == ["Gate #2 (old)"]


@pytest.mark.parametrize(
    "text", ["Is junction 2 supplied if pipe 2 bursts?", "Does 2 get water if 2 fails?", "2号管故障时节点2有水吗"]
)
def test_a_node_and_a_link_may_share_an_id(tmp_path, text):
    (path := tmp_path / "net.inp").write_text(SHARED_IDS)
    result = ask(text, path)
    assert last_call(result) == ("explain_load", {"load_id": "2", "fail": ["link:2"]})
    assert result.findings["results"][-1]["status"] == "UNREACHABLE"


def test_a_pass_mark_comes_from_the_question(tmp_path):
    (path := tmp_path / "net.inp").write_text(SHARED_IDS)
    asked = ("Is node 2 served?", "Is node 2 served with a minimum of 30 m?", "节点2的压力是否低于500千帕")
    assert [ask(text, path).findings["results"][-1]["status"] for text in asked] == [
        "UNRATED",
        "NORMAL",
        "LOW_PRESSURE",
    ]


@pytest.mark.parametrize("when", ["at peak", "at 7:00", "at 7 am", "早上7点"])
def test_a_time_comes_from_the_question(when):
    assert "7:00" in ask(f"Is the hospital served {when}?", TOWN).answer


def test_a_follow_up_keeps_the_case():
    talk = conversation(EXAMPLES, EXAMPLE)
    talk.ask("Is L1 served if V1 fails?")
    assert "371.65 kPa" in talk.ask("And L2?").answer


PIECES = ["L1", "V1", "J1", "P1", "v1_failure", "if", "fails", "compare", "worst", "why", "report", "all scenarios"]
PIECES += ["top 0", "25:99", "min", "0 kPa", "故障", "时", ",", "?", "fix", "two pipes", "x.toml", "lowest pressure"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=7))
def test_any_words_get_a_grounded_answer(pieces):
    assert "unexpected" not in ask(" ".join(pieces)).answer


@pytest.mark.parametrize("text", ["Tell me a joke", "What if 1000 bursts?", "Is node 11999 served?", "List the loads"])
def test_counts_and_numeric_ids_of_a_large_network_pass_the_grounding_check(tmp_path, text):
    ids = range(1000, 3000)
    junctions, pipes = (
        "\n".join(row.format(id, id - 1) for id in ids) for row in ("{0} 0 0.001", "{0} {1} {0} 1 100 120")
    )
    (path := tmp_path / "long.inp").write_text(
        f"[RESERVOIRS]\n999 40\n[JUNCTIONS]\n{junctions}\n[PIPES]\n{pipes}\n[OPTIONS]\nUNITS LPS"
    )
    assert "cannot be used" not in ask(text, path).answer
