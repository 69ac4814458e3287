"""One mistake gives one diagnostic, in the right place."""

import pytest

from fluidgraph_core import load_data, load_text
from fluidgraph_core.testing import codes
from tests.rules.support import HEIGHTS, WATER, brief, refusal, said, tables
from tests.support import EXAMPLES

EXAMPLE = (EXAMPLES / "example.toml").read_text("utf-8")
RANGE = "invalid_numeric_range"


def pipe(keys):
    return f'pipes = [{{ id = "Main", from = "P1", to = "J1", diameter = 0.05, {keys} }}]\n'


def valve(keys):
    return f'valves = [{{ id = "V1", from = "J1", to = "L1", {keys} }}]\n'


def pump(keys):
    return f'inline_pumps = [{{ id = "V1", from = "J1", to = "L1", {keys} }}]\n'


def tank(keys):
    return HEIGHTS + f'nodes = [{{ id = "P1", type = "tank", elevation = 50, diameter = 5, {keys} }}]\n'


def scenario(keys):
    return f'scenarios = [{{ id = "s", {keys} }}]\n'


def control(keys):
    return f'controls = [{{ link = "V1", {keys} }}]\n'


@pytest.mark.parametrize(
    ("sound", "broken", "expected"),
    [
        ("[[nodes]]", "[[node]]", "unknown_table [node] None"),
        ("[[pipes]]", "[[Pipes]]", "unknown_table [Pipes] None"),
        ("[[valves]]", "[[gates]]", "unknown_table [gates] None"),
        ("[network]", "density = 1000\n[network]", "unknown_table [density] None"),
        ('id = "J1"', 'name = "J1"', "unknown_key [[nodes]][1].name name"),
        ('id = "J1"', 'ID = "J1"', "unknown_key [[nodes]][1].ID ID"),
        ('id = "J1"', 'id = ["J1"]', "wrong_type [[nodes]][1].id id"),
        ('id = "V1"', 'Id = "V1"', "unknown_key [[valves]][0].Id Id"),
        ('type = "pump"', 'type = "pumpe"', "invalid_choice [[nodes]][0].type type"),
        ('type = "pump"\n', "", "missing_key [[nodes]][0] type"),
        ('type = "pump"', "type = 1", "wrong_type [[nodes]][0].type type"),
        ('to = "J1"\n', "", "missing_key [[pipes]][0] to"),
        ('to = "J1"', 'to = ""', "wrong_type [[pipes]][0].to to"),
        ('to = "J1"', 'to = "P1"', "self_loop [[pipes]][0].to to"),
        ("diameter = 0.05", "diameter_mm = 50", "unknown_key [[pipes]][0].diameter_mm diameter_mm"),
        ("diameter = 0.05", "diameter = true", "wrong_type [[pipes]][0].diameter diameter"),
        ("diameter = 0.05", 'diameter = "0.05"', "wrong_type [[pipes]][0].diameter diameter"),
        ("diameter = 0.05", "diameter = 2024-01-01", "wrong_type [[pipes]][0].diameter diameter"),
        *(
            ("diameter = 0.05", f"diameter = {value}", f"{RANGE} [[pipes]][0].diameter diameter")
            for value in ("0", "-1", "nan", "inf", "1e300", "1e-300", '"1e999 m"', "1" + "0" * 400)
        ),
        ("resistance = 1.6e9", "resistance = 0", f"{RANGE} [[pipes]][0].resistance resistance"),
        ("resistance = 1.6e9\n", "", f"{RANGE} [[pipes]][0] resistance"),
        ("resistance = 1.6e9", "resistence = 1.6e9", "unknown_key [[pipes]][0].resistence resistence"),
        ("resistance = 5.0e8\n", "", f"{RANGE} [[valves]][0] resistance"),
        ("min_pressure = 300000.0", 'min_pressure = "30 m"', f"{RANGE} [[nodes]][4].min_pressure density"),
        ('failed = ["V1"]', 'failed = ["V1", 2]', "wrong_type [[scenarios]][1].failed[1] failed"),
        ('id = "normal"', 'id = "v1_failure"', "duplicate_id [[scenarios]][1].id id"),
    ],
)
def test_a_slip_in_the_example(sound, broken, expected):
    assert brief(refusal(load_text, EXAMPLE.replace(sound, broken, 1))) == [expected]


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [
        (pipe("length = 9, hazen_williams = 120"), f"{RANGE} [[pipes]][0].hazen_williams density"),
        ("fluid.viscosity = 1e-3\n" + pipe("resistance = 1, leak_area = 1e-6"), f"{RANGE} [fluid] density"),
        ("fluid.density = -1\n" + pipe("length = 9, manning = 0.01"), f"{RANGE} [fluid].density density"),
        ("fluids.density = 1000\n" + pipe("length = 9, manning = 0.01"), "unknown_table [fluids] None"),
        (WATER + pipe("length = 9, roughness = 1e-4"), f"{RANGE} [fluid] viscosity"),
        (WATER + pipe("hazen_williams = 120"), f"{RANGE} [[pipes]][0] length"),
        (WATER + pipe("length = 9"), f"{RANGE} [[pipes]][0] resistance"),
        (pipe('resistance = 1, failure_rate = "1 /km/year"'), f"{RANGE} [[pipes]][0] length"),
        (valve('resistance = 1, failure_rate = "1 /km/year"'), "wrong_unit [[valves]][0].failure_rate failure_rate"),
        (WATER + valve("minor_loss = 2"), f"{RANGE} [[valves]][0] diameter"),
        (WATER + valve('type = "tcv", setting = 2, minor_loss = 2'), f"{RANGE} [[valves]][0] diameter"),
        (valve('type = "tcv", setting = 2, diameter = 0.1'), f"{RANGE} [[valves]][0] density"),
        (valve('type = "fcv", setting = "-1 L/s"'), f"{RANGE} [[valves]][0].setting setting"),
        (valve('type = "fcv", setting = "1 bar"'), "wrong_unit [[valves]][0].setting setting"),
        (valve('type = "prw", setting = "1 bar"'), "invalid_choice [[valves]][0].type type"),
        (valve('typ = "prv", setting = "1 bar"'), "unknown_key [[valves]][0].typ typ"),
        (WATER + valve('type = "pcv", setting = 101, diameter = 0.1'), f"{RANGE} [[valves]][0].setting setting"),
        (WATER + valve('type = "gpv", curve = [[1, 2], [1, 3]]'), "invalid_curve [[valves]][0].curve curve"),
        (WATER + valve('type = "gpv", curve = [[0, 1]]'), "invalid_curve [[valves]][0].curve curve"),
        (WATER + pump("curve = [[1, 9]], power = 1e3"), "conflicting_keys [[inline_pumps]][0].power power"),
        (WATER + pump("power = 1e3, speed = 1e-300"), f"{RANGE} [[inline_pumps]][0].speed speed"),
        (WATER + pump("curve = [[1, 9, 3]]"), "wrong_type [[inline_pumps]][0].curve[0] curve"),
        (WATER + pump('curve = [[1, "9 s"]]'), "wrong_unit [[inline_pumps]][0].curve[0][1] curve"),
        *(
            (WATER + pump(f"curve = {points}"), "invalid_curve [[inline_pumps]][0].curve curve")
            for points in ([], [[0, 9]], [[1, 0]], [[2, 9], [1, 8]], [[1, 9], [2, 9]], [[0, 9], [1, 8.99], [1.1, 1]])
        ),
        (
            WATER + pump('power = 1e3, pattern = "p"') + 'patterns = [{ id = "p", factors = [1, -1] }]',
            "invalid_pattern [[patterns]][0].factors[1] factors",
        ),
        (
            'nodes = [{ id = "J1", type = "junction", demands = [{ flow = 1e-3, pattern = "p" }] }]',
            "unknown_reference [[nodes]][2].demands[0].pattern pattern",
        ),
        ('nodes = [{ id = "J1", type = "junction", demands = [{}] }]', f"{RANGE} [[nodes]][2].demands[0] flow"),
        (WATER + "defaults = { pump.elevation = 0, load.elevation = 0 }", f"{RANGE} [[nodes]][1] elevation"),
        (tank("level = 1, min_level = 3, max_level = 2"), "invalid_tank_levels [[nodes]][2].max_level max_level"),
        (
            tank("level = 1, min_level = 0, max_level = 4, volume_curve = [[0, 0], [3, 9]]"),
            "invalid_curve [[nodes]][2].volume_curve volume_curve",
        ),
        (control("time = 0"), "invalid_control [[controls]][0] None"),
        (control('state = "open"'), "invalid_control [[controls]][0] None"),
        (control('state = "open", time = 0, clock_time = 0'), "invalid_control [[controls]][0] None"),
        (control('state = "open", level_above = 1'), "invalid_control [[controls]][0] node"),
        (control('state = "open", time = 0, node = "J1"'), "invalid_control [[controls]][0].node node"),
        (control("setting = 1, time = 0"), "invalid_control [[controls]][0].setting setting"),
        (control('state = "open", node = "J2", pressure_above = 1'), "unknown_reference [[controls]][0].node node"),
        (
            valve('type = "check", resistance = 0') + control('state = "open", time = 0'),
            "invalid_control [[controls]][0].link link",
        ),
        (WATER + pump("power = 1e3") + control("setting = -1, time = 0"), f"{RANGE} [[controls]][0].setting setting"),
        (
            'network = { demand_model = "pressure", zero_flow_pressure = "3 bar" }',
            "invalid_demand_model [[nodes]][2].min_pressure min_pressure",
        ),
        (
            'network = { demand_model = "pressure", zero_flow_pressure = 2e4, full_flow_pressure = 1e4 }',
            "invalid_demand_model [network].full_flow_pressure full_flow_pressure",
        ),
        (scenario('extends = "s"'), "extends_cycle [[scenarios]][0].extends extends"),
        (scenario('failed = ["V1"], set.V1.state = "open"'), "contradictory_scenario [[scenarios]][0].set.V1 V1"),
        (scenario("set.L2.min_flow = 1"), "unknown_target [[scenarios]][0].set.L2 L2"),
        (scenario("set.L1 = 1"), "wrong_type [[scenarios]][0].set.L1 L1"),
        (scenario("set.L1.pressure = 1e5"), "unknown_key [[scenarios]][0].set.L1.pressure pressure"),
        (scenario("set.L1.required_flow = 0"), f"{RANGE} [[scenarios]][0].set.L1.required_flow required_flow"),
        (WATER + scenario("set.Main.manning = 0.01"), "conflicting_keys [[scenarios]][0].set.Main.manning manning"),
        (WATER + scenario("set.V1.minor_loss = 2"), f"{RANGE} [[scenarios]][0].set.V1 diameter"),
        (scenario("set.Main.minor_loss = 2"), f"{RANGE} [[scenarios]][0].set.Main.minor_loss density"),
        (
            tank("level = 2, min_level = 0, max_level = 4")
            + 'scenarios = [{ id = "c", extends = "b", set.P1.x = 1 }, { id = "a", set.P1.max_level = 3 },'
            '{ id = "b", extends = "a", set.P1.level = 3.5 }, { id = "d", set.P1.level = 3.5 }]',
            "invalid_tank_levels [[scenarios]][2].set.P1.level level",
        ),
        (valve("diameter = 0.1") + scenario("set.V1.diameter = 0.2"), f"{RANGE} [[valves]][0] resistance"),
    ],
)
def test_what_no_solver_could_take(fragment, expected):
    assert brief(said(fragment)) == [expected]


