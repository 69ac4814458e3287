"""N+1 and maintainability as a plant engineer means them: services, own branches, and work on valves."""

import random
from itertools import combinations

import pytest

from fluidgraph_core import Scenario, analyze, load, load_data
from fluidgraph_plugins.explanation import result_from_json
from fluidgraph_plugins.reliability import isolate, reliability, sweep, sweep_segments
from fluidgraph_plugins.reporting.outlook import passes
from fluidgraph_plugins.simulation import simulate
from tests.circuits.support import coil, pipe, pump, random_circuit, standby, tables, valve, vessel
from tests.reliability.support import pump as source
from tests.reliability.support import rates
from tests.support import EXAMPLES

HALL = EXAMPLES / "data_hall.toml"


def stations(needs=None, flow_only=True, more=(), **keys):
    """A duty and a standby pump, and three coils straight across them, each with three valves of its own."""
    valves = [
        each
        for n in "123"
        for each in (
            valve(f"In{n}", "Out", f"a{n}"),
            valve(f"CV{n}", f"b{n}", f"c{n}", type="fcv", setting=0.0045),
            valve(f"Off{n}", f"c{n}", "In"),
        )
    ]
    rows = tables(
        [vessel()],
        inline_pumps=[pump("P1"), standby("P2", "P1")],
        pipes=[pipe("Expansion", "Vessel", "In")],
        valves=[*valves, *more],
        exchangers=[coil(f"C{n}", f"a{n}", f"b{n}", **keys) for n in "123"],
    )
    services = [{"id": "Hall", "loads": ["C1", "C2", "C3"], "needs": needs}] if needs else []
    return load_data(rows | {"network": {"flow_only": flow_only}, "services": services})


def test_an_own_branch_counts_as_the_exchanger_itself():
    result = reliability(stations())
    assert [(row.n_plus_1, row.single_points_of_failure) for row in result.loads] == [(True, ())] * 3
    assert set(result.loads[0].own_failures) == {"In1", "C1", "CV1", "Off1"}
    assert result.passes
    assert "Its own branch: In1, CV1, Off1, C1." in result.render("markdown")
    swept = sweep(stations())
    assert swept.passes
    assert [case.tolerated for case in swept.cases if case.harmful] == [True] * 12


@pytest.mark.parametrize(
    ("more", "own"),
    [
        ([valve("Twin", "b1", "c1", resistance=1e12)], "In1 C1 CV1 Off1"),
        ([valve("Drain", "a1", "Stub")], "In1 C1 CV1 Off1"),
        ([valve("Flush", "a1", "c1", state="closed")], "In1 C1 CV1 Off1"),
        ([valve("Bypass", "a1", "c1", resistance=1e12)], "C1 CV1"),
    ],
)
def test_a_branch_ends_where_other_water_joins_it(more, own):
    row = reliability(stations(more=more), order=1).loads[0]
    assert set(row.own_failures) == set(own.split())
    assert row.n_plus_1 is (len(own.split()) > 2)


def test_a_pump_past_its_curve_proves_nothing():
    """Either pump alone would serve the coil, at 57 L/s on a curve that ends at 40."""
    curve = [[0.0, 22.0], [0.03, 19.0], [0.04, 17.0]]
    ends = {f"{side}{n}": pair for n in "12" for side, pair in (("A", ("In", f"a{n}")), ("B", (f"b{n}", "Out")))}
    rows = tables(
        [vessel("In")],
        inline_pumps=[pump(f"P{n}", f"a{n}", f"b{n}", curve=curve, **rates(0.1)) for n in "12"],
        valves=[valve(id, *pair, resistance=1.0) for id, pair in ends.items()],
        exchangers=[coil("C", "Out", "In", required_flow=0.056, min_flow=0.05, design_drop=1.2e5)],
    )
    network = load_data(rows | {"network": {"flow_only": True}})
    result = reliability(network, elements=["P1", "P2"])
    [row] = result.loads
    assert (row.n_plus_1, result.passes, [doubt.code for doubt in row.doubts]) == (None, False, ["beyond_curve"])
    assert [case.failed for case in result.doubtful] == [("P1",), ("P2",)]
    assert (row.outage.unavailability.low, row.outage.unavailability.high) == pytest.approx((0.01, 0.19))
    segments = sweep_segments(network)
    assert (segments.pipework_maintainable, segments.passes) == (None, False)
    assert "Past the end of its curve" in segments.render("markdown")


def test_coils_in_series_have_no_branch():
    rows = tables(
        [vessel("In")],
        inline_pumps=[pump("P1"), standby("P2", "P1")],
        valves=[valve("V", "Out", "a"), valve("W", "b", "c")],
        exchangers=[coil("C1", "a", "b", design_drop=5e4), coil("C2", "c", "In", design_drop=5e4)],
    )
    first, second = reliability(load_data(rows), order=1).loads
    assert (first.single_points_of_failure, second.own_failures) == (("V", "W", "C2"), ("C2",))


def test_flow_alone_proves_nothing_without_a_plant_unit():
    result = reliability(stations(needs=2, flow_only=False))
    assert [row.n_plus_1 for row in (*result.loads, *result.services)] == [None] * 4
    assert not (result.passes or sweep(stations(flow_only=False)).passes)
    assert 'role = "plant"' in result.to_dict()["warnings"][0]["suggestion"]


