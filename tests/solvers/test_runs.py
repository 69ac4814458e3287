"""The time loop, against EPANET's toolkit and against the balance of water."""

import numpy as np
import pytest
from epanet import toolkit as en
from pytest import approx

from fluidgraph_core import Situation, analyze, default_engine, load_text
from fluidgraph_plugins.outages import FOREVER, Cases, run_evaluator
from fluidgraph_plugins.solvers.looped.steady_model import SteadyModel
from fluidgraph_plugins.solvers.looped.tanks import volume_at
from tests.solvers.support import assert_alike
from tests.solvers.timed_networks import random_day
from tests.toolkit import opened

DAY = 86400


def study_of(text, until=DAY, **options):
    return run_evaluator(default_engine(), Situation(load_text(text, "inp", min_pressure="20 m")), 0, until, **options)


def trace_of(study, elements=(), start=0, duration=FOREVER):
    return study.trace(Cases.failing([elements], start, duration, study.until - start))


def epanet_levels(path, tanks, without=None):
    with opened(path) as project:
        en.setoption(project, en.ACCURACY, 1e-6)
        if without:
            en.setlinkvalue(project, en.getlinkindex(project, without), en.INITSTATUS, 0)
        nodes, rows, step = [en.getnodeindex(project, tank) for tank in tanks], [], 1
        en.openH(project)
        en.initH(project, 0)
        while step:
            time = en.runH(project)
            rows.append([time, *(en.getnodevalue(project, node, en.PRESSURE) for node in nodes)])
            step = en.nextH(project)
        return np.array(rows)


def test_levels_follow_epanet_in_normal_running_and_in_an_outage(tmp_path):
    widest = []
    for seed in range(40):
        (path := tmp_path / "day.inp").write_text(text := random_day(seed))
        study = study_of(text, demand="fixed")
        network = study.network
        for without in (None, network.links[seed % 7 + 2].id):
            trace = trace_of(study, [network.find(without)] if without else [])
            if np.isnan(trace.pressure).any() or trace.levels.min() < 0.6 or trace.levels.max() > 8.9:
                continue  # EPANET feeds cut-off zones, and is wrong at a tank's limits
            theirs = epanet_levels(path, [network.nodes[node].id for node in trace.tanks], without)
            gaps = [
                np.interp(theirs[:, 0], trace.times, ours) - theirs[:, k] for k, ours in enumerate(trace.levels.T, 1)
            ]
            widest.append(np.abs(gaps).max())
    assert len(widest) > 60
    assert sorted(widest)[-2] < 0.003
    assert max(widest) < 0.02  # a rule on the edge of its limit may act one test later


def imbalance(network, trace):
    """By step: what the tanks gain beyond what reaches them, and what any junction receives beyond what it draws."""
    flow, graph, seconds = np.nan_to_num(trace.flow.astype(float)), network.graph, np.diff(trace.times)
    arriving = np.zeros(trace.pressure.shape)
    np.add.at(arriving.T, graph.end, flow.T)
    np.subtract.at(arriving.T, graph.start, flow.T)
    arriving[:, trace.loads] -= trace.delivered
    tanks = [network.nodes[node] for node in trace.tanks]
    volumes = np.array(
        [[volume_at(tank, level) for tank, level in zip(tanks, row, strict=True)] for row in trace.levels]
    )
    spilling = (trace.levels[:-1] > 8.999) & [tank.overflow for tank in tanks]
    gained = np.diff(volumes, axis=0).sum(axis=1) - arriving[:-1, trace.tanks].sum(axis=1) * seconds
    junctions = [k for k, node in enumerate(network.nodes) if node.type == "junction"]
    rounding = np.abs(flow).max(axis=1)[:-1] * len(tanks)  # a limit is reached at a whole second
    return np.where(spilling.any(axis=1), gained.clip(0), np.abs(gained)) - rounding, np.abs(arriving[:, junctions])