@pytest.mark.parametrize(
    ("first", "second", "legal"),
    [
        ("prv a m", "prv b m", False),
        ("prv a m", "prv m b", False),
        ("psv m a", "psv m b", False),
        ("psv a m", "psv m b", False),
        ("prv a m", "psv m b", False),
        ("fcv a m", "psv m b", False),
        ("prv a m", "fcv m b", False),
        ("psv a m", "prv m b", True),
        ("prv m a", "prv m b", True),
        ("psv a m", "psv b m", True),
        ("fcv a m", "prv m b", True),
        ("fcv a m", "fcv m b", True),
    ],
)
def test_valve_arrangements_in_either_order(first, second, legal):
    for order in ((first, second), (second, first)):
        data = tables("network.ignore = ['unreachable_node']")
        data["nodes"] += [{"id": name, "type": "junction"} for name in "abm"]
        for words in order:
            kind, start, end = words.split()
            data["valves"].append({"id": words, "type": kind, "from": start, "to": end, "setting": 0})
        found = load_data(data).warnings if legal else refusal(load_data, data)
        assert codes(found) == ["illegal_valve_arrangement"] * (not legal)


def test_the_fixed_codes_have_their_shape():
    text = EXAMPLE.replace('to = "J1"', 'to = "J9"').replace("min_pressure = 300000.0\n", "", 1)
    missing, endpoint, twice = refusal(load_text, text.replace('id = "V2"', 'id = "P1"'))
    assert (missing.location, missing.field) == ("[[nodes]][4]", "min_pressure")
    assert "greater than 0" in missing.suggestion
    assert (endpoint.code, endpoint.location, endpoint.field) == ("unknown_endpoint", "[[pipes]][0].to", "to")
    assert endpoint.context == {"referenced_node": "J9", "available_nodes": ["J1", "L1", "L2", "N1", "N2", "P1"]}
    assert twice.code == "duplicate_id"
    assert all(place in twice.message for place in ("[[nodes]][0]", "[[valves]][1]", "line 5"))


