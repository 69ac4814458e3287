import math

import pytest

from fluidgraph_plugins.reliability import reliability
from tests.reliability.support import (
    FAILING,
    bridge,
    every_state,
    load_node,
    network_of,
    pipe,
    pump,
    random_network,
    rates,
    shedding,
    towered,
)


def test_the_bridge_has_its_textbook_cut_sets():
    (load,) = reliability(bridge(), order=6).loads
    assert set(map(frozenset, load.cut_sets)) == set(map(frozenset, ["S", "ab", "de", "ace", "bcd"]))
    assert (load.single_points_of_failure, load.n_plus_1) == (("S",), False)
    assert reliability(bridge(), elements=list("abcde")).loads[0].n_plus_1 is True


@pytest.mark.parametrize("q", [1e-9, 0.01, 0.5, 0.9])
def test_at_full_order_both_bounds_are_the_bridge_polynomial(q):
    result = reliability(bridge(**rates(q)), order=5).to_dict()
    exact, (load,) = 2 * q**2 + 2 * q**3 - 5 * q**4 + 2 * q**5, result["loads"]
    assert load["unavailability"]["low"] == load["unavailability"]["high"] == pytest.approx(exact, rel=1e-12, abs=0)
    assert load["hours_per_year"]["low"] == pytest.approx(8760 * exact)
    assert result["without_rates"] == ["S"]


def test_a_study_of_some_elements_does_not_pass_for_the_whole():
    result = reliability(bridge(), elements=["c"])
    assert (result.to_dict()["partial"], reliability(bridge()).partial) == (True, False)
    assert "(N+1): 1 of 1. That counts only failures of c." in result.render("markdown")


def test_without_any_rate_unavailability_is_null():
    result = reliability(shedding()).to_dict()
    assert [(load["unavailability"], load["importance"]) for load in result["loads"]] == [(None, None)] * 2
    assert result["without_rates"] == result["elements"]


class BruteForce:
    def __init__(self, network):
        self.states = every_state(network)
        odds = {e.id: (e.failure_rate or 0) * (e.repair_time or 0) for e in network.elements if e.type != "load"}
        self.down = {id: value / (1 + value) for id, value in odds.items()}

    def outages(self, ids):
        return [failed for failed, statuses in self.states.items() if any(statuses[id] in FAILING for id in ids)]

    def chance(self, states, **fixed):
        down = self.down | fixed
        return sum(math.prod(q if id in failed else 1 - q for id, q in down.items()) for failed in states)

    def check(self, outage, ids):
        outages = self.outages(ids)
        cut_sets, exact = {f for f in outages if not any(part < f for part in outages)}, self.chance(outages)
        assert outage.unavailability.low == outage.unavailability.high == pytest.approx(exact)
        found = {each.element: (each.birnbaum, each.fussell_vesely) for each in outage.importance}
        for id in self.down:
            birnbaum = self.chance(outages, **{id: 1}) - self.chance(outages, **{id: 0})
            blamed = [f for f in outages if any(id in cut and cut <= f for cut in cut_sets)]
            assert found.get(id, (0, 0)) == pytest.approx((birnbaum, self.chance(blamed) / exact), abs=1e-12)
        return cut_sets


@pytest.mark.parametrize("seed", range(10))
def test_random_networks_agree_with_brute_force(seed):
    network = random_network(seed)
    truth, result = BruteForce(network), reliability(network, order=99)
    cut_sets = {load.load_id: truth.check(load.outage, [load.load_id]) for load in result.loads}
    assert {load.load_id: set(map(frozenset, load.cut_sets)) for load in result.loads} == cut_sets
    if served := [id for id in cut_sets if id not in result.already_failing]:
        truth.check(result.any_load, served)
    for options in ({"order": 1}, {"order": 2}, {"order": 3, "elements": ["p0", "p2", "P"]}):
        for load in (partial := reliability(network, **options)).loads:
            bounds, exact = load.outage.unavailability, truth.chance(truth.outages([load.load_id]))
            assert bounds.low - 1e-12 <= exact <= bounds.high + 1e-12
            seen = [f for f in truth.states if len(f) <= options["order"] and f <= set(partial.elements)]
            assert bounds.high - bounds.low == pytest.approx(1 - truth.chance(seen))
            assert set(map(frozenset, load.cut_sets)) == cut_sets[load.load_id].intersection(seen)


def test_a_failure_that_restores_pressure_has_a_negative_importance():
    network = shedding(**rates(0.1))
    near = reliability(network, order=4).loads[0]
    assert near.outage.unavailability.low == pytest.approx(0.01 + 2 * 0.1 * 0.9 * 0.9)
    assert {each.element: each.birnbaum for each in near.outage.importance}["Feed"] == pytest.approx(-0.18)


def test_a_load_that_fails_already_has_the_empty_cut_set():
    result = reliability(shedding(**rates(0.1)), fail=["A"], order=3)
    near = result.loads[0]
    assert (result.already_failing, near.cut_sets, near.n_plus_1) == (("Near",), ((),), False)
    assert near.outage.unavailability.high == pytest.approx(1 - 0.9 * 0.1)


def test_unsolved_states_widen_the_gap_and_leave_n_plus_1_open():
    result = reliability(bridge(**rates(0.1)), order=5, solver="tree", elements=list("abcde"))
    (load,) = result.loads
    assert (load.n_plus_1, () in result.unsolved, result.harmful) == (None, True, True)
    assert result.doubt.unsolved == pytest.approx(sum(0.1 ** len(f) * 0.9 ** (5 - len(f)) for f in result.unsolved))
    assert load.outage.unavailability.high == pytest.approx(load.outage.unavailability.low + result.doubt.unsolved)


def test_storage_alone_is_no_cut_set_and_has_a_figure_of_its_own():
    (town,) = (result := reliability(towered(**rates(0.1)), order=4)).loads
    assert (town.storage_sets, town.single_points_of_failure, town.n_plus_1) == ((("Main",), ("P",)), (), False)
    assert town.outage.unavailability.low == town.outage.unavailability.high == pytest.approx(0.01)
    assert town.to_dict()["on_storage"] == pytest.approx(0.09)
    assert "only for a time: Main, P." in (text := result.render("markdown"))
    assert "out for 87.60 hours a year. For a further 788.40 hours a year, failures leave loads on tanks alone." in text


def test_a_standby_that_a_control_starts_can_fail_too():
    network = network_of(
        [pump("P"), load_node("L", 0.01, 250e3)],
        [pipe("Duty", "P", "L", 5e8), pipe("Thin", "P", "L", 2e9), pipe("Standby", "P", "L", 5e8, state="closed")],
        controls=[{"link": "Standby", "state": "open", "node": "L", "pressure_below": 260e3}],
    )
    assert reliability(network).loads[0].cut_sets == (("P",), ("Duty", "Standby"))


def test_rates_take_units_and_lengths():
    main = pipe("Main", "P", "L", length="2 km", failure_rate="0.5 /km/year", repair_time="8 h")
    (load,) = reliability(network_of([pump("P"), load_node("L")], [main])).loads
    assert load.outage.unavailability.high == pytest.approx(8 / 8768)
