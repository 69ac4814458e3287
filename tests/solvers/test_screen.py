"""The outages that are answered from a few instants, held against running each in full."""

import random
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

from fluidgraph_core import Situation, default_engine, load, load_text
from fluidgraph_plugins.outages import Cases
from fluidgraph_plugins.reliability import sweep
from fluidgraph_plugins.solvers import looped
from fluidgraph_plugins.solvers.looped.over_time.screen import Screen
from tests.solvers.support import assert_alike
from tests.support import NETWORKS, needs_shared

HOUR, DAY = 3600, 86400


def city(seed, side=13, tank="3 0 8 30"):
    """A grid with dead ends, thin and wide pipes, a pump that a tank switches, and a tie that is shut at night."""
    rng, rows = random.Random(seed), ["[OPTIONS]", "UNITS LPS"]
    for k in range(side * side):
        rows += ["[JUNCTIONS]", f"J{k} {rng.uniform(0, 25):.1f} {rng.uniform(0, 0.4):.2f} day", "[PIPES]"]
        for other in [k - 1] * (k % side > 0) + [k - side] * (k >= side and (rng.random() < 0.6 or k % side == 0)):
            rows.append(f"P{k}_{other} J{other} J{k} {rng.randint(80, 300)} {rng.choice([80, 150, 150, 250])} 120")
        if rng.random() < 0.4:
            rows += [
                f"S{k} J{k} E{k} 50 80 120",
                "[JUNCTIONS]",
                f"E{k} 5 {rng.choice([0, 0.1, 3])} {rng.choice(['day', 'shop'])}",
            ]
    rows += [
        "[RESERVOIRS]",
        "R 20",
        "[TANKS]",
        f"T 62 {tank} 0",
        "[PUMPS]",
        "U R J0 HEAD lift",
        "[CURVES]",
        "lift 130 60",
    ]
    rows += [
        "[PIPES]",
        f"riser T J{side * side // 2} 100 400 120",
        f"tie J0 J{side * side - 1} 500 300 120",
        "[CONTROLS]",
    ]
    rows += ["LINK U CLOSED IF NODE T ABOVE 4", "LINK U OPEN IF NODE T BELOW 2.5"]
    rows += ["LINK tie CLOSED AT CLOCKTIME 10 PM", "LINK tie OPEN AT CLOCKTIME 7 AM"]
    rows += [
        "[PATTERNS]",
        "day 0.4 0.4 0.5 1.2 1.6 1.1 1 1 1.3 1.4 1 0.6",
        "shop 0 0 1 1",
        "[TIMES]",
        "PATTERN TIMESTEP 2:00",
    ]
    return "\n".join(rows)


def any_outages(count):
    rng = np.random.default_rng(0)
    lasts = rng.choice([2000, 6 * HOUR, DAY], count)
    return rng.integers(12 * HOUR, size=count), lasts, lasts + 12 * HOUR


def with_and_without(network, monkeypatch, every=1, under=2e4, times=any_outages, span=(0, 2 * DAY)):
    """The mark is just `under` the lowest normal pressure, so that many outages come near it."""
    normal = (runs := looped.run(default_engine(), Situation(network(None)), 0, 2 * DAY)).normal(runs.baseline)
    lowest = np.nanmin(np.where(normal.required > 0, normal.pressure[:, normal.loads], np.nan))
    runs = looped.run(default_engine(), Situation(marked := network(max(float(lowest) - under, 1e4))), *span)
    links, baseline = np.arange(len(marked.links))[::every, np.newaxis], evolve(runs.baseline, pressure_driven=True)
    cases = Cases.failing(links, *times(len(links)))
    arguments = baseline, cases, True, np.zeros(len(runs.loads), bool)
    screened, alone = runs.evaluate(*arguments), runs.within(*span).evaluate(baseline, cases[::7], *arguments[2:])
    assert_alike(alone, screened.take(np.arange(len(cases))[::7]))
    with monkeypatch.context() as patch:
        patch.setattr(Screen, "screened", lambda *_arguments: None)
        return screened, runs.evaluate(*arguments)


