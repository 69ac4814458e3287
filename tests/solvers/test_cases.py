"""Cases with their own starts, measured states, timed events and ends, at the evaluator."""

import pickle
import threading
from copy import copy

import numpy as np
import pytest
from attrs import evolve
from pytest import approx

from fluidgraph_core import Situation, default_engine, load, load_text
from fluidgraph_plugins.cancelling import Cancellation, Cancelled
from fluidgraph_plugins.outages import Cases, Stop, events_of, run_evaluator
from fluidgraph_plugins.outages import Happening as H
from fluidgraph_plugins.solvers import looped
from tests.solvers.stepped_epanet import stepped_levels
from tests.solvers.support import assert_alike
from tests.solvers.timed_networks import random_day
from tests.support import NETWORKS, needs_shared

HOUR, DAY = 3600, 86400
TOWN = """
[JUNCTIONS]\nA 5 0\nB 10 6 day\nC 12 4 day\nD 8 3\nE 2 2 day\nF 2 0\nG 6 0
[RESERVOIRS]\nR 10\nS 58\n[TANKS]\nT 50 3 0.2 7 14 0\nU 49 4 0.2 8 10 0
[PIPES]\nab A B 500 200 120\nbc B C 600 150 120\nbd B D 700 150 120\ncd C D 400 100 120\nbt B T 300 200 120
du D U 500 150 120\ntie S C 2500 100 120 0 CLOSED\nfe F E 200 100 120\ngc G C 300 100 120
[PUMPS]\nduty R A HEAD lift\nspare R A HEAD lift\n[VALVES]\nprv D F 100 PRV 30 0\ntcv B G 100 TCV 5 0
[CURVES]\nlift 22 47\n[STATUS]\nspare CLOSED\n[PATTERNS]\nday 0.5 0.5 0.8 1.4 1.5 1.2 1 1.3
[CONTROLS]\nLINK duty CLOSED IF NODE T ABOVE 4\nLINK duty OPEN IF NODE T BELOW 2.5
[TIMES]\nPATTERN TIMESTEP 3:00\nHYDRAULIC TIMESTEP 0:30\n[OPTIONS]\nUNITS LPS\nEMITTER EXPONENT 0.5
"""
STORIES = [
    (0, 6, [(0, H.FAIL, "bd")]),
    (5, 8, [(0, H.FAIL, "duty"), (2, H.OPEN, "spare")]),
    (14, 9, [(0, H.FOUND_LEVEL, "T", 1.5), (0, H.FOUND_LEVEL, "U", 5), (0, H.FAIL, "bc"), (1.5, H.OPEN, "tie")]),
    (7, 30, [(0, H.OPEN, "tie"), (3, H.RESTORE, "tie"), (4, H.CLOSE, "cd"), (6, H.OPEN, "cd")]),
    (9, 4, [(0, H.FOUND_OPEN, "tie"), (0, H.FOUND_SETTING, "spare", 0.9), (0, H.FOUND_CLOSED, "cd")]),
    (3, 5, [(0, H.FOUND_LEVEL, "T", 3), (0, H.FOUND_CLOSED, "duty")]),
    (20, 6, [(0, H.SET, "spare", 1.05), (1, H.SET, "tcv", 900), (1, H.DEMAND, "D", 0.012)]),
    (2, 7, [(0, H.LEAK, "B", 0.001), (0, H.LEAK, "D", 0.001), (2, H.RESTORE, "B"), (2, H.FAIL, "bd")]),
    (11, 3, [(0, H.LEAK, "E", 0.001), (1, H.SET, "prv", 220e3), (5, H.OPEN, "tie")]),
]


def evaluator_of(network, until=2 * DAY, **options):
    return run_evaluator(default_engine(), Situation(network), 0, until, **options)


def case_of(network, start, duration, events, horizon=20):
    rows = [(round(after * HOUR), kind, network.find(name), *value) for after, kind, name, *value in events]
    return Cases.failing([[]], start * HOUR, duration * HOUR, horizon * HOUR).adding(events_of(rows))


@pytest.fixture(scope="module")
def town():
    return load_text(TOWN, "inp", min_pressure="20 m")