@pytest.mark.parametrize(
    ("fragment", "field"),
    [
        ('nodes = [{ id = "P1", type = "pump", pressure = 4e5, supply_limit = 12 }]', "supply_limit"),
        ("defaults.pipe.failure_rate = 0.1", "failure_rate"),
        ("defaults.valve.repair_time = 8", "repair_time"),
        ("fluid.density = 1", "density"),
        (scenario("set.L1.min_pressure = 300"), "min_pressure"),
    ],
)
def test_a_bare_number_in_another_unit_is_doubted(fragment, field):
    assert [(d.code, d.field) for d in said(fragment)] == [("suspicious_unit", field)]


def test_a_stated_unit_or_an_inp_value_is_not_doubted():
    assert said(valve('resistance = 0, diameter = "50 m"')) == ()
    inp = "[JUNCTIONS]\na 0 9000\n[RESERVOIRS]\nr 9\n[PIPES]\np r a 1 9000 99 ;diameter\n[OPTIONS]\nUNITS LPS"
    assert load_text(inp, "inp").warnings == ()


@pytest.mark.parametrize(("elevation", "expected"), [("10", []), ("11", ["unattainable_pressure"])])
def test_height_counts_against_a_pass_mark(elevation, expected):
    assert codes(said(HEIGHTS.replace("load.elevation = 0", f"load.elevation = {elevation}"))) == expected