@pytest.mark.parametrize("pressure_driven", [False, True])
def test_water_is_conserved_while_tanks_run_dry_and_fill(pressure_driven):
    runs, unsolved, at_limits = 0, 0, 0
    for seed in range(25):
        study = study_of(random_day(seed, small_tanks=True, pressure_driven=pressure_driven))
        for element in [[], *study.candidates[::5, np.newaxis].tolist(), [study.network.find("Lift")]]:
            trace = trace_of(study, element, start=3600 * (seed % 5), duration=15 * 3600)
            in_tanks, at_junctions = imbalance(study.network, trace)
            assert in_tanks.max(initial=0) < 0.01, (seed, element)
            assert at_junctions.max(initial=0) < 1e-6, (seed, element)
            assert trace.levels.min() >= 0.5 and trace.levels.max() <= 9
            assert len(trace.times) < 600, (seed, element)
            runs, unsolved = runs + 1, unsolved + (not trace.supported)
            at_limits += bool(trace.levels.min() == 0.5 or trace.levels.max() == 9)
    assert at_limits > runs / 4
    assert unsolved == 0


def test_few_outages_are_unsolved_among_valves_pumps_and_small_tanks():
    studies = (study_of(random_day(seed, 0.2, small_tanks=True)) for seed in range(40))
    solved = np.concatenate(
        [
            study.evaluate(Cases.failing(study.candidates[:, np.newaxis], 0, DAY)).figures["supported"]
            for study in studies
        ]
    )
    assert (~solved).sum() <= len(solved) / 1000


@pytest.mark.parametrize("seed", range(6))
def test_a_case_does_not_depend_on_its_neighbours_in_the_batch(seed):
    study = study_of(random_day(seed, 0.15, small_tanks=True))
    rng = np.random.default_rng(seed)
    starts = 5000 + rng.integers(12, size=24) * 1800 * (seed % 2)  # lanes that are out of step leave slow ones midway
    cases = Cases.failing(rng.choice(study.candidates, (24, 2)), starts, 40000, DAY - starts)
    together = study.evaluate(cases, True)
    for index in range(len(cases)):
        alone = study.evaluate(cases[index : index + 1], True)
        assert_alike(alone, together.take(np.array([index])))


def test_going_back_to_fixed_demands_after_the_repair_changes_no_figure():
    """Against a file that is pressure-driven throughout. The drained tank fails the next peak too."""
    text = """
    [JUNCTIONS]\nA 0 0\nB 20 10 day\n[RESERVOIRS]\nR 46\n[TANKS]\nT 40 5.5 0 6 14 0
    [PIPES]\nfeed R A 900 150 120\nriser A T 50 200 120\nmain A B 300 200 120
    [PATTERNS]\nday 1 1 1 0.2 0.2 3 0.2 0.2\n[TIMES]\nPATTERN TIMESTEP 3:00\n[OPTIONS]\nUNITS LPS
    """
    driven = "DEMAND MODEL PDA\nMINIMUM PRESSURE 0\nREQUIRED PRESSURE 20"
    ours, theirs = (trace_of(study_of(each, 2 * DAY), [0], 0, DAY + 9 * 3600) for each in (text, text + driven))
    low = (ours.statuses[:, 0] > 0)[ours.times > DAY + 9 * 3600]
    assert not low[0] and low.any()
    for name in ("first_harm", "harmed_for", "undelivered_volume"):
        assert ours.figures[name] == approx(theirs.figures[name], rel=1e-3)
    assert ours.levels[-1] == approx(theirs.levels[-1], abs=1e-3)


def test_regulators_in_a_row_settle_together():
    """Twelve zones, each fed through the one above. With flows that lag a step, each would cost an iteration."""
    rows = ["[RESERVOIRS]", "J0 300", "[OPTIONS]", "UNITS LPS"]
    for k in range(1, 13):
        rows += ["[JUNCTIONS]", f"I{k} 0 0", f"J{k} 0 1", "[PIPES]", f"P{k} J{k - 1} I{k} 100 200 120"]
        rows += ["[VALVES]", f"V{k} I{k} J{k} 200 PRV {300 - 20 * k} 0"]
    network = load_text("\n".join(rows), "inp")
    flows = {link.link_id: link.flow for link in analyze(network).links}
    assert [flows[f"V{k}"] for k in range(1, 13)] == approx([(13 - k) / 1000 for k in range(1, 13)])
    model = network.derived(SteadyModel).model
    with model.topology.work(model.plan, one_case=True) as work:
        assert 0 < work.progress["iterations"][0] <= 6