def test_a_batch_is_sliced_joined_and_sent_whole():
    outages = Cases.failing([[3, -1], [4, 5]], start=np.array([0, 3600]), duration=7200)
    opened = outages[1:].adding(events_of([(1800, H.OPEN, 7), (0, H.FOUND_LEVEL, 9, 0.6)]))
    both = Cases.joined([outages, opened])
    assert both.failures.tolist() == [[3, -1, -1, -1], [4, 5, -1, -1], [4, 5, -1, -1]]
    assert both.plain.tolist() == [True, True, False]
    assert both.until.tolist() == [7200, 10800, 10800]
    assert pickle.loads(pickle.dumps(both)).digest() == both.digest() != both.timed(start=0).digest()


@pytest.mark.parametrize("story", STORIES)
def test_levels_follow_epanet_through_a_case_of_events(town, story, tmp_path):
    (path := tmp_path / "town.inp").write_text(TOWN)
    case, evaluator = case_of(town, *story), evaluator_of(town, demand="fixed")
    trace, theirs = evaluator.trace(case), stepped_levels(path, town, case, ["T", "U"])
    after = theirs[theirs[:, 0] >= case.start[0]]
    for ours, normal, levels in zip(trace.levels.T, evaluator.normal.levels.T, after.T[1:], strict=True):
        assert np.interp(after[:, 0], trace.times, ours) == approx(levels, abs=0.005)
        assert np.abs(np.interp(after[:, 0], evaluator.normal.times, normal) - levels).max() > 0.02


PUBLIC_STORIES = [
    ("net3", 14, 8, [(0, H.FOUND_LEVEL, "node:1", 2.5), (0, H.FAIL, "link:123"), (2, H.OPEN, "link:10")]),
    ("net3", 6, 9, [(0, H.LEAK, "node:119", 0.01), (0, H.LEAK, "node:157", 0.01), (3, H.RESTORE, "node:119")]),
    ("net3", 2, 5, [(0, H.FOUND_CLOSED, "link:177"), (1, H.DEMAND, "node:111", 0.08), (1, H.SET, "link:10", 1.1)]),
    ("ctown", 14, 4, [(0, H.FOUND_LEVEL, "T4", 1.5), (0, H.FAIL, "PU8"), (1, H.OPEN, "PU9")]),
    ("ctown", 3, 3, [(0, H.LEAK, "J422", 0.003), (1, H.CLOSE, "PU10"), (1, H.OPEN, "PU11"), (2, H.SET, "v1", 350e3)]),
]


@needs_shared
@pytest.mark.parametrize("story", PUBLIC_STORIES)
def test_levels_follow_epanet_through_events_in_public_networks(story):
    network = load(path := NETWORKS / f"{story[0]}.inp")
    case, evaluator = case_of(network, *story[1:], horizon=10), evaluator_of(network, demand="fixed")
    trace = evaluator.trace(case)
    theirs = stepped_levels(path, network, case, [network.nodes[node].id for node in trace.tanks])
    times, *levels = theirs[theirs[:, 0] >= case.start[0]].T
    ours, normal = (
        np.array([np.interp(times, run.times, each) for each in run.levels.T]) for run in (trace, evaluator.normal)
    )
    assert np.abs(ours - levels).max() < 0.01 < np.abs(normal - levels).max() / 10


@pytest.mark.parametrize("story", STORIES)
def test_water_is_conserved_through_a_case_of_events(town, story):
    trace = evaluator_of(town).trace(case_of(town, *story, horizon=25))
    steps, flow = trace.times[:-1] >= story[0] * HOUR, np.nan_to_num(trace.flow[:-1].astype(float))
    seconds = np.diff(trace.times) * steps
    supplied = seconds @ flow[:, [town.find(name) for name in ("duty", "spare", "tie")]].sum(axis=1)
    stored = (trace.levels[-1] - trace.levels[steps.argmax()]) @ (np.pi / 4 * np.array([14, 10]) ** 2)
    lost = trace.figures["lost_volume"][0]
    assert supplied == approx(stored + seconds @ trace.delivered[:-1].sum(axis=1) + lost, abs=0.1)
    assert lost == approx(seconds @ trace.lost[:-1]) and (lost > 20) == (story[2][0][1] == H.LEAK)


