"""What the rules say, and that one cause gives one finding. Each rule's own example is run by the catalogue's test."""

import math
import pickle
import re

import pytest

from fluidgraph_core import Engine, default_engine, load, load_text
from fluidgraph_core.checks import section_of
from fluidgraph_core.testing import STARTER, codes, over_starter
from fluidgraph_plugins.audit import audit
from tests.audit.support import FAST, brief, edited, findings, named, report, write
from tests.support import EXAMPLES, NETWORKS, needs_shared

RULES = {c.name: c for kind, _plugin, c in default_engine().registry.checks() if c.group and kind != "result_checkers"}
DAILY = edited(FAST, "[OPTIONS]", "[PATTERNS]\nday 0.5 0.5 1 0.5\n[TIMES]\nPattern Timestep 6\n[OPTIONS]\nPattern day")


def example(code, title="Example"):
    return section_of(RULES[code].docs, title).removeprefix("```inp\n").removesuffix("```")


def test_a_finding_has_its_line_its_figure_its_limit_and_its_hours():
    east, west = findings(DAILY)
    assert brief([east]) == [("high_velocity", "east")]
    assert (west.line, west.source_line) == (12, "west B D 10 110 130")
    assert west.context == {
        "value": pytest.approx(0.04 / (math.pi / 4 * 0.11**2), rel=1e-5),
        "limit": 3.0,
        "elements": ["west"],
        "first_time": 12 * 3600,
        "duration": 6 * 3600,
    }
    assert "4.21 m/s; the limit is 3 m/s. It is first so at 12:00, and for 6 h in all." in west.message


@pytest.mark.parametrize("code", sorted(RULES))
def test_each_rule_names_its_elements_and_line_and_offers_no_value(code):
    found = [each for each in findings(example(code), rules={code: {}}) if each.code == code]
    assert found
    assert all(each.line and each.context["elements"] and not re.search(r"\d", each.suggestion) for each in found)


@pytest.mark.parametrize(
    ("code", "culprit"),
    [
        ("narrow_pipe", "2"),
        ("elevation_outlier", "B"),
        ("unusual_demand", "C"),
        ("absurd_pump_speed", "P"),
        ("wrong_way", "V"),
        ("volume_curve_swapped", "T"),
    ],
)
def test_a_mistake_is_not_also_reported_as_its_symptoms(code, culprit):
    [found] = [each for each in findings(example(code)) if each.code != "no_steady_state"]
    assert brief([found]) == [(code, culprit)]
    assert found.context["symptoms"]


def test_a_rule_that_the_project_has_set_is_never_taken_for_a_symptom():
    found = findings(example("narrow_pipe"), rules={"high_velocity": {"severity": "error"}})
    assert [(each.code, each.severity) for each in found] == [("high_velocity", "error"), ("narrow_pipe", "warning")]


def test_a_zone_at_high_pressure_is_one_finding_with_the_worst_first():
    assert brief(findings(example("high_pressure"))) == [("high_pressure", "A", "C", "B")]


def test_a_matter_of_taste_is_off_until_it_is_selected():
    text = example("dead_end_too_long")
    assert findings(text) == []
    for choice in ({"select": ["dead_end_too_long"]}, {"select": ["drawing"]}, {"rules": {"dead_end_too_long": {}}}):
        assert brief(findings(text, **choice)) == [("dead_end_too_long", "C")]
    engine = Engine(select=["dead_end_too_long"])
    assert codes(audit(engine.load_text(text, "inp"), engine=engine).findings) == ["dead_end_too_long"]


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("contradictory_controls", "[OPTIONS]", "LINK P CLOSED IF NODE T BELOW 0.5\n[OPTIONS]"),
        ("contradictory_controls", "[OPTIONS]", "LINK P 1.1 IF NODE T BELOW 1\n[OPTIONS]"),
        ("bypassed_device", " CLOSED", " CV"),
        ("pump_never_used", "[CURVES]", "Q R A HEAD lift\n[STATUS]\nQ CLOSED\n[CURVES]"),
    ],
)
def test_what_is_sound_design_is_left_alone(code, old, new):
    assert code not in codes(findings(edited(example(code, "Fix"), old, new)))


