"""Each failure from its worst start, followed after the repair."""

import csv
import io
import math

import pytest
from attrs import evolve
from pytest import approx

from fluidgraph_core import InputError, load, load_text
from fluidgraph_plugins.clock import time_of, time_text
from fluidgraph_plugins.reliability import isolate, reliability, sweep, sweep_segments
from fluidgraph_plugins.reliability.running import starts
from fluidgraph_plugins.simulation import simulate
from tests.simulation.support import TOWER, command, random_town, tower
from tests.states.support import CASES, DAY, HOUR, case, words
from tests.support import EXAMPLES, NETWORKS, needs_shared


def by_id(result):
    return {each.failed[0].removeprefix("link:").removeprefix("node:"): each for each in result.cases}


def three_days(clock="12 AM"):
    text = TOWER.read_text().replace("[END]", "") + f"\n[TIMES]\nDURATION 72\nSTART CLOCKTIME {clock}\n"
    return load_text(text, "inp", min_pressure="20 m")


@pytest.mark.parametrize(
    ("start", "hours"),
    [
        *[(any_hour, range(72)) for any_hour in (None, "any")],
        ("22:00", [22, 46, 70]),
        ("10pm", [16, 40, 64]),
        *[(once, [46]) for once in ("46:00", "46 h", "day 2, 22:00", "Day 2 22:00", 46 * HOUR)],
        ("day 2 10pm", [40]),
        ("22 h", [22]),
    ],
)
def test_what_from_means(start, hours):
    network, expected = three_days("6 AM"), [hour * HOUR for hour in hours]
    asked = {"start": start, "duration": "1h"}
    assert sweep(network, elements=["P3"], **asked).to_dict()["starts"] == expected
    assert reliability(network, elements=["P3"], **asked).to_dict()["starts"] == expected
    assert sweep_segments(network, valves=[("P3", "T")], **asked).to_dict()["starts"] == expected
    assert isolate(network, "P3", **asked).to_dict()["starts"] == expected


@pytest.mark.parametrize("text", ["day 0 10pm", "day 2 46:00", "day 2", "day 9999 1:00", "day two 10pm"])
def test_a_day_that_is_no_time_is_refused(text):
    with pytest.raises(InputError, match="invalid_time"):
        time_of(tower(), text)


def test_people_read_the_day_and_can_type_it_back():
    assert (time_text(46 * HOUR), time_text(22 * HOUR)) == ("day 2, 22:00", "22:00")
    assert time_of(tower(), time_text(46.5 * HOUR)) == 46.5 * HOUR


@pytest.mark.parametrize("seed", range(3))
def test_a_small_network_gets_the_worst_of_every_hour_and_its_simulation(seed):
    network = random_town(seed)
    alone = [by_id(sweep(network, start=hour * HOUR, duration="8h")) for hour in range(24)]
    result = sweep(network, duration="8h", list_loads=True, threads=1)
    assert result.render("json") == sweep(network, duration="8h", list_loads=True, threads=3).render("json")
    for id, each in by_id(result).items():
        assert each.undelivered_volume == approx(max(cases[id].undelivered_volume for cases in alone), rel=1e-5)
        for name in ("harm", "dry"):
            times = [time for cases in alone if (time := cases[id].figures[f"first_{name}"]) is not None]
            assert each.figures[f"earliest_{name}"] == min(times, default=None)
        run = simulate(network, fail=each.failed, start=each.start, duration="8h")
        assert (run.first_harm, run.first_dry) == (each.first_harm, each.first_dry)
        assert sum(load.first_harm is not None for load in run.loads) == each.loads_harmed
        assert run.undelivered_volume == approx(each.undelivered_volume, rel=1e-3, abs=1e-3)
    assert len({each.start for each in result.cases}) > 2


@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_what_every_hour_does_whatever_else_is_swept(seed, monkeypatch):
    every = by_id(sweep(random_town(seed, 12)))
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)
    result = sweep(network := random_town(seed, 12), threads=1)
    assert (result.every_start, "a search of 24 hours" in words(result)) == (False, True)
    assert result.render("json") == sweep(network, threads=3).render("json")
    found, harmful = by_id(result), [id for id in every if every[id].undelivered_volume >= 1]
    assert len(harmful) > 3
    for id in harmful:
        assert found[id].undelivered_volume >= 0.8 * every[id].undelivered_volume
        assert found[id].earliest_harm <= every[id].earliest_harm + HOUR
        assert sweep(network, elements=[id]).cases[0] == found[id]
        run = simulate(network, fail=found[id].failed, start=found[id].start, duration="24h")
        assert (run.first_harm, run.first_dry) == (found[id].first_harm, found[id].first_dry)