THROUGH = """
[JUNCTIONS]\nA 0 0\nB 0 0\nC 10 10\nD 12 {other}\n[RESERVOIRS]\nR 80\n[TANKS]\nT 40 1 0 5 11.283792 0
[PIPES]\nP1 R A 100 200 120\nP2 B T 100 200 120\nP3 T C 100 200 120\nP4 T D 100 200 120
[VALVES]\nV A B 200 FCV 4 0\n[OPTIONS]\nUNITS LPS
"""


@pytest.mark.parametrize("demand", ["pressure", "fixed"])
@pytest.mark.parametrize("other", [0, 4])
def test_an_empty_tank_passes_on_what_flows_in(demand, other):
    trace = trace_of(study_of(THROUGH.format(other=other), demand=demand))
    assert trace.empty_at[0] == approx(100 / (0.006 + other / 1000), abs=1)
    assert trace.delivered[-1].sum() == approx(0.004, rel=1e-4)
    assert len(trace.times) == 26


SHARED = """[RESERVOIRS]\nR 90\n[TANKS]\nT 50 1 0 5 4 0\n[JUNCTIONS]\nA 0\nB 0\nEast 0 10 east\nWest 0 10 west
[PIPES]\nmain R A 100 300 120\ninlet B T 100 300 120\neast T East 500 200 120\nwest T West 500 200 120
[VALVES]\nlimit A B 300 FCV 6\n[PATTERNS]\neast 1 1 3 3 1\nwest 1 1 1 0.5 2\n[OPTIONS]\nUNITS LPS\n"""


@pytest.mark.parametrize("options", ["", "DEMAND MODEL PDA\nREQUIRED PRESSURE 20"])
def test_an_empty_tanks_outlets_share_its_inflow_as_they_would_draw_in_each_hour(options):
    trace = study_of(SHARED + options, until=5 * 3600).normal
    hours = np.isin(trace.times, np.arange(1, 5) * 3600)
    assert trace.delivered[hours] * 1000 == approx(np.array([[3, 3], [4.5, 1.5], [36 / 7, 6 / 7], [2, 4]]), rel=1e-3)


def test_a_full_tanks_inlets_share_its_outflow_as_they_would_fill_it_in_each_hour():
    text = """[RESERVOIRS]\nNear 70\nFar 1 head\n[TANKS]\nT 50 4.9 0 5 4 0\n[JUNCTIONS]\nTown 0 6
[PIPES]\nnear Near T 500 200 120\nfar Far T 500 200 120\nout T Town 500 200 120
[PATTERNS]\nhead 70 70 85 60\n[OPTIONS]\nUNITS LPS"""
    trace = study_of(text, until=4 * 3600).normal
    near, far, _out = trace.flow[np.isin(trace.times, np.arange(1, 4) * 3600)].T
    assert near + far == approx(0.006, rel=1e-4)
    assert far / near == approx((np.array([15, 30, 5]) / 15) ** (1 / 1.852), rel=1e-3)


def test_a_full_tank_spills_an_inflow_that_has_nowhere_else_to_go():
    text = """[JUNCTIONS]\nwell 0 -10\ntown 0 4\n[TANKS]\nT 40 4 0 5 11.283792 0
[PIPES]\nP1 well town 100 200 120\nP2 town T 100 200 120\n[OPTIONS]\nUNITS LPS"""
    trace = study_of(text).normal
    assert trace.supported
    assert (trace.levels[-1, 0], trace.flow[-1, 1]) == approx((5, 0.006))


@pytest.mark.parametrize("mains", [1, 2, 3])
def test_a_row_of_tanks_on_short_mains_falls_together(mains):
    pipes = [f"P{k}{n} T{k} T{k + 1} 20 300 120" for k in range(3) for n in range(mains)]
    tanks = [f"T{k} 40 {level} 0 8 5 0" for k, level in enumerate((6, 2, 5, 3))]
    rows = ["[JUNCTIONS]\nC 10 2\n[TANKS]", *tanks, "[PIPES]\nout T3 C 100 200 120", *pipes, "[OPTIONS]\nUNITS LPS"]
    trace = study_of("\n".join(rows), until=36000).normal
    level = 4 - 0.002 * trace.times / (np.pi * 25)
    assert len(trace.times) < 400
    assert trace.levels.mean(axis=1) == approx(level)
    assert np.abs(trace.levels - level[:, np.newaxis])[trace.times >= 3600].max() < 0.02