def assert_same_but_for_rounding(screened, full):
    skipped, hurts = screened.signals != full.signals, full.figures["low_pressure"] + full.figures["worsened"]
    assert skipped.mean() > 0.15 and full.figures["unreachable"][skipped].any() and hurts.any()
    assert_same_figures(screened, full)


def assert_same_figures(screened, full):
    for name, table in evolve(screened, signals=None).tables.items():
        for column in table.dtype.names or [slice(None)]:
            ours, theirs = (each[column].astype(float) for each in (table, getattr(full, name)))
            np.testing.assert_allclose(
                ours, theirs, 1e-6, 1e4 if column == "pressure_rise" else 0, err_msg=f"{name} {column}"
            )


def from_text(text):
    return lambda mark: load_text(text, "inp", min_pressure=mark)


def town(name, own_mark=None):
    text = (Path(__file__).parent / "towns" / f"{name}.inp").read_text()
    return lambda mark: load_text(text, "inp", min_pressure=own_mark or mark)


def whole_span(_count):
    return 0, 2 * DAY


def test_screening_changes_no_figure_in_random_cities(monkeypatch):
    """Some have too little to spare for any."""
    pairs = [with_and_without(from_text(city(seed)), monkeypatch) for seed in range(6)]
    for screened, full in pairs:
        (assert_alike if (screened.signals == full.signals).all() else assert_same_but_for_rounding)(screened, full)
    assert sum((screened.signals != full.signals).any() for screened, full in pairs) >= 3


@pytest.mark.parametrize("times", [any_outages, whole_span])
@pytest.mark.parametrize("seed", [1, 5])
def test_trials_let_outages_be_screened_though_a_tank_starts_empty(seed, times, monkeypatch):
    network = from_text(city(seed, tank="0 0 8 30"))
    assert_same_but_for_rounding(*with_and_without(network, monkeypatch, under=3e4, times=times))


def test_nothing_is_screened_where_a_drift_would_empty_a_tank(monkeypatch):
    """The pump starts 2 mm above the bottom."""
    network = from_text(city(1, tank="3 2.498 8 30"))
    screened, full = with_and_without(network, monkeypatch, under=5e4, times=whole_span)
    assert full.figures["tanks_emptied"].any()
    assert_alike(screened, full)


def test_nothing_is_screened_where_the_slowest_trial_does_harm(monkeypatch):
    assert_alike(*with_and_without(from_text(city(0, tank="0 0 8 30")), monkeypatch, under=3e4, times=whole_span))


def test_a_dead_end_is_screened_though_its_load_is_under_every_mark_in_normal_running(monkeypatch):
    network = from_text(city(1) + "\n[JUNCTIONS]\nhill 75 0.01\n[PIPES]\nclimb J90 hill 50 80 120")
    (screened, full), climb = with_and_without(network, monkeypatch, times=whole_span), network(None).find("climb")
    assert screened.signals[climb] != full.signals[climb] and full.figures["harmed_for"][climb] == 2 * DAY
    assert_same_but_for_rounding(screened, full)


def pumped(power, more):
    """The city with no tank, and a works whose demand is greatest at night, at the end of a main and a thin pipe."""
    rows = [row for row in city(0).split("\n") if not row.startswith(("T ", "riser", "tie", "LINK", "lift", "day"))]
    rows += ["[JUNCTIONS]", "works 0 0.5 night", "[PIPES]", "thin J5 works 2000 15 120", "main J6 works 100 100 120"]
    return from_text("\n".join([*rows, *more]).replace("HEAD lift", f"POWER {power}").replace(" shop", " day"))


