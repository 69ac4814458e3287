"""Closed forms and the cases that a plant engineer meets."""

import gc
import math
import subprocess
import sys
import weakref

import pytest
from pytest import approx

from fluidgraph_core import Scenario, analyze, load, load_data
from fluidgraph_plugins.reliability import sweep
from tests.solvers.networks import random_plant
from tests.support import EXAMPLES

BOTH = pytest.mark.parametrize("solver", ["tree", "looped"])


def pump(id="P", pressure=4e5, **more):
    return {"id": id, "type": "pump", "pressure": pressure, **more}


def consumer(id="L", flow=0.002, **more):
    return {"id": id, "type": "load", "required_flow": flow, "min_flow": 0.75 * flow, "min_pressure": 3e5, **more}


def junction(id):
    return {"id": id, "type": "junction"}


def valve(id, start, end, resistance=1e9, **more):
    return {"id": id, "from": start, "to": end, "resistance": resistance, **more}


def plant(nodes, valves, **tables):
    return load_data({"nodes": nodes, "valves": valves, **tables})


def loads(result):
    return {load.load_id: load for load in result.loads}


def flows(result):
    return {link.link_id: link.flow for link in result.links}


def test_the_two_branch_figures_are_exact():
    network = load(EXAMPLES / "example.toml")
    assert [load.pressure for load in analyze(network, "normal").loads] == [350400, 355650]
    one, two = analyze(network, "v1_failure").loads
    assert (one.status, one.pressure, one.flow, one.isolation_point) == ("UNREACHABLE", None, None, "V1")
    assert two.pressure == 371650


