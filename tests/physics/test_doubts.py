import json
import tomllib

import pytest
from pytest import approx

from fluidgraph_core import analyze, load, load_data, load_text
from fluidgraph_plugins.outages.doubts import doubts_of
from fluidgraph_plugins.reliability import sweep
from fluidgraph_plugins.simulation import simulate
from tests.physics.support import CASES, WEIGHT, doubts, judged_both_ways
from tests.simulation.support import HOUR, TOWER, command
from tests.solvers.timed_networks import random_day

ZONES = """
[JUNCTIONS]
Top 40 5 {pattern}
Crest {crest} 0
In 0 0
Low 0 5
[RESERVOIRS]
R 80
[PIPES]
Main R Top 100 300 130
Spare R Top 1000 100 130
Up Top Crest 100 300 130
Down Crest In 100 300 130
[VALVES]
V In Low 300 PRV 30 0
[PATTERNS]
Day 1 0.9
[OPTIONS]
UNITS LPS
[END]
"""
BOTH_WAYS = pytest.mark.parametrize("pattern", ["", "Day"], ids=["instant", "over time"])


def zones(pattern, crest=0, **options):
    return load_text(ZONES.format(pattern=pattern, crest=crest), "inp", min_pressure="10 m", **options)


def cases_of(result):
    return {" + ".join(case.failed): case for case in result.cases}


@BOTH_WAYS
def test_a_valve_that_sticks_open_raises_the_pressure_which_only_a_mark_makes_harm(pattern):
    unjudged = sweep(zones(pattern), elements=["open:V"])
    (case,) = unjudged.cases
    assert (case.pressure_rise / WEIGHT, case.harmful, unjudged.passes) == (approx(50, abs=0.2), False, True)
    assert "Pressures well above normal" in unjudged.render("text")
    assert "High pressure: not judged" in unjudged.render("text")

    judged = sweep(zones(pattern, max_pressure="60 m"), list_loads=True)
    case = cases_of(judged)["open:V"]
    assert (case.high_pressure, case.loads.high_pressure, case.fails) == (1, ("Low",), True)
    assert (case.low_pressure, case.low_flow, case.dry, case.lowest_pressure) == (0, 0, 0, None)
    assert not (case.undelivered_flow or case.undelivered_volume or judged.passes)


@BOTH_WAYS
@pytest.mark.parametrize("mark", ["35 m", "25 m"])
def test_a_load_that_is_too_high_already_is_harmed_only_by_a_notable_rise(pattern, mark):
    result = sweep(zones(pattern, max_pressure=mark), list_loads=True)
    assert "Top" in result.already_failing
    assert cases_of(result)["open:V"].loads.high_pressure == ("Low",)
    assert not cases_of(result)["Spare"].harmful


def test_a_simulation_shows_the_high_pressure():
    run = simulate(zones("Day", max_pressure="60 m"), fail=["open:V"], start="2h", duration="3h")
    assert (run.first_harm, run.passes) == (0, False)
    assert {row.load_id: row.status for row in run.loads} == {"Top": "NORMAL", "Low": "HIGH_PRESSURE"}


def test_no_combination_holds_both_failures_of_a_valve():
    result = sweep(zones(""), order=2, elements=["V", "open:V", "Main"])
    assert result.examined == 3 + 2


@BOTH_WAYS
def test_a_case_that_draws_a_vacuum_at_a_crest_is_not_harmless(pattern):
    result = sweep(zones(pattern, crest=75), elements=["Main", "Spare"])
    first, second = result.cases
    assert (first.failed, doubts(first), first.harmful, first.counts) == (
        ("Main",),
        {"vacuum": ("Crest",)},
        False,
        True,
    )
    assert first.to_dict()["doubts"] == [{"code": "vacuum", "elements": ["Crest"]}]
    assert (second.doubts, result.passes, result.basis.doubts) == ((), False, ())
    assert "not known to be harmless: Main" in " ".join(result.render("text").split())
    run = simulate(zones(pattern, crest=75), fail=["Main"])
    assert (doubts(run), run.first_harm, run.passes) == (doubts(first), None, False)


@BOTH_WAYS
def test_a_vacuum_in_normal_running_is_stated_once_and_keeps_a_study_from_passing(pattern):
    result = sweep(zones(pattern, crest=95), elements=["Spare"])
    assert (doubts(result.basis), result.cases[0].doubts, result.passes) == ({"vacuum": ("Crest",)}, (), False)
    assert "in doubt even as it stands" in result.render("text")


