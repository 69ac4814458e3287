"""The present state, timed actions and bursts."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from fluidgraph_core import InputError, RenderOptions, Scenario, analyze, load
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.outages import Cases, Happening, events_of
from fluidgraph_plugins.reliability import fire_flow, isolate, sweep
from fluidgraph_plugins.simulation import simulate
from tests.solvers.stepped_epanet import stepped_levels
from tests.support import EXAMPLES, NETWORKS, needs_shared
from tests.tools.support import Model, data

CASES = Path(__file__).parent / "cases"
HOUR, LOW = 3600, {"T": {"level": "1 m"}}
OUTAGE = {"fail": ["Main"], "start": "2pm", "duration": "8h"}
TYPED = ["--fail", "Main", "--from", "2pm", "--for", "8h"]


@pytest.fixture(scope="module")
def tie():
    """Half a metre of a tank of 100 m² lasts C, at 10 L/s, for 5,000 s."""
    return load(CASES / "tie.inp", min_pressure="20 m")


def command(name, *words, file=CASES / "tie.inp"):
    done = CliRunner().invoke(main, [name, str(file), "--min-pressure", "20 m", *map(str, words), "--format", "json"])
    return json.loads(done.stdout)


def codes(error):
    return {each.code for each in error.value.diagnostics}


def test_a_run_starts_from_the_present_level(tie):
    run = simulate(tie, **OUTAGE, now=LOW)
    assert (run.first_dry, run.undelivered_volume) == approx((5000, 238), rel=1e-3)
    assert (run.now, run.assumed_tanks) == ({"T": {"level": 1.0}}, [])


@pytest.mark.parametrize("table", ["tank,level (m)\nT,1\n", "Node;Level (cm)\nt;100,0\n", "id,level,status\nT,1 m,\n"])
def test_a_table_and_a_set_level_mean_the_same(table, tmp_path):
    (path := tmp_path / "levels.csv").write_text(table)
    for words in (["--now", path], ["--set", "T.level=1 m"], ["--now", "T.level=1 m"]):
        assert command("simulate", *TYPED, *words)["undelivered_volume"] == approx(238, rel=1e-3)


def test_a_tool_takes_the_present_state_either_way():
    model, asked = Model(CASES), OUTAGE | {"min_pressure": "20 m", "path": str(CASES / "tie.inp")}
    for given_so in ({"now": LOW}, {"set": LOW}):
        assert data(model.simulate_outage(**asked, **given_so))["first_dry"] == approx(5000, abs=1)


def test_a_scenarios_level_stays_that_of_time_zero(tie):
    assert simulate(tie, Scenario(id="low", set=LOW), **OUTAGE).first_harm is None  # it has refilled by 2pm


def test_a_table_of_data_cannot_give_a_later_level(tmp_path):
    (path := tmp_path / "levels.csv").write_text("node,level (m)\nT,1\n")
    (error,) = command("simulate", *TYPED, "--data", path)["errors"]
    assert "--now" in error["suggestion"]


def test_every_study_starts_from_it(tie):
    outage = {"start": "2pm", "duration": "8h", "now": LOW}
    case = sweep(tie, elements=["Main"], **outage).cases[0]
    assert (case.start, case.undelivered_volume) == approx((14 * HOUR, 238), rel=1e-3)
    assert isolate(tie, "Main", **outage).first_harm == approx(5000, abs=1)
    seen = analyze(load(CASES / "tie.inp", min_pressure="20 m", at="2pm"), fail=["Main"], now=LOW, look_ahead=True)
    assert seen.outlook.first_harm == approx(5000, abs=1)
    assert seen.loads[0].pressure == approx(31 * 9806.65, rel=0.01)
    typed = command("analyze", "--fail", "Main", "--at", "2pm", "--set", "T.level=1 m")
    assert typed["outlook"]["first_harm"] == approx(5000, abs=1)


def test_an_instants_study_sees_it():
    network = load(CASES / "tie.inp", min_pressure="20 m", at="2pm")
    case = sweep(network, elements=["Main"], now=LOW).cases[0]
    assert case.storage_hours == approx(5000 / HOUR, rel=1e-3)
    full, low = (fire_flow(network, residual="20 m", nodes=["C"], now=now).hydrants[0] for now in (None, LOW))
    assert low.available_flow < 0.9 * full.available_flow


def test_controls_go_on_from_what_is_found():
    town = load(EXAMPLES / "town.inp")
    run = simulate(town, start="3am", now={"Duty": {"state": "closed"}, "Tower": {"level": "1 m"}})
    at_three = [(event.element, event.state, event.cause) for event in run.events if event.time == 3 * HOUR]
    assert {("Duty", "closed", "now"), ("Duty", "open", "control")} <= set(at_three)


def test_what_the_present_state_does_by_itself_is_said_first(tie):
    result = sweep(tie, start="2pm", now={"Out": {"state": "closed"}}, elements=["Feed"])
    assert result.to_dict()["harmed_as_given"] == ["C"]
    assert result.render().splitlines()[1].startswith("By itself, the present state harms")
    assert not result.passes


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"now": LOW}, "invalid_time"),
        ({"now": {"T": {"level": "7 m"}}, "start": "2pm"}, "invalid_tank_levels"),
        ({"now": {"Tx": {"level": "1 m"}}, "start": "2pm"}, "unknown_target"),
        ({"now": {"Main": {"diameter": "1 m"}}, "start": "2pm"}, "unknown_key"),
        ({"now": ["T.level=1 m", "T.level=2 m"], "start": "2pm"}, "contradictory_scenario"),
        ({"now": {"T": 1}, "start": "2pm"}, "wrong_type"),
        (OUTAGE | {"actions": ["+1h open Main"]}, "invalid_action"),
        (OUTAGE | {"actions": ["+1h open Tie", "3pm close Tie"]}, "invalid_action"),
        (OUTAGE | {"actions": ["+1h fail Tie", "+2h open Tie"]}, "invalid_action"),
        (OUTAGE | {"actions": ["+1h restore Tie"]}, "invalid_action"),
        (OUTAGE | {"actions": ["+90h open Tie"]}, "invalid_action"),
        (OUTAGE | {"actions": ["open Tie"]}, "invalid_action"),
        (OUTAGE | {"actions": ["+1h set Tie.diameter=1 m"]}, "invalid_action"),
        (OUTAGE | {"actions": ["+1h open Tye"]}, "unknown_target"),
        (OUTAGE | {"actions": ["soon open Tie"]}, "invalid_time"),
        ({"burst": "Out"}, "invalid_burst"),
        ({"hole": "50 mm"}, "invalid_burst"),
        ({"burst": "Main", "hole": "50 mm"}, "invalid_burst"),
        ({"burst": "Out", "hole": "50 mm", "fail": ["Out"]}, "invalid_burst"),
        ({"burst": "Out", "hole": "50 mm", "shut_after": "5h", "duration": "4h"}, "invalid_time"),
    ],
)
def test_what_cannot_be_meant_is_refused(tie, options, code):
    with pytest.raises(InputError) as error:
        simulate(tie, **options)
    assert code in codes(error)


@pytest.mark.parametrize("action", ["+2h open Tie", "4pm open Tie", "16:00 OPEN  Tie", "day 1, 4pm start Tie"])
def test_an_action_holds_from_its_time(tie, action):
    run = simulate(tie, **OUTAGE, now=LOW, actions=[action])
    assert (run.loads[0].hours_dry * HOUR, run.undelivered_volume) == approx((2200, 22), rel=1e-3)
    assert [(e.time, e.state) for e in run.events if e.element == "Tie"] == [
        (16 * HOUR, "open"),
        (22 * HOUR, "restored"),
    ]


def test_an_action_may_prepare_for_the_outage(tie):
    run = simulate(tie, **OUTAGE, actions=["1pm close Out"])
    assert (run.first_harm, run.loads[0].first_out, run.undelivered_volume) == approx((0, 13 * HOUR, 324))
    run = simulate(tie, **OUTAGE, now=LOW, actions=["1pm close Feed", "+1s restore Feed"])
    assert run.loads[0].first_harm == approx(5000, abs=1)


def test_actions_give_outages_with_hours_of_their_own(tie):
    run = simulate(tie, actions=["2am fail Out", "5am restore Out", "4am fail Feed"], until="10:00")
    assert [load.hours_out for load in run.loads] == [3, 6]
    assert not run.passes
    assert simulate(tie, fail=["Out"], duration="8h", actions=["+3h restore Out"]).loads[0].hours_out == 3


def test_an_action_sets_a_demand(tie):
    run = simulate(tie, **OUTAGE, now=LOW, actions=["+0min set C.demand=5 L/s"])
    assert run.first_dry == approx(10000, abs=1)


def test_a_sweeps_own_failure_outlasts_the_end_of_an_action(tie):
    actions = ["+1h close Out", "+2h restore Out"]
    cases = {case.failed[0]: case for case in sweep(tie, start=0, duration="8h", actions=actions).cases}
    assert (cases["Out"].undelivered_volume, cases["Main"].undelivered_volume) == approx((288, 36))


def test_a_scenario_holds_actions(tmp_path):
    (path := tmp_path / "plan.toml").write_text(
        f"[network]\nimport = {json.dumps(str(CASES / 'tie.inp'))}\n"
        '[[scenarios]]\nid = "tied"\nfailed = ["Out"]\nactions = ["+2h open Tie"]\n'
    )
    assert command("simulate", "-s", "tied", file=path)["undelivered_volume"] == approx(72)
    statuses = [
        command("analyze", "-s", "tied", "--at", at, file=path)["loads"][0]["status"] for at in ("1:00", "3:00")
    ]
    assert statuses == ["UNREACHABLE", "NORMAL"]
    assert command("sweep", "-s", "tied", "--at", "1:00", file=path)["errors"][0]["code"] == "invalid_action"
    done = CliRunner().invoke(main, ["convert", str(path), "-s", "tied", "-o", str(tmp_path / "out.inp")])
    assert (done.exit_code, "+2h open Tie" in " ".join(done.stderr.split())) == (1, True)


def test_fail_takes_commas():
    assert command("simulate", "--fail", "Main, Feed")["failed"] == ["Main", "Feed"]
    assert command("analyze", "--fail", "Main,Feed")["failed"] == ["Main", "Feed"]


def test_a_burst_loses_water_until_it_is_shut():
    network = load(CASES / "burst.inp", min_pressure="20 m")
    run = simulate(network, burst="Street", hole="50 mm", shut_after="1h", duration="4h")
    an_hour = 0.75 * math.pi / 4 * 0.05**2 * math.sqrt(2 * 9.80665 * 50) * HOUR
    assert (run.lost_volume, run.first_dry, run.undelivered_volume) == approx((an_hour, HOUR, 10.8), rel=1e-3)
    never_shut = simulate(network, burst="Street", hole="50 mm", duration="4h")
    assert (never_shut.lost_volume, never_shut.first_harm) == (approx(4 * an_hour, rel=1e-3), None)


def test_a_burst_is_shut_at_its_segments_valves():
    network = load(CASES / "burst.inp", min_pressure="20 m")
    run = simulate(network, burst="Trunk", hole="50 mm", shut_after="1h", duration="4h", valves=[("Trunk", "R")])
    assert {event.element for event in run.events if event.state == "failed"} == {"Trunk", "Street"}
    drawn = run.to_report(RenderOptions()).map().timeline.events
    assert {(each.element, each.state) for each in drawn if each.time == HOUR and each.state} == {
        ("Trunk", "failed"),
        ("Street", "closed"),
    }


def test_the_map_of_a_shutdown_has_only_what_is_worked_on_as_failed():
    run = simulate(load(EXAMPLES / "town.inp"), fail=["P22"], valves=EXAMPLES / "town_valves.csv", duration="2h")
    drawn = [each for each in run.to_report(RenderOptions()).map().timeline.events if each.time == run.start]
    assert [each.element for each in drawn if each.state == "failed"] == ["P22"]
    assert any(each.state == "closed" for each in drawn)


def test_a_burst_conserves_water(tie):
    run = simulate(tie, fail=["Main"], burst="Out", hole="30 mm", start=0, until="3:00")
    levels = run.tanks[0].levels
    assert 100 * (levels[0] - levels[-1]) == approx(run.lost_volume + 0.01 * 3 * HOUR, rel=1e-4)


@needs_shared
@pytest.mark.parametrize(("name", "tank", "link", "pipe"), [("net3", "1", "10", "177"), ("ctown", "T4", "PU9", "P297")])
def test_what_is_typed_agrees_with_epanet(name, tank, link, pipe):
    network = load(NETWORKS / f"{name}.inp")
    asked = {"start": "5:00", "duration": "6h", "until": "14:00", "demand": "fixed", "burst": pipe, "hole": "40 mm"}
    run = simulate(network, now={f"node:{tank}": {"level": "3 m"}}, actions=[f"+2h open {link}"], **asked)
    each = 0.75 * math.pi / 4 * 0.04**2 * math.sqrt(2 * 9.80665) / 2
    burst = network.links[network.graph.link_index[pipe]]
    events = [(0, Happening.LEAK, network.find(f"node:{end}"), each) for end in (burst.start, burst.end)]
    events += [(0, Happening.FOUND_LEVEL, network.find(f"node:{tank}"), 3.0)]
    events += [(2 * HOUR, Happening.OPEN, network.graph.link_index[link])]
    case = Cases.failing([[]], 5 * HOUR, 6 * HOUR, 9 * HOUR).adding(events_of(events))
    theirs = stepped_levels(NETWORKS / f"{name}.inp", network, case, [each.node_id for each in run.tanks])
    assert [each.levels[-1] for each in run.tanks] == approx(theirs[-1, 1:], abs=0.02)
    assert run.lost_volume > 100


WORDS = st.sampled_from(
    ["+", "2h", "3pm", "day 2", "open", "set", "fail", "restore", "Tie", "T", "C", ".", "=", "1e999"]
)


@settings(max_examples=150)
@given(st.lists(WORDS | st.sampled_from(["C.demand=", "Tie.speed=", "-1", " "]) | st.text(max_size=3), max_size=7))
def test_any_action_is_run_or_refused(tie, words):
    try:
        run = simulate(tie, actions=[" ".join(words)], until="6:00")
    except InputError as error:
        assert error.errors
    else:
        assert np.isfinite(run.undelivered_volume)
