"""What data sheets give, and the mistakes that come with circuits."""

import pytest

from fluidgraph_core import analyze, load_data
from tests.circuits.support import coil, pump, standby, tables, valve, vessel
from tests.rules.support import brief, build, refusal, said

BRINE = "fluid.density = 1200\n"
LOOP = {"inline_pumps": [pump("P1")], "exchangers": [coil("C", "Out", "In")]}


def valve_with(keys):
    return f'valves = [{{ id = "V1", from = "J1", to = "L1", {keys} }}]\n'


@pytest.mark.parametrize("solver", ["tree", "looped"])
@pytest.mark.parametrize(("keys", "drop_of_water"), [("kv = 14.4", 1e5 / 4), ("cv = 31.700646", 6894.757)])
def test_a_flow_coefficient_gives_its_drop(keys, drop_of_water, solver):
    result = analyze(build(BRINE + valve_with(keys)), solver=solver)  # 2 L/s is 7.2 m³/h and 31.7 gpm
    assert result.links[1].pressure_drop == pytest.approx(1.2 * drop_of_water, rel=1e-6)


def test_a_scenario_changes_a_kv_and_a_kv_replaces_a_default_loss():
    changes = 'defaults.valve.minor_loss = 9\nscenarios = [{ id = "open", set.V1.kv = 72 }]'
    result = analyze(build(BRINE + valve_with("kv = 14.4") + changes), "open")
    assert result.links[1].pressure_drop == pytest.approx(1200)


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [
        (valve_with("kv = 25"), "invalid_numeric_range [[valves]][0].kv density"),
        (BRINE + valve_with("kv = 0"), "invalid_numeric_range [[valves]][0].kv kv"),
        (BRINE + valve_with("kv = 25, resistance = 1"), "conflicting_keys [[valves]][0].resistance resistance"),
        (BRINE + valve_with("diameter = 0.1, minor_loss = 1, cv = 25"), "conflicting_keys [[valves]][0].cv cv"),
        *(
            (valve_with(f'resistance = 1, diameter = "{size}"'), "nominal_size [[valves]][0].diameter diameter")
            for size in ("DN25", "dn 25", "DN-25", "25 NB", "NPS 1 1/2")
        ),
    ],
)
def test_a_faulty_loss_or_bore_gets_one_message(fragment, expected):
    assert brief(said(fragment)) == [expected]


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ({"nodes": []}, "circuit_without_pressure"),
        ({"nodes": [vessel("Elsewhere")]}, "circuit_without_pressure"),
        ({"exchangers": [coil("C", "Out", "In", kv=9.0)]}, "conflicting_keys"),
        ({"exchangers": [coil("C", "Out", "In", design_drop=None)]}, "invalid_numeric_range"),
        ({"exchangers": [coil("C", "Out", "In", min_flow=None)]}, "invalid_numeric_range"),
        *(({"inline_pumps": [pump("P1"), standby("P2", duty)]}, "invalid_standby") for duty in ("P9", "P2", "Out")),
        ({"controls": [{"link": "P1", "state": "open", "time": 0.0, "delay": 5.0}]}, "invalid_control"),
    ],
)
def test_a_faulty_circuit_gets_one_error(rows, code):
    assert [d.code for d in refusal(load_data, tables(**{"nodes": [vessel("In")]} | LOOP | rows))] == [code]


@pytest.mark.parametrize(
    ("rows", "idle"),
    [
        ({}, []),
        ({"inline_pumps": [], "valves": [valve("V", "In", "Out")]}, ["C"]),
        ({"exchangers": [coil("C", "In", "Out")]}, ["C"]),
        ({"exchangers": [coil("C", "Out", "In"), coil("D", "Out", "Stub")]}, ["D"]),
    ],
)
def test_an_exchanger_that_no_pump_can_drive_is_named(rows, idle):
    warnings = load_data(tables([vessel("In")], **LOOP | rows)).warnings
    assert [name for warning in warnings for name in warning.context["exchangers"]] == idle
