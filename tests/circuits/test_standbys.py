"""Standbys that start, controls on sources, and delays."""

import pytest

from fluidgraph_core import Scenario, analyze, load, load_data, load_text
from fluidgraph_plugins.reliability import reliability, sweep
from fluidgraph_plugins.simulation import simulate
from tests.circuits.support import by_id, circuit, pump, standby, statuses, tables, valve
from tests.support import EXAMPLES

USER = {"id": "L", "type": "load", "required_flow": 0.002, "min_flow": 0.001, "min_pressure": 2e5}


def source(id, pressure=4e5, **keys):
    return {"id": id, "type": "pump", "pressure": pressure, **keys}


def two_sources(controls=(), **second):
    valves = [valve("VA", "A", "L", 3e10, type="check"), valve("VB", "B", "L", 3e10, type="check")]
    nodes = [source("A"), source("B", state="closed", **second), USER]
    return load_data(tables(nodes, valves=valves, controls=list(controls)))


def running(result):
    return [link.link_id for link in result.links if link.type == "inline_pump" and link.flow]


@pytest.mark.parametrize(
    ("scenario", "covers"),
    [
        ({}, {}),
        ({"failed": ("P1",)}, {"Spare": "P1"}),
        ({"closed": ("P1",)}, {"Spare": "P1"}),
        ({"failed": ("Before",)}, {"Spare": "P1"}),
        ({"closed": ("After",)}, {"Spare": "P1"}),
        ({"failed": ("SV1",)}, {}),
        ({"failed": ("Vessel",)}, {}),
    ],
)
def test_a_standby_starts_when_its_duty_is_out_or_cut_off(scenario, covers):
    valves = [valve("Before", "In", "a"), valve("After", "b", "Out")]
    result = analyze(
        circuit([pump("P1", "a", "b"), standby("Spare", "P1")], valves=valves), Scenario(id="x", **scenario)
    )
    assert (result.to_dict()["standbys"], running(result)) == (covers, ["Spare" if covers else "P1"])
    assert statuses(result)["C2"] == "NORMAL"
    assert ("Spare for P1" in result.render()) == bool(covers)


@pytest.mark.parametrize(
    ("failed", "covers"),
    [
        (["P1"], {"Either": "P1"}),
        (["P1", "P2"], {"Either": "P2", "First": "P1"}),
        (["P1", "P2", "First"], {"Either": "P1"}),
        (["P1", "Gate"], {"First": "P1"}),
        (["P2", "Either"], {}),
    ],
)
def test_as_many_duties_are_covered_as_can_be(failed, covers):
    pumps = [pump("P1"), pump("P2"), standby("Either", "P1", "P2", end="g"), standby("First", "P1")]
    result = analyze(circuit(pumps, valves=[valve("Gate", "g", "Out")]), fail=failed)
    assert result.standbys == covers
    assert set(running(result)) == {"P1", "P2"}.difference(failed).union(covers)


@pytest.mark.parametrize("failed", ["P1", "V1"])
def test_a_standby_pump_and_its_valve_open_together(failed):
    valves = [valve("V1", "a", "Out"), valve("V2", "b", "Out", state="closed", standby_for=["V1"])]
    result = analyze(circuit([pump("P1", end="a"), standby("P2", "P1", end="b")], valves=valves), fail=[failed])
    assert (result.standbys, set(statuses(result).values())) == ({"V2": "V1", "P2": "P1"}, {"NORMAL"})


def test_a_scenario_that_sets_a_duty_closed_calls_its_standby_and_a_standby_may_have_one():
    network = circuit([pump("P1"), standby("P2", "P1"), standby("P3", "P2")])
    assert running(analyze(network, Scenario(id="off", set={"P1": {"state": "closed"}}))) == ["P2"]
    assert running(analyze(network, fail=["P1", "P2"])) == ["P3"]


def test_a_tank_that_runs_empty_calls_no_standby():
    tank = {"type": "tank", "elevation": 30.0, "level": 1.0, "min_level": 0.0, "max_level": 4.0, "diameter": 2.0}
    nodes = [tank | {"id": "A"}, tank | {"id": "B", "state": "closed", "standby_for": ["A"]}, USER | {"elevation": 0.0}]
    network = load_data(tables(nodes, valves=[valve("VA", "A", "L"), valve("VB", "B", "L")]))
    assert [tank.empty_at for tank in simulate(network, until="2:00").tanks] == [1571, None]
    assert [tank.empty_at for tank in simulate(network, fail=["VA"], until="2:00").tanks] == [None, 1571]