def test_a_pass_mark_that_one_scenario_can_meet_is_attainable():
    weak = 'nodes = [{ id = "P1", type = "pump", pressure = "2 bar" }]\n'
    assert said(weak + scenario('set.P1.pressure = "3 bar"')) == ()
    assert said(WATER + weak + pump("power = 1e3")) == ()


@pytest.mark.parametrize(
    ("sound", "broken", "cause"),
    [
        ('"pump"', '"ｐｕｍｐ"', "full-width"),
        ('to = "J1"', 'to = "J1\u00a0"', "no-break space"),
        ("400000.0", '"“4 bar”"', "curly quotes"),
        ("pressure = 4", '"ｐressure" = 4', "full-width"),
    ],
)
def test_a_character_that_is_hard_to_see_is_named(sound, broken, cause):
    [found] = refusal(load_text, EXAMPLE.replace(sound, broken, 1))
    assert cause in found.suggestion


@pytest.mark.parametrize(
    ("sound", "broken", "words"),
    [
        ("400000.0", "inf", "NaN or infinite"),
        ("[network]", '[network]\nsolver = "ｔｒｅｅ"', "full-width"),
        ("[network]", 'import = "town.inp"\n[network]', "under [network]"),
        ('id = "J1"', 'id = "J1"\nname = "Header"', "The keys here are"),
        ('id = "MainPipe"', 'id = "MainPipe"\ntype = "pipe"', "The keys here are"),
        ('to = "J1"', 'to = "V1"', "which is a link"),
        ('failed = ["V1"]', 'set."L1.required_flow" = 0.003', "the id alone"),
    ],
)
def test_the_message_names_the_cause(sound, broken, words):
    [error] = refusal(load_text, EXAMPLE.replace(sound, broken, 1))
    assert words in f"{error.message} {error.suggestion}"


def test_a_backward_link_is_reported_unless_water_can_come_another_way():
    backward = pipe("resistance = 1, check_valve = true").replace('"P1", to = "J1"', '"J1", to = "P1"')
    [warning] = said(backward)
    assert (warning.code, warning.context["nodes"]) == ("unreachable_node", ["L1", "J1"])
    assert not said(backward + scenario("set.Main.check_valve = false"))
    assert not said(backward + 'nodes = [{ id = "J1", type = "junction", demand = -0.01 }]')
