"""Common causes: a group is one failure wherever an element can be one."""

from itertools import combinations

import pytest

from fluidgraph_core import InputError, Scenario, analyze, default_engine, load, load_data
from fluidgraph_core.model import situation_of
from fluidgraph_plugins.outages import Cases, Happening, events_of, run_evaluator
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.reliability import fire_flow, reliability, sweep
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.writers import save
from tests.circuits.support import circuit, pump, standby
from tests.reliability.support import FAILING, load_node, pipe, rates
from tests.reliability.support import pump as source
from tests.rules.support import refusal
from tests.support import EXAMPLES

POWER = [
    {"id": "BoardA", "members": ["A"], "fed_by": ["Mains"]},
    {"id": "BoardB", "fed_by": ["Mains", "Generator"]},
    {"id": "Mains"},
    {"id": "Generator"},
    {"id": "Flood", "members": ["BoardB", "Generator"]},
]


def powered(groups=POWER, **tables):
    """Either pipe serves the load. B has both boards."""
    pipes = [pipe("A", "P", "L"), pipe("B", "P", "L", fed_by=["BoardA", "BoardB"])]
    return load_data({"nodes": [source("P"), load_node("L")], "pipes": pipes, "groups": groups, **tables})


@pytest.mark.parametrize(
    ("fail", "out"),
    [
        ("BoardA", "A BoardA"),
        ("BoardB", "BoardB"),
        ("Mains", "A BoardA Mains"),
        ("Mains Generator", "A B BoardA BoardB Mains Generator"),
        ("Flood BoardA", "A B BoardA BoardB Generator Flood"),
    ],
)
def test_a_group_takes_out_its_members_and_what_it_alone_still_feeds(fail, out):
    network = powered(scenarios=[{"id": "trip", "failed": fail.split()}])
    for given in ({"fail": fail.split()}, {"scenario": "trip"}, {"scenario": Scenario(id="s", failed=fail.split())}):
        assert analyze(network, **given).failed == tuple(out.split())


def test_cut_sets_are_those_of_single_analyses():
    network = powered()
    result = reliability(network, order=3)
    cases = [set(case) for size in (1, 2, 3) for case in combinations(result.elements, size)]
    cuts = [case for case in cases if analyze(network, fail=case).loads[0].status in FAILING]
    minimal = {frozenset(cut) for cut in cuts if not any(other < cut for other in cuts)}
    assert set(map(frozenset, result.loads[0].cut_sets)) == minimal >= {frozenset({"Mains", "Generator"})}


def test_a_group_that_is_out_already_leaves_one_feed():
    result = sweep(powered(), fail=["Mains"])
    harmful = {case.failed: case.taken_out for case in result.cases if case.harmful}
    assert harmful == {("B",): None, ("P",): None, ("BoardB",): ("B",), ("Generator",): ("B",), ("Flood",): ("B",)}
    assert "Flood" in result.render("html")
    with pytest.raises(InputError, match="out of service already"):
        sweep(powered(), fail=["Mains"], elements=["BoardA"])


def test_a_standby_on_the_same_board_does_not_start():
    network = circuit([pump("P1"), standby("P2", "P1")], groups=[{"id": "Board", "members": ["P1", "P2"]}])
    assert analyze(network, fail=["Board"]).standbys == {}
    assert [row.single_points_of_failure for row in reliability(network, elements=["P1", "Board"]).loads] == [
        ("Board",)
    ] * 2
    assert simulate(network, fail=["Board"], start="1:00", duration="1 h", until="3:00").first_harm == 0


def test_a_group_has_a_rate_of_its_own():
    groups = [{"id": "BoardA", "members": ["A"], **rates(0.1)}, {"id": "BoardB", **rates(0.2)}]
    bounds = reliability(powered(groups), order=5).loads[0].outage.unavailability
    assert bounds.low == bounds.high == pytest.approx(0.02)


