"""Small files that trip other tools, each with the answer that physics gives."""

from pathlib import Path

import pytest
from pytest import approx

from fluidgraph_core import analyze, load, load_text

CASES = Path(__file__).parent / "cases"
VILLAGE = {"hub": 58.7328, "mill": 57.7820}

HEADS = {
    "cutoff_zone_with_demand": {"hub": 59.5505, "mill": None, "barn": None},
    "island_without_source": VILLAGE | {"isle1": None, "isle2": None},
    "island_with_demand": VILLAGE | {"isle1": None, "isle2": None},
    "emitter_sucks_water": {"hub": 59.5505, "crest": 59.5505},
    "psv_on_only_path": {"up": 58.0, "down": None, "mill": None},
    "power_pump_dead_end": {"out": None, "tip": None},
    "power_pump_kilowatts": {"out": 51.008},
    "empty_tank_short_pipe": {"mill": 34.7361},
    "snapshot_uses_patterns": {"lake": 54.0},
    "open_resets_pump_speed": {"out": 46.0},
    "pressure_control_starts_pump": {"out": 46.0},
    **dict.fromkeys(["units_mgd", "units_afd", "units_cmd", "units_cms", "bom_hides_options"], VILLAGE),
}
LINK_FLOWS = {
    "cutoff_zone_with_demand": {"main": 4, "spur": None, "lane": None},
    "psv_on_only_path": {"hold": 8.956},
    "fcv_minor_loss_limits_flow": {"meter": 18.6406},
    "power_pump_dead_end": {"lift": 0},
    "empty_tank_short_pipe": {"stub": None, "main": 3},
    "pattern_restarts_closed_pump": {"lift": 24.2652},
    "rule_silent_at_start": {"spur": 1.5, "twin": 1.5},
}
OUTFLOWS = {
    "emitter_sucks_water": {"crest": 0},
    "demands_replace_base": {"mill": 3},
    "snapshot_uses_patterns": {"hub": 12, "mill": 4.5},
    "pda_partial_and_dry": {"hub": 4, "slope": 1.9695, "crest": 0},
    "leakage_si_units": {"hub": 4.2751, "mill": 3.2606},
}


def solved(name, **options):
    return analyze(load(CASES / f"{name}.inp"), **options)


def litres(flow):
    return None if flow is None else flow * 1000


@pytest.mark.parametrize("name", HEADS)
def test_heads(name):
    heads = {node.node_id: node.head for node in solved(name).nodes if node.node_id in HEADS[name]}
    assert heads == approx(HEADS[name], abs=6e-4)


@pytest.mark.parametrize("name", LINK_FLOWS)
def test_link_flows(name):
    flows = {link.link_id: litres(link.flow) for link in solved(name).links if link.link_id in LINK_FLOWS[name]}
    assert flows == approx(LINK_FLOWS[name], abs=6e-4)


@pytest.mark.parametrize("name", OUTFLOWS)
def test_outflows(name):
    flows = {node.node_id: litres(node.outflow) for node in solved(name).nodes if node.node_id in OUTFLOWS[name]}
    assert flows == approx(OUTFLOWS[name], abs=1e-4)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("power_pump_dead_end", "pump_dead_headed"),
        ("psv_on_only_path", "valve_setting_not_held"),
        ("fcv_minor_loss_limits_flow", "valve_setting_not_held"),
        ("emitter_sucks_water", "negative_pressure"),
    ],
)
def test_warnings(name, code):
    assert code in [warning.code for warning in solved(name).warnings]


def test_a_load_behind_a_starved_valve_is_short_and_has_no_pressure():
    (mill,) = solved("psv_on_only_path").loads
    assert (mill.status, mill.pressure, mill.violations) == ("LOW_PRESSURE", None, ("LOW_PRESSURE", "LOW_FLOW"))
    assert mill.flow == approx(0.008956, abs=1e-6)
    assert "limited by hold" in mill.reason


@pytest.mark.parametrize(
    "name", ["pattern_restarts_closed_pump", "pressure_control_starts_pump", "open_resets_pump_speed"]
)
def test_a_failed_pump_stays_failed_whatever_patterns_and_controls_say(name):
    (pump,) = (link for link in solved(name, fail=["lift"]).links if link.link_id == "lift")
    assert (pump.state, pump.flow) == ("failed", None)


def test_a_pressure_breaker_loses_its_setting_in_reverse_too():
    network = load(CASES / "pbv_reversed_by_failure.inp", min_pressure="20 m")
    result = analyze(network, fail=["P1"])
    head = {node.node_id: node.head for node in result.nodes}
    assert head["B"] - head["A"] == approx(15)
    assert result.loads[0].status == "LOW_PRESSURE"


def test_a_pressure_breaker_passes_nothing_below_its_setting():
    result = analyze(load_text((CASES / "pbv_reversed_by_failure.inp").read_text().replace("R2 44", "R2 50"), "inp"))
    assert (result.links[2].state, result.links[2].flow) == ("closed", None)


def test_past_500_metres_of_constant_power_lift_there_is_no_pressure():
    [consumer] = analyze(load(CASES / "power_spike.inp"), fail=["tk"]).loads
    assert (consumer.status, consumer.pressure) == ("LOW_PRESSURE", None)
    assert "P " in consumer.reason or "P." in consumer.reason


def test_constant_power_pumps_in_series_against_a_closed_pipe():
    result = analyze(load(CASES / "two_power_pumps.inp", min_pressure="20 m"), fail=["out"])
    assert [consumer.status for consumer in result.loads] == ["NORMAL", "NORMAL"]
    assert [node.node_id for node in result.nodes if node.pressure is None] == ["B", "C", "D"]


@pytest.mark.parametrize("bore", [0.0025, 0.5])
def test_a_pipe_that_is_all_but_shut_starves_its_zone(bore):
    text = f"""[JUNCTIONS]\nA 0 5\nB 0 50\nC 0 50\n[RESERVOIRS]\nR 40\n[OPTIONS]\nUNITS LPS\n[PIPES]
main R A 100 300 120
real A B 100 300 120\nplanned A B 100 {bore} 120\nleft B C 100 200 120\nright B C 100 200 120"""
    served, *starved = analyze(load_text(text, "inp", min_pressure="20 m"), fail=["real"]).loads
    assert served.status == "NORMAL"
    assert all(each.status in ("UNREACHABLE", "LOW_PRESSURE") and each.pressure is None for each in starved)
