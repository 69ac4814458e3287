"""Renewal risk, against hand calculations and plain simulations."""

import json

import numpy as np
import pytest
from attrs import evolve
from click.testing import CliRunner

from fluidgraph_core import RenderOptions, Scenario, load, load_data
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.reliability import read_valves, reliability, risk
from fluidgraph_plugins.reliability.running import starts
from fluidgraph_plugins.simulation import simulate
from tests.reliability.support import junction, load_node, network_of, pipe, pump, towered, valve
from tests.support import EXAMPLES
from tests.tools.support import Model, data, without_texts

PLAN, VALVES = EXAMPLES / "town_plan.toml", EXAMPLES / "town_valves.csv"
HOUR, DAY = 3600, 86400


def branches(customers=(100, 2), valves=False):
    """A large and a small branch, of which the small fails more often. The last pipe has no rates."""
    big, small = ({} if count is None else {"customers": count} for count in customers)
    return network_of(
        [
            pump("P"),
            junction("J"),
            junction("K"),
            load_node("Big", 0.01, **big),
            load_node("Small", 0.001, critical=True, **small),
        ],
        [
            pipe("ToBig", "J", "Big", 1e8, failure_rate="0.5 /year", repair_time="4 h"),
            pipe("ToSmall", "K", "Small", failure_rate="2 /year", repair_time="6 h"),
            pipe("Main", "P", "J", 1e8),
            *([] if valves else [pipe("Cross", "J", "K", repair_time="1 h")]),
        ],
        [valve("Cross", "J", "K", repair_time="1 h")] if valves else [],
    )


def by_id(result):
    return {link.link_id: link for link in result.links}


def test_size_counts_and_links_without_rates_are_not_ranked():
    result = risk(branches())
    rows = [
        (k.link_id, k.customers_out, k.customer_hours, k.customer_hours_per_year, k.critical_loads)
        for k in result.links
    ]
    assert rows == [
        ("ToBig", 100, 400, pytest.approx(200), ()),
        ("ToSmall", 2, 12, pytest.approx(24), ("Small",)),
        ("Cross", 2, 2, None, ("Small",)),
        ("Main", None, None, None, ()),
    ]
    assert result.customer_hours_per_year == pytest.approx(224)
    assert result.undelivered_volume_per_year == pytest.approx(0.5 * 0.01 * 4 * HOUR + 2 * 0.001 * 6 * HOUR)
    assert [warning.code for warning in result.warnings] == ["missing_rates", "no_isolation_valves"]
    assert by_id(risk(branches(), duration="2 h"))["Main"].customer_hours == 204


def test_the_elements_of_a_reliability_study_rank_by_size_too():
    rows = reliability(branches()).to_report(RenderOptions()).table("elements").rows[:2]
    assert [row[0] for row in rows] == ["ToBig", "ToSmall"]
    assert [row[-1] for row in rows] == pytest.approx([0.5 * 4 * HOUR * 0.01, 2 * 6 * HOUR * 0.001], rel=0.01)


def test_a_repair_takes_the_whole_segment():
    links = by_id(risk(branches(valves=True)))
    assert [links[id].customers_out for id in ("ToBig", "ToSmall", "Cross")] == [102, 2, 102]


def test_without_counts_each_load_is_one_and_the_report_says_so():
    result = risk(branches((None, None)))
    assert (result.counts, result.customer_hours_per_year) == ("loads", pytest.approx(14))
    assert "ustomer" not in result.render()
    assert "missing_customers" in [warning.code for warning in risk(branches((100, None))).warnings]


def test_the_tower_delays_the_harm_by_what_it_holds_at_each_start():
    """It lasts 50,000 s at the first start and, once full, 75,000 s."""
    network = towered(at=None, failure_rate="1 /year", repair_time="24 h")
    main, normal = by_id(risk(network))["Main"], simulate(network, until=DAY)
    levels = np.interp(np.arange(24) * HOUR, normal.times, normal.tanks[0].levels)
    assert levels[0] * 1.5 == pytest.approx(levels[-1])
    dry = DAY - 50_000 * levels.mean() / levels[0]
    assert (main.customer_hours, main.undelivered_volume_per_year) == pytest.approx((dry / HOUR, 0.002 * dry), rel=1e-3)


def test_a_sample_of_the_starts_comes_within_five_percent_of_them_all(monkeypatch):
    every = risk(load(PLAN), valves=VALVES)
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)  # as in a large network
    sampled = risk(load(PLAN), valves=VALVES)
    assert (every.starts_averaged, sampled.starts_averaged) == (24, 12)
    for name in ("customer_hours_per_year", "minutes_per_property"):
        assert getattr(sampled, name) == pytest.approx(getattr(every, name), rel=0.05)