@pytest.mark.parametrize("seed", [0, 14, 26])
def test_the_search_finds_the_start_that_lasts_least(seed, monkeypatch):
    def lasting():
        cases = sweep(random_town(seed), duration="3h").cases
        return {each.failed: (each.lasts_for, each.start) for each in cases if each.lasts_for is not None}

    every = lasting()
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)
    assert every and lasting() == every


def harmful_starts(network, hours=24, **asked):
    return [hour for hour in range(hours) if sweep(network, start=f"{hour} h", **asked).cases[0].harmful]


def twin_mains(days):
    """The tank falls by 0.42 m in each of the peak's three hours, and is lowest at 9:00, whichever main is out."""
    text = (
        "[JUNCTIONS]\nIn 0 -12.5\nJ 0 10 D\n[TANKS]\nT 30 5 0 10 13.82 0\n"
        "[PIPES]\nFeed In T 10 300 140\nA T J 200 250 140\nB T J 200 250 140\n[OPTIONS]\nUNITS LPS\n"
        f"[PATTERNS]\nD {'1 ' * 6}{'3 ' * 3}{'1 ' * 15}\n[TIMES]\nDURATION {24 * days}\n"
    )
    return load_text(text, "inp", min_pressure="34 m")


@pytest.mark.parametrize(("days", "hours"), [(1, 24), (7, 7)])
def test_the_search_tries_a_near_miss_with_its_repair_at_the_end_of_the_peak(days, hours, monkeypatch):
    network, asked = twin_mains(days), {"elements": ["A"], "duration": hours * HOUR}
    assert harmful_starts(network, **asked) == [(9 - hours) % 24]
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)
    [found] = sweep(network, **asked).cases
    assert (found.harmful, found.start % DAY) == (True, (9 - hours) % 24 * HOUR)


@pytest.mark.parametrize(("seed", "least_loss"), [(498, 250), (193, 2000)])
def test_the_search_finds_the_hour_at_which_a_tank_that_is_cut_off_leaves_the_pump_off(seed, least_loss, monkeypatch):
    network = random_town(seed, 12)
    hours = harmful_starts(network, elements=["P13"])
    assert hours and not {0, 23} & {*hours}
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)
    assert sweep(network, elements=["P13"]).cases[0].undelivered_volume > least_loss
    loads = reliability(network, order=1, elements=["P13"]).to_dict()["loads"]
    assert any(each["single_points_of_failure"] == ["P13"] for each in loads)


def town_over_a_week(seed):
    town = random_town(seed, 12)
    return evolve(town, times=evolve(town.times, duration=7 * DAY))


@pytest.mark.parametrize("seed", [15, 18])
def test_the_search_finds_a_near_miss_that_harms_from_a_few_hours_of_a_week(seed, monkeypatch):
    def harmful():
        return {each.failed for each in sweep(town_over_a_week(seed), duration="8h").cases if each.harmful}

    every = harmful()
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)
    assert every and harmful() == every


@pytest.mark.parametrize("seed", [46, 51])
def test_the_search_names_a_failure_for_a_load_that_its_worst_start_spares(seed, monkeypatch):
    def weak_points():
        loads = reliability(town_over_a_week(seed), order=1, duration="8h").to_dict()["loads"]
        return [each["single_points_of_failure"] for each in loads]

    every = weak_points()
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)
    assert any(every) and weak_points() == every


def test_the_search_finds_the_start_that_hastens_a_cut_off_of_normal_running(monkeypatch):
    """Each hour without the trickle, which runs from 4:00 to 12:00, has the tank empty 10.8 s sooner."""
    text = (
        "[JUNCTIONS]\nIn 0 -0.03 D\nJ 0 10\n[TANKS]\nT 60 4 0 10 15 0\n[OPTIONS]\nUNITS LPS\n"
        f"[PIPES]\nTrickle In T 10 100 140\nMain T J 200 250 140\n[PATTERNS]\nD {'0 ' * 4}{'1 ' * 8}{'0 ' * 60}\n"
    )
    network, asked = load_text(text, "inp", min_pressure="20 m"), {"elements": ["Trickle"], "duration": "8h"}
    assert harmful_starts(network, **asked) == [2, 3, 4, 5, 6]
    monkeypatch.setattr(starts, "_BRUTE_FORCE", 0)
    [found] = sweep(network, **asked).cases
    assert (found.start, found.undelivered_volume) == (4 * HOUR, approx(0.03e-3 * 8 * HOUR, rel=0.02))


@needs_shared
def test_a_failure_that_lasts_for_days_from_most_starts_and_for_hours_from_one_is_harmful():
    network, failure = load(NETWORKS / "ky10.inp", min_pressure=140e3), ["open:~@RV-5"]
    [found], [alone] = (sweep(network, elements=failure, start=start).cases for start in (None, 8 * HOUR))
    assert alone.harmful and (found.first_harm, found.lasts_for) == (alone.first_harm, None)


