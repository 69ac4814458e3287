"""Closed circuits against closed forms and EPANET, and what their results say."""

import json
import math

import pytest
from epanet import toolkit as en

from fluidgraph_core import analyze, load_data
from fluidgraph_plugins.explanation import compare, explain, result_from_json
from tests.circuits.support import (
    CURVE,
    WEIGHT,
    by_id,
    circuit,
    coil,
    pipe,
    pump,
    random_circuit,
    statuses,
    tables,
    valve,
    vessel,
)
from tests.toolkit import opened

BRANCH, MAINS = 6e9 + 2e8, 2e8
TAP = {"id": "Tap", "type": "load", "required_flow": 1e-3, "min_flow": 1e-3, "min_pressure": 5e4}


def coil_flow(coils=2, pumps=1):
    return math.sqrt(30 * WEIGHT / (5e4 * WEIGHT / pumps**2 + MAINS + BRANCH / coils**2)) / coils


def flows(result):
    return [load.flow for load in result.loads if load.is_exchanger]


def test_flows_and_pressures_match_the_closed_form():
    result = analyze(circuit())
    nodes, each = by_id(result.nodes), coil_flow()
    assert statuses(result) == {"C1": "NORMAL", "C2": "NORMAL"}
    assert flows(result) == pytest.approx([each, each], rel=1e-6)
    assert (nodes["In"].pressure, nodes["Vessel"].outflow) == pytest.approx((1.5e5, 0), abs=1e-6)
    assert result.loads[0].pressure == pytest.approx(1.5e5 + (4e8 + 6.1e9) * each**2)
    assert flows(analyze(circuit(), fail=["SV2"])) == [pytest.approx(coil_flow(coils=1), rel=1e-6), None]
    assert not result.warnings


@pytest.mark.parametrize("seed", range(12))
def test_flows_match_epanet_with_a_reservoir_and_throttle_valves(seed, tmp_path):
    network, path = load_data(random_circuit(seed, extras=False)), tmp_path / "twin.inp"
    per_unit_k = 1000 / (2 * (math.pi / 4 * 0.1**2) ** 2)  # Pa·s²/m⁶ in a bore of 100 mm
    lines = ["[OPTIONS]", "Units LPS", "Accuracy 1e-8", "[RESERVOIRS]", f"Vessel {1.5e5 / WEIGHT}", "[JUNCTIONS]"]
    lines += [f"{node.id} 0" for node in network.nodes[1:]]
    lines += ["[CURVES]", *(f"1 {1000 * flow} {head}" for flow, head in CURVE)]
    for link in network.links:
        if link.curve:
            lines += ["[PUMPS]", f"{link.id} {link.start} {link.end} HEAD 1"]
        else:
            resistance = link.resistance or link.design_drop / link.required_flow**2
            lines += ["[VALVES]", f"{link.id} {link.start} {link.end} 100 TCV {resistance / per_unit_k}"]
    path.write_text("\n".join(lines))
    with opened(path) as project:
        en.solveH(project)
        theirs = [en.getlinkvalue(project, en.getlinkindex(project, k.id), en.FLOW) / 1000 for k in network.links]
    assert [link.flow for link in analyze(network).links] == pytest.approx(theirs, rel=1e-3, abs=2e-7)


@pytest.mark.parametrize(
    ("failed", "point", "reason"),
    [
        (["SV1"], "SV1", "Cut off from supply: SV1 has failed."),
        (["Supply"], "Supply", "Cut off from supply: Supply has failed."),
        (["RV1"], "RV1", "The way back is broken: RV1 has failed."),
        (["Return"], "Return", "The way back is broken: Return has failed."),
        (["Return", "Vessel"], "Return", "The way back is broken: Return has failed."),
        (["SV1", "Return"], "SV1", "Cut off from supply: SV1 has failed. The way back is broken: Return has failed."),
        (["P1", "P2"], "P1", "Cut off from supply: P1 has failed, P2 has failed."),
        (["C1"], "C1", "Cut off from supply: C1 has failed."),
    ],
)
@pytest.mark.parametrize("bypass", [[], [valve("Bypass", "S", "R", 5e10)]])
def test_a_broken_way_is_named_on_either_side(failed, point, reason, bypass):
    load = analyze(circuit([pump("P1"), pump("P2")], valves=bypass), fail=failed).loads[0]
    assert (load.status, load.flow, load.isolation_point, load.reason) == ("UNREACHABLE", None, point, reason)


def test_a_way_backwards_through_another_coil_does_not_count():
    ring = [pipe(f"S{n}{n + 1}", f"S{n}", f"S{(n + 1) % 4}") for n in range(4)]
    back = [pipe(f"R{n}{n + 1}", f"R{n + 1}", f"R{n}") for n in range(3)]
    coils = [coil(f"C{n}", f"S{n}", f"R{n}") for n in (1, 2, 3)]
    network = load_data(
        tables([vessel("R0")], pipes=ring + back, exchangers=coils, inline_pumps=[pump("P", "R0", "S0")])
    )
    result = analyze(network, fail=["S01", "S23"])
    assert statuses(result) == {"C1": "UNREACHABLE", "C2": "UNREACHABLE", "C3": "NORMAL"}
    assert all(name in result.loads[0].reason for name in ("S01", "S23"))


def test_reverse_flow_counts_as_none():
    rows = {"inline_pumps": [pump("P")], "exchangers": [coil("C", "In", "Out")]}
    load = analyze(load_data(tables([vessel("In")], **rows))).loads[0]
    assert (load.status, load.flow, load.violations) == ("LOW_FLOW", 0, ("LOW_FLOW",))
    assert "backwards" in load.reason