def test_a_tree_analysis_never_imports_numba():
    script = f"""import sys, fluidgraph_core as f
f.analyze(f.load({str(EXAMPLES / "example.toml")!r})).to_dict()
sys.exit("numba" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_chain_of_100000_nodes_solves_and_sweeps():
    size = 100_000
    nodes = [pump("0"), *(junction(str(k)) for k in range(1, size)), consumer(str(size))]
    network = plant(nodes, [valve(f"V{k}", str(k), str(k + 1), 1e5) for k in range(size)])
    for solver in ("tree", "looped"):
        assert analyze(network, solver=solver).loads[0].pressure == approx(4e5 - size * 1e5 * 0.002**2)
    assert {case.unreachable for case in sweep(network).cases} == {1}


def test_parallel_links_split_by_the_root_of_their_resistance():
    result = analyze(plant([pump(), consumer()], [valve("A", "P", "L", 1e9), valve("B", "L", "P", 4e9)]))
    assert flows(result) == approx({"A": 0.004 / 3, "B": -0.002 / 3}, rel=1e-9)
    assert result.nodes[1].head is None


def test_an_idle_loop_and_an_open_dead_end_carry_zero_not_null():
    ring = [valve("A", "L", "J"), valve("B", "J", "K", 3e8), valve("C", "K", "L"), valve("D", "K", "E")]
    result = analyze(plant([pump(), consumer(), *map(junction, "JKE")], [valve("M", "P", "L"), *ring]))
    assert flows(result) == {"M": approx(0.002), "A": 0, "B": 0, "C": 0, "D": 0}


@BOTH
def test_meeting_a_threshold_exactly_passes(solver):
    def status(minimum):
        network = plant([pump(), consumer(min_pressure=minimum, min_flow=0.002)], [valve("V", "P", "L", 1.1e9)])
        return analyze(network, solver=solver).loads[0].status

    assert (status(395600), status(395600.01)) == ("NORMAL", "LOW_PRESSURE")


@BOTH
def test_elevation_costs_pressure(solver):
    nodes = [pump(elevation=2), consumer(elevation=12)]
    result = analyze(plant(nodes, [valve("V", "P", "L")], fluid={"density": 900}), solver=solver)
    assert result.loads[0].pressure == approx(4e5 - 4000 - 900 * 9.80665 * 10)
    assert result.links[0].loss == approx(4000)


@BOTH
def test_over_the_only_supply_limit_demands_shrink_in_proportion(solver):
    nodes = [pump(supply_limit=0.003), junction("J"), consumer("A", 0.004), consumer("B", 0.002)]
    result = analyze(plant(nodes, [valve("M", "P", "J"), valve("a", "J", "A"), valve("b", "J", "B")]), solver=solver)
    assert [(x.status, x.flow, x.pressure) for x in result.loads] == [
        ("LOW_FLOW", approx(0.002), approx(4e5 - 9000 - 4000)),
        ("LOW_FLOW", approx(0.001), approx(4e5 - 9000 - 1000)),
    ]
    assert "limited by P" in result.loads[0].reason


@pytest.mark.parametrize("kind", ["valve", "check"])
def test_another_source_takes_up_what_a_limited_one_cannot_give(kind):
    nodes = [pump("P", supply_limit=0.0015), pump("Q", 3.5e5), consumer()]
    result = analyze(plant(nodes, [valve("p", "P", "L"), valve("q", "Q", "L", type=kind)]))
    assert flows(result) == approx({"p": 0.0015, "q": 0.0005})
    assert result.loads[0].pressure == approx(3.5e5 - 250)


def test_two_limited_sources_share_a_shortage_and_a_reducing_valve_still_regulates():
    nodes = [pump("P", 5e5, supply_limit=0.001), pump("Q", supply_limit=0.002), consumer("A", 0.004), consumer("B")]
    valves = [valve("p", "P", "A"), valve("q", "Q", "A"), valve("r", "A", "B", 0, type="prv", setting=3.2e5)]
    result = analyze(plant(nodes, valves))
    assert [(x.flow, x.pressure) for x in result.loads] == [approx((0.002, 4e5 - 4000)), approx((0.001, 3.2e5))]


def test_a_rationed_ring_behind_a_lossless_valve_keeps_its_pressure():
    network = load_data(random_plant(9, loops=1, limited=True))
    for fail in ([], *([link] for link in network.graph.link_ids)):
        assert all(x.pressure is not None or x.status == "UNREACHABLE" for x in analyze(network, fail=fail).loads)


def test_a_limited_source_holds_no_pressure_where_an_open_outlet_would_take_what_it_cannot_spare():
    nodes = [pump(supply_limit=0.0015), consumer(), junction("Nozzle") | {"emitter": 1e-6}]
    network = plant(nodes, [valve("V", "P", "L"), valve("N", "L", "Nozzle")], fluid={"density": 1000})
    (result,) = analyze(network).loads
    assert (result.status, result.flow) == ("LOW_PRESSURE", approx(0.0015))
    assert (result.pressure or 0) < 1


def test_under_pressure_demand_a_load_draws_by_its_own_threshold():
    network = plant([pump(), consumer()], [valve("V", "P", "L", 2e11)], network={"demand_model": "pressure"})
    (result,) = analyze(network).loads
    flow = math.sqrt(4e5 / (2e11 + 3e5 / 0.002**2))
    assert (result.flow, result.pressure) == approx((flow, 4e5 - 2e11 * flow**2))
    assert result.violations == ("LOW_PRESSURE", "LOW_FLOW")


def test_a_low_load_names_its_margin_and_largest_losses():
    network = plant([pump(), junction("J"), consumer()], [valve("A", "P", "J", 5e9), valve("B", "J", "L", 2.5e10)])
    assert analyze(network).loads[0].reason == (
        "Pressure 280 kPa is 20 kPa below the minimum of 300 kPa. Largest losses on the way: B (100 kPa), A (20 kPa)."
    )


@pytest.mark.parametrize(
    ("scenario", "point", "named"),
    [
        (Scenario(id="s", failed=("A",), closed=("C",)), "A", ["A has failed", "C is closed", "X only lets water"]),
        (Scenario(id="s", failed=("B",), closed=("A", "C")), "B", ["B has failed", "A is closed", "C is closed"]),
        (Scenario(id="s", failed=("P",)), "P", ["P has failed"]),
    ],
)
def test_a_cut_off_load_names_every_element_that_keeps_supply_away(scenario, point, named):
    valves = [valve("A", "P", "J"), valve("B", "J", "L"), valve("C", "P", "L"), valve("X", "L", "Q", type="check")]
    (result,) = analyze(plant([pump(), pump("Q", 5e5), junction("J"), consumer()], valves), scenario).loads
    assert (result.status, result.isolation_point) == ("UNREACHABLE", point)
    assert [clause for clause in named if clause not in result.reason] == []


def test_with_no_source_running_loads_are_unreachable_and_nothing_has_a_value():
    result = analyze(load(EXAMPLES / "example.toml"), fail=["P1"])
    assert not result.topology.supported
    assert {(x.status, x.isolation_point) for x in result.loads} == {("UNREACHABLE", "P1")}
    assert {node.pressure for node in result.nodes} | {link.flow for link in result.links} == {None}


def test_the_tree_solver_names_the_links_on_a_loop_and_points_to_auto():
    network = load(EXAMPLES / "ring.toml")
    refused = analyze(network, "normal")
    assert refused.topology.unsupported_elements == ("West", "Cross", "East")
    assert {(x.status, x.pressure) for x in refused.loads} == {("UNSUPPORTED", None)}
    assert "auto" in refused.warnings[0].suggestion
    assert analyze(network, "west_burst").topology.solver == "tree"
    assert analyze(network, "normal", solver="auto").topology.solver == "looped"


def test_the_tree_solver_names_joined_pumps():
    network = plant([pump(), pump("Q"), consumer()], [valve("p", "P", "L"), valve("q", "Q", "L")])
    assert analyze(network, solver="tree").topology.unsupported_elements == ("P", "Q")
    assert analyze(network, solver="tree", fail=["Q"]).topology.supported


def test_a_solved_network_is_freed_without_the_garbage_collector():
    network = load(EXAMPLES / "plant.toml")
    analyze(network)
    survivor = weakref.ref(network)
    gc.disable()
    try:
        del network
        assert survivor() is None
    finally:
        gc.enable()


def test_an_unconverged_number_is_never_shown():
    network = plant([pump(), pump("Q", 3e5), consumer()], [valve("Short", "P", "Q", 0), valve("V", "P", "L")])
    result = analyze(network)
    assert (result.topology.supported, result.topology.unsupported_elements) == (False, ("Short",))
    assert {node.pressure for node in result.nodes} | {link.flow for link in result.links} == {None}


def test_the_plant_examples_standby_equipment_restores_service():
    network = load(EXAMPLES / "plant.toml")
    served = {s.id: all(x.status == "NORMAL" for x in analyze(network, s.id).loads) for s in network.scenarios}
    assert [id for id in served if not served[id]] == ["standby_fails", "north_burst"]
