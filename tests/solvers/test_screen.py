"""The outages that are answered from a few instants, held against running each in full."""

import random

import numpy as np
import pytest
from attrs import evolve

from fluidgraph_core import Situation, default_engine, load, load_text
from fluidgraph_plugins.outages import Cases
from fluidgraph_plugins.solvers import looped
from fluidgraph_plugins.solvers.looped.over_time.screen import Screen
from tests.solvers.support import assert_alike
from tests.support import NETWORKS, needs_shared

HOUR, DAY = 3600, 86400


def city(seed, side=13):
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
        "T 62 3 0 8 30 0",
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


def with_and_without(network, monkeypatch, every=1):
    """The mark is half a metre under the lowest normal pressure, so that many outages come near it."""
    normal = (runs := looped.run(default_engine(), Situation(network(None)), 0, 2 * DAY)).normal(runs.baseline)
    lowest = np.nanmin(np.where(normal.required > 0, normal.pressure[:, normal.loads], np.nan))
    runs = looped.run(default_engine(), Situation(marked := network(float(lowest) - 5000)), 0, 2 * DAY)
    links = np.arange(len(marked.links))[::every, np.newaxis]
    rng, baseline = np.random.default_rng(0), evolve(runs.baseline, pressure_driven=True)
    lasts = rng.choice([2000, 6 * HOUR, DAY], len(links))
    cases = Cases.failing(links, rng.integers(12 * HOUR, size=len(links)), lasts, lasts + 12 * HOUR)
    arguments = baseline, cases, True, np.zeros(len(runs.loads), bool)
    screened, alone = runs.evaluate(*arguments), runs.within(0, 2 * DAY).evaluate(baseline, cases[::7], *arguments[2:])
    assert_alike(alone, screened.take(np.arange(len(cases))[::7]))
    monkeypatch.setattr(Screen, "screened", lambda *_arguments: None)
    return screened, runs.evaluate(*arguments)


def assert_same_but_for_rounding(screened, full):
    skipped = screened.signals != full.signals
    assert skipped.mean() > 0.15 and full.figures["unreachable"][skipped].any() and full.figures["low_pressure"].any()
    for name, table in evolve(screened, signals=None).tables.items():
        for column in table.dtype.names or [slice(None)]:
            ours, theirs = (each[column].astype(float) for each in (table, getattr(full, name)))
            np.testing.assert_allclose(
                ours, theirs, 1e-6, 1e4 if column == "pressure_rise" else 0, err_msg=f"{name} {column}"
            )


@pytest.mark.parametrize("seed", range(4))
def test_screening_changes_no_figure_in_a_random_city(seed, monkeypatch):
    assert_same_but_for_rounding(
        *with_and_without(lambda mark: load_text(city(seed), "inp", min_pressure=mark), monkeypatch)
    )


@needs_shared
@pytest.mark.parametrize("name", ["ltown", "ky8"])
def test_screening_changes_no_figure_in_a_public_network(name, monkeypatch):
    network = lambda mark: load(NETWORKS / f"{name}.inp", min_pressure=mark)  # noqa: E731
    assert_same_but_for_rounding(*with_and_without(network, monkeypatch, every=3))
