import json

import pytest

from fluidgraph_core import InputError, analyze, load
from fluidgraph_plugins.reliability import sweep
from tests.reliability.support import (
    FAILING,
    bridge,
    every_state,
    junction,
    load_node,
    network_of,
    pipe,
    pump,
    random_network,
    shedding,
    statuses,
    towered,
    valve,
)
from tests.support import EXAMPLES, NETWORKS, needs_shared


def worsened(before, after):
    rank = {status: n for n, status in enumerate(FAILING, 1)}
    return {id: status for id, status in after.items() if rank.get(status, 0) > rank.get(before[id], 0)}


def test_single_failures_come_worst_first():
    result = sweep(load(EXAMPLES / "example.toml")).to_dict()
    assert [(case["failed"], case["unreachable"], case["affected_flow"]) for case in result["cases"]] == [
        (["MainPipe"], 2, 0.0035),
        (["P1"], 2, 0.0035),
        (["PipeA"], 1, 0.002),
        (["V1"], 1, 0.002),
        (["PipeB"], 1, 0.0015),
        (["V2"], 1, 0.0015),
    ]
    assert (result["schema_version"], result["order"], result["already_failing"]) == (1, 1, [])
    assert "loads" not in result["cases"][0]


@pytest.mark.parametrize("seed", range(6))
def test_each_case_equals_the_analysis_of_that_failure(seed):
    network = random_network(seed, loads=9, chords=4)
    before, result = statuses(network), sweep(network, list_loads=True)
    assert set(result.already_failing) == {id for id in before if before[id] in FAILING}
    assert len(result.cases) == len(network.links) + 1
    for case in result.cases:
        newly = worsened(before, statuses(network, case.failed))
        for status in FAILING:
            expected = tuple(id for id in newly if newly[id] == status)
            assert getattr(case.loads, status.lower()) == expected
            assert getattr(case, status.lower()) == len(expected)
        assert case.affected_flow == pytest.approx(sum(n.required_flow for n in network.nodes if n.id in newly))
    counted = [case.to_dict() for case in sweep(network).cases]
    assert counted == [{key: value for key, value in c.to_dict().items() if key != "loads"} for c in result.cases]


@pytest.mark.parametrize("seed", range(6))
def test_higher_orders_list_what_no_part_does(seed):
    network = random_network(seed)
    states = every_state(network)
    hurt = {failed: set(worsened(states[frozenset()], after)) for failed, after in states.items()}
    expected = {f for f in hurt if len(f) <= 3 and hurt[f].difference(*(hurt[part] for part in hurt if part < f))}
    result = sweep(network, order=3)
    assert {frozenset(case.failed) for case in result.cases if case.fails and not case.worsened} <= expected
    assert {frozenset(case.failed) for case in result.cases} >= expected
    assert result.examined == 7 + 21 + 35


def test_a_harm_that_a_part_does_is_not_new_after_another_part_undid_it():
    assert statuses(shedding(), ["A"])["Near"] == "LOW_PRESSURE"
    assert statuses(shedding(), ["A", "Feed"])["Near"] == "NORMAL"
    assert {case.failed for case in sweep(shedding(), order=4).cases} == {("P",), ("A",), ("B",), ("Feed",), ("A", "B")}


def test_chosen_elements():
    result = sweep(bridge(), order=2, elements=["b", "a", "c", "a"])
    assert ([case.failed for case in result.cases], result.examined) == ([("a", "b")], 6)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"elements": ["nope"]}, "unknown_target"),
        ({"elements": ["U"]}, "unknown_target"),
        ({"elements": ["a"], "fail": ["a"]}, "not_in_service"),
        ({"order": 0}, "invalid_numeric_range"),
        ({"threads": 0}, "invalid_numeric_range"),
        ({"order": 3, "most_cases": 40}, "too_many_cases"),
    ],
)
def test_refusals(options, code):
    with pytest.raises(InputError) as refusal:
        sweep(bridge(), **options)
    assert refusal.value.diagnostics[0].code == code


def test_unsolved_cases_rank_first_with_null_counts():
    result = sweep(bridge(), solver="tree")
    assert [case.supported for case in result.cases] == [False] * 5 + [True]
    assert (result.cases[0].unreachable, result.cases[0].affected_flow, result.cases[0].harmful) == (None, None, True)
    assert (result.cases[-1].failed, result.cases[-1].unreachable) == (("S",), 1)
    assert result.warnings[0].code == "base_unsolved"
    assert "not known to be harmless" in " ".join(result.render().split())


def test_a_base_without_a_source_is_said_plainly():
    result = sweep(bridge(), fail=["S"])
    assert (result.already_failing, result.warnings[0].code) == (("T",), "base_without_source")
    assert "No source is running" in " ".join(result.render().split())


def test_closed_elements_are_not_swept_until_a_scenario_opens_them():
    network = network_of(
        [pump("P"), junction("J"), load_node("L")],
        [pipe("Main", "P", "J"), pipe("Drop", "J", "L")],
        [valve("Bypass", "P", "J", state="closed")],
        scenarios=[{"id": "open", "opened": ["Bypass"]}],
    )
    assert {case.failed[0]: case.harmful for case in sweep(network).cases} == {"P": True, "Main": True, "Drop": True}
    assert {case.failed[0] for case in sweep(network, "open").cases if not case.harmful} == {"Main", "Bypass"}


def test_storage_alone_is_a_harm_of_its_own():
    main, source, riser = sweep(towered(), elements=["P", "Main", "Riser"], list_loads=True).cases
    assert (main.failed, main.unreachable, main.on_storage, main.loads.on_storage) == (("Main",), 0, 1, ("Town",))
    assert main.storage_hours == source.storage_hours == pytest.approx(100 / 0.002 / 3600)
    assert (main.harmful, riser.harmful, riser.storage_hours) == (True, False, None)
    json.dumps(sweep(towered()).to_dict(), allow_nan=False)


def test_losing_the_tank_too_is_a_new_harm():
    pairs = {case.failed for case in sweep(towered(), order=2).cases if len(case.failed) == 2}
    assert pairs == {("Main", "Riser"), ("Main", "Tower"), ("Riser", "P"), ("P", "Tower")}


@needs_shared
def test_net3_runs_on_its_tanks_without_pipe_60_or_329():
    net3 = load(NETWORKS / "net3.inp", min_pressure="20 m", at=0)
    cases = {case.failed[0].removeprefix("link:"): case for case in sweep(net3).cases}
    for id in ("60", "329"):
        alone = [load for load in analyze(net3, fail=[f"link:{id}"]).loads if load.on_storage]
        assert cases[id].on_storage == len(alone) > 50
        assert cases[id].storage_hours == pytest.approx(min(load.storage_hours for load in alone))
