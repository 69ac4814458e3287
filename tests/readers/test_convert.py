import tomllib

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from fluidgraph_core import analyze, default_engine, load, load_text
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.readers.toml.writing import to_toml
from tests.readers.support import EVERYTHING, PUBLIC_FILES, TOWN, VILLAGE, written
from tests.support import needs_shared


def model(network):
    parts = ("name", "fluid", "times", "nodes", "links", "patterns", "controls", "rules", "scenarios")
    return [getattr(network, part) for part in parts]


def outcome(network):
    result = analyze(network).to_dict()
    return result | {"warnings": [warning["message"] for warning in result["warnings"]]}


@pytest.mark.parametrize("unit", ["LPS", "GPM"])
def test_every_element_survives(tmp_path, unit):
    path = written(tmp_path, f"{EVERYTHING}[OPTIONS]\n UNITS {unit}\n", "all.inp")
    original, converted = load(path), load_text(convert(path).text)
    assert model(converted) == model(original)
    assert outcome(converted) == outcome(original)


@needs_shared
@pytest.mark.parametrize("path", [p for p in PUBLIC_FILES if p.stat().st_size < 500_000], ids=lambda path: path.stem)
def test_public_files_lose_nothing(path):
    tables = default_engine().read(path).tables
    assert tomllib.loads(to_toml(tables)) == tables


@given(st.lists(st.text(max_size=40), min_size=1, max_size=6), st.lists(st.floats(allow_nan=False), max_size=30))
def test_any_text_and_number_is_written_faithfully(names, numbers):
    tables = {"scenarios": [{"id": names[0], "failed": names, "set": {name: {"factors": numbers} for name in names}}]}
    assert tomllib.loads(to_toml(tables)) == tables


def test_values_are_written_in_the_units_that_engineers_read(tmp_path):
    text = convert(written(tmp_path, EVERYTHING.replace("800 150", "800 25400"), "all.inp")).text
    for line in ('demand = "4 L/s"', 'diameter = "25400 mm"', 'setting = "2 L/s"', "curve = [[0.02, 30.0]]"):
        assert line in text.splitlines()


def test_an_import_is_written_out(tmp_path):
    written(tmp_path, VILLAGE, "village.inp")
    path = written(tmp_path, '[network]\nimport = "village.inp"\n[[scenarios]]\nid = "s"\nset.hub.demand = "1 L/s"')
    assert model(load_text(convert(path).text)) == model(load(path))


def test_the_command_keeps_results_and_the_pass_mark(tmp_path):
    target = tmp_path / "out.toml"
    run = CliRunner().invoke(main, ["convert", str(TOWN), "-o", str(target), "--min-pressure", "25 m"])
    assert (run.exit_code, run.output) == (0, "")
    assert outcome(load(target, at="peak")) == outcome(load(TOWN, at="peak", min_pressure="25 m"))


def test_the_command_leaves_files_alone_when_it_refuses(tmp_path):
    broken, kept = written(tmp_path, VILLAGE.replace("800", "x"), "a.inp"), written(tmp_path, "# mine")
    assert CliRunner().invoke(main, ["convert", str(broken), "-o", str(kept)]).exit_code == 1
    assert CliRunner().invoke(main, ["convert", str(TOWN), "-o", str(kept.with_suffix(".shp"))]).exit_code == 2
    assert (kept.read_text(), broken.read_text()[:11]) == ("# mine", "[JUNCTIONS]")
