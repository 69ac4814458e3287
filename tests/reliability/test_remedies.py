import pytest

from fluidgraph_core import InputError, Scenario, load
from fluidgraph_plugins.reliability import remedies, search_remedies
from fluidgraph_plugins.reliability.remedy import study as remedy_search
from tests.reliability.support import (
    FAILING,
    junction,
    load_node,
    network_of,
    pipe,
    pump,
    random_network,
    statuses,
    valve,
)
from tests.support import EXAMPLES


def starved(source=None, **keys):
    """L needs 300 kPa and has 240."""
    nodes = [source or pump("P"), load_node("L", 0.004, 300e3, **keys)]
    return network_of(nodes, [pipe("Main", "P", "L", 1e10)], fluid={"density": 1000.0})


def test_the_least_pressure_and_the_largest_demand_match_their_closed_forms():
    pressure, demand = remedies(starved(), "L")
    assert (pressure.kind, pressure.elements, pressure.value) == ("source_pressure", ("P",), 460e3)
    assert pressure.sentence == "Raise the pressure of P to 460 kPa."
    assert (demand.kind, demand.value) == ("demand", 0.003162)


def test_a_reservoir_is_raised_by_its_head():
    head = remedies(starved({"id": "P", "type": "reservoir", "head": 40.0}, elevation=0.0), "L")[0]
    assert (head.kind, head.value) == ("source_head", 46.91)


def test_a_demand_below_the_minimum_flow_says_so():
    assert "below its minimum flow of 3.5 L/s" in remedies(starved(min_flow=0.0035), "L")[1].sentence


def test_no_pressure_lifts_a_supply_limit():
    (remedy,) = remedies(starved(pump("P", supply_limit=0.001)), "L")
    assert (remedy.kind, remedy.value) == ("demand", 0.001)


def test_a_tie_that_restores_one_load_names_the_one_it_starves():
    network = network_of(
        [pump("P"), load_node("A"), load_node("B", min_pressure=350e3)],
        [pipe("ToA", "P", "A"), pipe("ToB", "P", "B", 1e10)],
        [valve("Tie", "A", "B", state="closed")],
    )
    (remedy,) = remedies(network, "A", fail=["ToA"])
    assert (remedy.kind, remedy.elements, remedy.harms) == ("open", ("Tie",), ("B",))
    assert remedy.sentence == "Open Tie. This would harm B."


def test_a_standby_pump_and_its_valve_are_offered_together():
    network = network_of(
        [pump("Duty"), pump("Standby", state="closed"), load_node("L"), junction("Drain")],
        [pipe("Main", "Duty", "L")],
        [valve("Gate", "Standby", "L", state="closed"), valve("Washout", "L", "Drain", state="closed")],
    )
    assert [remedy.sentence for remedy in remedies(network, "L", fail=["Duty"])] == ["Open Gate. Start Standby."]
    assert remedies(network, "L", fail=["Duty", "Standby"]) == ()


def test_a_harmless_pair_is_offered_although_one_harmful_tie_would_do():
    network = network_of(
        [pump("P"), pump("Spare", state="closed"), load_node("A"), load_node("B", min_pressure=350e3)],
        [pipe("ToA", "P", "A"), pipe("ToB", "P", "B", 1e10)],
        [valve("Tie", "A", "B", state="closed"), valve("Gate", "Spare", "A", state="closed")],
    )
    found = search_remedies(network, "A", fail=["ToA"])
    assert [(each.elements, each.harms) for each in found.remedies] == [(("Gate", "Spare"), ()), (("Tie",), ("B",))]
    assert found.notes == ()


def test_a_pair_is_found_where_opening_everything_would_starve_the_load():
    network = network_of(
        [pump("Spare", state="closed"), pump("Duty"), load_node("L"), load_node("Fire", 0.1)],
        [pipe("Main", "Duty", "L")],
        [valve("Gate", "Spare", "L", state="closed"), valve("Hydrant", "L", "Fire", state="closed")],
    )
    assert [remedy.elements for remedy in remedies(network, "L", fail=["Duty"])] == [("Gate", "Spare")]


def test_a_standby_beyond_those_tried_alone_is_found_and_the_limit_is_told(monkeypatch):
    monkeypatch.setattr(remedy_search, "MOST_TRIALS", 24)
    drains = [f"D{n}" for n in range(30)]
    network = network_of(
        [pump("P"), pump("Spare", state="closed"), load_node("L"), junction("J"), *map(junction, drains)],
        [pipe("Main", "P", "L"), pipe("Reserve", "L", "J")],
        [valve("Gate", "Spare", "J", state="closed"), *(valve(f"W{id}", "L", id, state="closed") for id in drains)],
    )
    found = search_remedies(network, "L", fail=["Main"])
    assert [remedy.elements for remedy in found.remedies] == [("Gate", "Spare")]
    assert found.notes == ("Of 32 closed links and stopped sources, only the nearest 24 were each tried alone.",)


def test_an_empty_search_says_what_it_did_not_try():
    network = load(EXAMPLES / "example.toml")
    assert search_remedies(network, "L1", "v1_failure").notes[0].startswith("No remedy was found. Repairs")
    assert search_remedies(network, "L2", "v1_failure").notes == ()


def test_what_a_scenario_closed_is_reopened_but_not_what_failed():
    network = load(EXAMPLES / "example.toml")
    assert [remedy.elements for remedy in remedies(network, "L1", Scenario(id="shut", closed=("V1",)))] == [("V1",)]
    assert remedies(network, "L1", "v1_failure") == remedies(network, "L2", "v1_failure") == ()
    with pytest.raises(InputError, match="unknown_load"):
        remedies(network, "L9")


def test_on_random_networks_each_value_works_and_the_next_does_not():
    checked = 0
    for network in map(random_network, range(12)):
        for id in [id for id, status in statuses(network).items() if status in FAILING][:1]:
            for remedy in remedies(network, id):
                for value, fails in (
                    (remedy.value, False),
                    (remedy.value + {"demand": 1e-6}.get(remedy.kind, -10), True),
                ):
                    change = (
                        {"required_flow": value, "min_flow": value} if remedy.kind == "demand" else {"pressure": value}
                    )
                    after = statuses(network, scenario=Scenario(id="tried", set={remedy.elements[0]: change}))
                    assert (after[id] in FAILING) == fails
                checked += 1
    assert checked >= 6


def test_a_cut_in_demand_names_whom_it_still_pulls_under_and_the_harmless_cut_comes_first():
    nodes = [pump("P"), junction("J"), load_node("L", 0.01, 100e3), load_node("Hill", 0.001, 310e3)]
    links = [pipe("Main", "P", "J", 1e10), pipe("A", "J", "L", 1.0), pipe("B", "J", "Hill", 1.0)]
    gentle, most = (remedy for remedy in remedies(network_of(nodes, links), "L") if remedy.kind == "demand")
    assert (gentle.value, gentle.harms) == (pytest.approx((90e3 / 1e10) ** 0.5 - 0.001, abs=1e-5), ())
    assert (most.value, most.harms) == (pytest.approx((300e3 / 1e10) ** 0.5 - 0.001, abs=1e-5), ("Hill",))
    assert most.sentence.endswith("This would harm Hill.")