def test_a_coil_that_a_lossless_bypass_shorts_out_is_short_of_flow():
    result = analyze(circuit(valves=[valve("Bypass", "S", "R", 0.0)]))
    assert statuses(result) == {"C1": "LOW_FLOW", "C2": "LOW_FLOW"}


def test_a_throttled_return_is_blamed_and_explained_from_a_saved_result():
    network = circuit(scenarios=[{"id": "throttled", "set": {"RV1": {"resistance": 2e10}}}])
    result = analyze(network, "throttled")
    saved = result_from_json(json.dumps(result.to_dict()))
    explained = explain(saved, "C1")
    assert "Largest losses on the way back: RV1" in explained.explanation
    assert [step.link_id for step in explained.path] == ["P1", "Supply", "SV1", "C1", "RV1", "Return"]
    assert sum(step.loss for step in explained.path) == pytest.approx(0, abs=1e-3)
    comparison = compare(analyze(network), saved)
    assert [change.status.after for change in comparison.loads] == ["LOW_FLOW", "NORMAL"]
    assert "Flow after" in comparison.render()


@pytest.mark.parametrize("lost", ["Vessel", "Expansion"])
def test_a_circuit_that_loses_its_vessel_keeps_its_flows(lost):
    result = analyze(circuit(), fail=[lost])
    assert result.topology.supported
    assert statuses(result) == {"C1": "NORMAL", "C2": "NORMAL"}
    assert flows(result) == pytest.approx([coil_flow()] * 2, rel=1e-6)
    assert {node.pressure for node in result.nodes if node.node_id != "Vessel"} == {None}
    assert [warning.code for warning in result.warnings] == ["pressure_not_held"]


def test_a_vessel_in_the_line_lets_water_by_when_it_fails():
    rows = {"inline_pumps": [pump("P")], "exchangers": [coil("C", "Out", "In")]}
    network = load_data(tables([vessel("In")], **rows))
    assert flows(analyze(network, fail=["In"])) == pytest.approx(flows(analyze(network)))


@pytest.mark.parametrize("model", ["fixed", "pressure"])
@pytest.mark.parametrize("outlet", [TAP, {"id": "Tap", "type": "junction", "emitter": 1e-6}])
def test_a_vessel_feeds_no_outflow(outlet, model):
    rows = {"nodes": [vessel(), outlet], "valves": [valve("Drain", "S", "Tap")], "network": {"demand_model": model}}
    result = analyze(circuit(**rows))
    assert flows(result) == pytest.approx([coil_flow()] * 2, rel=1e-6)
    assert statuses(result).get("Tap", "UNREACHABLE") == "UNREACHABLE"
    assert not by_id(result.links)["Expansion"].flow


@pytest.mark.parametrize(("other", "level"), [(1e5, 1.5e5), (2e5, 2e5)])
@pytest.mark.parametrize("kind", ["expansion_vessel", "pump"])
def test_the_highest_of_vessels_and_make_up_sets_the_level(kind, other, level):
    joint = valve("Joint", "Other", "In", type="check" if kind == "pump" else "valve")
    network = circuit(nodes=[vessel(), {"id": "Other", "type": kind, "pressure": other}], valves=[joint])
    for failed, expected in (([], level), (["Vessel"], other)):
        result = analyze(network, fail=failed)
        assert by_id(result.nodes)["In"].pressure == pytest.approx(expected)
        assert flows(result) == pytest.approx([coil_flow()] * 2, rel=1e-6)


def test_make_up_feeds_a_tap_and_the_vessel_does_not():
    nodes = [vessel(), TAP, {"id": "Mains", "type": "pump", "pressure": 1e5}]
    result = analyze(circuit(nodes=nodes, valves=[valve("Fill", "Mains", "In", type="check"), valve("T", "S", "Tap")]))
    links = by_id(result.links)
    assert set(statuses(result).values()) == {"NORMAL"}
    assert (links["Fill"].flow, links["Expansion"].flow) == pytest.approx((1e-3, 0), abs=1e-9)


def test_water_may_pass_an_exchanger_once_on_its_way_to_a_load():
    nodes = [{"id": "Mains", "type": "pump", "pressure": 4e5}, TAP | {"required_flow": 0.005}]
    network = load_data(tables(nodes, exchangers=[coil("C", "Mains", "J")], valves=[valve("V", "J", "Tap")]))
    assert (statuses(analyze(network)), flows(analyze(network))) == ({"Tap": "NORMAL", "C": "NORMAL"}, [0.005])
    assert [load.isolation_point for load in analyze(network, fail=["V"]).loads] == ["V", "V"]


@pytest.mark.parametrize(
    ("make_up", "failed", "level"),
    [(1e5, [], 1.5e5), (1e5, ["Fill", "Vessel"], 1.5e5), (2e5, [], 2e5), (2e5, ["Fill"], 1.5e5)],
)
def test_a_reducing_valve_in_the_loop_works_against_the_level(make_up, failed, level):
    valves = [valve("Reducer", "Lifted", "Out", type="prv", setting=3e5), valve("Fill", "Mains", "In", type="check")]
    nodes = [vessel(), {"id": "Mains", "type": "pump", "pressure": make_up}]
    result = analyze(circuit([pump("P1", end="Lifted")], nodes, valves), fail=failed)
    assert flows(result) == pytest.approx([math.sqrt((3e5 - level) / (4 * MAINS + BRANCH))] * 2, rel=1e-6)