@pytest.mark.parametrize(
    ("code", "commands"),
    [
        ("contradictory_controls", "[CONTROLS]\nLINK P OPEN AT TIME 3\nLINK P CLOSED AT TIME 3"),
        (
            "contradictory_controls",
            "[RULES]\nRULE a\nIF TANK T LEVEL ABOVE 4\nTHEN PUMP P STATUS IS CLOSED\n"
            "RULE b\nIF TANK T LEVEL ABOVE 4\nTHEN PUMP P STATUS IS OPEN",
        ),
        ("control_never_acts", "[RULES]\nRULE a\nIF TANK T LEVEL ABOVE 64\nTHEN PUMP P STATUS IS CLOSED"),
        ("absurd_pump_speed", "[RULES]\nRULE a\nIF TANK T LEVEL BELOW 2\nTHEN PUMP P SETTING IS 1450"),
    ],
)
def test_timed_controls_and_rules_are_read_too(code, commands):
    text = edited(example("pump_never_used", "Fix"), "[OPTIONS]", f"{commands}\n[OPTIONS]")
    [found] = [each for each in findings(text) if each.code == code]
    assert (found.context["elements"][0], found.source_line in commands) == ("P", True)


def test_a_file_with_errors_still_gets_the_findings_on_its_model(model):
    write(
        model,
        edited(
            example("elevation_outlier"), "[OPTIONS]", "[TANKS]\nT 60 9 0 6 10 0\n[PIPES]\n4 C T 9 150 120\n[OPTIONS]"
        ),
    )
    data = report(model)
    assert named(data) == [("invalid_tank_levels", "T"), ("elevation_outlier", "B")]
    assert (data["ok"], data["files"][0]["run_until"]) == (False, None)


def test_a_gate_on_running_fails_where_the_model_cannot_be_solved():
    text = over_starter('network.solver = "tree"\nvalves = [{ id = "V2", from = "J1", to = "L1", resistance = 5e8 }]')
    assert [(each.code, each.severity) for each in findings(text, "toml")] == [("no_steady_state", "warning")]
    gated = findings(text, "toml", rules={"high_velocity": {"severity": "error"}})
    assert [(each.code, each.severity) for each in gated] == [("no_steady_state", "error")]


def test_what_is_only_proposed_is_not_audited():
    twin = 'pipes = [{ id = "New", from = "P1", to = "L1", resistance = 1e9, diameter = "1 mm", proposed = %s }]'
    assert findings(over_starter(twin % "true"), "toml") == []
    assert codes(findings(over_starter(twin % "false"), "toml")) == ["narrow_pipe"]


def test_a_network_without_its_file_is_audited_as_it_stands():
    network = load_text(FAST, "inp")
    assert brief(audit(pickle.loads(pickle.dumps(network))).findings) == brief(audit(network).findings)
    assert brief(audit(network.changed({network.find("east"): {"diameter": 0.2}})).findings) == [
        ("high_velocity", "west")
    ]


@pytest.mark.parametrize("name", ["example.toml", "plant.toml", "data_hall.toml"])
def test_the_sound_examples_have_no_findings(name):
    assert audit(load(EXAMPLES / name)).findings == []
    assert findings(STARTER, "toml") == []


def test_an_empty_tank_explains_the_loads_that_go_dry_with_it():
    [found] = audit(load(EXAMPLES / "fire_ring.toml")).findings
    assert (found.code, found.context["first_time"] // 60) == ("tank_empties", 134)
    assert {"code": "cut_off_load", "elements": ["Hydrant1", "Hydrant2"]} in found.context["symptoms"]
    assert "cut off load (Hydrant1, Hydrant2)" in found.message


@needs_shared
def test_the_first_findings_on_a_faulty_public_model_name_its_cause():
    first, second, *_others = audit(load(NETWORKS / "hard" / "ky13.inp")).findings
    assert brief([first, second]) == [("absurd_pump_speed", "~@Pump-2"), ("absurd_pump_speed", "~@Pump-1")]
