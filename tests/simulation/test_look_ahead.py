import json

import pytest
from pytest import approx

from fluidgraph_core import Engine, InputError, Scenario, Solver, analyze, default_engine, hookimpl, load, load_text
from fluidgraph_plugins.explanation import explain, result_from_json
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.simulation.support import CASES, HOUR, TOWER, command, tower
from tests.support import NETWORKS, needs_shared

MARK = ("--min-pressure", "20 m")


def tank_level(result):
    return next(node.head - node.elevation for node in result.nodes if node.node_id == "T")


def test_an_instant_has_the_tanks_and_pumps_that_the_run_has_reached():
    result = analyze(tower(at="3:00"))
    assert tank_level(result) == approx(tank_level(simulate(tower()).at("3:00")))
    assert (tank_level(result) < 2.2, next(link.state for link in result.links if link.link_id == "U")) == (
        True,
        "open",
    )


def test_what_a_scenario_sets_has_held_since_the_start():
    thirsty = Scenario(id="thirsty", set={"C": {"demand": 0.02}})
    assert tank_level(analyze(tower(at="1:00"), thirsty)) == approx(3 - 0.72)


def test_the_outlook_is_given_only_when_asked_for_and_survives_saving():
    assert analyze(tower(), fail=["U"]).outlook is analyze(tower(), look_ahead=True).outlook is None
    result = analyze(tower(), fail=["U"], look_ahead=True)
    assert (result.loads[0].status, result.outlook.loads, result.outlook.draining_tanks) == ("NORMAL", ("C",), ("T",))
    assert result.to_dict()["outlook"]["first_harm"] == approx(30_000, abs=1)
    assert result_from_json(result.render("json")).outlook == result.outlook


@pytest.mark.parametrize("arguments", [["analyze"], ["analyze", "--all"], ["explain", "C"], ["compare"]])
def test_commands_lead_with_later_harm_and_fail_strict(arguments):
    outcome = command(arguments[0], TOWER, *arguments[1:], *MARK, "--fail", "U", "--strict")
    assert (outcome.exit_code, "Harm comes later" in outcome.stdout.splitlines()[1]) == (3, True)


def test_a_tank_that_drains_but_lasts_is_named_and_passes_strict():
    outcome = command("analyze", TOWER, *MARK, "--fail", "U", "--set", "C.demand=3 L/s", "--strict")
    assert (outcome.exit_code, "The outage drains these tanks: T." in outcome.stdout) == (0, True)


def test_a_solver_that_knows_only_instants_still_analyses_but_cannot_rule_out_later_harm():
    class Plugin:
        @hookimpl
        def fluidgraph_solvers(self):
            return [Solver("mine", default_engine().registry.get("solvers", "looped").solve)]

    result = Engine([Plugin()]).analyze(tower(), fail=["U"], solver="mine", look_ahead=True)
    assert (result.loads[0].status, result.outlook.supported) == ("NORMAL", False)
    assert "not known to be harmless" in " ".join(result.render().split())


def test_tools_look_ahead():
    toolbox = Workspace(default_engine(), [CASES]).toolbox()
    outlook = toolbox.call("analyze_scenario", {"path": str(TOWER), "fail": ["U"]})["data"]["outlook"]
    assert (outlook["loads"], outlook["summary"].startswith("Harm comes later")) == (["C"], True)
    assert toolbox.call("explain_load", {"load_id": "C"})["data"]["explanation"].startswith("Harm comes later")


def test_failed_since_one_time_and_seen_at_another():
    outcome = command("analyze", TOWER, *MARK, "--fail", "U", "--from", "11pm", "--at", "1pm", "--format", "json")
    seen = json.loads(outcome.stdout)
    assert (seen["time"], seen["outlook"]["since"], seen["loads"][0]["status"]) == (37 * HOUR, 23 * HOUR, "UNREACHABLE")
    assert analyze(tower(), fail=["U"], start="1:00").time == HOUR
    with pytest.raises(InputError, match="after the time"):
        analyze(tower(at="1:00"), fail=["U"], start="2:00")


@needs_shared
def test_net3_without_link_179_runs_dry():
    outcome = command(
        "analyze", NETWORKS / "net3.inp", "--min-pressure", "14 m", "--fail", "link:179", "--format", "json", "--strict"
    )
    seen = json.loads(outcome.stdout)
    assert (outcome.exit_code, {each["status"] for each in seen["loads"]}) == (3, {"NORMAL"})
    assert (len(seen["outlook"]["loads"]) > 20, seen["outlook"]["draining_tanks"]) == (True, ["1", "2"])


@needs_shared
def test_the_peak_is_that_of_the_run():
    peak = load(NETWORKS / "net3.inp", at="peak")
    reached = simulate(load(NETWORKS / "net3.inp"), until=peak.at + HOUR).at(peak.at)
    assert [node.head for node in analyze(peak).nodes] == approx([node.head for node in reached.nodes], abs=0.005)


@pytest.mark.parametrize("at", [(), ("--at", "0:00"), ("--at", "3:00")])
def test_a_link_that_is_set_to_closed_is_followed_from_time_zero(at):
    outcome = command("analyze", TOWER, *MARK, "--set", "P2.state=closed", *at, "--strict", "--format", "json")
    result = json.loads(outcome.stdout)
    assert (outcome.exit_code, result["loads"][0]["status"], result["links"][0]["state"]) == (3, "NORMAL", "closed")
    assert result["outlook"]["first_harm"] == approx(30_000, abs=1)


def test_harm_that_came_and_went_is_still_told():
    text = TOWER.read_text().replace("[CONTROLS]", "[CONTROLS]\nLINK P4 OPEN AT TIME 9")
    text = text.replace("[PUMPS]", "P4 S C 100 200 120 0 CLOSED\n[PUMPS]").replace("R 5", "R 5\nS 42")
    result = analyze(load_text(text, "inp", min_pressure="20 m", at="10:00"), fail=["U"], start=0, look_ahead=True)
    assert (result.loads[0].status, "has done harm already, from 8:20" in result.render()) == ("NORMAL", True)


def test_explaining_a_load_that_draws_only_later_says_when_to_look():
    text = TOWER.read_text().replace("C 10 10", "C 10 10 Late\n[PATTERNS]\nLate 0 0 1")
    with pytest.raises(InputError) as refusal:
        explain(analyze(load_text(text, "inp"), fail=["P3"], look_ahead=True), "C")
    assert "--from 0:00 --at 2:00" in refusal.value.errors[0].suggestion
