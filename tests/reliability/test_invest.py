"""The best programme, against every programme studied by itself, a published problem, and EPANET."""

import json
import random
import re
import shutil
from itertools import combinations

import pandas as pd
import pytest
from epanet import toolkit as en
from pytest import approx

from fluidgraph_core import InputError, Scenario, load, load_data
from fluidgraph_plugins.reliability import Valve, fire_flow, invest, read_valves, risk
from fluidgraph_plugins.reliability.investment import search
from fluidgraph_plugins.reliability.investment.tables import read_candidates, read_prices
from tests.readers.support import errors_of
from tests.reports.support import run
from tests.support import EXAMPLES, ROOT, needs_shared
from tests.toolkit import opened
from tests.tools.support import Model, data
from tests.writers.support import features

PLAN, VALVES = EXAMPLES / "town_plan.toml", EXAMPLES / "town_valves.csv"
CANDIDATES, PRICES = EXAMPLES / "town_candidates.csv", EXAMPLES / "town_prices.csv"
FIRE = {"residual": "14 m", "flow": "25 L/s"}


def table(*rows):
    return [dict(zip(("name", "cost", "change"), row, strict=True)) for row in rows]


def random_town(seed, side=3):
    """A grid fed at one corner, in which nothing varies with time. Gives it, its valves and its candidates."""
    rng = random.Random(seed)
    names = [f"N{k}" for k in range(side * side)]
    nodes = [{"id": "R", "type": "reservoir", "head": 50.0}]
    nodes += [
        {"id": n, "type": "junction", "demand": rng.uniform(2e-3, 6e-3), "customers": rng.randint(5, 90)} for n in names
    ]
    pairs = [(k, k + 1) for k in range(len(names)) if (k + 1) % side] + [
        (k, k + side) for k in range(len(names) - side)
    ]
    ends = [("R", "N0"), *((names[a], names[b]) for a, b in pairs), ("R", names[-1])]
    pipes = [
        {"id": f"P{k}", "from": a, "to": b, "length": rng.uniform(100, 400), "diameter": rng.choice([0.08, 0.1, 0.15])}
        | {"failure_rate": f"{rng.uniform(0.1, 1):.2f} /year", "repair_time": rng.choice(["2 h", "5 h", "9 h"])}
        for k, (a, b) in enumerate(ends)
    ]
    pipes[0]["diameter"], pipes[-1]["proposed"] = 0.25, True
    defaults = {"pipe": {"hazen_williams": 120.0}, "junction": {"elevation": 0.0}, "load": {"min_pressure": "25 m"}}
    network = load_data({"fluid": {"density": 1000.0}, "defaults": defaults, "nodes": nodes, "pipes": pipes})
    seats = [(pipe["id"], pipe[end]) for pipe in pipes[:-1] for end in ("from", "to")]
    rng.shuffle(seats)
    changes = [f"valve {link}@{node}" for link, node in seats[9:12]] + [f"open {pipes[-1]['id']}"]
    changes += [
        f"set P{rng.randrange(1, 9)}.{what}" for what in ("diameter=200 mm", "repair_time=1 h", "failure_rate=0")
    ]
    return network, seats[:9], table(*((change, rng.randint(1, 6), change) for change in changes))


def figure_of(goal, network, valves, changes):
    """By a study of its own."""
    words = [change.split(" ", 1) for change in changes]
    values = {}
    for id, key, value in (re.split("[.=]", what, maxsplit=2) for verb, what in words if verb == "set"):
        values.setdefault(id, {})[key] = 0.0 if value == "0" else value
    scenario = Scenario(id="s", set=values, opened=tuple(what for verb, what in words if verb == "open"))
    if goal == "fire":
        return sum(not hydrant.passes for hydrant in fire_flow(network, scenario=scenario, **FIRE).hydrants)
    valves = [*valves, *(what.split("@") for verb, what in words if verb == "valve")]
    result = risk(network, scenario, valves=valves, marks_from="base", threads=1)
    worst = max(link.customer_hours for link in result.links)
    return {"risk": result.customer_hours_per_year, "minutes": result.minutes_per_property, "worst": worst}[goal]


def least_of_all(goal, network, valves, rows, budget):
    sets = (some for size in range(len(rows) + 1) for some in combinations(rows, size))
    affordable = (some for some in sets if sum(row["cost"] for row in some) <= budget)
    return min(figure_of(goal, network, valves, [row["change"] for row in some]) for some in affordable)


