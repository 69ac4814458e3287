"""Rules and times, from an .inp file and from TOML."""

import pytest

from fluidgraph_core import Scenario, load_text
from fluidgraph_core.model import Action, Premise, Rule, Times, situation_of
from fluidgraph_core.testing import codes, diagnose, over_starter
from tests.readers.support import EVERYTHING, VILLAGE, errors_of, under_caret

RULE = "[RULES]\nRULE r\nIF {}\nTHEN PIPE 3 STATUS IS CLOSED\n"


def test_a_rule_is_read_whole():
    assert load_text(EVERYTHING, "inp").rules == (
        Rule(
            id="night",
            when=(
                Premise(attribute="clock_time", relation=">=", value=22 * 3600.0),
                Premise(node="tower", attribute="level", relation="<", value=2.0, tolerance=0.001, alternative=True),
                Premise(link="prv", attribute="status", relation="<>", state="active"),
            ),
            then=(Action(link="fcv", setting=0.0025), Action(link="3", state="open")),
            otherwise=(Action(link="lift", state="closed"),),
            priority=2.0,
        ),
    )


@pytest.mark.parametrize(
    ("premise", "attribute", "value", "tolerance"),
    [
        ("NODE a GRADE > 100", "head", 30.48, 0.0003048),
        ("JUNC a PRESSURE > 10", "pressure", 68983.8, 6.89838),
        ("SYSTEM DEMAND > 448.831", "demand", 0.028317, 6.30906e-8),
        ("PUMP lift FLOW > 448.831", "flow", 0.028317, 6.30906e-8),
        ("PUMP lift SETTING > 0.9", "setting", 0.9, 0.001),
        ("VALVE prv SETTING > 10", "setting", 68983.8, 6.89838),
        ("TANK tower DRAINTIME < 1.5", "drain_time", 5400, 0.001),
        ("SYSTEM TIME = 4:05", "time", 14700, 0),
        ("SYSTEM CLOCKTIME = 12:10 AM", "clock_time", 600, 0),
        ("SYSTEM CLOCKTIME >= 24:00", "clock_time", 86400, 0),
    ],
)
def test_a_premise_is_in_the_files_units(premise, attribute, value, tolerance):
    [read] = load_text(EVERYTHING.replace("LPS", "GPM") + RULE.format(premise), "inp").rules[1].when
    assert (read.attribute, [read.value, read.tolerance]) == (attribute, pytest.approx([value, tolerance], rel=1e-5))


def test_a_disabled_rule_is_dropped():
    assert len(load_text(EVERYTHING + RULE.format("SYSTEM TIME > 1") + "DISABLED", "inp").rules) == 1


@pytest.mark.parametrize(
    ("sound", "broken", "code", "pointed_at", "advice"),
    [
        ("CLOCKTIME >= 10 PM", "CLOCKTIME >= 14:00 PM", "syntax_error", "14:00 PM", "at most 12"),
        ("CLOCKTIME >= 10 PM", "CLOCKTIME => 10 PM", "syntax_error", "=>", ">="),
        ("TANK tower LEVEL", "TANK towr LEVEL", "unknown_reference", "towr", "'tower'"),
        ("TANK tower LEVEL", "TANK tower FLOW", "syntax_error", "FLOW", "LEVEL"),
        ("TANK tower LEVEL", "NODE a FILLTIME", "invalid_rule", "OR NODE", "Only a tank"),
        ("LEVEL BELOW 2", "LEVEL BELOW 2 ft", "invalid_rule", "ft", "[OPTIONS]"),
        ("STATUS NOT ACTIVE", "STATUS > ACTIVE", "invalid_rule", "AND VALVE", "<>"),
        ("IF SYSTEM", "WHEN SYSTEM", "invalid_rule", "WHEN", "IF"),
        (" RULE night\n", "", "invalid_rule", "IF", "RULE"),
        (" PRIORITY 2", " PRIORITY 2\n RULE empty", "invalid_rule", "RULE empty", "THEN"),
        ("SETTING IS 2.5", "SETTING 2.5", "invalid_rule", "THEN", "SETTING IS"),
        ("SETTING IS 2.5", "SETTING IS -2.5", "invalid_numeric_range", "-2.5", "0 or greater"),
        ("AND PIPE 3", "AND PIPE 2", "syntax_error", "2", "CV"),
        ("DURATION 2 DAYS", "DURATION long", "syntax_error", "long", "6:30"),
    ],
)
def test_a_mistake_in_an_epanet_rule_gives_one_located_error(sound, broken, code, pointed_at, advice):
    [error] = errors_of(load_text, EVERYTHING.replace(sound, broken), "inp")
    assert (error.code, under_caret(error)[: len(pointed_at)]) == (code, pointed_at)
    assert advice in error.suggestion