def test_the_town_equals_plain_simulations():
    network = load(PLAN)
    links, customers = by_id(risk(network)), {node.id: node.customers for node in network.nodes}
    for link in (links[id] for id in ("RisingMain", "P22", "TowerMain")):
        runs = [
            simulate(
                network,
                fail=[link.link_id],
                start=start,
                duration=link.repair_time,
                until=start + link.repair_time + DAY,
            )
            for start in range(0, DAY, HOUR)
        ]
        hours = sum(load.hours_out * customers[load.load_id] for run in runs for load in run.loads) / 24
        assert link.customer_hours == pytest.approx(hours, rel=1e-6)
        assert link.undelivered_volume == pytest.approx(sum(run.undelivered_volume for run in runs) / 24, abs=1e-3)


def test_the_command_and_the_tool_agree_with_the_function():
    expected = risk(load(PLAN), valves=VALVES, threads=1)
    done = CliRunner().invoke(main, ["risk", str(PLAN), "--valves", str(VALVES), "--format", "json", "--strict"])
    assert (json.loads(done.stdout), done.exit_code) == (expected.to_dict(), 3)
    for form in ("text", "markdown", "html", "csv"):
        assert expected.links[0].link_id in expected.render(form)
    reply = data(Model(EXAMPLES).assess_risk(path=str(PLAN), valves_path=str(VALVES), limit=3))
    assert without_texts(reply["links"]) == expected.to_dict()["links"][:3]


@pytest.mark.parametrize("length", [200.0, "200 m"])
def test_a_rate_per_length_follows_a_change_of_length(length):
    main = {"length": 100.0, "hazen_williams": 120.0, "failure_rate": "3 /km/year", "repair_time": "8 h"}
    nodes, ends = [pump("P"), load_node("L", 0.001)], {"id": "Main", "from": "P", "to": "L", "diameter": 0.1}
    network = load_data({"fluid": {"density": 1000.0}, "nodes": nodes, "pipes": [ends | main]})
    [link] = risk(network, Scenario(id="longer", set={"Main": {"length": length}})).links
    assert link.failures_per_year == pytest.approx(0.6)


def test_sources_and_groups_with_a_rate_are_ranked_with_the_links():
    rates = {"failure_rate": "0.1 /year", "repair_time": "10 h"}
    network = network_of(
        [pump("P", **rates), junction("J"), load_node("A", 0.001, customers=30), load_node("B", 0.001, customers=10)],
        [
            pipe("Main", "P", "J", 1e8),
            pipe("ToA", "J", "A"),
            pipe("ToB", "J", "B", failure_rate="1 /year", repair_time="2 h"),
        ],
        groups=[{"id": "Trench", "members": ["ToA"], **rates}],
    )
    result = risk(network)
    assert [(k.link_id, k.kind, k.customer_hours_per_year) for k in result.links[:3]] == [
        ("P", "source", pytest.approx(40)),
        ("Trench", "group", pytest.approx(30)),
        ("ToB", "link", pytest.approx(20)),
    ]
    assert result.dry_customer_hours_per_year == pytest.approx(90)
    assert result.minutes_per_property == pytest.approx(60 * 70 / 40)  # two hours are too short to count
    assert risk(network, longer_than="2h").minutes_per_property == pytest.approx(60 * 90 / 40)
    assert [(k.load_id, k.hours_per_year, k.causes) for k in result.loads] == [
        ("B", pytest.approx(3), ("ToB", "P")),
        ("A", pytest.approx(2), ("P", "Trench")),
    ]
    assert all("Trench" in result.render(form) for form in ("text", "csv", "html"))


def test_a_valve_is_worth_what_the_risk_would_grow_by_if_it_stuck():
    network = load(PLAN)
    valves, sound = read_valves(network, VALVES), risk(network, valves=VALVES)
    assert len(sound.valves) == len(valves)
    for ranked in (sound.valves[0], sound.valves[12]):
        stuck = [evolve(each, operable=each != ranked.valve) for each in valves]
        more = risk(network, valves=stuck).customer_hours_per_year - sound.customer_hours_per_year
        assert ranked.customer_hours_per_year == pytest.approx(more)
    assert 0 < sound.minutes_per_property * sound.customers / 60 < sound.customer_hours_per_year