@pytest.mark.parametrize(("seed", "goal"), [*enumerate(["risk", "minutes", "worst", "fire"])])
def test_it_equals_a_study_of_every_programme(seed, goal, monkeypatch):
    network, valves, rows = random_town(seed)
    asked = {"budget": 10, "goal": goal, "candidates": rows, "valves": valves, **(FIRE if goal == "fire" else {})}
    result, least = invest(network, **asked), least_of_all(goal, network, valves, rows, 10)
    assert (result.after, result.exhaustive) == (approx(least), True)
    assert result.after < result.before == approx(figure_of(goal, network, valves, []))
    assert all(purchase.gain > 0 for purchase in result.programme)
    assert [(point.cost, point.value) for point in (result.curve[0], result.curve[-1])] == [
        (0, result.before),
        (result.cost, result.after),
    ]
    monkeypatch.setattr(search, "_MOST_PROGRAMMES", 1)
    searched = invest(network, **asked)
    assert (searched.after, searched.exhaustive) == (approx(least), False)


@pytest.mark.parametrize("goal", ["risk", "minutes", "worst"])
def test_valves_are_placed_as_trying_every_set_would(goal):
    network, valves, _rows = random_town(7)
    seats = [(k.id, end) for k in network.links[:-1] for end in (k.start, k.end) if (k.id, end) not in valves]
    rows = table(*((f"{link}@{node}", 1, f"valve {link}@{node}") for link, node in seats))
    result = invest(network, budget=3, goal=goal, valves=valves, valve_cost=1)
    every = invest(network, budget=3, goal=goal, valves=valves, candidates=[*rows, *table(("x", 9, "open P13"))])
    assert (result.after, result.exhaustive) == (approx(every.after), True)
    assert result.tried < 30 < every.tried


@needs_shared
@pytest.mark.parametrize(("budget", "least"), [(5, 1549), (9, 795)])
def test_the_apulian_network_reaches_its_proved_least(budget, least):
    cases = ROOT.parent / "shared" / "cases" / "invest"
    network, candidates = load(cases / "apulian.toml"), cases / "apulian_candidates.csv"
    result = invest(network, budget=budget, goal="worst", candidates=candidates)
    assert (result.after, result.cost) == (least, budget)


def test_valves_in_the_town_do_as_well_as_the_best_single_ones_and_those_on_the_riskiest_pipes():
    network = load(PLAN)
    valves = there = [(valve.link, valve.node) for valve in read_valves(network, VALVES)]
    for _step in range(2):
        single = invest(network, budget=1, valve_cost=1, valves=valves)
        assert single.exhaustive
        valves = [*valves, *((valve.link, valve.node) for valve in single.programme[0].valves)]
    pipes = {link.id: link for link in network.links if link.type == "pipe"}
    ranked = (pipes[each.link_id] for each in risk(network, valves=there).links if each.link_id in pipes)
    riskiest = [(pipe.id, end) for pipe in ranked for end in (pipe.start, pipe.end) if (pipe.id, end) not in there]
    after = invest(network, budget=2, valve_cost=1, valves=there).after
    assert after <= single.after + 1e-6
    assert after < risk(network, valves=there + riskiest[:2]).customer_hours_per_year


def test_the_worst_repair_needs_no_failure_rates():
    result = invest(load(EXAMPLES / "town.inp"), budget=0, valve_cost=1, valves=VALVES, goal="worst", duration="6h")
    assert (result.before > 0, result.exhaustive, result.warnings) == (True, True, ())
    assert any("never to fail" in sentence and "Works, Tower" in sentence for sentence in result.assumptions)


@pytest.mark.parametrize(
    ("option", "name", "code"),
    [
        ("--save", "plan.pdf", "unknown_format"),
        ("--save", "town.inp", "output_is_input"),
        ("-o", "v.csv", "output_is_input"),
    ],
)
def test_what_cannot_be_saved_is_refused_before_the_search(tmp_path, option, name, code):
    """The search would be refused in other words, as the town alone has no rates."""
    asked = ["--budget", "1", "--valve-cost", "1", "--valves", shutil.copy(VALVES, tmp_path / "v.csv")]
    done = run("invest", shutil.copy(EXAMPLES / "town.inp", tmp_path), *asked, option, tmp_path / name)
    assert (done.exit_code, code in done.stderr) == (1, True)


