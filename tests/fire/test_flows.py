"""Available flows, against closed forms, EPANET and single analyses."""

from contextlib import closing
from math import pi
from pathlib import Path

import pytest

from benchmarks.networks import Generated
from benchmarks.peers.hydrants import Hydrants
from fluidgraph_core import Scenario, analyze, load, load_text
from fluidgraph_plugins.reliability import fire_flow
from fluidgraph_plugins.reliability.fire import trials
from tests.reliability.support import junction, load_node, network_of, pipe, pump, valve
from tests.support import EXAMPLES

HILL = Path(__file__).with_name("fire_limited_by_hill.inp")
TOWN = EXAMPLES / "town.inp"


def just_under(flow):
    return pytest.approx(flow * 0.9975, rel=0.00251)


def only(network, node="H", residual=100e3, **options):
    [hydrant] = fire_flow(network, [node], residual=residual, **options).hydrants
    return hydrant


def spur(*more_nodes, pipes=(), source=None, **tables):
    """400 kPa, and H at the end of a main that loses 300 kPa at 10 L/s."""
    nodes = [source or pump("P"), junction("H"), *more_nodes]
    return network_of(nodes, [pipe("Main", "P", "H", 3e9), *pipes], fluid={"density": 1000.0}, **tables)


def inp(junctions, pipes, more=""):
    return load_text(f"[OPTIONS]\nUNITS LPS\n[JUNCTIONS]\n{junctions}\n[PIPES]\n{pipes}\n{more}", "inp")


def test_a_customer_on_a_hill_limits_the_hydrant_below_it():
    network = load(HILL)
    hydrant = only(network, residual="14 m")
    assert (hydrant.available_flow, hydrant.limited_by) == (just_under(0.027625), "Hill")
    alone = only(network, residual="14 m", keep="60 m")
    assert (alone.available_flow, alone.limited_by) == (pytest.approx(0.05144, rel=0.005), "H")


@pytest.mark.parametrize("scale", [1e-3, 1, 300])
def test_the_flow_is_never_over_its_closed_form_whatever_its_size(scale):
    network = network_of([pump("P"), junction("H")], [pipe("Main", "P", "H", 3e9 / scale**2)])
    hydrant = only(network)
    assert (hydrant.static_pressure, hydrant.available_flow) == (400e3, just_under(0.01 * scale))
    assert (hydrant.limited_by, hydrant.limit) == ("H", "pressure")


def test_a_first_step_from_still_water_does_not_mislead_the_search():
    network = inp("H 10 0", "Main T H 100 200 120", "[TANKS]\nT 40 4 0 5 11 0")
    assert only(network, residual="14 m").available_flow == just_under(0.203373)


@pytest.mark.parametrize(("flow", "passes"), [(0.005, True), (0.009999, True), (0.010001, False), (0.02, False)])
def test_a_required_flow_gets_its_residual_and_a_verdict_that_agrees_with_the_available_flow(flow, passes):
    hydrant = only(spur(), flow=flow)
    assert hydrant.residual_pressure == pytest.approx(400e3 - 3e9 * flow**2)
    assert hydrant.passes is passes is (hydrant.available_flow >= flow)


def test_a_hydrant_with_pressure_to_spare_fails_if_a_load_has_none():
    hydrant = only(load(HILL), residual="14 m", flow="40 L/s")
    assert (hydrant.passes, hydrant.residual_pressure > 200e3) == (False, True)


def test_a_load_that_is_low_already_is_held_to_zero_and_is_named():
    network = spur(load_node("Low", 0.001), pipes=[pipe("Thin", "H", "Low", 3.5e11)])
    result = fire_flow(network, ["H"], residual=100e3)
    assert (result.hydrants[0].available_flow, result.already_low) == (
        just_under((50e3 / 3e9) ** 0.5 - 0.001),
        ("Low",),
    )
    assert result.warnings[0].code == "already_low"


def test_an_option_that_lifts_a_load_over_the_mark_is_not_held_to_that():
    network = spur(load_node("Low", 0.001), pipes=[pipe("Thin", "H", "Low", 3.5e11)])
    wider = Scenario(id="wider", set={"Thin": {"resistance": 2.9e11}})
    assert only(network, scenario=wider).limited_by == "Low"
    assert only(network, scenario=wider, marks_from="base").available_flow == just_under((110e3 / 3e9) ** 0.5 - 0.001)


def test_velocity_and_a_limited_source_are_limits_of_their_own():
    fast = only(spur(), max_velocity="1 m/s")
    assert (fast.available_flow, fast.limited_by, fast.limit) == (just_under(pi / 4 * 0.1**2), "Main", "velocity")
    dry = only(spur(source=pump("P", supply_limit=0.004)), flow=0.005)
    assert (dry.available_flow, dry.limit) == (just_under(0.004), "supply")
    assert (dry.passes, dry.residual_pressure) == (False, None)


def test_a_node_that_is_cut_off_or_lacks_the_residual_gives_nothing():
    cut_off, low = only(spur(), fail=["Main"], flow=0.001), only(spur(), residual=500e3)
    assert (cut_off.supported, cut_off.static_pressure, cut_off.available_flow) == (True, None, 0)
    assert (cut_off.limit, cut_off.passes, cut_off.residual_pressure) == ("supply", False, None)
    assert (low.available_flow, low.limit) == (0, "pressure")


def test_the_search_ends_at_a_flow_that_no_fire_draws():
    hydrant = only(network_of([pump("P"), junction("H")], [pipe("Main", "P", "H", 1.0)]))
    assert (hydrant.available_flow, hydrant.limited_by, hydrant.limit) == (10, None, None)