@pytest.mark.parametrize(
    "more",
    [
        pytest.param(["[PATTERNS]", "day" + " 0.02" * 3 + " 1" * 9, "night" + " 1.1" * 3 + " 1" * 9], id="no heads"),
        pytest.param(
            [
                *("[PATTERNS]", "day 1", "night" + " 3" * 3 + " 1" * 9, "[PIPES]", "twin J6 works 100 100 120"),
                *("[CONTROLS]", "LINK twin CLOSED AT CLOCKTIME 6 AM", "LINK twin OPEN AT CLOCKTIME 12 AM"),
            ],
            id="a twin is open",
        ),
        pytest.param(
            [
                *("[PATTERNS]", "day 1", "night" + " 3" * 3 + " 1" * 9, "[PIPES]", "twin J6 works 100 100 120"),
                *(f"far{k} J{150 + k} J{152 + k} 100 80 120" for k in range(2)),
                *("[CONTROLS]", "LINK twin CLOSED AT TIME 40", "LINK twin OPEN AT TIME 42"),
                *(f"LINK far{k} CLOSED AT TIME 24" for k in range(2)),
                *("LINK twin CLOSED AT TIME 10", "LINK twin OPEN AT TIME 12"),
            ],
            id="among other changes",
        ),
    ],
)
def test_the_step_with_most_flow_does_not_answer_for_one_that_is_unlike_it(more, monkeypatch):
    """At night the main's loss shows nothing. By day the works needs it."""
    network = pumped(60, more)
    screened, full = with_and_without(network, monkeypatch, under=1e5, times=whole_span)
    assert (screened.signals != full.signals).mean() > 0.1
    assert full.figures["first_harm"][network(None).find("main")] > 0
    assert_same_figures(screened, full)


def test_a_link_is_also_tried_with_the_tanks_at_other_levels(monkeypatch):
    """With both tanks low, the loss of a pipe drains the booster's seven times as fast as at that pipe's peak flow."""
    screened, full = with_and_without(
        town("weak_booster"), monkeypatch, under=5e3, times=lambda _count: (7 * HOUR, DAY), span=(7 * HOUR, 31 * HOUR)
    )
    assert_same_but_for_rounding(screened, full)


def test_a_failure_that_slows_the_pumps_cycle_into_the_peak_is_run(monkeypatch):
    """The tank fills and drains a little more slowly, so that the pump starts 24 s after the peak does."""
    network, hours = town("late_pump", 189_212.5), (9 * HOUR, 33 * HOUR)
    screened, full = with_and_without(network, monkeypatch, times=lambda _count: (hours[0], DAY), span=hours)
    assert 0 < full.figures["harmed_for"][33] < 60
    assert_same_figures(screened, full)


def test_a_start_between_steps_is_run_where_normal_running_all_but_empties_a_tank(monkeypatch):
    network = town("swinging_tanks", 362_231.6)
    screened, full = with_and_without(network, monkeypatch, times=lambda _count: (12277, DAY, 36 * HOUR))
    assert full.figures["tanks_emptied"][29] == 1
    assert_same_figures(screened, full)


def test_nothing_is_screened_where_a_load_falls_under_its_mark_between_the_steps(monkeypatch):
    """An outage that moves a pump's start would be sampled there."""
    assert_alike(*with_and_without(from_text(city(0)), monkeypatch, under=5000))


@needs_shared
@pytest.mark.parametrize(("name", "under"), [("ltown", 5000), ("ky8", 2e4)])
def test_screening_changes_no_figure_in_a_public_network(name, under, monkeypatch):
    network = lambda mark: load(NETWORKS / f"{name}.inp", min_pressure=mark)  # noqa: E731
    assert_same_but_for_rounding(*with_and_without(network, monkeypatch, every=3, under=under))


@needs_shared
def test_screening_does_not_decide_which_outages_are_followed_for_a_week(monkeypatch):
    def lasting():
        result = sweep(load(NETWORKS / "ctown.inp", min_pressure=140e3), start=0, duration=DAY, recovery=0)
        return {case.failed: case.lasts_for for case in result.cases if case.lasts_for is not None}

    screened = lasting()
    monkeypatch.setattr(Screen, "screened", lambda *_arguments: None)
    assert len(screened) > 20 and screened == pytest.approx(lasting(), abs=1)