def test_the_saved_town_gives_the_same_figure_through_every_door(tmp_path, caplog):
    arguments = ["--budget", "70000", "--candidates", CANDIDATES, "--valves", VALVES]
    saved = json.loads(run("invest", PLAN, *arguments, "--format", "json", "--save", tmp_path / "plan.toml").stdout)
    assert [purchase["name"] for purchase in saved["programme"]][:2] == ["Valves on P22", "Renew the rising main"]
    built = load(tmp_path / "plan.toml")
    assert (risk(built).customer_hours_per_year, len(built.scenarios)) == (approx(saved["after"]), 1)
    assert risk(load(PLAN), valves=VALVES).customer_hours_per_year == approx(saved["before"])
    result = invest(load(PLAN), budget=70000, valves=VALVES, candidates=pd.read_csv(CANDIDATES), threads=1)
    assert result.to_dict() == saved
    assert all("Valves on P22" in result.render(form) for form in ("text", "markdown", "csv", "html"))
    result.save(tmp_path / "plan.inp")
    assert "holds no isolation valves" in caplog.text
    run("invest", PLAN, "--budget", "8000", *arguments[2:], "-o", tmp_path / "plan.gpkg")
    assert [row["id"] for row in features(tmp_path / "plan.gpkg", "valves")] == ["P22@C13", "P13@C7"]
    paths = {"path": str(PLAN), "valves_path": str(VALVES), "candidates_path": str(CANDIDATES)}
    assert data(Model(EXAMPLES).invest(budget=1000, **paths))["after"] == approx(saved["before"])


def test_a_plant_whose_valves_are_all_links_is_saved_so_that_it_opens(tmp_path):
    result = invest(load(EXAMPLES / "data_hall.toml"), budget=0, valve_cost=1)
    result.save(tmp_path / "plan.toml")
    assert risk(load(tmp_path / "plan.toml")).customer_hours_per_year == approx(result.after) != 0


def test_epanet_confirms_the_hydrants_that_now_pass(tmp_path):
    result = invest(load(PLAN), budget=250_000, goal="fire", prices=PRICES, **FIRE)
    assert result.after == result.before - len(result.now_passing) < result.before
    result.save(tmp_path / "plan.toml"), result.save(tmp_path / "plan.inp")
    assert sum(not each.passes for each in fire_flow(load(tmp_path / "plan.toml"), **FIRE).hydrants) == result.after
    for name in result.now_passing:
        with opened(tmp_path / "plan.inp") as project:
            en.openH(project), en.initH(project, 0)
            while en.runH(project) < result.base.time:
                en.nextH(project)
            en.addpattern(project, "fire")
            en.adddemand(project, node := en.getnodeindex(project, name), 25, "fire", "")
            en.runH(project)
            assert en.getnodevalue(project, node, en.PRESSURE) > 13.99


def test_prices_and_valves_share_a_budget():
    network, valves, _rows = random_town(5)
    both = invest(network, budget=90_000, valves=valves, valve_cost=40_000, prices=PRICES)
    alone = [
        invest(network, budget=90_000, valves=valves, **each) for each in ({"valve_cost": 40_000}, {"prices": PRICES})
    ]
    assert both.after <= min(each.after for each in alone) <= max(each.after for each in alone) < both.before
    assert both.cost <= 90_000 and all(purchase.gain > 0 for purchase in both.programme)


def test_two_values_for_one_key_are_a_choice():
    network, valves, _rows = random_town(1)
    rows = table(("halve", 1, "set P0.failure_rate=0.01 /year"), ("end", 2, "set P0.failure_rate=0"))
    assert [p.name for p in invest(network, budget=3, valves=valves, candidates=rows).programme] == ["end"]


