import json

import numpy as np
import pytest
from pytest import approx

from fluidgraph_core import InputError, default_engine, load
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.simulation.support import CASES, HOUR, TOWER, case, command, tower
from tests.support import EXAMPLES
from tests.tools.support import without_texts


def level(run, hours, tank=0):
    return np.interp(hours * HOUR, run.times, run.tanks[tank].levels)


def test_a_zone_runs_dry_at_the_second_that_its_tank_is_empty():
    run = simulate(case("zone_runs_dry"))
    (tank,), (load,) = run.tanks, run.loads
    assert (tank.empty_at, load.first_out) == (approx(25_000, abs=1), approx(25_000, abs=1))
    assert (load.status, run.undelivered_volume, run.first_harm) == ("UNREACHABLE", approx(182, abs=0.05), None)
    assert load.hours_out == approx(18_200 / HOUR, abs=0.001)


def test_twin_tanks_level_out():
    run = simulate(case("twin_tanks_oscillate"))
    assert [level(run, 10, tank) for tank in (0, 1)] == approx([1.17, 1.17], abs=0.01)
    assert run.loads[0].lowest_pressure >= 31.1 * 9806.65


def test_a_pattern_that_starts_off_the_hour():
    run = simulate(case("pattern_start_off_grid"))
    assert [level(run, hours) for hours in (0.5, 1.5, 4)] == approx([4, 2.92, 2.92], abs=0.001)


@pytest.mark.parametrize("name", ["full_tank_chatters", "overflow_with_curve"])
def test_a_tank_fills_and_rises_no_further(name):
    run = simulate(case(name))
    assert run.times[np.argmax(np.array(run.tanks[0].levels) > 4.9995)] == approx(30_000, abs=2)
    assert max(run.tanks[0].levels) <= 5


def test_the_log_names_the_rule_and_its_premises():
    event = next(event for event in simulate(case("rule_or_binds_first")).events if event.element == "V")
    assert (event.time, event.state, event.cause, event.rule) == (8.1 * HOUR, "closed", "rule", "1")
    assert (
        event.description == "V closes, by rule 1: the level of T > 4.9 m and (the time >= 20:00 or the time >= 2:00)."
    )


def test_the_first_of_two_actions_wins():
    (event,) = (event for event in simulate(case("rule_two_actions_one_link")).events if event.cause == "rule")
    assert (event.time, event.description) == (168 * 60, "V is set to 15 L/s, by rule 1: the level of T > 3 m.")


def test_clock_controls_act_past_midnight_and_both_clocks_are_shown():
    run = simulate(case("clock_control_past_midnight"))
    controlled = [(event.time / HOUR, event.state) for event in run.events if event.cause == "control"]
    assert (controlled, level(run, 18)) == ([(4.5, "closed"), (8.25, "open"), (16, "closed")], approx(4.25, abs=0.035))
    assert "4:30 (12:30am)" in run.render()


def test_a_pattern_restarts_a_pump_that_a_control_stopped():
    events = simulate(case("speed_pattern_beats_control")).events
    assert (3 * HOUR, "U", "pattern") in [(event.time, event.element, event.cause) for event in events]


def test_the_log_says_why_a_pump_started():
    event = simulate(tower()).events[0]
    assert event.time == approx(10_000, abs=1)
    assert event.description == "U starts, by a control: the level of T is at or below 2 m."


def test_an_outage_has_a_start_and_an_end():
    run = simulate(tower(), fail=["P3"], start="2:00", duration="90 min", until="5:00")
    assert (run.first_harm, run.undelivered_volume, run.loads[0].hours_out) == (0, approx(54), 1.5)
    assert [run.at(time).loads[0].status for time in ("1:59", "2:00", "3:29", "3:30")] == [
        "NORMAL",
        *["UNREACHABLE"] * 2,
        "NORMAL",
    ]
    assert (run.at("1:00").failed, run.at("2:30").failed, run.at("2:30").time) == ((), ("P3",), 2.5 * HOUR)


@pytest.mark.parametrize(
    ("options", "hours"), [({}, 10), ({"start": "8:00", "duration": "8h"}, 40), ({"start": "12:00"}, 36)]
)
def test_where_a_run_ends(options, hours):
    assert simulate(tower(), fail=["U"], **options).times[-1] == hours * HOUR


def test_a_network_in_which_nothing_varies_runs_for_a_day():
    run = simulate(load(EXAMPLES / "example.toml"), "v1_failure")
    assert (run.until, run.undelivered_volume) == (24 * HOUR, approx(0.002 * 24 * HOUR))


def test_times_out_of_order_are_refused():
    with pytest.raises(InputError, match="not after the start"):
        simulate(tower(), start="5:00", until="4:00")
    with pytest.raises(InputError, match="The run ends at 10:00"):
        simulate(tower()).at("11:00")


def test_the_command_and_the_tool_give_what_the_library_does():
    arguments, expected = ["simulate", TOWER, "--min-pressure", "20 m"], simulate(tower(), fail=["U"]).to_dict()
    outcome = command(*arguments, "--fail", "U", "--format", "json", "--strict")
    assert (outcome.exit_code, json.loads(outcome.stdout)) == (3, expected)
    assert command(*arguments, "--strict").exit_code == 0
    toolbox = Workspace(default_engine(), [CASES]).toolbox()
    data = toolbox.call("simulate_outage", {"path": str(TOWER), "min_pressure": "20 m", "fail": ["U"]})["data"]
    assert without_texts([data["loads"], data["events"]]) == [expected["loads"], expected["events"]]
    assert without_texts(toolbox.call("simulate_outage", {"element": "T"})["data"]["tanks"]) == expected["tanks"]
    assert "receives no water" in toolbox.call("simulate_outage", {"element": "C"})["data"]["explanation"]


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "html", "notebook"])
def test_a_run_renders_in_every_format(format):
    assert ("Cut off" if format == "html" else "UNREACHABLE") in simulate(tower(), fail=["U"]).render(format)
