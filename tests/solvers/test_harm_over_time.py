"""When a load counts as harmed or dry, what normal running excuses, and when a case may end early."""

import numpy as np
import pytest
from pytest import approx

from fluidgraph_core import Situation, Status, default_engine, load_text
from fluidgraph_plugins.outages import Cases, Conditions, Stop, evaluator_for, events_of
from fluidgraph_plugins.outages import Happening as H
from tests.solvers.timed_networks import random_day

HOUR, DAY = 3600, 86400


def evaluator_of(text, mark="20 m", until=3 * DAY, customers=None, **conditions):
    network = load_text(text + "\n[OPTIONS]\nUNITS LPS", "inp", min_pressure=mark)
    network = network.changed({network.find(name): {"customers": count} for name, count in (customers or {}).items()})
    return evaluator_for(Conditions(default_engine(), Situation(network), (0, until), **conditions))


def outage(evaluator, names, *timing, events=()):
    find = evaluator.network.find
    case = Cases.failing([[find(name) for name in names]], *timing)
    return case.adding(events_of((after, kind, find(name), *value) for after, kind, name, *value in events))


def figures_of(evaluator, *case, **events):
    return evaluator.evaluate(outage(evaluator, *case, **events)).figures[0]


TANK = """[JUNCTIONS]\nC 10 10\nHigh 38 1\n[RESERVOIRS]\nR 50\n[TANKS]\nT 40 5 0.5 5 11.283792 0
[PIPES]\nMain R T 500 200 120\nOut T C 1 900 120\nUp T High 1 900 120"""


@pytest.mark.parametrize("duration", [5000, DAY])
def test_a_pressure_that_sinks_with_a_tank_is_harm_from_when_it_crosses(duration):
    evaluator = evaluator_of(TANK.replace("High 38 1", "High 38 0"), "34.52 m")
    case = outage(evaluator, ["Main"], 0, duration)
    figures, trace = evaluator.evaluate(case).figures[0], evaluator.trace(case)
    assert 4800 <= figures["first_harm"] <= 4830
    assert figures["harmed_for"] == duration - figures["first_harm"]
    assert (
        trace.times[(trace.statuses[:, 0] == Status.LOW_PRESSURE).argmax()]
        == trace.first_harmed[0]
        == figures["first_harm"]
    )


