"""What sound .inp files mean, however they were saved."""

import unicodedata

import pytest

from fluidgraph_core import analyze, default_engine, load, load_text
from tests.readers.support import EVERYTHING, VILLAGE, parsed, row, written

SAVED_FORMS = {
    "bom": lambda text: b"\xef\xbb\xbf" + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "nul padding": lambda text: text + "\0" * 500,
    "dos end mark": lambda text: text + "\x1a",
    "legacy comments": lambda text: text.replace("\n", " ; débit 水\n").encode("gb18030"),
    "lower-case keywords": lambda text: text.lower(),
    "quoted ids": lambda text: text.replace("lake", '"lake"'),
    "sections in reverse": lambda text: "".join(f"[{part}" for part in reversed(text.split("[")[1:])),
    "notes and an end": lambda text: f"notes\n{text}[END]\nmore notes",
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_read_as_the_clean_file(tmp_path, form):
    document = default_engine().read(written(tmp_path, SAVED_FORMS[form](EVERYTHING), "my town.INP"))
    clean = parsed(EVERYTHING).tables
    assert document.tables["network"].pop("title").split()[:4] == clean["network"].pop("title").split()[:4]
    assert document.tables == clean
    assert not document.parsed.diagnostics


def test_metric_values_are_exact():
    assert row(VILLAGE, "nodes", "hub") == {"id": "hub", "type": "junction", "elevation": 10, "demand": 0.004}
    pipe = {"id": "main", "from": "lake", "to": "hub", "length": 800, "diameter": 0.15, "hazen_williams": 120}
    assert row(VILLAGE, "pipes", "main") == pipe


@pytest.mark.parametrize(("name", "encoding"), [("château", "cp1252"), ("水厂", "gbk"), ("水厂", "utf-16")])
def test_a_named_encoding_keeps_ids(tmp_path, name, encoding):
    path = written(tmp_path, VILLAGE.replace("mill", name).encode(encoding), "old.inp")
    assert load(path, encoding=encoding).nodes[1].id == name


def test_undecoded_ids_show_their_bytes_with_a_hint(tmp_path):
    network = load(written(tmp_path, VILLAGE.replace("mill", "château").encode("cp1252"), "old.inp"))
    assert network.nodes[1].id == "ch\\xe2teau"
    assert [(warning.code, warning.line) for warning in network.warnings] == [("legacy_encoding", 3)]


def test_ids_match_in_either_unicode_form():
    text = VILLAGE.replace("mill", "é") + f"[DEMANDS]\n {unicodedata.normalize('NFD', 'é')} 9\n"
    assert row(text, "nodes", "é")["demand"] == 0.009


@pytest.mark.parametrize(
    ("numbers", "meaning"),
    [
        ("4.5", {"power": 4500}),
        ("power 4.5 spee 0.9 PATTERN", {"power": 4500, "speed": 0.9}),
        ("30 20", {"curve": [[0.02, 30]]}),
        ("40 30 20 10 35", {"curve": [[0, 40], [0.02, 30], [0.035, 10]]}),
        ("POWER 3 HEAD c\n[CURVES]\n c 20 30", {"curve": [[0.02, 30]]}),
    ],
)
def test_pump_forms(numbers, meaning):
    pump = row(f"{VILLAGE}[PUMPS]\n p lake hub {numbers}", "inline_pumps", "p")
    assert pump == {"id": "p", "from": "lake", "to": "hub", **meaning}


def test_older_forms():
    text = VILLAGE.replace("RESERVOIRS", "TANKS").replace("LPS", "SI") + "[DEMANDS]\n MULTIPLY 2\n"
    assert parsed(text).tables == parsed(VILLAGE + " DEMAND MULTIPLIER 2").tables


@pytest.mark.parametrize(("unit", "watts"), [("LPS", 9000), ("GPM", 6711.3)])
def test_power_lifts_as_in_epanet_whatever_the_density(unit, watts):
    text = f"{VILLAGE} UNITS {unit}\n SPECIFIC GRAVITY 0.9\n[PUMPS]\n p lake hub POWER 10"
    assert row(text, "inline_pumps", "p")["power"] == watts


@pytest.mark.parametrize(("stated", "kinematic"), [("2", 2.04386688e-6), ("1.3e-6", 1.3e-6)])
def test_viscosity_is_relative_unless_tiny(stated, kinematic):
    assert parsed(f"{VILLAGE} VISCOSITY {stated}").tables["fluid"]["viscosity"] == pytest.approx(1000 * kinematic)


def test_a_stated_required_pressure_is_the_pass_mark_and_an_editors_default_is_not():
    assert parsed(f"{VILLAGE} REQUIRED PRESSURE 20").tables["defaults"] == {"load": {"min_pressure": 196133}}
    assert "defaults" not in parsed(f"{VILLAGE} REQUIRED PRESSURE 0.1").tables


def test_pressure_driven_limits():
    assert parsed(f"{VILLAGE} DEMAND MODEL PDA\n MINIMUM PRESSURE 10").tables["network"] == {
        "demand_model": "pressure",
        "zero_flow_pressure": 98066.5,
        "full_flow_pressure": 99047.165,
        "demand_exponent": 0.5,
    }


@pytest.mark.parametrize(("ends", "closed"), [("2 10", ["2", "3", "4"]), ("4 a", ["4", "a"])])
def test_a_status_range_is_numeric_or_alphabetical(ends, closed):
    text = EVERYTHING.replace(" CV", "").replace("0 CLOSED", "0") + f"[STATUS]\n {ends} CLOSED"
    assert [pipe["id"] for pipe in parsed(text).tables["pipes"] if pipe.get("state") == "closed"] == closed


def test_open_resets_a_pumps_speed_with_a_notice():
    result = parsed(EVERYTHING + "[STATUS]\n lift OPEN")
    assert "speed" not in result.tables["inline_pumps"][0]
    assert [(d.code, d.severity) for d in result.diagnostics] == [("speed_reset", "warning")]


def test_a_disabled_control_is_dropped():
    text = VILLAGE + "[CONTROLS]\n LINK main CLOSED AT TIME 0 DISABLED\n LINK spur 0 AT TIME 0"
    assert parsed(text).tables["controls"] == [{"link": "spur", "state": "closed", "time": 0}]


@pytest.mark.parametrize(
    ("time", "hours"),
    [("6.5", 6.5), ("6:30:00", 6.5), ("90 minutes", 1.5), ("12 am", 0), ("12:30 PM", 12.5), ("25", 1)],
)
def test_times(time, hours):
    assert load_text(f"{VILLAGE}[TIMES]\n Start ClockTime {time}", "inp").times.clock_start == 3600 * hours


def test_lines_have_no_token_cap():
    assert len(row(f"{VILLAGE}[PATTERNS]\n day {'1.25 ' * 500}", "patterns", "day")["factors"]) == 500


def test_shared_ids_are_declared_only_when_there_are_some():
    assert "network" not in parsed(VILLAGE).tables
    assert parsed(VILLAGE.replace("spur", "mill")).tables["network"] == {"shared_ids": True}


def test_what_changes_no_result_is_kept():
    network = load_text(EVERYTHING + "[OPTIONS]\n Units CMH\n Trials 40\n Quality Age", "inp")
    assert (network.links[1].vertices, network.links[1].attributes) == (((1.5, 2.5), (3, 4)), {"tag": "iron"})
    assert (network.nodes[0].attributes, network.options.title) == ({"tag": "school"}, "one of each; made up")
    assert network.options.epanet_options == ("UNITS CMH", "TRIALS 40", "BACKFLOW ALLOWED YES")


@pytest.mark.parametrize("name", ["old\u00a0mill", "水\u3000厂"])
def test_an_id_may_hold_an_unusual_space(name):
    network = load_text(VILLAGE.replace("mill", name), "inp")
    assert (network.nodes[1].id, network.nodes[1].elevation, network.links[1].end) == (name, 12, name)


@pytest.mark.parametrize("section", ["[COORDINATES]\n hub", "[VERTICES]\n main"])
def test_decimal_commas_on_the_map_are_named(section):
    [warning] = load_text(f"{VILLAGE}{section} 150,5 200,25", "inp").warnings
    assert (warning.code, warning.line, "decimal comma" in warning.suggestion) == ("unreadable_coordinates", 12, True)


@pytest.mark.parametrize(("rest", "warnings"), [("0 0 0 0", []), ("0 3 0 0 v", ["unused_volume_curve"])])
def test_a_tank_of_diameter_zero_is_a_fixed_head(rest, warnings):
    text = VILLAGE.replace("[RESERVOIRS]\n lake 60", f"[TANKS]\n lake 57 3 {rest}") + "[CURVES]\n v 0 0\n v 3 90"
    network = load_text(text, "inp")
    assert [warning.code for warning in network.warnings] == warnings
    assert network.nodes[2].volume_curve is None
    assert analyze(network).nodes[1].head == pytest.approx(analyze(load_text(VILLAGE, "inp")).nodes[1].head)


def test_an_exponent_matters_only_where_it_is_used():
    assert parsed(VILLAGE + " PRESSURE EXPONENT 0").tables == parsed(VILLAGE).tables
    assert not parsed(VILLAGE + " PRESSURE EXPONENT 0").diagnostics
    assert parsed(VILLAGE + " PRESSURE EXPONENT 0\n DEMAND MODEL PDA").diagnostics