def random_cases(network, candidates, rng, count):
    tanks = [k for k, row in enumerate(network.elements) if getattr(row, "stores", False)]
    cases = []
    for _ in range(count):
        events = [
            (0, H.FOUND_LEVEL, rng.choice(tanks), rng.uniform(0.5, 9)),
            (rng.integers(20000), H.OPEN, network.find("Boost")),
            (rng.integers(20000), H.SET, network.find("Lift"), rng.choice([0.9, 1.2])),
            (rng.integers(20000), H.CLOSE, rng.choice(candidates)),
            (rng.integers(20000), H.LEAK, network.find("J3"), 0.002),
            (rng.integers(20000), H.DEMAND, network.find("J2"), 0.01),
        ]
        timing = rng.integers(DAY), rng.integers(1, 50000), rng.integers(60000), Stop(rng.random() < 0.2)
        case = Cases.failing([rng.choice(candidates, 2)], *timing)
        cases.append(case.adding(events_of(event for event in events if rng.random() < 0.25)))
    return Cases.joined(cases)


def with_throttled_tanks(seed, min_pressure="20 m"):
    text = random_day(seed, (0.15, 0.3, 0.5)[seed % 3], True, pressure_driven=seed % 4 > 0)
    evaluator = evaluator_of(network := load_text(text, "inp", min_pressure=min_pressure))
    return evaluator, random_cases(network, evaluator.candidates, np.random.default_rng(seed), 40)


@pytest.mark.parametrize("seed", [9, 311, 562, 1155, 1765, 1828])
def test_throttled_tanks_that_act_on_each_other_are_solved(seed):
    evaluator, cases = with_throttled_tanks(seed)
    assert evaluator.base_solved and evaluator.evaluate(cases).figures["supported"].all()


@pytest.mark.parametrize(("seed", "case"), [(273, 10), (293, 0), (505, 0), (689, 37)])
def test_a_zone_whose_last_load_stops_drawing_has_no_pressure(seed, case):
    """Another zone is dry already. Were the new one not balanced too, it would show heads far below its ground."""
    evaluator, cases = with_throttled_tanks(seed, "35 m")
    (figures,) = evaluator.evaluate(cases[case : case + 1]).figures
    assert figures["supported"] and figures["lowest_pressure"] > 0 and not figures["vacuum"]


