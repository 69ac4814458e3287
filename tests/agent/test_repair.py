"""The check on guessed parameters, and the offline repair."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fluidgraph_plugins.agent.choosing import configured_model
from tests.agent.support import EXAMPLE, call, calls, conversation, outcome, say
from tests.support import EXAMPLES

SOUND = EXAMPLE.read_text("utf-8")
MARK = next(line for line in SOUND.splitlines(keepends=True) if line.startswith("min_pressure"))
LACKING = SOUND.replace(MARK, "", 1)
LOW_MARK = SOUND.replace(MARK, 'min_pressure = "123 kPa"\n', 1)


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "net.toml").write_text(text, "utf-8")
        return tmp_path / "net.toml"

    return write


def repair(server, path, toml, words="Repair it.", **arguments):
    server.script = [calls(call("analyze_scenario", toml=toml, **arguments)), say("Done.")]
    return outcome("--network", path, words)


@pytest.mark.parametrize(
    "toml",
    [LOW_MARK, SOUND, f"{LACKING}\n[defaults.load]\n{MARK}", f"{LACKING}\nset.L1.{MARK}"],
    ids=["invented", "copied from a neighbour", "as a default", "in a scenario"],
)
def test_a_min_pressure_that_nobody_gave_is_stopped_and_asked_for(server, file, toml):
    result = repair(server, file(LACKING), toml)
    assert server.codes() == ["guessed_parameter"]
    assert "Please give" in result["answer"]
    assert "min_pressure" in result["answer"]


def test_a_guess_is_stopped_as_an_argument_too(server, file):
    repair(server, file(LACKING), LACKING, min_pressure="140 kPa")
    assert server.codes() == ["guessed_parameter"]


@pytest.mark.parametrize(("key", "codes"), [("min_pressure", ["guessed_parameter"]), ("required_flow", [])])
def test_a_what_if_may_suppose_a_value_but_no_pass_mark(server, key, codes):
    repair(server, EXAMPLE, SOUND, "What if L1 draws more?", set={"L1": {key: 0.004}})
    assert server.codes() == codes


def test_a_sign_is_not_mended_by_guess(server, file):
    repair(server, file(SOUND.replace("diameter = ", "diameter = -", 1).replace('-"', '"-')), SOUND)
    assert server.codes() == ["guessed_parameter"]


def test_a_pasted_network_lends_no_number_to_its_other_rows(server):
    server.script = [calls(call("parse_network", toml=SOUND)), say("Done.")]
    outcome("--text", f"Repair this:\n{LACKING}")
    assert server.codes() == ["guessed_parameter"]


@pytest.mark.parametrize(
    "words",
    [
        "L1 needs 1.23 bar.",
        "L1的最低压力是123千帕",
        "min_pressure = 123000",
        "123 kPa",
        "use 123000",
        "l1 and L2 need 123 kPa",
        "123 kPa for L2 and L1",
        "L1 needs a pressure of 123 kPa",
        "The pressure must be at least 123 kPa",
    ],
)
def test_the_users_value_is_taken(server, file, words):
    assert repair(server, file(LACKING), LOW_MARK, words)["answer"] == "Done."
    assert server.codes() == []


@pytest.mark.parametrize(
    "words",
    [
        "L2 needs 123 kPa.",
        "P1 gives 123 kPa",
        "The pump gives 123 kPa",
        "It is ticket 123000",
        "L1 is 123000 m3/s",
        "L1 resistance 123000",
        "L2的最低压力是123千帕",
    ],
)
def test_a_number_that_was_said_of_something_else_is_not_taken(server, file, words):
    repair(server, file(LACKING), LOW_MARK, words)
    assert server.codes() == ["guessed_parameter"]


@pytest.mark.parametrize(
    "words", ["Use a placeholder for what is missing.", "You may assume a typical value.", "可以用占位值"]
)
def test_with_leave_a_guess_is_marked_whatever_the_model_says(server, file, words):
    result = repair(server, file(LACKING), LOW_MARK, words)
    assert server.codes() == []
    assert "L1.min_pressure = 123 kPa" in result["answer"]
    assert result["findings"]["placeholders"] == ["L1.min_pressure = 123 kPa"]


@pytest.mark.parametrize("words", ["Do not use a placeholder.", "No placeholders!", "不要用占位值", "Assume V1 fails."])
def test_these_words_are_no_leave(server, file, words):
    repair(server, file(LACKING), LOW_MARK, words)
    assert server.codes() == ["guessed_parameter"]


def test_a_yes_to_the_offer_is_leave_and_the_mark_stays_on_later_answers(server, file, tmp_path):
    guess, later = calls(call("parse_network", toml=LOW_MARK)), calls(call("analyze_scenario"))
    server.script = [guess, say("What is it?"), guess, say("Done."), later, say("Served.")]
    talk = conversation(tmp_path, file(LACKING), model=configured_model(tmp_path))
    answers = [talk.ask(words).answer for words in ("Repair it.", "yes", "Is L1 served?")]
    assert ["Placeholder, not a measured value" in answer for answer in answers] == [False, True, True]


SLIPS = [
    ('to = "J1"', 'to = "J11"'),
    ("diameter", "diamter"),
    ('"junction"', '"juncton"'),
    ('["V1"]', '"V1"'),
    ('id = "L1"', "id = “L1”"),
    ('id = "L1"', "id = L1"),
    ('["V1"]', "[“V1”]"),
    ("[[scenarios]]", "[[scenario]]"),
]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [*SLIPS, ('id = "PipeB"', 'id = "PipeA"'), ("[[pipes]]", "[[pipe]]"), ("[[pipes]]", "[[pipes]")],
)
def test_an_honest_repair_passes(server, file, right, wrong):
    assert right in SOUND
    repair(server, file(SOUND.replace(right, wrong, 1)), SOUND)
    assert server.codes() == []


@pytest.mark.parametrize(("right", "wrong"), SLIPS)
def test_offline_a_slip_is_mended_in_a_copy(file, right, wrong):
    path = file(text := SOUND.replace(right, wrong, 1))
    answer = outcome("--network", path, "Fix the file. How is L2 in v1_failure?")["answer"]
    assert "Mended" in answer
    assert "371.65 kPa" in answer
    assert path.read_text("utf-8") == text


def test_offline_an_endpoint_that_could_be_either_node_is_asked_about(file):
    answer = outcome("--network", file(SOUND.replace('to = "L1"', 'to = "L3"')), "Fix it")["answer"]
    assert "Mended" not in answer
    assert "'L3'" in answer


@pytest.mark.parametrize(
    "reply", ["360 kPa", "L1 min_pressure = 360000", "the minimum pressure is 3.6 bar", "L1的最低压力是360千帕"]
)
def test_offline_a_missing_value_is_asked_for_and_the_question_then_answered(file, tmp_path, reply):
    talk = conversation(tmp_path, file(LACKING))
    assert "'L1' has no min_pressure" in talk.ask("Is L1 served in normal?").answer
    assert talk.ask(reply).findings["results"][-1]["status"] == "LOW_PRESSURE"


def test_offline_another_loads_value_is_not_borrowed(file, tmp_path):
    answer = conversation(tmp_path, file(LACKING)).ask("L2 min_pressure is 250 kPa").answer
    assert "'L1' has no min_pressure" in answer


def test_offline_the_broken_example_is_mended_step_by_step(tmp_path):
    talk = conversation(tmp_path, EXAMPLES / "broken.toml")
    talk.ask("How is L2 in v1_failure?")
    talk.ask("P1 pressure is 400 kPa, L1 min_pressure = 300 kPa, L2 min_pressure = 300 kPa and L2 min_flow 1 L/s")
    assert "371.65 kPa" in talk.ask("PipeA resistance 7e9; id = PipeB").answer


@settings(max_examples=40)
@given(st.integers(0, len(SOUND)), st.integers(0, 9), st.text('[]{}"=,.\n 1ex', max_size=3))
def test_offline_no_damage_to_a_pasted_network_breaks_the_planner(start, length, noise):
    result = conversation(EXAMPLES).ask(f"Analyse:\n{SOUND[:start]}{noise}{SOUND[start + length :]}")
    assert result.status == "answered"
    assert "unexpected" not in result.answer
    assert "Neither the file" not in result.answer
