"""TOML files as people save and type them."""

import os

import pytest

from fluidgraph_core import analyze, load, load_text
from fluidgraph_core.plugins import reading
from tests.readers.support import TWO_BRANCHES, VILLAGE, errors_of, written

SAVED_FORMS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "letter case": lambda text: text.replace('"load"', '"Load"'),
    "units": lambda text: text.replace("400000.0", '"4 bar"').replace("= 0.002", '= "7.2 m³/h"'),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_clean_result(tmp_path, form):
    path = written(tmp_path, SAVED_FORMS[form](TWO_BRANCHES), "my plant.TOML")
    assert analyze(load(path)).to_dict() == analyze(load_text(TWO_BRANCHES)).to_dict()


@pytest.mark.parametrize(
    ("sound", "broken", "cause"),
    [
        ('id = "J1"', "id = “J1”", "curly quotes"),
        ('id = "J1"', "id = J1", "straight quotes"),
        ('id = "J1"', 'id = "J1', "Check the quotes"),
        ('id = "J1"', 'id\u00a0= "J1"', "no-break space"),
        ('id = "J1"', 'ｉｄ = "J1"', "full-width"),
        ('id = "J1"', 'id: "J1"', "equals sign"),
        ('id = "J1"', 'id = "J1"\u200b', "invisible"),
        ('id = "J1"', 'id = "J1"\0\0', "control character"),
        ("diameter = 0.05", "diameter = 0,05", "decimal comma"),
        ("diameter = 0.05", "diameter = .05", "0.5"),
        ("diameter = 0.05", "diameter = 50 mm", "with a unit in quotes"),
        ("diameter = 0.05", "diameter =", "Write a value"),
        ("diameter = 0.05", "check_valve = True\ndiameter = 0.05", "lower case"),
        ('name = "Two branches"', 'name = "C:\\plant"', "backslash"),
        ("[network]", "```toml\n[network]", "code fence"),
        ("[network]", "; a comment\n[network]", "starts with #"),
        ("[[pipes]]", "[[pipes]", "brackets"),
        ('failed = ["V1"]', "failed = [V1]", "straight quotes"),
        ('failed = ["V1"]', "set.泵.pressure = 1", "not plain ASCII"),
    ],
)
def test_a_slip_gives_one_error_that_names_its_cause(sound, broken, cause):
    [error] = errors_of(load_text, TWO_BRANCHES.replace(sound, broken, 1))
    assert (error.code, error.source_line) == ("syntax_error", broken.partition("\n")[0])
    assert error.line == TWO_BRANCHES[: TWO_BRANCHES.index(sound)].count("\n") + 1
    assert cause in error.suggestion


def test_syntax_errors_hide_neither_each_other_nor_the_rules():
    text = TWO_BRANCHES.replace("0.04", "0,04").replace('to = "N2"', 'to = "N9"')
    assert [error.code for error in errors_of(load_text, text)] == ["syntax_error", "syntax_error", "unknown_endpoint"]


def test_a_forgotten_header_is_explained():
    [error] = errors_of(load_text, TWO_BRANCHES.replace('[[nodes]]\nid = "J1"', 'id = "J1"'))
    assert (error.source_line, "own header" in error.suggestion) == ('id = "J1"', True)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.toml", "empty"),
        ("\ufeff \n", "a.inp", "empty"),
        ("# to come\n", "a.toml", "only comments"),
        (TWO_BRANCHES.encode("utf-16"), "a.toml", "UTF-16"),
        (TWO_BRANCHES.encode("utf-16-le"), "a.toml", "UTF-16"),
        (VILLAGE.encode("utf-16-be"), "a.inp", "UTF-16"),
        (VILLAGE.encode("utf-16"), "a.inp", "UTF-16"),
        ("# 7 m³/h\n".encode("cp1252"), "a.toml", "not UTF-8"),
        ('{"nodes": []}', "a.toml", "JSON"),
        (VILLAGE, "a.txt", "EPANET file"),
        (b"\x06\x09<EPANET2>\x03\x99", "a.net", "binary project"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_that_is_no_network_names_the_cause(tmp_path, content, name, cause):
    path = written(tmp_path, content, name)
    [error] = errors_of(load, path)
    assert (error.code, error.file) == ("unreadable_file", str(path))
    assert cause in error.message


def test_paths_that_are_no_file(tmp_path):
    causes = {tmp_path: "folder", tmp_path / "gone.toml": "does not exist", os.devnull: "device", "a\0b": "null"}
    for path, cause in causes.items():
        assert cause in errors_of(load, path)[0].message


@pytest.mark.parametrize("encoding", ["klingon", "hex", "idna", "a\0"])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    [error] = errors_of(load, written(tmp_path, VILLAGE, "a.inp"), encoding=encoding)
    assert "not a text encoding" in error.message


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    path = written(tmp_path, "")
    os.truncate(path, reading.MOST_MEGABYTES * 10**6 + 1)
    assert [error.code for error in errors_of(load, path)] == ["input_too_large"]


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 40 + "]" * 40, "a = " + "[" * 100_000, "a." * 100_000 + "a = 1", "a = " + "9" * 100_000],
    ids=["arrays", "endless arrays", "dotted key", "digits"],
)
def test_nesting_past_the_limit_is_refused(text):
    assert [error.code for error in errors_of(load_text, text)] == ["input_too_large"]


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ("[[pipes]]", "[[pipes]"),
        ("[[pipes]]", "[[pipes  # mains"),
        ("[[pipes]]", "[pipes]]"),
        ("[[pipes]]", "[pipes]"),
        ("[network]", "[network"),
        ("diameter = 0.05", "diameter = 0.05\ndiameter = 0.06"),
        ('id = "normal"', 'id = "normal"\nclosed = ["V2"'),
        ('failed = ["V1"]', 'failed = ["V1"'),
    ],
)
def test_a_lost_bracket_or_a_repeated_key_hides_no_other_mistake(sound, broken):
    errors = errors_of(load_text, TWO_BRANCHES.replace(sound, broken, 1).replace('to = "N2"', 'to = "N9"'))
    assert sorted(error.code for error in errors) == ["syntax_error", "unknown_endpoint"]


def test_arrays_over_several_lines_stay_whole_beside_a_syntax_error():
    arrays = "\n[plugins.other]\nflags = [\n[true],\n\n# a = 1\n[nan], [[1]],\n{ a = 1 },\n]\n"
    [error] = errors_of(load_text, TWO_BRANCHES.replace("0.05", "0,05") + arrays)
    assert "decimal comma" in error.suggestion
