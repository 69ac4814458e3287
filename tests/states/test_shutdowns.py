"""The sheet for a crew, and its promise."""

import re

import numpy as np
import pytest

from fluidgraph_core import Scenario, load
from fluidgraph_plugins.reliability import isolate, reliability, sweep
from fluidgraph_plugins.reliability.isolation.safe_duration import GRID
from fluidgraph_plugins.simulation import simulate
from tests.simulation.support import command, random_town, tower
from tests.states.support import CASES, DAY, HOUR, case, words
from tests.support import EXAMPLES

PLAN, VALVES = EXAMPLES / "town_plan.toml", EXAMPLES / "town_valves.csv"


def test_a_sheet_leads_with_a_tank_that_no_valve_shuts_off():
    sheet = isolate(case("tank_unvalved"), "Riser", valves=CASES / "tank_unvalved_valves.csv", duration="6h")
    assert (sheet.sources_inside, [valve.name for valve in sheet.valves]) == (("T",), ["V1"])
    assert re.search(r"scenario base Inside the section, with no valve .* or drained first: T\. ", words(sheet))


def test_the_valve_beside_an_idle_pump_must_be_closed_too():
    sheet = isolate(load(PLAN), "RisingMain", valves=VALVES, first_look=True)
    assert {valve.name for valve in sheet.valves} >= {"IV19", "IV21", "IV23"}


def test_an_outage_of_the_printed_length_harms_nobody_outside():
    network = load(PLAN)
    sheet = isolate(network, "P22", valves=VALVES, duration="1h", windows=True)
    rows = re.findall(r"^ *(\d+):00 +([\d.]+)", sheet.render(table="windows", top=0), re.MULTILINE)
    assert len(rows) == 24
    for (hour, printed), window in zip(rows, sheet.windows, strict=True):
        seconds = round(float(printed) * HOUR)
        assert window.safe_duration - 360 < seconds <= window.safe_duration
        assert isolate(network, "P22", valves=VALVES, start=f"{hour} h", duration=seconds, first_look=True).passes


@pytest.mark.parametrize("seed", range(4))
def test_no_outage_shorter_than_the_safe_one_harms_and_the_next_does(seed):
    network, limited = random_town(seed), 0
    for link in ("U", "P8", "P9"):
        sheet = isolate(network, link, start=seed * 7 * HOUR, duration="1h")
        assert isolate(network, link, start=seed * 7 * HOUR, duration="30h").safe_duration == sheet.safe_duration
        if not sheet.safe_duration:
            continue

        def harm_of(seconds, link=link, sheet=sheet):
            return sweep(network, elements=[link], start=sheet.start, duration=seconds).cases[0].first_harm

        shorter = [seconds for seconds in GRID if seconds < sheet.safe_duration]
        assert {harm_of(seconds) for seconds in (*shorter, sheet.safe_duration)} == {None}
        limit, limited = sheet.safety.limit, limited + 1
        assert harm_of(limit.duration) == limit.first_harm is not None
        assert sheet.safe_duration < limit.duration <= sheet.safe_duration + 120
    assert limited


def test_by_default_the_promise_holds_from_every_hour():
    sheet = isolate(tower(), "U", duration="1h", windows=True)
    least = min(sheet.windows, key=lambda window: window.safe_duration)
    assert (sheet.safe_duration, sheet.safe_duration_start) == (least.safe_duration, least.start)
    assert sheet.safe_duration < sheet.best_window.safe_duration
    assert "From its worst start, the longest safe outage is 5 h 4" in words(sheet)
    assert sheet.limited_by["loads"] == ["C"]


def test_a_first_look_promises_nothing():
    sheet = isolate(tower(), "U", also=["P3"], first_look=True)
    assert (sheet.starts, set(sheet.links), sheet.first_harm) == ((0,), {"P3", "U"}, 0)
    assert "safe_duration" not in sheet.to_dict() and not hasattr(sheet, "safe_duration")
    assert "safe" not in words(sheet).lower()


def test_a_source_just_stops():
    sheet = isolate(tower(), "R", start=0, duration="9h")
    assert (sheet.valves, sheet.sources_inside, sheet.first_harm) == ((), (), pytest.approx(30_000, abs=1))


def test_what_has_failed_already_is_no_fault_of_the_model_and_nothing_on_top_is_safe():
    town = load(PLAN)
    swept = sweep(town, fail=["P22"], elements=["P5", "P36"])
    sheet = isolate(town, "P5", fail=["RisingMain"], start="10pm", duration="1h")
    for result in (swept, sheet):
        assert "fault" not in words(result) and "The model" not in words(result)
        assert re.search(r"scenario \S+( \S+)*? By itself, what was failed", words(result))
        assert (result.to_dict()["unjudged"], result.passes) == ([], False)
        assert "Hospital" in result.basis.put_out
    assert sheet.safe_duration == 0 and "in doubt. The pressure at TankFoot" in words(swept)
    loads = reliability(town, fail=["P22"], order=1, elements=["P5"]).loads
    assert not any(each.n_plus_1 for each in loads if each.load_id in swept.basis.put_out)


def test_a_run_says_when_its_undelivered_water_leaves_out_low_pressure():
    town, caveat = load(PLAN), "leaves out what low pressure withholds"
    changed = simulate(town, Scenario(id="shut", set={"P22": {"state": "closed"}}))
    failed = simulate(town, fail=["P22"])
    assert (changed.undelivered_volume < 1e-3, caveat in words(changed)) == (True, True)
    assert (failed.undelivered_volume > 10, caveat in words(failed)) == (True, False)
    assert caveat in words(simulate(town, fail=["P22"], demand="fixed"))


@pytest.mark.parametrize("seed", range(2))
def test_threads_change_no_byte_of_a_sheet(seed):
    one, many = (isolate(random_town(seed), "U", duration="2h", threads=count).render("json") for count in (1, 3))
    assert one == many


def test_harm_after_the_end_of_a_run_is_still_the_outages():
    arguments = ["simulate", EXAMPLES / "town.inp", "--fail", "RisingMain", "--for", "20h", "--until", "1:00"]
    outcome = command(*arguments, "--strict")
    assert (outcome.exit_code, "harms no load" in outcome.stdout) == (3, False)
    cut_short, whole = (simulate(tower(), fail=["U"], duration="20h", until=until) for until in (HOUR, 2 * DAY))
    assert np.isclose(cut_short.first_harm, whole.first_harm)
    assert "after this run ends" in words(cut_short)