def test_a_pressure_that_falls_with_a_new_demand_is_harm_from_then():
    thin = """[JUNCTIONS]\nC 10 5 day\n[TANKS]\nT 48 2 0 5 30 0\n[PATTERNS]\nday 1 1 6
[PIPES]\nmain T C 1000 200 120\nthin T C 1000 100 120"""
    assert figures_of(evaluator_of(thin, until=DAY // 2), ["main"], 0, 5 * HOUR)["first_harm"] == 2 * HOUR


def test_a_load_is_low_before_it_is_dry_and_its_customers_are_counted():
    evaluator = evaluator_of(TANK, "6 m", customers={"C": 200, "High": 7})
    harm = evaluator.evaluate(outage(evaluator, ["Main"], 0, DAY), True)
    figures, empty = harm.figures[0], harm.empty_at[0, 0]
    assert figures["first_harm"] == approx(100 / 0.011, abs=30) and figures["first_dry"] == empty > 11 * HOUR
    assert harm.first_dry[0].tolist() == [empty, empty] and harm.seconds_dry[0].tolist() == [DAY - empty] * 2
    assert (figures["dry"], figures["customers"], figures["customers_dry"]) == (2, 207, 207)
    assert figures["dry_customer_hours"] == approx(207 * (DAY - empty) / HOUR)
    assert figures["customer_hours"] == approx(harm.seconds_harmed[0] @ [200, 7] / HOUR)
    assert figures_of(evaluator, ["Main"], 0, DAY, DAY, Stop.AT_FIRST_DRY)["solved_for"] == empty

    sooner = figures_of(evaluator_of(TANK, "6 m", dry_below=4 * 9806.65), ["Main"], 0, DAY)
    assert figures["first_harm"] < sooner["first_dry"] < empty and np.isnan(sooner["customers"])


def test_dry_spells_under_an_hour_apart_are_one_and_short_ones_are_no_interruption():
    evaluator = evaluator_of(TANK, "6 m")
    spells = [(0, 2), (2.5, 3.5), (4.5, 7), (9, 12)]
    events = [
        (round(time * HOUR), kind, "Out")
        for spell in spells
        for time, kind in zip(spell, (H.FAIL, H.RESTORE), strict=True)
    ]
    harm = evaluator.evaluate(outage(evaluator, [], 0, DAY, events=events), True)
    assert (harm.seconds_dry[0, 0] / HOUR, harm.seconds_interrupted[0, 0] / HOUR) == (8.5, 6.5)


def test_affected_flow_is_the_same_from_any_start():
    evaluator = evaluator_of(TANK.replace("C 10 10", "C 10 10 day") + "\n[PATTERNS]\nday 0.2 1 3", "6 m")
    cases = Cases.failing([[evaluator.network.find("Out")]] * 3, np.arange(3) * HOUR, 600)
    assert evaluator.evaluate(cases).figures["affected_flow"] == approx([0.014] * 3)


DIPS = """[JUNCTIONS]\nTanker 10 60 Fill\nVillage 30 3\n[RESERVOIRS]\nR 60
[PIPES]\nMain R Tanker 600 150 120\nSpur Tanker Village 300 100 120\nThin Tanker Village 3000 40 120
[PATTERNS]\nFill 0 0 0 0 0 0 1 0 0 0 0 0\n[TIMES]\nHYDRAULIC TIMESTEP 0:10\nPATTERN TIMESTEP 0:10"""


@pytest.mark.parametrize("demand", ["pressure", "fixed"])
def test_dips_in_normal_running_excuse_an_hour_more_but_never_being_cut_off(demand):
    evaluator = evaluator_of(DIPS, "14 m", demand=demand)
    cut_off = figures_of(evaluator, ["Spur", "Thin"], HOUR, DAY)
    assert (cut_off["unreachable"], cut_off["first_harm"], cut_off["harmed_for"]) == (1, 0, DAY)
    low = figures_of(evaluator, ["Spur"], 300, DAY)
    assert (low["worsened"], low["first_harm"]) == (1, HOUR + 600)  # normal running dips for ten minutes of them
    assert low["harmed_for"] == DAY - HOUR - 12 * 600
    assert (low["undelivered_volume"] > 100) == (demand == "pressure")
    assert figures_of(evaluator, ["Thin"], 300, DAY)["harmed_for"] == 0


def test_the_sample_at_a_repair_has_no_leeway():
    figures = figures_of(evaluator_of(DIPS, "14 m"), ["Spur"], 0, 1800, DAY)
    assert (figures["first_harm"], figures["harmed_for"]) == (1800, 0)


def test_being_cut_off_is_excused_only_while_normal_running_is():
    text = """[JUNCTIONS]\nC 10 1\n[RESERVOIRS]\nR 50\n[PIPES]\nA R C 100 200 120
[CONTROLS]\nLINK A CLOSED AT TIME 2\nLINK A OPEN AT TIME 2:20"""
    evaluator = evaluator_of(text)
    assert np.isnan(figures_of(evaluator, ["A"], 2 * HOUR, 1200, DAY)["first_harm"])
    longer = figures_of(evaluator, ["A"], 2 * HOUR, 2400, DAY)
    assert (longer["first_harm"], longer["harmed_for"]) == approx((1200, 1200), abs=60)


def test_a_load_that_is_cut_off_early_is_harmed_only_until_normal_running_would_cut_it_off():
    """A tank of 100 m² feeds 10 l/s. With 1 l/s of that from elsewhere, its 184 m³ last 20,444 s and not 18,400."""
    text = """[JUNCTIONS]\nC 10 10\nWell 10 -1\n[TANKS]\nT 40 1.84 0 5 11.283792 0
[PIPES]\nout T C 1 900 120\ninlet Well C 1 900 120\n[RESERVOIRS]\nDrain 60\n[PIPES]\nspill Well Drain 1 900 120 0 CV"""
    figures = figures_of(evaluator_of(text, until=8 * HOUR), ["inlet"], 0, 8 * HOUR)
    assert (figures["first_harm"], figures["harmed_for"]) == approx((18400, 2044), abs=2)


def test_a_level_that_is_under_half_a_second_away_still_switches_its_link():
    """The tank sinks by 0.1 mm a second. Were the control missed, the level would lose 0.36 m in the first step."""
    text = """[JUNCTIONS]\nC 10 10\n[RESERVOIRS]\nR 50\n[TANKS]\nT 40 2.00002 0 5 11.283792 0
[PIPES]\nout T C 1 900 120\nfill R T 500 150 120 0 CLOSED\n[CONTROLS]\nLINK fill OPEN IF NODE T BELOW 2"""
    normal = evaluator_of(text, until=2 * HOUR).normal
    assert (normal.events[0].time, normal.levels.min()) == approx((1, 2), abs=1e-3)


def test_passing_over_loads_that_are_excused_for_a_whole_step_changes_no_figure():
    passed_over = 0
    for seed in range(30):
        evaluator = evaluator_of(random_day(seed, 0.1, small_tanks=True), "35 m")
        cases, table = Cases.failing(evaluator.candidates[:, np.newaxis], 5 * HOUR, DAY), evaluator.baseline.marks.table
        quick, passed_over = evaluator.evaluate(cases).figures, passed_over + table["lasting_state"].any()
        table["lasting_state"] = 0
        np.testing.assert_equal(quick.tolist(), evaluator.evaluate(cases).figures.tolist())
    assert passed_over >= 3


def test_the_samples_at_a_start_and_a_repair_are_compared_with_the_same_moment_of_normal_running():
    """The tank sinks all through the second hour, and the demand then falls: no step shows the lowest pressure."""
    text = """[JUNCTIONS]\nC 22 10 day\nD 0 0.001\n[TANKS]\nT 40 3 0 5 11.283792 0
[PATTERNS]\nday 1 1 0.01 0.01 0.01 0.01
[PIPES]\nout T C 500 150 120\nspare T D 10 100 120\nother T D 10 100 120"""
    normal = evaluator_of(text, "1 m").normal
    mark = float(normal.pressure[1, 0]) / 9806.65 - 0.2
    evaluator = evaluator_of(text, f"{mark} m", until=5 * HOUR)
    assert normal.pressure[2, 0] > normal.pressure[1, 0]
    for start, duration in ((0, 2 * HOUR), (0, 7000), (7000, HOUR)):
        assert np.isnan(figures_of(evaluator, ["spare"], start, duration, 3 * HOUR)["first_harm"])


def test_ending_a_recovery_early_changes_no_figure():
    """A trace goes on to the end."""
    harmful = 0
    for seed in range(8):
        evaluator = evaluator_of(random_day(seed, 0.1, small_tanks=seed % 2), "35 m")
        cases = Cases.failing(evaluator.candidates[::2, np.newaxis], 5 * HOUR, 3 * HOUR, 27 * HOUR)
        for index, figures in enumerate(evaluator.evaluate(cases).figures):
            whole = evaluator.trace(cases[index : index + 1]).figures[0]
            harmful += figures["harmed_for"] > 0
            assert figures["pressure_rise"] == approx(whole["pressure_rise"], abs=1e3)
            figures["pressure_rise"] = whole["pressure_rise"]
            assert figures.tolist() == approx(whole.tolist(), rel=1e-3, abs=1e-3, nan_ok=True), (seed, index)
    assert harmful > 20


def test_signals_tell_how_much_a_case_moves_the_tanks_and_how_near_it_comes_to_a_mark():
    text = TANK.replace("High 38 1", "High 38 0") + "\nTwin T C 1 900 120"
    evaluator = evaluator_of(text, "34 m")
    cases = Cases.joined([outage(evaluator, [name], 0, HOUR, 2 * HOUR) for name in ("Main", "Twin")])
    drained, idle = evaluator.evaluate(cases).signals[["tank_shift", "tank_drawdown", "margin_used"]].tolist()
    assert drained == approx((0.08, 0.08, 0.36), rel=0.02) and idle == approx((0, 0, 0), abs=1e-3)
