"""What must hold on any network."""

import math

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from fluidgraph_core import Scenario, Situation, Status, analyze, default_engine, load_data, load_text
from fluidgraph_plugins.outages import Cases, instant_evaluator
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.reliability import sweep
from tests.solvers.equations import violations
from tests.solvers.networks import random_inp, random_plant
from tests.solvers.support import assert_alike

seeds = st.integers(0, 10**6)
towns = st.builds(
    lambda seed, devices: load_text(random_inp(seed, devices), "inp", min_pressure=2e5),
    seeds,
    st.sampled_from([0, 0.2, 0.4]),
)
plants = st.builds(
    lambda *shape: load_data(random_plant(*shape)), seeds, st.integers(0, 3), st.integers(1, 3), st.booleans()
)
# Arrangements of valves, pumps and outlets that are hard to settle: (seed, share of special links, failure).
HARD = [(43, 0.2, []), (9, 0.2, ["L17"]), (50, 0.5, ["L0"]), (103, 0.5, ["L12"]), (130, 0.5, ["L9"])]
HARD += [(295, 0.5, ["L27"]), (325, 0.5, ["L10"]), (384, 0.25, ["feed"]), (624, 0.25, ["L2"]), (802, 0.25, ["L6"])]


def assert_sweep_equals_analyses(network):
    before = {load.load_id: load for load in analyze(network).loads}
    for case in sweep(evolve(network, is_instant=True)).to_dict()["cases"]:
        loads = analyze(network, fail=case["failed"]).loads
        assert case["supported"] and all(load.status != "UNSUPPORTED" for load in loads), case
        was = {
            id: Status.NORMAL if load.status == "UNSUPPORTED" else Status[load.status] for id, load in before.items()
        }
        hurt = [load for load in loads if Status[load.status] > max(was[load.load_id], Status.UNRATED)]
        for status in ("UNREACHABLE", "LOW_PRESSURE", "LOW_FLOW"):
            assert case[status.lower()] == sum(load.status == status for load in hurt), case
        assert case["affected_flow"] == approx(sum(load.required_flow for load in hurt))
        hours = [load.storage_hours for load in loads if load.on_storage and not before[load.load_id].on_storage]
        assert (case["on_storage"], case["storage_hours"]) == approx((len(hours), min(hours, default=None)))


@settings(max_examples=150)
@given(towns | plants, st.randoms())
def test_a_solved_state_satisfies_the_equations(network, rng):
    for fail in ([], rng.sample(network.graph.link_ids, 1), rng.sample(network.graph.link_ids, 2)):
        result = analyze(network, fail=fail)
        assert result.topology.supported
        assert not list(violations(network, result))


@settings(max_examples=100)
@given(towns, st.randoms())
def test_no_element_but_a_pump_adds_energy(network, rng):
    result = analyze(network, fail=rng.sample(network.graph.link_ids, 1))
    assert result.topology.supported
    for link in result.links:
        if link.type != "inline_pump" and link.flow and link.loss is not None:
            assert link.flow * link.loss > -1e-6, link


def test_every_random_network_is_solved():
    unsolved = [s for s in range(150) if not analyze(load_text(random_inp(s, 0.3), "inp")).topology.supported]
    assert not unsolved


@pytest.mark.parametrize("seed", range(1, 26))
def test_a_supply_limit_settles_among_valves_pumps_and_leaks(seed):
    network = load_text(random_inp(seed, 0.25), "inp", min_pressure=2e5)
    result = analyze(network, Scenario(id="drought", set={"R": {"supply_limit": 0.006}}))
    assert result.topology.supported
    assert not list(violations(network, result))
    assert -next(node.outflow for node in result.nodes if node.node_id == "R") <= 0.006 + 1e-8


def test_a_zone_whose_inflow_has_nowhere_to_go_is_cut_off():
    text = """[JUNCTIONS]\nwell 0 -5\nfarm 0 1\n[RESERVOIRS]\nlake 40\n[OPTIONS]\nUNITS LPS\nDEMAND MODEL {}
[PIPES]\nin lake farm 100 100 120 0 CV\nout well farm 100 100 120"""
    for model in ("DDA", "PDA"):
        assert [load.status for load in analyze(load_text(text.format(model), "inp")).loads] == ["UNREACHABLE"]


@pytest.mark.parametrize(("seed", "devices", "fail"), HARD)
def test_hard_arrangements_settle(seed, devices, fail):
    network = load_text(random_inp(seed, devices), "inp", min_pressure=2e5)
    result = analyze(network, fail=fail)
    assert result.topology.supported
    assert not list(violations(network, result))
    assert_sweep_equals_analyses(network)


@settings(max_examples=60)
@given(seeds, st.booleans(), st.randoms())
def test_the_two_solvers_agree_on_trees(seed, limited, rng):
    network = load_data(random_plant(seed, limited=limited))
    fail = rng.sample(network.graph.link_ids, rng.randint(0, 1))
    tree, looped = (analyze(network, fail=fail, solver=solver) for solver in ("tree", "looped"))
    assert tree.topology.supported
    assert [node.pressure for node in looped.nodes] == approx([node.pressure for node in tree.nodes], abs=1e-4)
    assert [link.flow for link in looped.links] == approx([link.flow for link in tree.links], abs=1e-11)
    assert [(x.status, x.isolation_point) for x in looped.loads] == [(x.status, x.isolation_point) for x in tree.loads]


@settings(max_examples=60)
@given(towns | plants)
def test_each_sweep_case_equals_the_single_analysis(network):
    assert_sweep_equals_analyses(network)


@settings(max_examples=30)
@given(towns | plants, st.randoms())
def test_a_case_does_not_depend_on_its_neighbours_in_the_batch(network, rng):
    study = instant_evaluator(default_engine(), Situation(network))
    cases = Cases.failing([rng.sample(study.candidates.tolist(), 2) for _ in range(20)])
    together, counted = study.evaluate(cases, True), study.evaluate(cases)
    assert together.figures["supported"].all()
    for index in range(len(cases)):
        alone = study.evaluate(cases[index : index + 1], True)
        assert_alike(alone, together.take(np.array([index])))
    assert_alike(counted, together)


@settings(max_examples=25)
@given(seeds)
def test_a_converted_file_gives_the_same_result(tmp_path_factory, seed):
    path = tmp_path_factory.mktemp("convert") / "town.inp"
    path.write_text(random_inp(seed, 0.3))
    direct = analyze(default_engine().load(path))
    converted = analyze(load_text(convert(path).text))
    assert direct.topology.supported
    assert (converted.nodes, converted.links, converted.loads) == (direct.nodes, direct.links, direct.loads)


def test_shedding_a_dead_end_can_reopen_a_sustaining_valve():
    network = load_text(random_inp(749, 0.25), "inp", min_pressure=2e5)
    evaluator = instant_evaluator(default_engine(), Situation(network))
    statuses = evaluator.evaluate(Cases.failing([[network.find("L9")]]), True).statuses[0]
    assert [Status(status).name for status in statuses] == [x.status for x in analyze(network, fail=["L9"]).loads]


def test_a_load_a_hair_from_its_mark_gets_the_same_verdict_in_a_sweep():
    text = random_inp(5, devices=0, size=30, pressure_driven=False)
    network = load_text(text, "inp")
    for link in network.graph.link_ids[::4]:
        pressures = [load.pressure for load in analyze(network, fail=[link]).loads]
        mark = min((pressure for pressure in pressures if pressure and pressure > 0), default=math.nan)
        for nudge in (-0.01, 0.01) if mark > 0 else ():
            assert_sweep_equals_analyses(load_text(text, "inp", min_pressure=mark + nudge))