def test_a_failure_that_only_the_tank_hides_says_how_long_it_lasts_and_passes():
    result = sweep(tower(), elements=["U"], start=0, duration="2h")
    assert (result.cases[0].lasts_for, result.cases[0].first_harm, result.passes) == (approx(30_000, abs=1), None, True)
    assert "Harmless only while the tanks last" in words(result)
    [worst] = sweep(tower(), elements=["U"], duration="2h").cases
    assert worst.lasts_for == simulate(tower(), fail=["U"], start=worst.start, duration="7d").first_harm < 30_000
    assert sweep(tower(), elements=["U"], start=0, duration="2h", recovery=0).cases[0].lasts_for == approx(
        30_000, abs=1
    )


FULL_TANK = 5 * math.pi * 5.5**2


def second_source(demands):
    """A large network whose main can fail: another source then gives 9 L/s, and a full tank the rest."""
    nodes = "".join(f"N{k} 0 0\n" for k in range(700))
    pipes = "".join(f"P{k} N{k} N{k + 1} 1 500 140\n" for k in range(699))
    text = (
        f"[JUNCTIONS]\nA 0 0\nB 0 0\nJ 0 1 D\n{nodes}[RESERVOIRS]\nR1 55\nR2 70\n[TANKS]\nT 50 5 0 5 11 0\n"
        f"[PIPES]\nMain R1 J 10 500 140\nRiser T J 10 500 140\nIn R2 A 10 500 140\nOut B J 10 500 140\n"
        f"Spur J N0 1 500 140\n{pipes}[VALVES]\nV A B 500 FCV 9\n[OPTIONS]\nUNITS LPS\n"
        f"[PATTERNS]\nD {demands}\n[TIMES]\nPATTERN TIMESTEP 12:00\n"
    )
    return load_text(text, "inp", min_pressure="20 m")


@pytest.mark.parametrize("recovery", [0, None])
@pytest.mark.parametrize(
    ("demands", "lasts_for"),
    [
        pytest.param("10", FULL_TANK / 0.001, id="a sixth of the tank goes each day"),
        pytest.param("11 1 30 30", DAY + FULL_TANK / 0.021, id="the tank is full again when the first day ends"),
    ],
)
def test_a_tank_that_runs_out_after_the_first_day_is_found(demands, lasts_for, recovery):
    [main] = sweep(second_source(demands), elements=["Main"], start=0, duration="24h", recovery=recovery).cases
    assert (main.first_harm, main.lasts_for) == (None, approx(lasts_for, rel=1e-3))


def test_a_tank_that_is_left_low_harms_after_the_repair():
    text = """[JUNCTIONS]\nC 0 10 D\n[RESERVOIRS]\nR 50\n[TANKS]\nT 30 3 0 3.2 11.283792 0\n
    [PATTERNS]\nD 1 1 1 1 8 0 0 0 0 0 0 0\n[PIPES]\nIn R T 1000 100 120\nOut T C 10 400 120\n[OPTIONS]\nUNITS LPS"""
    network = load_text(text, "inp", min_pressure="20 m")
    none, day = (
        sweep(network, elements=["In"], start=0, duration="4h", recovery=time).cases[0] for time in ("0", None)
    )
    assert (none.first_harm, 4 * HOUR < day.first_harm < 5 * HOUR) == (None, True)


@pytest.mark.parametrize("wrong", [["--recovery", "5"], ["--recovery", "1h", "--at", "1:00"], ["--dry-below=-1 m"]])
def test_a_recovery_or_a_dry_pressure_that_makes_no_sense_is_refused(wrong):
    assert command("sweep", TOWER, *wrong).exit_code in (1, 2)


def test_low_comes_before_dry():
    network, asked = case("tie", "34.4 m"), {"start": 0, "duration": "24h"}
    [each], run = sweep(network, elements=["Main"], **asked).cases, simulate(network, fail=["Main"], **asked)
    assert 0 < each.first_harm < each.first_dry == run.first_dry
    assert 0 < each.load_hours_dry == approx(sum(load.hours_dry for load in run.loads))
    assert (
        each.first_harm
        < sweep(network, elements=["Main"], dry_below="34 m", **asked).cases[0].first_dry
        < each.first_dry
    )
    assert "dry_above_mark" in [warning.code for warning in sweep(network, dry_below="40 m", **asked).warnings]
    sheet = isolate(network, "Main", **asked)
    assert sheet.safe_duration <= each.first_harm < sheet.dry_duration <= each.first_dry
    assert "Nobody outside goes dry in an outage of up to" in words(sheet)