def test_a_peak_that_begins_as_the_repair_ends_harms_nobody():
    text = """[JUNCTIONS]\nC 10 5 day\n[RESERVOIRS]\nR 50\n[PATTERNS]\nday 1 1 6\n[OPTIONS]\nUNITS LPS
[PIPES]\nmain R C 1000 200 120\nthin R C 1000 100 120"""
    study = study_of(text)
    figures = study.evaluate(Cases.failing([[0], [0]], 0, np.array([7200, 7201]))).figures
    np.testing.assert_array_equal(figures["first_harm"], [np.nan, 7200])


def test_a_level_that_takes_a_load_under_its_mark_within_the_last_step_is_harm():
    text = """[JUNCTIONS]\nC 22 10\n[RESERVOIRS]\nR 43\n[TANKS]\nT 40 3 0 5 11.283792 0\n[OPTIONS]\nUNITS LPS
[PIPES]\nin R T 1000 300 120\nout T C 10 300 120"""
    figures = study_of(text).evaluate(Cases.failing([[0], [0]], 0, np.array([9000, 10500]))).figures
    assert figures["first_harm"] == approx([np.nan, 10000], abs=30, nan_ok=True)


@pytest.mark.parametrize("steps", ["HYDRAULIC TIMESTEP 0:00:05", "HYDRAULIC TIMESTEP 0:00:10\nREPORT TIMESTEP 0:00:15"])
def test_a_file_of_short_steps_is_not_taken_for_chatter(steps):
    text = "[JUNCTIONS]\nJ 0 1\n[TANKS]\nT 40 3 0 6 10 0\n[PIPES]\nP T J 100 200 120\n[OPTIONS]\nUNITS LPS\n"
    run = study_of(f"{text}[TIMES]\n{steps}\n").normal
    assert (run.supported, run.times[-1]) == (True, DAY)
    assert run.levels[-1, 0] == approx(3 - 86.4 / (25 * np.pi), abs=1e-3)


@pytest.mark.parametrize("head", [43.9, 44.5, 46])
def test_a_pump_that_circles_water_through_a_full_tank_is_held_to_what_leaves_it(head):
    study = study_of(
        f"[JUNCTIONS]\nTown 0 1\nOutlet 0\n[RESERVOIRS]\nR {head}\n[TANKS]\nT 40 3.99 0 4 3 0\n[PIPES]\n"
        "Supply R Town 9000 100 120\nUp Outlet T 50 250 120\nDown T Town 900 300 120\n"
        "[PUMPS]\nU Town Outlet POWER 10\n[OPTIONS]\nUNITS LPS\n"
    )
    assert study.normal.supported
    assert study.normal.levels.max() <= 4
    assert max(part.max() for part in imbalance(study.network, study.normal)) < 1e-3


TINY = """[JUNCTIONS]\nC 10 4 day\n[RESERVOIRS]\nR {head}\n[TANKS]\nT 45 3 0 6 0.01 0\nStub 40 1 0 20 0.01 0
[PIPES]\nin R T 300 150 120\nout T C 300 150 120\nriser C Stub 20 150 120\n[PATTERNS]\nday 1 2\n[OPTIONS]\nUNITS LPS"""


@pytest.mark.parametrize(("head", "at_the_tank"), [(50, 49.84), (70, 51)])
def test_a_tank_that_holds_next_to_nothing_passes_water_on_at_no_more_than_its_top(head, at_the_tank):
    study = study_of(TINY.format(head=head))
    run, network = study.normal, study.network
    assert [warning.code for warning in network.warnings] == ["tank_holds_nothing"] * 2
    assert run.supported and len(run.times) < 30
    assert run.delivered[-3:, 0] == approx([0.004, 0.008, 0.004]) == run.flow[-3:, 0]
    assert 45 + run.pressure[-1, network.graph.node_index["T"]] / network.instant.weight == approx(
        at_the_tank, abs=0.02
    )
    assert study.evaluate(Cases.failing([[network.find("in")]], 7200, 3600)).figures["first_dry"][0] <= 1