@pytest.mark.parametrize("seed", [16, 289, 484, 526, 529, 746])
def test_no_answer_depends_on_the_first_guess(seed):
    """In these, a tank that is empty or full has several links that share its flow."""
    evaluator, cases = with_throttled_tanks(seed)
    guided = evaluator.evaluate(cases).figures
    assert guided["supported"].all()
    evaluator._runs._normal.history.changes[:] = -1  # no step of normal running is then like any of a case
    unguided = evaluator.evaluate(cases).figures
    assert unguided["undelivered_volume"] == approx(guided["undelivered_volume"], rel=0.02, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_a_case_among_unlike_others_equals_the_same_case_alone(seed):
    network = load_text(random_day(seed, 0.15, True, pressure_driven=seed == 5), "inp", min_pressure="20 m")
    evaluator = evaluator_of(network)
    cases = random_cases(network, evaluator.candidates, np.random.default_rng(seed), 40)
    together = evaluator.evaluate(cases, True)
    assert together.figures["supported"].sum() >= 39 and np.isfinite(together.figures["first_harm"]).sum() > 5
    for index in range(len(cases)):
        assert_alike(evaluator.evaluate(cases[index : index + 1], True), together.take(np.array([index])))


@pytest.mark.parametrize("seed", range(3))
def test_no_figure_depends_on_how_much_normal_running_was_recorded(seed):
    network = load_text(random_day(seed, 0.15, small_tanks=True), "inp", min_pressure="45 m")
    wide, narrow = evaluator_of(network, 3 * DAY), run_evaluator(default_engine(), Situation(network), 30001, 70007)
    cases = Cases.failing(wide.candidates[:, np.newaxis], 30001, 20000, 40006)
    narrow = copy(narrow)  # the highest normal pressures, and the doubts that are excused, are those of the span
    narrow.baseline = evolve(
        narrow.baseline, highest_pressure=wide.baseline.highest_pressure, doubted=wide.baseline.doubted
    )
    assert_alike(evolve(narrow.evaluate(cases, True), signals=None), wide.evaluate(cases, True))
    view = looped.run(default_engine(), Situation(network), 0, 3 * DAY).within(30001, 70007).normal(narrow.baseline)
    assert view.times[-1] == 70007
    np.testing.assert_array_equal(view.pressure, narrow.normal.pressure)


def test_an_action_holds_against_the_controls_and_then_hands_back_to_them(town):
    trace = evaluator_of(town).trace(case_of(town, 0, 16, [(0, H.OPEN, "duty"), (2, H.SET, "duty", 1.1)]))
    pump = town.find("duty")
    assert np.isfinite(trace.flow[trace.times < 16 * HOUR, pump]).all() and trace.levels[:, 0].max() > 5
    assert np.isnan(trace.flow[trace.times == 16 * HOUR, pump]).all()
    log = [(each.time, each.state, each.setting, each.cause) for each in trace.events if each.element == pump]
    assert log == [
        (0, "open", None, "action"),
        (2 * HOUR, "set", 1.1, "action"),
        (16 * HOUR, "restored", None, "action"),
    ]


def test_a_new_speed_leaves_a_pump_to_its_controls(town):
    trace = evaluator_of(town).trace(case_of(town, 0, 40, [(0, H.SET, "duty", 1.2)], horizon=40))
    changes = [(each.state, each.setting) for each in trace.events if each.cause == "control"]
    assert changes[:2] == [("closed", None), ("open", 1.2)]


def test_the_log_shows_a_control_that_undoes_what_was_found(town):
    trace = evaluator_of(town).trace(case_of(town, 0, 1, [(0, H.FOUND_LEVEL, "T", 1), (0, H.FOUND_CLOSED, "duty")]))
    assert [(each.state, each.cause) for each in trace.events[:3]] == [
        ("level", "now"),
        ("closed", "now"),
        ("open", "control"),
    ]


@pytest.mark.parametrize("story", STORIES[2:])
def test_the_state_at_a_time_is_that_of_the_step(town, story):
    trace = evaluator_of(town).trace(case_of(town, *story))
    row = int(np.searchsorted(trace.times, (story[0] + 2) * HOUR))
    state = trace.solved_at(int(trace.times[row])).state
    assert state.pressure == approx(trace.pressure[row], abs=20)
    assert np.nan_to_num(state.flow) == approx(np.nan_to_num(trace.flow[row]), abs=2e-5)


@pytest.mark.parametrize("event", [(H.FOUND_LEVEL, "T", 7.5), (H.SET, "ab", 1), (H.LEAK, "T", 1), (H.OPEN, "B")])
def test_an_event_that_cannot_apply_is_refused(town, event):
    with pytest.raises(ValueError, match="does not apply"):
        evaluator_of(town).evaluate(case_of(town, 0, 1, [(0, *event)]))


def test_a_case_that_runs_low_keeps_its_count_of_loads_on_storage(town):
    figures = evaluator_of(town).evaluate(Cases.failing([[town.find("ab")]], 0, 2 * DAY)).figures[0]
    assert figures["lowest_pressure"] < 196e3 or figures["unreachable"]
    assert figures["on_storage"] == 4


def test_a_run_stops_inside_the_kernel_when_it_is_cancelled():
    network = load_text(TOWN.replace("TIMESTEP 0:30", "TIMESTEP 0:01"), "inp")
    cancellation, seconds = Cancellation(), 1300 * DAY

    def cancel_once_under_way():
        while not cancellation.seconds_reached[0]:
            threading.Event().wait(0.001)
        cancellation.cancel()

    threading.Thread(target=cancel_once_under_way, daemon=True).start()
    with cancellation.watched(), pytest.raises(Cancelled):
        looped.run(default_engine(), Situation(network), seconds, seconds)
    assert 0 < cancellation.seconds_reached[0] < seconds / 2
