"""Sweeps, segments and cut sets of circuits, and the examples."""

import math
from itertools import combinations

import pytest

from fluidgraph_core import Status, analyze, default_engine, load, load_data
from fluidgraph_core.model import situation_of
from fluidgraph_plugins.outages import Cases, instant_evaluator
from fluidgraph_plugins.reliability import reliability, remedies, sweep, sweep_segments
from fluidgraph_plugins.simulation import simulate
from tests.circuits.support import circuit, pump, random_circuit, standby
from tests.support import EXAMPLES, SHARED, needs_shared

FAILING = ("UNREACHABLE", "LOW_PRESSURE", "LOW_FLOW")


@pytest.mark.parametrize("seed", range(16))
def test_sweeps_and_cut_sets_equal_single_analyses(seed):
    network, engine = load_data(random_circuit(seed)), default_engine()
    assessed, situation = reliability(network), situation_of(network)
    numbers = [network.find(name) for name in assessed.elements]
    cases = [(), *combinations(numbers, 1), *combinations(numbers, 2)]
    singly = {case: engine.solve(situation.failing(case), None).statuses for case in cases}
    assert not any(Status.UNSUPPORTED in row for row in singly.values())

    harm = instant_evaluator(engine, situation).evaluate(
        Cases.failing([(*case, -1, -1)[:2] for case in cases]), detailed=True
    )
    assert harm.statuses.tolist() == [row.tolist() for row in singly.values()]
    for index, row in enumerate(assessed.loads):
        cuts = [set(case) for case in cases if singly[case][index] >= Status.LOW_FLOW]
        minimal = {frozenset(cut) for cut in cuts if not any(other < cut for other in cuts)}
        assert {frozenset(map(network.find, cut)) for cut in row.cut_sets} == minimal


def test_undelivered_water_is_the_shortfall_from_the_design_flow():
    network = circuit([pump("P1", curve=[[0.005, 15.0]]), pump("P2", curve=[[0.005, 15.0]])])
    cases = {case.failed: case for case in sweep(network, list_loads=True).cases}
    left = analyze(network, fail=["P1"]).loads[0].flow
    assert (cases["P1",].low_flow, cases["P1",].undelivered_flow) == (2, pytest.approx(2 * (0.005 - left), rel=1e-3))
    assert (cases["RV1",].loads.unreachable, cases["RV1",].undelivered_flow) == (("C1",), pytest.approx(0.005))
    run = simulate(network, fail=["P1"], start="1:00", duration="2 h", until="4:00")
    assert (run.first_harm, run.undelivered_volume) == (0, pytest.approx(2 * (0.005 - left) * 7200, rel=1e-3))
    assert [(row.load_id, row.status, row.hours_out) for row in run.loads] == [(c, "LOW_FLOW", 2) for c in ("C1", "C2")]
    over_time = {case.failed: case for case in sweep(network, duration="2 h").cases}
    assert over_time["P1",].undelivered_volume == pytest.approx(run.undelivered_volume, rel=1e-3)


def test_a_duty_and_its_standby_are_n_plus_1():
    result = reliability(circuit([pump("P1"), standby("P2", "P1")], network={"flow_only": True}), elements=["P1", "P2"])
    assert [(row.n_plus_1, row.cut_sets) for row in result.loads] == [(True, (("P1", "P2"),))] * 2
    assert "P2 (for P1)" in result.render()


def test_an_exchanger_is_no_isolation_valve():
    cases = sweep_segments(circuit()).cases
    assert {valve.link for case in cases for valve in case.valves} == {"SV1", "RV1", "SV2", "RV2"}
    assert {case.links for case in cases if case.load_only} == {("C1",), ("C2",)}
    beside_inlet = sweep_segments(circuit(), valves=[("SV1", "s1"), ("C1", "s1")])
    assert [case.load_only for case in beside_inlet.cases if case.nodes == ("s1",)] == [True]


def test_the_remedy_for_an_exchanger_is_a_pump():
    network = circuit([pump("P1"), pump("P2", state="closed")])
    assert [remedy.elements for remedy in remedies(network, "C2", fail=["P1"])] == [("P2",)]
    weak = circuit([pump("P1", curve=[[0.005, 15.0]]), pump("P2", state="closed")])
    assert [(remedy.kind, remedy.elements) for remedy in remedies(weak, "C2")] == [
        ("open", ("P2",)),
        ("pump_speed", ("P1",)),
    ]
    assert remedies(weak, "C2")[1].value == math.ceil(100 * 0.004 / analyze(weak).loads[1].flow) / 100


@pytest.mark.parametrize(
    "path", [EXAMPLES / "fire_ring.toml", pytest.param(SHARED / "cases/faults/fire_ring.toml", marks=needs_shared)]
)
def test_a_fire_ring_is_n_plus_1_for_its_duration(path):
    result = reliability(load(path), start=0, duration="2 h", recovery=0, elements=["Electric", "Diesel", "Jockey"])
    assert [row.n_plus_1 for row in result.loads] == [True, True]
