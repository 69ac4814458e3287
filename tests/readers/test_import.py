"""A TOML file laid over an .inp file."""

from pathlib import Path

import pytest

from fluidgraph_core import InputError, analyze, load, load_data
from tests.readers.support import VILLAGE, errors_of, written

HEAD = '[network]\nimport = "data/my village.inp"\n'


@pytest.fixture
def wrap(tmp_path):
    def write(rest, inp=VILLAGE):
        (tmp_path / "data").mkdir()
        written(tmp_path / "data", inp, "my village.inp")
        return written(tmp_path, HEAD + rest)

    return write


def test_thresholds_and_scenarios_are_added(wrap):
    path = wrap("""
[defaults.load]
min_pressure = "20 m"
[[nodes]]
id = "mill"
min_pressure = "50 m"
[[scenarios]]
id = "burst"
failed = ["spur"]
""")
    network = load(path)
    assert [(x.min_pressure, x.status) for x in analyze(network).loads] == [
        (196133, "NORMAL"),
        (490332.5, "LOW_PRESSURE"),
    ]
    assert [x.status for x in analyze(network, "burst").loads] == ["NORMAL", "UNREACHABLE"]


def test_rows_change_the_element_of_their_id_or_add_one(wrap):
    path = wrap("""
[[pipes]]
id = "twin"
from = "hub"
to = "mill"
length = 400
diameter = 0.1
hazen_williams = 130
[[pipes]]
id = "main"
roughness = "0.1 mm"
repair_time = "8 h"
[[nodes]]
id = "mill"
type = "load"
required_flow = 0.005
min_flow = 0.004
min_pressure = 2e5
""")
    network = load(path)
    main, mill = network.links[0], network.nodes[1]
    assert [link.id for link in network.links] == ["main", "spur", "twin"]
    assert (main.length, main.hazen_williams, main.roughness, main.repair_time) == (800, None, 1e-4, 28800)
    assert (mill.elevation, mill.demand, mill.required_flow) == (12, None, 0.005)


def test_errors_point_into_the_file_that_holds_the_value(wrap):
    rest = '[[pipes]]\nid = "spur"\nlength = -1\n[fluid]\ndensity = 0\n'
    errors = errors_of(load, wrap(rest, VILLAGE.replace("400 100", "400 -100").replace("10 4", "x 4")))
    assert {(Path(error.file).name, error.line, error.field) for error in errors} == {
        ("network.toml", 5, "length"),
        ("network.toml", 7, "density"),
        ("my village.inp", 2, "elevation"),
        ("my village.inp", 8, "diameter"),
    }


def test_an_element_is_changed_once(wrap):
    errors = errors_of(
        load, wrap('[[nodes]]\nid = "hub"\nx = 1\n[[nodes]]\nid = "hub"\ntype = "junction"\nelevation = 1')
    )
    assert [(error.code, error.line) for error in errors] == [("duplicate_id", 7)]


@pytest.mark.parametrize(
    ("value", "code"),
    [('"network.toml"', "invalid_import"), ("3", "invalid_import"), ('"gone.inp"', "unreadable_file")],
)
def test_a_failed_import_is_one_error_at_its_key(tmp_path, value, code):
    [error] = errors_of(load, written(tmp_path, f"[network]\nimport = {value}\n"))
    assert (error.code, error.line, error.location) == (code, 2, "[network].import")


def test_plain_data_imports_and_is_left_as_it_was(tmp_path):
    path = written(tmp_path, VILLAGE, "village.inp")
    tables = {"network": {"import": path}, "pipes": ({"id": "spur", "diameter": "80 mm", "length": None},)}
    spur = load_data(tables).links[1]
    assert (spur.diameter, spur.length, tables["network"]) == (0.08, 400, {"import": path})
    [error] = errors_of(load_data, tables | {"pipes": [{"id": "spurr", "length": 5}]})
    assert (error.code, error.location) == ("invalid_import", "[[pipes]][0].id")


def test_the_guard_sees_the_import(wrap):
    def only_toml(path):
        if path.suffix != ".toml":
            raise InputError.of("refused", "Not this one.")
        return path

    assert [error.code for error in errors_of(load, wrap(""), guard=only_toml)] == ["refused"]


def test_an_imported_consumer_may_be_called_a_load(wrap):
    loads = analyze(load(wrap('[[nodes]]\nid = "mill"\ntype = "load"\nmin_pressure = "50 m"'))).loads
    assert [(x.required_flow, x.status) for x in loads] == [(0.004, "UNRATED"), (0.003, "LOW_PRESSURE")]


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ('[[nodes]]\nid = "mil"\nmin_pressure = "50 m"', "Did you mean 'mill'?"),
        ('[[pipes]]\nid = "Spur"\nstate = "closed"', "Did you mean 'spur'?"),
        ('[[valves]]\nid = "spur"\nstate = "closed"', "Move this row to [[pipes]]."),
    ],
)
def test_a_change_to_nothing_gives_one_error(wrap, row, advice):
    [error] = errors_of(load, wrap(row))
    assert (error.code, error.line, error.suggestion) == ("invalid_import", 4, advice)
