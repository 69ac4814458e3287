"""What values, defaults and changes come to in the network."""

import copy
import json
import unicodedata
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fluidgraph_core import InputError, analyze, load_data
from fluidgraph_core.document import TABLES, Schema
from fluidgraph_core.model import Demand
from fluidgraph_core.testing import codes
from tests.rules.support import WATER, brief, build, refusal, said, tables

YEAR = 365 * 86400
LOAD_WITHOUT_MARK = """nodes = [
  { id = "L1", type = "load", required_flow = 2e-3, min_flow = 1e-3 },
  { id = "J1", type = "junction", demand = 1e-3 },
]
"""


def element(network, name):
    return network.elements[network.find(name)]


def test_keywords_in_any_case_and_ids_in_either_form():
    name, decomposed = "Café", unicodedata.normalize("NFD", "Café")
    network = build(f"""
        valves = [{{ id = "{decomposed}", type = "CHECK", state = "Closed", from = "J1", to = "L1", resistance = 0 }}]
        scenarios = [{{ id = "s", failed = ["{decomposed}"], set."{decomposed}".resistance = 1 }}]
    """)
    assert (element(network, name).type, element(network, name).state) == ("check", "closed")
    assert (network.scenarios[0].failed, network.scenarios[0].set) == ((name,), {name: {"resistance": 1.0}})


def test_plain_data_as_python_programs_hold_it():
    data = tables()
    data["nodes"][0] |= {"pressure": np.float32(4e5), "elevation": None, "id": np.str_("P1")}
    data["valves"] = (MappingProxyType(data["valves"][0] | {"resistance": np.int64(500_000_000)}),)
    data["patterns"] = [{"id": "p", "factors": np.array([1, 2])}]
    network = load_data(data)
    assert analyze(network).loads[0].pressure == pytest.approx(4e5 - 2.1e9 * 0.002**2)
    assert network.patterns[0].factors == (1.0, 2.0)


def test_changes_and_settings_take_the_units_of_their_element():
    network = build(f"""{WATER}
        valves = [{{ id = "V1", type = "fcv", from = "J1", to = "L1", setting = "3 L/s" }}]
        inline_pumps = [{{ id = "B", from = "J1", to = "L1", curve = [["2 L/s", "98.0665 kPa"]] }}]
        controls = [{{ link = "V1", setting = "4 L/s", time = "1 h" }}, {{ link = "B", setting = 0.5, time = 0 }}]
        scenarios = [{{ id = "s", set.V1.setting = "5 L/s", set.J1.demands = [{{ flow = "1 L/s" }}] }}]
    """)
    assert [control.setting for control in network.controls] == [0.004, 0.5]
    assert element(network, "B").curve == ((0.002, pytest.approx(10)),)
    assert network.scenarios[0].set == {"V1": {"setting": 0.005}, "J1": {"demands": (Demand(flow=0.001),)}}


def test_a_rate_per_length_follows_the_length():
    network = build("""
        defaults.pipe = { failure_rate = "0.1 /km/year", length = "2 km" }
        scenarios = [{ id = "a", set.Main.length = "4 km" }, { id = "b", set.Main.failure_rate = "1 /km/year" }]
    """)
    rates = [element(network, "Main").failure_rate, *(s.set["Main"]["failure_rate"] for s in network.scenarios)]
    assert [rate * YEAR for rate in rates] == pytest.approx([0.2, 0.4, 2], rel=1e-3)


def test_a_default_law_of_friction_yields_to_a_pipes_own():
    network = build(f"""{WATER}
        defaults.pipe = {{ hazen_williams = 120, length = 10, diameter = 0.1 }}
        pipes = [{{ id = "A", from = "J1", to = "L1" }}, {{ id = "B", from = "J1", to = "L1", manning = 0.01 }}]
    """)
    assert [link.hazen_williams for link in network.links[:3]] == [None, 120, None]


def test_valve_defaults_reach_each_valve_that_takes_the_key():
    network = build("""
        defaults = { valve = { diameter = 0.1, setting = "3.5 bar" }, prv.diameter = 0.2 }
        valves = [{ id = "R", type = "prv", from = "J1", to = "L1" }]
    """)
    assert [(v.diameter, v.setting) for v in network.links[1:]] == [(0.1, None), (0.2, 350e3)]


@pytest.mark.parametrize(
    ("defaults", "expected"),
    [
        ("defaults.load.min_pressure = -1", "invalid_numeric_range [defaults].load.min_pressure min_pressure"),
        ("defaults.load.min_presure = 1e5", "unknown_key [defaults].load.min_presure min_presure"),
        ("defaults.loads.min_pressure = 1e5", "unknown_table [defaults].loads loads"),
        ("defaults.min_pressure = 1e5", "unknown_table [defaults].min_pressure min_pressure"),
        ("default.load.min_pressure = 1e5", "unknown_table [default] None"),
        ("defaults.load.min_pressure = 9e5", "unattainable_pressure [defaults].load.min_pressure min_pressure"),
        ("defaults.load = { min_pressure = 1e5, id = 'L' }", "fixed_key [defaults].load.id id"),
        (
            "defaults = { load.min_pressure = 1e5, tank.level = -1 }",
            "invalid_numeric_range [defaults].tank.level level",
        ),
    ],
)
def test_a_fault_in_a_default_is_reported_once_where_it_is_written(defaults, expected):
    assert brief(said(LOAD_WITHOUT_MARK + defaults)) == [expected]