@pytest.mark.parametrize(("needs", "exact"), [(1, 0.1**3), (2, 3 * 0.01 * 0.9 + 0.001), (3, 1 - 0.9**3)])
def test_a_service_is_out_when_too_few_loads_are_served(needs, exact):
    network = stations(needs, **rates(0.1))
    result = reliability(network, order=3, elements=["C1", "C2", "C3"])
    [hall] = result.services
    assert {len(failures) for failures in hall.cut_sets} == {4 - needs}
    assert hall.n_plus_1 is result.passes is sweep(network).passes is (needs < 3)
    for outage in (hall.outage, result.any_load):
        assert outage.unavailability.low == outage.unavailability.high == pytest.approx(exact)
    assert result.to_dict()["services"][0].keys() >= result.to_dict()["loads"][0].keys()


def test_a_sweep_lists_the_combination_that_first_puts_a_service_out():
    result = sweep(stations(2), order=2, elements=["C1", "In2"])
    assert [(case.failed, case.services_out) for case in result.cases if case.counts] == [(("In2", "C1"), ("Hall",))]
    assert not result.passes


def test_a_spare_that_is_out_already_leaves_the_service_standing_but_not_n_plus_1():
    network = stations(2)
    one, two = (analyze(network, fail=fail) for fail in (["C1"], ["C1", "In2"]))
    assert [(each.services[0].status, each.services[0].served) for each in (one, two)] == [
        ("NORMAL", 2),
        ("UNREACHABLE", 1),
    ]
    assert (passes(one), passes(two), passes(result_from_json(one.render("json")))) == (True, False, True)
    assert reliability(network, fail=["C1"], order=1).services[0].n_plus_1 is False
    assert reliability(network, fail=["C1", "C2"], order=1).services[0].cut_sets == ((),)
    assert reliability(stations(1), fail=["C1"], order=1).passes
    assert [simulate(network, fail=fail, duration="1 h").passes for fail in (["C1"], ["C1", "C2"])] == [True, False]


@pytest.mark.parametrize(("evening", "hours"), [([0, 0, 1, 1], 0), ([0, 1, 1, 0], 6)])
def test_over_time_the_loads_of_a_service_must_be_out_together(evening, hours):
    loads = [
        {"id": id, "type": "junction", "demand": 0.002, "pattern": id, "min_pressure": 1e5} for id in ("Day", "Evening")
    ]
    rows = tables(
        [source("P"), *loads],
        pipes=[
            pipe("Main", "P", "J", failure_rate=1e-8, repair_time="24 h"),
            pipe("A", "J", "Day"),
            pipe("B", "J", "Evening"),
        ],
    )
    rows |= {
        "times": {"pattern_step": "6 h"},
        "patterns": [{"id": "Day", "factors": [1, 1, 0, 0]}, {"id": "Evening", "factors": evening}],
        "services": [{"id": "Either", "loads": ["Day", "Evening"], "needs": 1}],
    }
    result = reliability(load_data(rows), order=1, elements=["Main"])
    assert (result.services[0].n_plus_1, result.passes) == (not hours, not hours)
    down = 1e-8 * 86400 / (1 + 1e-8 * 86400)
    for outage in (result.services[0].outage, result.any_load):
        assert outage.unavailability.low == pytest.approx(down * hours / 24)


def test_control_valves_isolate_only_if_they_say_so():
    def closed_for_the_coil(network, scenario=None):
        return {each.link for each in isolate(network, "C1", scenario=scenario).valves}

    assert closed_for_the_coil(stations()) == {"In1", "Off1"}
    assert closed_for_the_coil(stations(), Scenario(id="tight", set={"CV1": {"isolates": True}})) == {"In1", "CV1"}
    cases = sweep_segments(stations()).cases
    assert {case.links for case in cases if case.load_only} == {(f"CV{n}", f"C{n}") for n in "123"}


@pytest.mark.parametrize(
    ("scenario", "n_plus_1", "maintainable"),
    [
        (None, True, True),
        ("no_changeover", False, True),
        ("valve_seized", True, False),
        ("valve_removed", False, False),
        ("chiller_trip", False, False),
        ("board_trip", False, False),
    ],
)
def test_the_data_hall_and_how_it_loses_each_proof(scenario, n_plus_1, maintainable):
    hall = load(HALL)
    assert passes(analyze(hall, scenario))
    assessed, segments = reliability(hall, scenario, order=1), sweep_segments(hall, scenario)
    assert assessed.services[0].n_plus_1 is assessed.passes is sweep(hall, scenario).passes is n_plus_1
    assert segments.concurrently_maintainable is segments.passes is maintainable


@pytest.mark.parametrize("seed", range(8))
def test_a_services_cut_sets_with_groups_equal_single_analyses(seed):
    rows, draw = random_circuit(seed), random.Random(seed)
    coils, links = (
        [row["id"] for row in rows["exchangers"]],
        [row["id"] for row in rows["inline_pumps"] + rows["valves"]],
    )
    rows["services"] = [{"id": "Hall", "loads": coils, "needs": draw.randint(1, len(coils) - 1)}]
    rows["groups"] = [{"id": id, "members": draw.sample(links, 2)} for id in ("G", "H")]
    rows["inline_pumps"][0]["fed_by"] = ["G", "H"]
    network, tried = load_data(rows), [*coils, "G", "H", rows["inline_pumps"][0]["id"]]
    result = reliability(network, elements=tried)
    cases = [set(case) for size in range(3) for case in combinations(tried, size)]
    cuts = [case for case in cases if analyze(network, fail=case).services[0].status not in ("NORMAL", "UNRATED")]
    minimal = {frozenset(cut) for cut in cuts if not any(other < cut for other in cuts)}
    assert set(map(frozenset, result.services[0].cut_sets)) == minimal