def toml_rule(premise, action='link = "V1", state = "closed"'):
    return over_starter(f'rules = [{{ id = "r", when = [{{ {premise} }}], then = [{{ {action} }}] }}]')


def test_a_premise_in_toml_takes_the_units_of_its_attribute():
    [rule] = load_text(toml_rule('node = "J1", attribute = "pressure", relation = "<", value = "2 bar"')).rules
    assert rule.when == (Premise(node="J1", attribute="pressure", relation="<", value=2e5),)
    [rule] = load_text(toml_rule('attribute = "clock_time", relation = "<", value = "6:30"')).rules
    assert rule.when[0].value == 23400


@pytest.mark.parametrize(
    ("premise", "code"),
    [
        ('node = "J1", attribute = "pressure", relation = "<", value = "2 L/s"', "wrong_unit"),
        ('node = "J1", attribute = "presure", relation = "<", value = "2 bar"', "invalid_choice"),
        ('node = "J9", attribute = "head", relation = "<", value = 2', "unknown_reference"),
        ('node = "J1", attribute = "head", value = 2', "missing_key"),
        ('node = "J1", attribute = "head", relation = "<"', "invalid_rule"),
        ('node = "J1", attribute = "time", relation = "<", value = 2', "invalid_rule"),
        ('link = "Main", attribute = "setting", relation = "<", value = 2', "invalid_rule"),
        ('attribute = "time", relation = "<", value = 2, or = true', "invalid_rule"),
    ],
)
def test_a_mistake_in_a_toml_rule_gives_one_located_error(premise, code):
    [error] = errors_of(load_text, toml_rule(premise))
    assert (error.code, error.location[:20]) == (code, "[[rules]][0].when[0]")
    assert error.line


@pytest.mark.parametrize(
    ("rows", "times"),
    [
        ("DURATION 0\nHYDRAULIC TIMESTEP 0\nRULE TIMESTEP 0\nREPORT START 2", Times(duration=0.0)),
        ("Report Timestep 0\nPattern Timestep 2", Times(duration=0.0, pattern_step=7200.0, report_step=7200.0)),
        ("DURATION 1 DAY\nHYDR TIME 15 MIN\nRULE TIME 0:01", Times(duration=86400.0, hydraulic_step=900, rule_step=60)),
    ],
)
def test_times(rows, times):
    assert load_text(f"{VILLAGE}[TIMES]\n{rows}", "inp").times == times


def test_what_a_scenario_says_of_a_link_no_rule_undoes():
    scenario = Scenario(id="s", opened=("lift",), set={"fcv": {"setting": 0.001}})
    [rule] = situation_of(load_text(EVERYTHING, "inp"), scenario).network.rules
    assert (rule.then, rule.otherwise) == ((Action(link="3", state="open"),), ())


def test_a_file_converted_without_its_rules_warns_though_not_applied_is_ignored():
    text = over_starter('network = { unapplied = ["RULE 1"], ignore = ["not_applied"] }')
    assert codes(diagnose(text)) == ["missing_rules"]