@pytest.mark.parametrize(("option", "mark"), [(None, 1e5), (2e5, 2e5), ("2 bar", 2e5), ("10 m", 98066.5)])
def test_the_callers_pass_mark_beats_the_default(option, mark):
    network = build(WATER + LOAD_WITHOUT_MARK + "defaults.load.min_pressure = 1e5", min_pressure=option)
    assert [element(network, name).min_pressure for name in ("L1", "J1")] == pytest.approx([mark, mark])
    assert network.warnings == ()


def test_a_loads_own_pass_mark_beats_the_callers():
    network = build(min_pressure=1e5)
    assert (element(network, "L1").min_pressure, codes(network.warnings)) == (3e5, ["unused_option"])


@pytest.mark.parametrize("option", [0, -1, float("nan"), True, "20", "2 L/s", "20 m", [1]])
def test_a_bad_pass_mark_is_one_error(option):
    assert codes(said(LOAD_WITHOUT_MARK, min_pressure=option)) == ["invalid_option"]


@pytest.mark.parametrize("data", [None, [], "nodes", {"nodes": {"J1": {"type": "junction"}}}, {"nodes": [[]]}])
def test_data_of_the_wrong_shape_is_one_error(data):
    assert codes(refusal(load_data, data)) == ["wrong_type"]


RICH = tables("""
    fluid = { density = 1000, viscosity = 1e-3 }
    network = { demand_model = "pressure", ignore = [] }
    defaults = { pump.elevation = 0, junction.elevation = 0, load.elevation = 0, valve.diameter = 0.1 }
    plugins.other.x = 1
    nodes = [
      { id = "T", type = "tank", elevation = 9, level = 1, min_level = 0, max_level = 2, diameter = 3 },
      { id = "R", type = "reservoir", head = 9, pattern = "p" },
      { id = "J", type = "junction", min_pressure = 1e4, demands = [{ flow = 1e-3, pattern = "p" }] },
    ]
    pipes = [{ id = "A", from = "T", to = "J", diameter = 0.1, length = 9, roughness = 1e-4 }]
    valves = [{ id = "B", type = "prv", from = "J1", to = "J", setting = 1e5 }]
    inline_pumps = [{ id = "C", from = "R", to = "J", curve = [[0, 9], [1, 8], [2, 5]] }]
    patterns = [{ id = "p", factors = [1, 2] }]
    controls = [{ link = "B", setting = 2e5, node = "T", level_below = 1 }]
    scenarios = [{ id = "s", failed = ["A"], set.T.level = 2 }, { id = "t", extends = "s", set.C.speed = 2 }]
""")
NAMES = [*TABLES, *(name for table in TABLES for name in Schema().keys(table)), "T", "B", "load", "valve"]
WORDS = ["T", "J", "A", "p", "s", "tank", "gpv", "pump", "closed", "2 m", "1 /km/year", "", 10**400, b"x"]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers(-1, 3)
    | st.integers(0, len(WORDS) - 1).map(WORDS.__getitem__),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*NAMES, 1, None]), inner, max_size=3),
    max_leaves=5,
)


def containers(value):
    if isinstance(value, dict | list) and value:
        yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from containers(inner)


def spoil(draw):
    data = copy.deepcopy(RICH)
    for _ in range(draw(st.integers(1, 3))):
        spots = list(containers(data))
        spot = spots[draw(st.integers(0, len(spots) - 1))]
        keys = [list(spot), NAMES] if isinstance(spot, dict) else [range(len(spot))]
        spot[draw(st.one_of(map(st.sampled_from, keys)))] = draw(VALUES)
    return data


def test_the_network_that_is_spoilt_is_sound():
    assert codes(load_data(RICH).warnings) == ["unknown_plugin"]


@settings(max_examples=400)
@given(st.data())
def test_any_data_is_refused_in_words_or_becomes_a_network(data):
    try:
        found = load_data(spoil(data.draw)).warnings
    except InputError as error:
        found = error.diagnostics
    assert "internal_error" not in codes(found)
    json.dumps([diagnostic.to_dict() for diagnostic in found], allow_nan=False)


def test_an_integer_too_long_to_print_is_refused_in_words():
    data = tables()
    data["nodes"][0]["pressure"] = data["valves"][0]["id"] = 10**5000
    assert codes(refusal(load_data, data)) == ["invalid_numeric_range", "wrong_type"]