def test_a_pump_past_the_end_of_its_curve_is_charged_only_to_the_case_that_takes_it_there():
    document = tomllib.loads((CASES / "runout.toml").read_text())
    document["network"] = {"flow_only": True}
    result = sweep(load_data(document), elements=["P1", "P2"])
    assert [doubts(case) for case in result.cases] == [{"beyond_curve": ("P2",)}, {"beyond_curve": ("P1",)}]
    assert not result.passes
    alone = sweep(load_data(document), fail=["P1"], elements=["Coil"])
    assert (doubts(alone.basis), alone.passes) == ({"beyond_curve": ("P2",)}, True)


BOOSTER = """
[JUNCTIONS]
Inlet 0 0
Outlet 0 0
Town 0 {demand} {pattern}
[RESERVOIRS]
Well 10
Hill 60
[PIPES]
Suction Well Inlet 1000 {suction} 130
Delivery Outlet Town 1000 {delivery} 130
Gravity Hill Town 10 400 130
Spare Hill Town 1000 85 130
[PUMPS]
U Inlet Outlet POWER 40
[PATTERNS]
Day 1 0.9
[OPTIONS]
Units LPS
"""


def booster(suction=300, delivery=300, demand=20, pattern=""):
    text = BOOSTER.format(suction=suction, delivery=delivery, demand=demand, pattern=pattern)
    return load_text(text, "inp", min_pressure="20 m")


@pytest.mark.parametrize(("thin", "unknown"), [("suction", "Inlet"), ("delivery", "Outlet")])
def test_a_town_that_a_reservoir_holds_up_keeps_its_pressure_beside_a_pump_that_lifts_too_far(thin, unknown):
    result = analyze(booster(**{thin: 30}))
    assert doubts(result)["unknown_pressure"] == ("U",)
    assert [node.node_id for node in result.nodes if node.pressure is None] == [unknown]
    (town,) = result.loads
    assert (town.pressure, town.status) == (approx(60 * WEIGHT, rel=1e-3), "NORMAL")


@BOTH_WAYS
def test_such_a_pump_in_normal_running_excuses_no_harm_to_that_town(pattern):
    (case,) = sweep(booster(delivery=30, pattern=pattern), elements=["Gravity"]).cases
    assert (case.harmful, case.low_pressure) == (True, 1)


@BOTH_WAYS
def test_a_town_on_such_a_pump_alone_has_no_known_pressure_but_is_not_dry(pattern):
    network = booster(demand=1, pattern=pattern)
    result = analyze(network, fail=["Gravity", "Spare"])
    assert [node.node_id for node in result.nodes if node.pressure is None] == ["Outlet", "Town"]
    (case,) = sweep(network, elements=["Gravity"], fail=["Spare"]).cases
    assert (case.low_pressure, case.dry, case.first_dry, case.undelivered_volume or 0) == (1, 0, None, 0)
    (town,) = simulate(network, fail=["Gravity", "Spare"]).loads
    assert (town.hours_out > 0, town.hours_dry) == (True, 0)


def test_a_coil_under_a_vacuum_fails_strict():
    done = command("analyze", CASES / "vessel_on_discharge.toml", "--strict")
    assert (done.exit_code, "in doubt" in done.stdout) == (3, True)
    assert "vacuum" in doubts(analyze(load(CASES / "vessel_on_discharge.toml")))


@pytest.mark.parametrize("seed", range(12))
def test_cases_judged_together_have_the_figures_of_single_analyses(seed):
    network = load_text(random_day(seed, 0.15), "inp", min_pressure="20 m", max_pressure="55 m", at=3 * HOUR)
    (ours, theirs), references = judged_both_ways(network), network.graph.references
    assert ours["high_pressure"].tolist() == theirs["high_pressure"].tolist()
    assert ours["pressure_rise"] == approx(theirs["pressure_rise"], abs=0.1 * WEIGHT)
    codes = [[[doubt.code for doubt in row] for row in doubts_of(each, references)] for each in (ours, theirs)]
    assert codes[0] == codes[1]


def test_a_doubt_that_comes_later_is_in_the_outlook():
    arguments = ["analyze", TOWER, "--min-pressure", "20 m", "--fail", "P2", "--format", "json"]
    result = json.loads(command(*arguments).stdout)
    assert (result["doubts"], result["outlook"]["doubts"]) == ([], [{"code": "unknown_pressure", "elements": ["U"]}])
