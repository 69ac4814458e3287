import json
import sys
import weakref

import pytest

from fluidgraph_core import AnalysisResult, Engine, InputError, Writer, hookimpl, load
from fluidgraph_plugins.cli import scenarios
from fluidgraph_plugins.writers import save
from tests.reports.support import EXAMPLE, run


def engine_with(write):
    class Plugin:
        @hookimpl
        def fluidgraph_writers(self):
            return [Writer("pair", write, (".one",))]

    return Engine([Plugin()])


def two_files(result, path, options):
    path.write_bytes(b"\x00" + result.scenario_id.encode())
    path.with_suffix(".inp").write_bytes(b"beside")


def test_a_third_party_writes_several_files(tmp_path):
    engine = engine_with(two_files)
    save(engine.analyze(load(EXAMPLE)), tmp_path / "a.one")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.one": b"\x00base", "a.inp": b"beside"}


def test_a_file_beside_the_target_replaces_no_input(street):
    before = street.read_bytes()
    outcome = run("analyze", street, "-o", street.with_suffix(".one"), obj=engine_with(two_files))
    assert "output_is_input" in outcome.stderr
    assert (list(street.parent.iterdir()), street.read_bytes()) == ([street], before)


@pytest.mark.parametrize(
    ("error", "said"), [(KeyError(), "Plugin:pair stopped"), (OSError(28, "Full"), "written: Full")]
)
def test_a_writer_that_fails_leaves_the_old_file(tmp_path, error, said):
    def write(result, path, options):
        two_files(result, path, options)
        raise error

    (target := tmp_path / "a.one").write_text("old")
    assert said in " ".join(run("analyze", EXAMPLE, "-o", target, obj=engine_with(write)).stderr.split())
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")


@pytest.mark.parametrize(
    ("module", "name", "extra"),
    [("xlsxwriter", "a.xlsx", "excel"), ("pyogrio", "a.gpkg", "gis"), ("pyproj", "a.geojson", "gis")],
)
def test_a_missing_extra_is_named(street, monkeypatch, module, name, extra):
    monkeypatch.setitem(sys.modules, module, None)
    outcome = run("sweep", street, "-o", street.with_name(name))
    assert (outcome.exit_code, f"pip install 'fluidgraph[{extra}]'" in outcome.stderr) == (1, True)


@pytest.mark.parametrize("command", ["analyze", "check"])
def test_an_unknown_suffix_needs_a_format(tmp_path, command):
    (target := tmp_path / "a.shp").write_text("old")
    assert (run(command, EXAMPLE, "-o", target).exit_code, target.read_text()) == (2, "old")
    run(command, EXAMPLE, "-o", target, "--format", "json")
    assert json.loads(target.read_text())["warnings"] == []


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "html", "xlsx"])
@pytest.mark.parametrize("command", [["analyze"], ["analyze", "--all"], ["explain", "007"], ["sweep"]])
def test_warnings_reach_standard_error(street, command, format):
    street.write_text(street.read_text().replace("R 60", "R 11"))
    outcome = run(command[0], street, *command[1:], "--format", format, "--pressure-unit", "bar")
    assert outcome.stderr.count("warning[negative_pressure]") == 1
    assert "kPa" not in outcome.stderr


class Watched(Engine):
    """Counts the results that are alive, and fails at the scenario `fatal`."""

    def __init__(self):
        super().__init__()
        self.alive, self.most = weakref.WeakValueDictionary(), 0

    def analyze(self, network, scenario=None, **options) -> AnalysisResult:
        if scenario == "fatal":
            raise InputError.of("fatal", "No.")
        self.alive[object()] = result = super().analyze(network, scenario, **options)
        self.most = max(self.most, len(self.alive))
        return result


def with_scenarios(path, ids):
    path.write_text(EXAMPLE.read_text("utf-8") + "".join(f'[[scenarios]]\nid = "{id}"\n' for id in ids), "utf-8")
    return path


@pytest.mark.parametrize("format", ["json", "csv", "text", "markdown", "xlsx"])
def test_every_scenario_is_written_as_it_comes(tmp_path, monkeypatch, format):
    source = with_scenarios(tmp_path / "many.toml", range(20))
    at_once = run("analyze", source, "--all", "--format", format).stdout_bytes
    monkeypatch.setattr(scenarios, "_ELEMENTS_KEPT", 0)
    outcome = run("analyze", source, "--all", "--format", format, "--strict", obj=(engine := Watched()))
    assert (outcome.exit_code, outcome.stdout_bytes) == (3, at_once)
    assert engine.most <= 5


def test_a_late_failure_leaves_nothing_half_written(tmp_path):
    source = with_scenarios(tmp_path / "many.toml", ["fatal"])
    assert json.loads(run("analyze", source, "--all", "--format", "json", obj=Watched()).stdout)["ok"] is False
    assert run("analyze", source, "--all", "-o", tmp_path / "all.json", obj=Watched()).exit_code == 1
    assert list(tmp_path.iterdir()) == [source]


def test_a_table_is_an_input_too(street):
    (table := street.with_name("pipes.csv")).write_text("pipe,material\nP3,PVC\n")
    assert "output_is_input" in run("analyze", street, "--data", table, "-o", table).stderr
    assert table.read_text() == "pipe,material\nP3,PVC\n"