def test_an_interrupted_search_gives_the_best_so_far():
    network, valves, rows = random_town(0)
    calls = []
    whole = invest(network, budget=30, valves=valves, candidates=rows, progress=lambda *counts: calls.append(counts))
    left = iter(range(len(calls) // 2))

    def progress(done, total):
        if next(left, None) is None:
            raise KeyboardInterrupt

    result = invest(network, budget=30, valves=valves, candidates=rows, progress=progress)
    assert (result.interrupted, result.exhaustive) == (True, False)
    assert whole.after <= result.after < result.before
    assert "Interrupted" in result.render()


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (("a", None, "open HillLink"), "'a' has no cost"),
        (("a", -5, "open HillLink"), "cannot be a cost"),
        (("a", "5 k", "open HillLink"), "cannot be a cost"),
        (("a", 5, "open HillLnk"), "HillLink"),
        (("a", 5, "valve P1@C9"), "not an end"),
        (("a", 5, "valve P1"), "both a link and a node"),
        (("a", 5, "scenario hill"), "no scenario"),
        (("a", 5, "set P1.diameter=-5"), "a: "),
        (("a", 5, "buy P1"), "not a change"),
    ],
)
def test_a_faulty_candidate_is_one_clear_error(row, words):
    [error] = errors_of(invest, load(PLAN), budget=10, candidates=table(row))
    assert words in str(error)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"budget": -1, "valve_cost": 1}, "0 or more"),
        ({"budget": 1}, "no cost is known"),
        ({"budget": 1, "candidates": 5}, "type int"),
        ({"budget": 1, "valve_cost": 1, "flow": "5 L/s"}, "--flow does not apply"),
        ({"budget": 1, "valve_cost": 1, "longer_than": "1h"}, "--longer-than does not apply"),
        ({"budget": 1, "valve_cost": 1, "goal": "fire", **FIRE}, "--valve-cost does not apply"),
        ({"budget": 1, "prices": PRICES, "goal": "fire", "residual": "14 m"}, "a flow that is required"),
        ({"budget": 1, "prices": [{"diameter (mm)": 100, "cost": 5}]}, r"cost \(/m\)"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(asked, words):
    with pytest.raises(InputError, match=words):
        invest(load(PLAN), **asked)


def test_costs_are_read_as_planners_write_them():
    network = random_town(0)[0]
    prices = read_prices(network, [{"Diameter (in)": 12, "Cost ($/ft)": "$30.48"}])
    assert [(price.diameter, price.cost) for price in prices] == [approx((0.3048, 100))]
    [candidate] = read_candidates(network, table(("a", "£1,200.50", "Valve p1 @ n0"), ("a\0", "£3", "valve P2@N1")))
    assert (candidate.cost, candidate.valves) == (1203.5, (Valve("P1", "N0"), Valve("P2", "N1")))


def two_districts(side):
    """Two meshes with no valve, the second fed from the first through the one pipe Bridge."""
    names = [f"{district}{k}" for district in "AB" for k in range(side * side)]
    pairs = [(k, k + 1) for k in range(len(names)) if (k + 1) % side]
    pairs += [(k, k + side) for k in range(len(names)) if k % side**2 < side * (side - 1)]
    ends = {f"P{k}": (names[a], names[b]) for k, (a, b) in enumerate(pairs)}
    ends |= {"Feed": ("R", "A0"), "Bridge": (f"A{side * side - 1}", "B0")}
    pipe = {"length": 100.0, "diameter": 0.3, "hazen_williams": 120.0, "failure_rate": "1 /year", "repair_time": "4 h"}
    return load_data(
        {
            "fluid": {"density": 1000.0},
            "defaults": {"pipe": pipe, "junction": {"elevation": 0.0}, "load": {"min_pressure": "20 m"}},
            "nodes": [{"id": "R", "type": "reservoir", "head": 60.0}]
            + [{"id": name, "type": "junction", "demand": 1e-5} for name in names],
            "pipes": [{"id": name, "from": a, "to": b} for name, (a, b) in ends.items()],
        }
    )


def test_a_very_large_segment_is_still_cut_where_one_valve_does_most():
    side = 24
    result = invest(two_districts(side), budget=1, valve_cost=1)
    pipes, loads = 2 * side * (side - 1), side * side
    assert [each.name.split("@")[0] for each in result.programme] == ["valve Bridge"]
    assert result.before - result.after == approx(4 * pipes * loads, rel=0.005)
    assert not result.exhaustive


def test_the_links_of_a_very_large_segment_share_what_its_repair_does():
    result = risk(two_districts(20), valves=[("Bridge", "B0")])
    assert len({id(link.loads) for link in result.links}) == len({id(link.stopped) for link in result.links}) == 2
    assert {each.hours_per_year for each in result.loads} == {4 * 762, 4 * (762 + 760)}
    assert all(len(case.failed) == 1 and "too many to draw" in case.notes[0] for case in result._map().cases)
