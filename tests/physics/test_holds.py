"""Pumps that hold a pressure, against closed forms."""

import math

import numpy as np
import pytest
from pytest import approx

from fluidgraph_core import InputError, Scenario, analyze, load, load_data
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.writers import save
from tests.physics.support import WEIGHT, by_id, circuit, coil, doubts, judged_both_ways, link
from tests.simulation.support import command

CURVE = [[0.0, 30.0], [0.02, 26.0], [0.04, 14.0]]  # 30 − 10⁴·q²
MAIN = 1e8


def plant(pressure=8e4, pumps=2, **keys):
    holds = {"node": "Far", "against": "R", "pressure": pressure}
    return circuit(
        ["S", "Far"],
        inline_pumps=[link(f"P{k}", "R", "S", curve=CURVE, holds=holds, **keys) for k in range(pumps)],
        pipes=[link("Main", "S", "Far", resistance=MAIN, diameter=0.15)],
        exchangers=[coil("A", "Far", "R", 0.01, 8e4), coil("B", "Far", "R", 0.01, 8e4)],
    )


@pytest.mark.parametrize(("fail", "pumps", "flow"), [([], 2, 0.02), (["P1"], 1, 0.02), (["B"], 2, 0.01)])
def test_running_pumps_share_the_speed_that_holds_the_differential(fail, pumps, flow):
    links = by_id(result := analyze(load_data(plant()), fail=fail))
    speed = math.sqrt(((8e4 + MAIN * flow**2) / WEIGHT + 1e4 * (flow / pumps) ** 2) / 30)
    assert (links["A"].loss, links["Main"].flow) == approx((8e4, flow), rel=1e-6)
    assert [links[f"P{k}"].speed for k in range(pumps)] == approx([speed] * pumps, rel=1e-6)
    assert not links["P0"].at_speed_limit and not result.doubts


@pytest.mark.parametrize(("keys", "speed"), [({"max_speed": 0.5}, 0.5), ({"min_speed": 0.9}, 0.9)])
def test_at_its_limit_a_pump_runs_there_and_the_result_says_so(keys, speed):
    result = analyze(load_data(plant(pumps=1, **keys)))
    pump = by_id(result)["P0"]
    assert (pump.speed, pump.at_speed_limit) == (speed, True)
    assert pump.flow == approx(math.sqrt(30 * speed**2 / (1e4 + (MAIN + 8e4 / 0.02**2) / WEIGHT)))
    assert "At a limit of speed" in result.render()


def test_a_standby_holds_the_pressure_too_and_a_scenario_can_change_it():
    tables = plant()
    tables["inline_pumps"][1] |= {"state": "closed", "standby_for": ["P0"]}
    network = load_data(tables)
    assert by_id(analyze(network, fail=["P0"]))["A"].loss == approx(8e4)
    lower = Scenario(id="night", set={"P0": {"holds": {"node": "Far", "against": "R", "pressure": "50 kPa"}}})
    assert by_id(analyze(network, lower))["A"].loss == approx(5e4)


def test_two_holds_that_disturb_each_other_are_both_met():
    tables = plant(pumps=1)
    tables["nodes"] += [{"id": "T", "type": "junction"}]
    tables["inline_pumps"] += [link("Boost", "S", "T", curve=CURVE, holds={"node": "T", "pressure": 4.5e5})]
    tables["exchangers"] += [coil("C", "T", "Far", 0.004, 1.7e5)]
    result = analyze(load_data(tables))
    pressures = {node.node_id: node.pressure for node in result.nodes}
    assert (pressures["Far"], pressures["T"]) == approx((2.8e5, 4.5e5), abs=0.1)


def booster(**keys):
    return {
        "fluid": {"density": 1000.0},
        "patterns": [{"id": "day", "factors": [0.2, 1.0, 2.0, 3.5]}],
        "nodes": [
            {"id": "Lake", "type": "reservoir", "head": 20.0},
            {
                "id": "Town",
                "type": "junction",
                "elevation": 10.0,
                "demand": 0.01,
                "pattern": "day",
                "min_pressure": 1e5,
            },
        ],
        "inline_pumps": [link("P", "Lake", "Town", curve=CURVE, holds={"node": "Town", "pressure": 30 * WEIGHT})],
        **keys,
    }


def test_a_booster_holds_its_pressure_through_the_day_until_it_runs_out_of_speed():
    run = simulate(load_data(booster()), until=3 * 3600)
    np.testing.assert_allclose(run.trace.pressure[:, 1] / WEIGHT, [30, 30, 30, 40 - 1e4 * 0.035**2], atol=0.005)
    assert [each.context["speed"] for each in run.warnings if each.code == "pump_at_speed_limit"] == [1.0]
    assert by_id(run.at(3600))["P"].speed == approx(math.sqrt(21 / 30))


def test_a_pressure_control_sees_no_trial_speed():
    trip = {"link": "P", "state": "closed", "node": "Town", "pressure_above": 35 * WEIGHT}
    assert analyze(load_data(booster(controls=[trip]))).loads[0].pressure == approx(30 * WEIGHT)


def test_the_end_of_a_curve_moves_with_the_speed():
    tables = plant(pressure=1e4, pumps=1)
    tables["pipes"][0]["resistance"] = 1.0
    tables["exchangers"] = [coil("A", "Far", "R", 0.02, 1e4)]
    assert doubts(analyze(load_data(tables))) == {"beyond_curve": ("P0",)}


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({"holds": {"node": "Farr", "pressure": 1e5}}, "invalid_hold"),
        ({"holds": {"node": "Far", "against": "Far", "pressure": 1e5}}, "invalid_hold"),
        ({"holds": {"node": "R", "pressure": 1e5}}, "invalid_hold"),
        ({"holds": {"node": "Far", "presure": 1e5}}, "unknown_key"),
        ({"holds": {"node": "Far", "pressure": "3 L/s"}}, "wrong_unit"),
        ({"holds": "Far"}, "wrong_type"),
        ({"holds": None, "max_speed": 1.1}, "invalid_hold"),
        ({"min_speed": 1.2}, "invalid_hold"),
        ({"speed": 0.8}, "conflicting_keys"),
    ],
)
def test_a_hold_that_cannot_work_is_one_located_error(keys, code):
    tables = plant(pumps=1)
    tables["inline_pumps"][0] |= keys
    with pytest.raises(InputError) as refusal:
        load_data(tables)
    assert [(error.code, error.location[:19]) for error in refusal.value.errors] == [(code, "[[inline_pumps]][0]")]


def test_each_case_of_a_study_finds_its_own_speed():
    ours, theirs = judged_both_ways(load_data(plant(pumps=3, max_speed=0.65)))
    assert ours["undelivered_flow"] == approx(theirs["undelivered_flow"], abs=1e-6)


def test_epanet_is_refused_a_held_pressure_by_name(tmp_path):
    save(load_data(booster()), tmp_path / "booster.toml")
    assert load(tmp_path / "booster.toml").links[0].holds == load_data(booster()).links[0].holds
    done = command("convert", tmp_path / "booster.toml", "-o", tmp_path / "booster.inp")
    assert (done.exit_code, "EPANET has no holds: P." in done.stderr) == (1, True), done.stderr
