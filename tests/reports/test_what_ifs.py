"""--open and --set give what a scenario of the file gives."""

import json

import pytest
from click.testing import CliRunner

from fluidgraph_core.testing import over_starter
from fluidgraph_plugins.cli.main import main

NETWORK = """
nodes = [{ id = "J.1", type = "junction", demand = "1 L/s", min_pressure = "1 bar" }]
valves = [{ id = "Tie", from = "J1", to = "J.1", resistance = 5e8, state = "closed" }]
patterns = [{ id = "2", factors = [2] }]
scenarios = [
  { id = "weak", set.P1.pressure = "350 kPa" },
  { id = "all", extends = "weak", opened = ["Tie"], set = { "J.1".pattern = "2", V1.resistance = 1e9 } },
]
"""
WHAT_IF = ("--open", "Tie", "--set", "J.1.pattern=2", "--set", "V1.resistance = 1 kPa/(L/s)²")


@pytest.fixture
def run(tmp_path):
    (path := tmp_path / "net.toml").write_text(over_starter(NETWORK), "utf-8")
    return lambda command, *words: CliRunner().invoke(main, [command, str(path), *words, "--format", "json"])


@pytest.mark.parametrize(
    ("words", "part"),
    [(["analyze"], "loads"), (["explain", "L1"], "margins"), (["sweep"], "cases"), (["reliability"], "loads")],
)
def test_they_equal_a_scenario(run, words, part):
    typed, listed, plain = (
        json.loads(run(*words, "-s", *more).stdout) for more in (["weak", *WHAT_IF], ["all"], ["weak"])
    )
    assert typed[part] == listed[part] != plain[part]
    assert typed["scenario_id"].startswith("weak+open:Tie+set:J.1.pattern=2,")


def test_they_apply_to_every_scenario_and_to_the_later_side(run):
    assert run("analyze", "--all", "--open", "Tie").stdout.count("+open:Tie") == 2
    assert (
        json.loads(run("compare", "weak", *WHAT_IF).stdout)["loads"]
        == json.loads(run("compare", "weak", "all").stdout)["loads"]
    )


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ("V1.resistence=1", 1, "Did you mean 'resistance'"),
        ("V1.resistance=-1", 1, "invalid_numeric_range"),
        ("V9.resistance=1", 1, "unknown_target"),
        ("Main.diameter=50", 0, "suspicious_unit"),
        ("V1=3", 2, "needs an id, a key and a value"),
    ],
)
def test_a_slip_is_named(run, change, status, words):
    done = run("analyze", "--set", change)
    assert done.exit_code == status and words in done.output
