"""A what-if is patched into its base's plan. It must come out as the same network does when it is read afresh."""

import random
from copy import deepcopy

import numpy as np
import pytest
from attrs import evolve

from fluidgraph_core import Situation, default_engine, load_data, load_text
from fluidgraph_plugins.solvers.looped.steady_model import SteadyModel
from tests.circuits.support import random_circuit
from tests.solvers.networks import random_inp

SIZES = ("diameter", "length", "hazen_williams", "roughness", "minor_loss", "resistance", "demand", "required_flow")
OTHERS = {
    "pipe": [{"state": "closed"}, {"state": "open"}, {"check_valve": True}, {"minor_loss": 5.0}, {"diameter": 1e-5}],
    "junction": [{"demand": 0.0}, {"demand": 0.001}, {"demand": -0.001}, {"emitter": 1e-6}, {"elevation": 3.0}],
    "tank": [{"level": 1.0}, {"level": 6.0}],
    "inline_pump": [{"speed": 0.8}, {"state": "closed"}],
}


def what_ifs(network, rng):
    for _ in range(12):
        changes = {}
        for number in rng.sample(range(len(network.elements)), rng.choice([1, 1, 3])):
            element = network.elements[number]
            resized = [{key: 1.5 * getattr(element, key)} for key in SIZES if getattr(element, key, None)]
            changes[number] = rng.choice(resized + OTHERS.get(element.type, []) or [{}])
        yield network.changed(changes)


def tables_of(network):
    plan = network.derived(SteadyModel).model.plan
    tables = (plan.segments, plan.edges, plan.devices, plan.variants, plan.outlets)
    return np.array([cell for table in tables for row in table.tolist() for cell in row])


@pytest.mark.parametrize("seed", range(40))
def test_a_patched_plan_is_that_of_a_fresh_network_and_leaves_its_base_alone(seed):
    base = load_text(random_inp(seed), "inp") if seed % 4 else load_data(random_circuit(seed))
    before, rng = deepcopy((vars(base.instant), tables_of(base))), random.Random(seed)
    for changed in what_ifs(base, rng):
        for network in (changed, next(what_ifs(changed, rng))):
            fresh = evolve(network)
            np.testing.assert_allclose(tables_of(network), tables_of(fresh), rtol=1e-14)
            np.testing.assert_equal(vars(network.instant), vars(fresh.instant))
    np.testing.assert_equal((vars(base.instant), tables_of(base)), before)


@pytest.mark.parametrize("seed", range(20))
def test_a_warm_start_gives_the_state_of_a_cold_one(seed):
    base = load_text(random_inp(seed, devices=0), "inp")
    for network in what_ifs(base, random.Random(seed)):
        warm, cold = (default_engine().solve(Situation(each)).state for each in (network, evolve(network)))
        np.testing.assert_allclose(warm.pressure, cold.pressure, rtol=1e-6, atol=0.05)
        np.testing.assert_allclose(warm.delivered, cold.delivered, atol=1e-8)


@pytest.mark.parametrize("seed", range(30))
def test_a_breaker_valve_to_an_idle_dead_end_loses_head_whatever_the_rounding(seed):
    text = random_inp(seed, devices=0).replace("[JUNCTIONS]", "[JUNCTIONS]\nidle 0 0")
    network = load_text(text.replace("[VALVES]", "[VALVES]\nbreaker J1 idle 100 PBV 2 0"), "inp")
    for fail in ([], ["L2"]):
        heads = {node.node_id: node.head for node in default_engine().analyze(network, fail=fail).nodes}
        assert heads["idle"] == (heads["J1"] and pytest.approx(heads["J1"] - 2, abs=1e-3))