def test_customers_are_counted_and_critical_loads_named():
    town, asked = load(EXAMPLES / "town_plan.toml"), {"start": 0, "duration": "24h"}
    [each], run = sweep(town, elements=["RisingMain"], **asked).cases, simulate(town, fail=["RisingMain"], **asked)
    assert each.customers == run.customers == sum(node.customers or 0 for node in town.nodes)
    assert each.critical_loads == tuple(run.critical_loads) == ("Hospital", "School")
    assert sweep(tower(), **asked).cases[0].customers is None


def test_short_dips_of_normal_running_hide_no_harm():
    network = case("brief_dips")
    cases = by_id(sweep(network, list_loads=True))
    assert all("Village" in cases[id].loads.unreachable for id in ("R", "Main", "Spur"))
    assert isolate(network, "Main").safe_duration == 0


def test_cutting_off_a_load_at_a_negative_pressure_harms_it_in_a_sweep_and_a_simulation_alike():
    network, asked = case("brief_dips"), {"start": HOUR, "duration": "30min"}
    normal = simulate(network)
    assert normal.pressures(["Village"])["Village"][normal.times.index(HOUR)] < 0
    [swept], run = sweep(network, elements=["Spur"], **asked).cases, simulate(network, fail=["Spur"], **asked)
    assert (swept.unreachable, swept.first_harm, run.first_harm) == (1, 0, 0)
    assert [swept.undelivered_volume, run.undelivered_volume] == approx([0.003 * 1800] * 2)


def test_the_first_harm_is_found_to_a_minute():
    assert simulate(case("tie", "34.4 m"), fail=["Main"]).first_harm == approx(5245, abs=60)


def public(name, mark):
    return load(NETWORKS / f"{name}.inp", min_pressure=mark)


@needs_shared
def test_net1_needs_its_tank():
    cases = by_id(sweep(public("net1", "20 m")))
    assert [cases[id].undelivered_volume for id in ("2", "110")] == approx([6000, 6000], rel=0.1)


@needs_shared
def test_ctown_from_its_worst_starts():
    town = public("ctown", "20 m")
    cases = by_id(sweep(town, elements=["P287", "P347", "P1044"]))
    volumes = [cases[id].undelivered_volume for id in ("P287", "P347", "P1044")]
    assert [found > least for found, least in zip(volumes, (4400, 3600, 1800), strict=True)] == [True] * 3, volumes
    assert cases["P287"].unreachable == 111
    durations = {isolate(town, "P337", start="144:00", duration=time).safe_duration for time in ("20min", "10min")}
    assert len(durations) == 1
    affected = sweep(town, start="144:00", elements=["P316"], list_loads=True).render("csv", table="affected")
    [row] = (
        row
        for row in csv.DictReader(io.StringIO(affected))
        if row["load_id"] == "J332" and row["effect"] != "on_storage"
    )
    assert float(row["first_harm (h)"]) == 0
    assert 6 < float(row["first_dry (h)"]) <= 7  # it has no pressure left from 6:12, and is cut off at 7:00


@needs_shared
def test_ctown_on_its_second_night():
    valves = CASES / "ctown_valves.csv"
    sheet = isolate(public("ctown", "15 m"), "P287", valves=valves, start="10pm", duration="6h")
    assert (sheet.passes, sheet.start // DAY, len(sheet.harmed_outside)) == (False, 1, 79)
    assert sheet.safe_duration <= 27 * 60


@needs_shared
def test_a_shorter_outage_harms_no_more_cases_in_net2():
    network = public("net2", "25 m")
    short, long = (sweep(network, start="6 h", duration=time, recovery=0).cases for time in ("6h", "7h"))
    assert 0 < sum(each.harmful for each in short) <= sum(each.harmful for each in long)


@needs_shared
def test_a_pump_of_ky10_lasts_38_hours():
    [pump] = sweep(public("ky10", "20 psi"), start="0:00", elements=["~@Pump-5"], recovery=0).cases
    assert (pump.first_harm, pump.lasts_for) == (None, approx(38 * HOUR, abs=HOUR))


@needs_shared
def test_ky13_has_harmful_failures_though_every_load_dips():
    assert sweep(public("hard/ky13", "14 m"), elements=["P-4"]).cases[0].unreachable == 22


@needs_shared
def test_ky17_runs_its_day_and_names_the_curves_that_leave_its_tanks_no_volume():
    run = simulate(public("hard/ky17", None))
    assert (run.supported, run.times[-1]) == (True, DAY)
    assert {"tank_holds_nothing", "volume_curve_swapped"} <= {warning.code for warning in run.warnings}
