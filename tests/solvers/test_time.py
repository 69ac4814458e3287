"""Which instant is analysed."""

import pytest
from pytest import approx

from fluidgraph_core import InputError, Scenario, analyze, load_text

DAY = """
[JUNCTIONS]
hub 10 4 day
[RESERVOIRS]
lake 60
[PIPES]
main lake hub 800 150 120
twin lake hub 800 150 120 0 CLOSED
[PATTERNS]
day 0.5 1 3 0
[CONTROLS]
LINK twin CLOSED AT CLOCKTIME 9 AM
LINK twin OPEN AT TIME 1
[TIMES]
START CLOCKTIME 6 AM
[OPTIONS]
UNITS LPS
"""


@pytest.mark.parametrize(
    ("at", "litres", "twin"),
    [
        (None, [2], "closed"),
        ("01:00", [4], "open"),
        ("peak", [12], "open"),
        ("3:30", [], "closed"),
        ("5:00", [4], "closed"),
    ],
)
def test_patterns_and_the_timed_controls_so_far_apply(at, litres, twin):
    result = analyze(load_text(DAY, "inp", at=at))
    assert [load.flow * 1000 for load in result.loads] == approx(litres)
    assert result.links[1].state == twin


def test_a_scenario_overrides_the_controls():
    result = analyze(load_text(DAY, "inp", at="5:00"), Scenario(id="s", opened=("twin",)))
    assert [link.flow for link in result.links] == approx([0.002, 0.002])


@pytest.mark.parametrize("at", ["7", "7:75", "noon", -1.0])
def test_a_bad_time_is_refused(at):
    with pytest.raises(InputError, match="invalid_time"):
        load_text(DAY, "inp", at=at)
