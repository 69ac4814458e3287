"""Plant units and useful flow, against closed forms and the balance of treated water."""

import random

import pytest
from pytest import approx

from fluidgraph_core import analyze, load_data
from tests.physics.support import by_id, circuit, coil, judged_both_ways, link


def chiller(id, start, end, flow, **keys):
    return link(id, start, end, role="plant", required_flow=flow, design_drop=1e4, **keys)


def decoupled(primary, capacity, secondary, loads):
    """Flow control valves set the two loops' flows."""
    return circuit(
        ["a", "b", "Tee", "c", "S"],
        inline_pumps=[
            link("Primary", "R", "a", curve=[[0.05, 30.0]]),
            link("Secondary", "Tee", "c", curve=[[0.05, 30.0]]),
        ],
        valves=[link("V1", "a", "b", type="fcv", setting=primary), link("V2", "c", "S", type="fcv", setting=secondary)],
        pipes=[link("Decoupler", "Tee", "R", resistance=1e4, diameter=0.15)],
        exchangers=[
            chiller("Chiller", "b", "Tee", capacity),
            *(coil(f"C{k}", "S", "R", q) for k, q in enumerate(loads)),
        ],
    )


@pytest.mark.parametrize(
    ("primary", "capacity", "secondary", "useful"),
    [
        (0.02, 0.02, 0.01, 0.01),  # plenty
        (0.006, 0.02, 0.01, 0.006),  # return water makes up the rest
        (0.02, 0.007, 0.01, 0.007),  # it treats no more than its design flow, however often water passes
        (0.02, 0.03, 0.015, 0.015),
        (0.012, 0.03, 0.015, 0.015 * 0.012 / 0.012 - 0.01 * 0.003 / 0.012),  # the surplus comes round again
    ],
)
def test_useful_flow_behind_a_decoupler(primary, capacity, secondary, useful):
    (load,) = analyze(load_data(decoupled(primary, capacity, secondary, [0.01]))).loads
    assert (load.flow, load.useful_flow) == approx((secondary, useful))
    assert load.status == ("NORMAL" if useful >= 0.009 else "LOW_FLOW")


@pytest.mark.parametrize("failed", ["Chiller", "Primary"])
def test_a_coil_that_gets_its_own_return_water_is_not_served(failed):
    (load,) = analyze(load_data(decoupled(0.02, 0.02, 0.01, [0.01])), fail=[failed]).loads
    assert (load.status, load.flow, load.useful_flow) == ("LOW_FLOW", approx(0.01), 0.0)
    assert "treated only" in load.reason


def test_a_coil_in_series_gets_what_the_first_passes_on_and_a_standby_unit_starts():
    tables = circuit(
        ["a", "b", "S", "m"],
        inline_pumps=[link("P", "R", "a", curve=[[0.05, 30.0]])],
        valves=[link("V", "a", "b", type="fcv", setting=0.012)],
        exchangers=[
            chiller("Duty", "b", "S", 0.02),
            chiller("Spare", "b", "S", 0.009, state="closed", standby_for=["Duty"]),
            coil("First", "S", "m", 0.008),
            coil("Second", "m", "R", 0.008),
        ],
    )
    network = load_data(tables)
    assert [load.useful_flow for load in analyze(network).loads] == approx([0.012, 0.004])
    result = analyze(network, fail=["Duty"])
    assert ([load.useful_flow for load in result.loads], result.standbys) == (approx([0.009, 0.001]), {"Spare": "Duty"})


def random_circuit(seed):
    rng, nodes = random.Random(seed), ["R", *"abcdef"]
    ring = [
        link(f"L{k}", a, b, resistance=rng.uniform(1e6, 1e8), diameter=0.1)
        for k, (a, b) in enumerate(zip(nodes[1:], [*nodes[2:], "R"], strict=True))
    ]
    return circuit(
        nodes[1:],
        inline_pumps=[
            link("P", "R", "a", curve=[[0.04, 30.0]]),
            link("Q", *rng.sample(nodes, 2), curve=[[0.02, 10.0]]),
        ],
        pipes=ring,
        exchangers=[
            *(chiller(f"U{k}", *sorted(rng.sample(nodes[1:], 2)), rng.uniform(0.002, 0.02)) for k in range(2)),
            *(coil(f"C{k}", *sorted(rng.sample(nodes[1:], 2)), rng.uniform(0.002, 0.01), 1e4) for k in range(4)),
        ],
    )


def test_loads_never_use_more_treated_water_than_the_plant_units_give():
    using = 0
    for seed in range(60):
        network = load_data(random_circuit(seed))
        for fail in ([], ["U0"], ["L2"]):
            result = analyze(network, fail=fail)
            units = (link for link in network.links if link.role == "plant")
            given = sum(min(max(by_id(result)[unit.id].flow or 0.0, 0.0), unit.required_flow) for unit in units)
            used = sum(min(load.useful_flow or 0.0, load.required_flow) for load in result.loads)
            assert result.topology.supported and used <= given + 1e-9, (seed, fail)
            using += used > 1e-4
    assert using > 100


@pytest.mark.parametrize("seed", range(10))
def test_a_study_judges_useful_flow_as_an_analysis_does(seed):
    tables = random_circuit(seed)
    if seed % 2:  # an open load on the circuit, with make-up water
        tables["nodes"][0] = {"id": "R", "type": "pump", "pressure": 2e5}
        tables["nodes"][-1] |= {"type": "load", "required_flow": 0.002, "min_flow": 0.0001, "min_pressure": 1e4}
    ours, theirs = judged_both_ways(load_data(tables))
    assert ours["undelivered_flow"] == approx(theirs["undelivered_flow"], abs=1e-5, nan_ok=True)
