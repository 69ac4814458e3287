"""A new speed keeps a pump's schedule, and a change that overrides one says so."""

import pytest
from pytest import approx

from fluidgraph_core import Scenario, analyze, load, load_text
from fluidgraph_plugins.simulation import simulate
from tests.simulation.support import command
from tests.states.support import CASES, case

TEXT = (CASES / "clock_daily_pump.inp").read_text()
CONTROLS = "[CONTROLS]\nLINK U OPEN AT CLOCKTIME 1 AM\nLINK U CLOSED AT CLOCKTIME 12:30 PM\n"
FASTER = Scenario(id="faster", set={"U": {"speed": 1.1}})


def by_controls(speed):
    return TEXT.replace("U OPEN AT", f"U {speed} AT")


def by_a_rule(speed):
    when = "IF SYSTEM CLOCKTIME >= 1 AM\nAND SYSTEM CLOCKTIME < 12:30 PM"
    action = "STATUS IS OPEN" if speed == "OPEN" else f"SETTING IS {speed}"
    return TEXT.replace(CONTROLS, f"[RULES]\nRULE night\n{when}\nTHEN PUMP U {action}\nELSE PUMP U STATUS IS CLOSED\n")


def by_a_pattern(speed):
    speed = 0.9 if speed == "OPEN" else speed
    return TEXT.replace(CONTROLS, f"S 0 {speed} {speed} {speed} 0 0\n").replace("HEAD C", "HEAD C PATTERN S")


@pytest.mark.parametrize("driven", [by_controls, by_a_rule, by_a_pattern])
def test_a_new_speed_is_the_one_at_which_the_schedule_runs_the_pump(driven, tmp_path):
    (path := tmp_path / "given.inp").write_text(driven("OPEN"))
    expected = simulate(load_text(driven(1.1), "inp"), until="24h")
    run = simulate(load(path), FASTER, until="24h")
    assert run.tanks[0].levels == approx(expected.tanks[0].levels)
    assert "controls_overridden" not in [warning.code for warning in run.warnings]
    assert command("convert", path, "--set", "U.speed=1.1", "-o", tmp_path / "faster.inp").exit_code == 0
    assert simulate(load(tmp_path / "faster.inp"), until="24h").tanks[0].levels == approx(expected.tanks[0].levels)


def test_the_faster_pump_keeps_its_tank_up():
    assert simulate(case("clock_daily_pump"), FASTER, until="24h").tanks[0].lowest_level > 1.6


@pytest.mark.parametrize(
    ("driven", "named"),
    [(by_controls, "control 1, control 2"), (by_a_rule, "rule night"), (by_a_pattern, "speed pattern S")],
)
@pytest.mark.parametrize("change", [{"opened": ("U",)}, {"set": {"U": {"speed": 0}}}])
def test_a_change_that_overrides_what_drives_a_link_names_it(driven, named, change):
    result = analyze(load_text(driven("OPEN"), "inp"), Scenario(id="held", **change))
    [warning] = [each for each in result.warnings if each.code == "controls_overridden"]
    assert warning.message.replace(" and", ",").endswith(f"no longer act on it: {named}.")