@pytest.mark.parametrize("failed", ["A", "VA"])
def test_a_source_stands_by_for_the_only_one_that_runs(failed):
    network = two_sources(standby_for=["A"])
    result = analyze(network, fail=[failed])
    assert (result.standbys, statuses(result), by_id(result.nodes)["B"].state) == ({"B": "A"}, {"L": "NORMAL"}, "open")
    assert by_id(analyze(network).nodes)["B"].state == "closed"
    assert not analyze(network, fail=["A", "B"]).topology.supported
    assert reliability(network).loads[0].cut_sets == (("VA", "VB"), ("VB", "A"), ("VA", "B"), ("A", "B"))


def test_nothing_passes_through_a_source_that_stands_by():
    nodes = [source("A"), source("B", state="closed", standby_for=["C"]), source("C"), USER, USER | {"id": "M"}]
    valves = [valve("AB", "A", "B"), valve("BL", "B", "L"), valve("CM", "C", "M")]
    network = load_data(tables(nodes, valves=valves))
    assert statuses(analyze(network)) == {"L": "UNREACHABLE", "M": "NORMAL"}


def test_a_valve_stands_by_for_one_that_is_cut_off():
    valves = [valve("Gate", "A", "J"), valve("Duty", "L", "J")]
    valves.append(valve("Spare", "A", "L", state="closed", standby_for=["Duty"]))
    network = load_data(tables([source("A"), USER], valves=valves))
    assert [analyze(network, fail=failed).standbys for failed in ([], ["Gate"])] == [{}, {"Spare": "Duty"}]
    assert [case.failed for case in sweep(network).cases if case.harmful] == [("A",)]


@pytest.mark.parametrize(("limit", "expected"), [(1e5, ["P1"]), (9e5, ["P1", "Spare"])])
def test_a_standby_follows_its_dutys_pressure_control(limit, expected):
    pumps = [pump("P1"), pump("Lag", state="closed"), standby("Spare", "Lag")]
    controls = [{"link": "Lag", "state": "open", "node": "Out", "pressure_below": limit}]
    assert running(analyze(circuit(pumps, controls=controls), fail=["Lag"])) == expected


def test_a_standby_follows_its_dutys_timed_controls():
    controls = [{"link": "P1", "setting": 0.9, "time": 3600.0}, {"link": "P1", "state": "closed", "time": 7200.0}]
    controls.append({"link": "P1", "state": "open", "time": 10800.0})
    network = circuit([pump("P1"), standby("Spare", "P1")], controls=controls)
    normal, covered = simulate(network, until="4:00"), simulate(network, fail=["P1"], start="0:30", until="4:00")
    for time, pumps in (("0:00", ["P1"]), ("0:30", ["Spare"]), ("1:00", ["Spare"]), ("2:00", []), ("3:00", ["Spare"])):
        assert running(covered.at(time)) == pumps
        assert covered.at(time).loads[0].flow == pytest.approx(normal.at(time).loads[0].flow)
    assert covered.first_harm is None


def test_a_pressure_control_starts_a_source():
    network = two_sources([{"link": "B", "state": "open", "node": "L", "pressure_below": 2.5e5}])
    for failed, state in (([], "closed"), (["VA"], "open"), (["A"], "open")):
        result = analyze(network, fail=failed)
        assert (by_id(result.nodes)["B"].state, result.loads[0].pressure) == (state, pytest.approx(2.8e5))
    assert reliability(network).loads[0].n_plus_1


def test_timed_controls_hand_over_between_sources():
    controls = [{"link": "B", "state": "open", "time": 3600.0}, {"link": "A", "state": "closed", "time": 7200.0}]
    run = simulate(two_sources(controls), until="3:00")
    states = [[node.state for node in run.at(time).nodes[:2]] for time in ("0:00", "1:00", "2:00")]
    assert states == [["open", "closed"], ["open", "open"], ["closed", "open"]]
    at_once = two_sources([control | {"time": 0.0} for control in controls])
    assert [node.state for node in analyze(at_once).nodes[:2]] == ["closed", "open"]


def test_a_lag_pump_starts_only_if_the_lead_pump_is_not_enough():
    network = load(EXAMPLES / "fire_ring.toml")
    assert "Diesel" not in running(analyze(network))
    assert "Diesel" in running(analyze(network, fail=["Electric"]))
    at_once = load_text((EXAMPLES / "fire_ring.toml").read_text(encoding="utf-8").replace(', delay = "10 s"', ""))
    assert {"Electric", "Diesel"} <= set(running(analyze(at_once)))