def test_an_element_is_back_when_it_and_its_group_are_both_repaired():
    network, hour = powered([{"id": "BoardA", "members": ["P"]}, {"id": "BoardB"}]), 3600
    evaluator = run_evaluator(default_engine(), situation_of(network), 0, 6 * hour)
    board, own = network.graph.group_index["BoardA"], network.find("P")
    later = [(hour, Happening.FAIL, own), (2 * hour, Happening.RESTORE, board), (3 * hour, Happening.RESTORE, own)]
    harm = evaluator.evaluate(Cases.failing([[board]], 0, 6 * hour).adding(events_of(later)))
    assert harm.figures["harmed_for"].tolist() == [3 * hour]


def test_a_column_of_a_table_fills_the_members(tmp_path):
    table = tmp_path / "boards.csv"
    table.write_text('link,Group,fed_by\nRisingMain,"East; Flood",\nHarbourMain,east,"East, Flood"\n')
    network = load(EXAMPLES / "town.inp", data=[table])
    assert {group.id: group.members for group in network.groups} == {
        "East": ("RisingMain", "HarbourMain"),
        "Flood": ("RisingMain",),
    }
    assert network.links[network.find("HarbourMain")].fed_by == ("East", "Flood")
    save(convert(EXAMPLES / "town.inp", data=[table]), tmp_path / "town.toml")
    assert load(tmp_path / "town.toml").groups == network.groups
    refused = refusal(save, convert(EXAMPLES / "town.inp", data=[table]), tmp_path / "town.inp")
    assert [each.message for each in refused] == [
        "EPANET has no fed_by: HarbourMain.",
        "EPANET has no groups: East, Flood.",
    ]


def test_a_list_of_members_may_name_an_element_twice(tmp_path):
    table = tmp_path / "boards.csv"
    table.write_text("link,group\nRisingMain,East\nRisingMain,Flood\n")
    assert [group.members for group in load(EXAMPLES / "town.inp", data=[table]).groups] == [("RisingMain",)] * 2


def test_a_group_that_is_spelt_in_two_ways_is_doubted(tmp_path):
    table = tmp_path / "boards.csv"
    table.write_text("link,group\nRisingMain,Board A\nIntake,Board-A\nP35,Board B\n")
    [warning] = load(EXAMPLES / "town.inp", data=[table]).warnings
    assert (warning.line, warning.suggestion) == (3, "Did you mean 'Board A'?")


def test_a_bare_rate_of_a_group_is_doubted():
    [warning] = powered([{"id": "BoardA", "members": ["A"], "failure_rate": 0.1}, {"id": "BoardB"}]).warnings
    assert (warning.code, warning.location) == ("suspicious_unit", "[[groups]][0].failure_rate")


def test_a_group_named_as_an_element_is_refused_at_its_cell(tmp_path):
    table = tmp_path / "boards.csv"
    table.write_text("link,group\nRisingMain,East\nHarbourMain,RisingMain\n")
    [error] = refusal(load, EXAMPLES / "town.inp", data=[table])
    assert (error.code, error.file, error.line) == ("duplicate_id", str(table), 3)


def test_a_hydrant_is_tried_after_the_failure_of_a_group():
    ends = {"A": "P", "B": "Q", "C": "R"}
    nodes = [*map(source, "PQR"), load_node("L")]
    pipes, groups = [pipe(id, start, "L") for id, start in ends.items()], [{"id": "Trench", "members": ["A", "C"]}]
    network = load_data({"nodes": nodes, "pipes": pipes, "groups": groups, "fluid": {"density": 1000.0}})
    result = fire_flow(network, residual=1e5, with_failures=True)
    [alone] = fire_flow(network, residual=1e5, fail=["Trench"]).hydrants
    assert result.hydrants[0].flow_after_failure == pytest.approx(alone.available_flow, rel=1e-3)
    assert "Trench" in result.render("html")


def test_a_group_can_only_fail():
    for scenario in (Scenario(id="s", closed=("BoardA",)), Scenario(id="s", set={"BoardA": {"repair_time": 1.0}})):
        assert "is a group" in refusal(analyze, powered(), scenario)[0].message