@pytest.mark.parametrize(("opens_below", "flow"), [(200e3, 0.02), (60e3, 0.01)])
def test_a_control_helps_only_if_it_acts_before_the_residual_is_lost(opens_below, flow):
    network = spur(
        valves=[valve("Standby", "P", "H", 3e9, state="closed")],
        controls=[{"link": "Standby", "state": "open", "node": "H", "pressure_below": opens_below}],
    )
    assert only(network).available_flow == just_under(flow)
    assert only(network, flow=0.015).passes is (flow > 0.015)


def test_a_control_that_the_fire_sets_off_can_end_the_flow_early():
    network = spur(
        valves=[valve("Bypass", "P", "H", 3e9)],
        controls=[{"link": "Bypass", "state": "closed", "node": "H", "pressure_below": 250e3}],
    )
    assert only(network).available_flow == just_under(2 * (150e3 / 3e9) ** 0.5)


def test_loads_shrink_with_pressure_but_the_fire_does_not():
    options = "[RESERVOIRS]\nR 50\n[OPTIONS]\nDemand Model PDA\nMinimum Pressure 0\nRequired Pressure 56"
    driven = only(inp("H 0 40", "Main R H 1000 150 120", options), residual="14 m")
    bare = only(inp("H 0 0", "Main R H 1000 150 120", "[RESERVOIRS]\nR 50"), residual="14 m")
    assert driven.available_flow == pytest.approx(bare.available_flow - 0.040 * (14 / 56) ** 0.5, rel=0.008)


@pytest.mark.parametrize("source", [TOWN, Generated("grid", 100, "inp", "daily"), Generated("tree", 60, "inp")])
def test_every_hydrant_agrees_with_epanet(source, tmp_path):
    if isinstance(source, Generated):
        (tmp_path / "network.inp").write_text("\n".join(source.lines()))
        source = tmp_path / "network.inp"
    ours = {row.node_id: row.available_flow for row in fire_flow(load(source, at=0), residual="14 m").hydrants}
    with closing(Hydrants(source)) as epanet:
        assert len(epanet.nodes) > 30
        for node in epanet.nodes:
            with epanet.burning(node) as used:
                litres = 1000 * ours[epanet.node_id(node)]
                assert used(0.999 * litres) < 1 < used(1.006 * litres)


def test_at_the_peak_each_flow_keeps_every_limit_in_an_analysis_and_half_a_percent_more_does_not():
    network, mark = load(TOWN, at="peak"), 140e3
    calm = analyze(network)
    demands = {row.load_id: row.required_flow for row in calm.loads if row.pressure >= mark}

    def least(node, flow):
        burning = network.changed({network.find(f"node:{node}"): {"required_flow": demands.get(node, 0) + flow}})
        return min(row.pressure for row in analyze(burning).loads if row.load_id in (node, *demands))

    result = fire_flow(load(TOWN), residual=mark)
    giving = [row for row in result.hydrants if row.available_flow]
    assert (result.at_peak, result.base.time, len(giving) > 30) == (True, calm.time, True)
    for row in giving:
        assert least(row.node_id, row.available_flow) > mark - 0.1 > least(row.node_id, 1.005 * row.available_flow)


def test_the_worst_failure_is_that_of_trying_each_by_itself():
    network, nodes = load(TOWN, at=0), ["School", "FishMarket"]
    result = fire_flow(network, nodes, residual="14 m", flow="5 L/s", with_failures=True)
    ids = [*network.graph.references[: len(network.links)], *(network.nodes[n].id for n in network.instant.sources)]
    each = {id: fire_flow(network, nodes, residual="14 m", fail=[id]).hydrants for id in ids}
    for hydrant in result.hydrants:
        flows = {id: row.available_flow for id in ids for row in each[id] if row.node_id == hydrant.node_id}
        assert hydrant.flow_after_failure == pytest.approx(min(flows.values()), rel=0.005)
        assert hydrant.flow_after_failure == pytest.approx(flows[hydrant.worst_failure], rel=0.005)
        assert (hydrant.unsolved_failures, hydrant.passes_after_failure) == ((), hydrant.flow_after_failure >= 0.005)


def test_the_worst_of_two_mains_to_lose_is_the_wider():
    network = spur(pump("Q"), pipes=[pipe("Thin", "Q", "H", 12e9)])
    hydrant = only(network, with_failures=True, flow=0.01)
    assert (hydrant.available_flow, hydrant.flow_after_failure) == (just_under(0.015), just_under(0.005))
    assert (hydrant.worst_failure, hydrant.passes, hydrant.passes_after_failure) == ("Main", True, False)


def test_no_answer_depends_on_the_threads_or_on_the_other_hydrants(monkeypatch):
    network = load(TOWN, at=0)
    together = fire_flow(network, residual="14 m", threads=1).hydrants
    monkeypatch.setattr(trials, "_MOST_AT_ONCE", 3)
    assert fire_flow(network, residual="14 m", threads=2).hydrants == together
    assert only(network, together[20].node_id, "14 m") == together[20]


def test_an_unsolved_network_gives_no_figure_and_does_not_pass():
    network = spur(pump("Q", 300e3), valves=[valve("Short", "P", "Q", 0.0)])
    result = fire_flow(network, ["H"], residual="14 m", flow="1 L/s")
    [hydrant] = result.hydrants
    assert (hydrant.supported, hydrant.available_flow, hydrant.passes, result.passes) == (False, None, None, False)
    assert "not solved" in result.render()
