"""Shutdown sheets, against hand calculations and plain simulations."""

import json

import pytest
from click.testing import CliRunner

from fluidgraph_core import InputError, load
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.reliability import Valve, isolate
from fluidgraph_plugins.simulation import simulate
from tests.reliability.support import junction, load_node, network_of, pipe, pump, towered, valve
from tests.support import EXAMPLES
from tests.tools.support import Model, data

TOWN, VALVES = EXAMPLES / "town.inp", EXAMPLES / "town_valves.csv"
HOUR, DAY = 3600, 86400


def ring(**tie):
    """P - a - A - b - B - c - C - d - P, with a valve at each end of every pipe, and a tie from A to C."""
    ends = {"a": "PA", "b": "AB", "c": "BC", "d": "CP"}
    pipes = [*(pipe(id, *pair) for id, pair in ends.items()), pipe("tie", "A", "C", state="closed", **tie)]
    valves = [Valve(id, node, f"{id}{node}") for id, pair in ends.items() for node in pair]
    return network_of([pump("P"), *map(load_node, "ABC")], pipes), valves


def names(valves):
    return sorted(valve.name or valve.link for valve in valves)


def test_a_stuck_valve_widens_the_section_and_a_shut_link_bounds_it():
    network, valves = ring()
    plain, wider = isolate(network, "b", valves=valves), isolate(network, "b", valves=valves, stuck=["bA"])
    assert (names(plain.valves), plain.links, plain.inside, plain.first_harm) == (["bA", "bB"], ("b",), (), None)
    assert (names(wider.valves), wider.links, wider.inside, wider.first_harm) == (["aA", "bB"], ("b",), ("A",), 0)
    assert wider.undelivered_volume == pytest.approx(0.002 * DAY)
    assert (wider.safe_duration, wider.passes) == (None, True)
    unused = isolate(network, "b", valves=valves, stuck=["d@P"])
    assert [warning.code for warning in unused.warnings] == ["stuck_valve_unused"]


def test_work_on_a_shut_link_or_a_valve_takes_both_sides():
    network, valves = ring()
    tie = isolate(network, "tie", valves=valves)
    assert (names(tie.valves), tie.inside, tie.safe_duration) == (["aA", "bA", "cC", "dC"], ("A", "C"), 0)
    line = network_of(
        [pump("P"), junction("J"), junction("K"), load_node("L")],
        valves=[valve("V1", "P", "J"), valve("V2", "J", "K"), valve("V3", "K", "L")],
    )
    assert names(isolate(line, "V2").valves) == ["V1", "V3"]


@pytest.mark.parametrize(
    ("link", "stuck", "code"),
    [("A", [], "unknown_target"), ("b", ["bX"], "unknown_target"), ("b", ["a"], "ambiguous_target")],
)
def test_a_wrong_name_is_refused(link, stuck, code):
    network, valves = ring()
    with pytest.raises(InputError, match=code):
        isolate(network, link, valves=valves, stuck=stuck)


def test_the_safe_duration_is_what_the_tower_holds():
    """It holds 100 m³ at first and 150 m³ once full, and the town draws 2 L/s."""
    sheet = isolate(towered(at=None), "Main", start=0, duration="16 h", windows=True)
    assert (sheet.first_harm, sheet.tanks[0].empty_at) == pytest.approx((50_000, 50_000), abs=2)
    assert sheet.undelivered_volume == pytest.approx(0.002 * (16 * HOUR - 50_000), abs=0.01)
    assert 50_000 - 60 <= sheet.safe_duration <= 50_001
    assert [window["start"] for window in sheet.to_dict()["windows"]] == list(range(0, DAY, HOUR))
    assert sheet.windows[0].safe_duration == sheet.safe_duration
    assert all(75_000 - 60 <= window.safe_duration <= 75_001 for window in sheet.windows[8:])
    assert sheet.best_window.safe_duration >= 75_000 - 60
    assert [warning.code for warning in sheet.warnings] == ["no_isolation_valves"]


def test_only_an_outage_that_is_safe_has_a_longer_one():
    network, valves = ring()
    never = " ".join(isolate(network, "tie", valves=valves).render().split())
    assert "no outage is safe, however short. Shutting it at 0:00 leaves B without" in never and "longer" not in never
    assert "A longer one from 0:00" in " ".join(isolate(towered(at=None), "Main", start=0).render().split())


def test_harm_after_the_repair_counts():
    """The main cannot meet the peak at 12:00 alone. After over 2 h out, the tank has too little left to help."""
    tank = {
        "id": "T",
        "type": "tank",
        "elevation": 30.0,
        "level": 1.0,
        "min_level": 0.0,
        "max_level": 1.0,
        "diameter": 9,
    }
    town = junction("Town", elevation=0.0, demand=0.002, pattern="day", min_pressure=200e3)
    network = network_of(
        [pump("P", 330e3, elevation=0.0), town, tank],
        [pipe("Main", "P", "Town", 6e9), pipe("Riser", "Town", "T", 1e6)],
        fluid={"density": 1000.0},
        patterns=[{"id": "day", "factors": [1] * 12 + [8] + [0.1] * 11}],
    )
    sheet = isolate(network, "Main", start="2:00", duration="1 h")

    def first_harm(duration):
        return simulate(
            network, fail=["Main"], start="2:00", duration=duration, until=2 * HOUR + duration + DAY
        ).first_harm

    assert first_harm(sheet.safe_duration) is None
    assert first_harm(sheet.safe_duration + 60) > sheet.safe_duration + HOUR


@pytest.mark.parametrize("link", ["RisingMain", "TowerMain", "P22"])
def test_the_sheet_equals_plain_simulations(link):
    network = load(TOWN)
    sheet = isolate(network, link, start="22:00", duration="8 h")

    def run(duration):
        return simulate(network, fail=[link], start="22:00", duration=duration, until=22 * HOUR + duration + DAY)

    assert (sheet.first_harm, list(sheet.loads)) == (run(8 * HOUR).first_harm, run(8 * HOUR).loads)
    if sheet.safe_duration is None:
        assert run(7 * DAY).first_harm is None
    else:
        assert run(sheet.safe_duration).first_harm is None and run(sheet.safe_duration + 60).first_harm is not None


def test_the_command_and_the_tool_agree_with_the_function():
    words = ["isolate", str(TOWN), "P1", "--valves", str(VALVES), "--from", "10pm", "--for", "8h", "--stuck", "IV6"]
    expected = isolate(load(TOWN), "P1", valves=VALVES, start="10pm", duration="8h", stuck=["IV6"])
    done = CliRunner().invoke(main, [*words, "--format", "json", "--strict"])
    assert (json.loads(done.stdout), done.exit_code) == (expected.to_dict(), 0 if expected.passes else 3)
    for form in ("text", "markdown", "html"):
        assert "IV1" in expected.render(form)
    assert "IV1" in expected.render("csv", table="valves")
    asked = {"link": "P1", "valves_path": str(VALVES), "start": "10pm", "duration": "8h", "stuck": ["IV6"]}
    reply = data(Model(EXAMPLES).isolate_link(path=str(TOWN), **asked))
    assert (reply["safe_duration"], reply["valves"]) == (expected.safe_duration, expected.to_dict()["valves"])
