"""A third party's study, as the manual writes it, through every interface; and what holds for each built-in one."""

import importlib
import inspect
import json
import sys

import pytest
from attrs import frozen
from click.testing import CliRunner

from fluidgraph_core import Engine, InputError, RenderOptions, analyze, default_engine, load
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.reliability import compare_options, compare_studies, isolate, sweep
from fluidgraph_plugins.reporting import report_of
from fluidgraph_plugins.studies import Options, option, study
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.docs.pages import tokens
from tests.support import EXAMPLES

PLAN = str(EXAMPLES / "town_plan.toml")
ASKED = {"least_links": 4, "duration": "2 h", "start": "7:00"}
WORDS = ["junctions", PLAN, "--least-links", "4", "--for", "2 h", "--from", "7:00"]


@pytest.fixture(scope="module")
def junctions(tmp_path_factory):
    source = next(t.content for t in tokens("docs/how-to/add-a-study-or-a-format.md") if t.info == "python")
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "junctions.py").write_text(source, "utf-8")
    sys.path.append(str(folder))
    yield importlib.import_module("junctions")
    sys.path.remove(str(folder))
    del sys.modules["junctions"]


@pytest.fixture(scope="module")
def expected(junctions):
    return junctions.lose_junctions(load(PLAN), **ASKED)


def run(plugin, *words):
    return CliRunner().invoke(main, list(map(str, words)), obj=Engine([plugin]))


def test_its_figures_are_those_of_a_simulation(expected):
    worst, network = expected.rows[0], load(PLAN)
    links = [link.id for link in network.links if worst["node_id"] in (link.start, link.end)]
    simulate = default_engine().registry.get("studies", "simulate")
    loads = simulate(network, fail=links, start="7:00", duration="2 h").loads
    assert worst["loads_harmed"] == sum(load.first_harm is not None for load in loads) > 0


def test_it_is_a_command_with_threads_and_a_checkpoint(junctions, expected, tmp_path):
    assert "junctions" in run(junctions, "--help").stdout
    assert "Try only junctions" in run(junctions, "junctions", "--help").stdout
    for _time in range(2):
        done = run(junctions, *WORDS, "--format", "json", "--threads", 2, "--checkpoint", tmp_path / "kept", "--strict")
        assert (done.exit_code, json.loads(done.stdout)) == (3, expected.to_dict())
    assert (tmp_path / "kept").stat().st_size and expected.to_dict()["study"] == "junctions"
    assert run(junctions, *WORDS, "--least-links", 0).exit_code == 2


@pytest.mark.parametrize("suffix", ["txt", "md", "csv", "html", "xlsx", "geojson", "gpkg"])
def test_it_comes_in_every_format(junctions, expected, suffix, tmp_path):
    crs = ["--crs", "EPSG:27700"] * (suffix in ("geojson", "gpkg"))
    done = run(junctions, *WORDS, *crs, "-o", path := tmp_path / f"out.{suffix}")
    assert done.exit_code == 0, done.output
    assert suffix == "xlsx" or expected.rows[0]["node_id"].encode() in path.read_bytes()


def test_it_is_a_tool(junctions, expected):
    toolbox = Workspace(Engine([junctions]), [EXAMPLES]).toolbox()
    reply = toolbox.call("lose_junctions", {"path": PLAN, "limit": 1} | ASKED)["data"]
    assert (reply["rows"], reply["left_out"]["rows"]["total"]) == (expected.rows[:1], len(expected.rows))
    assert toolbox.call("lose_junctions", {"least_links": 0})["errors"][0]["code"] == "invalid_arguments"


def test_its_options_compare_in_every_interface(junctions, expected, tmp_path):
    names = ["base", "hill_link"]
    compared = compare_options(junctions.lose_junctions, load(PLAN), names, **ASKED).to_dict()
    assert (compared["study"], compared["options"][0]) == ("junctions", {"name": "base"} | expected.totals)
    assert compared["elements"]
    assert json.loads(run(junctions, *WORDS, "-s", names[0], "-s", names[1], "--format", "json").stdout) == compared
    toolbox = Workspace(Engine([junctions]), [EXAMPLES]).toolbox()
    reply = toolbox.call("compare_options", {"path": PLAN, "options": names, "study": "junctions", "arguments": ASKED})
    assert reply["data"]["elements"] == compared["elements"]
    for name in names:
        run(junctions, *WORDS, "-s", name, "-o", tmp_path / f"{name}.json")
    saved = run(junctions, "compare", *(tmp_path / f"{name}.json" for name in names), "--format", "json")
    assert json.loads(saved.stdout)["elements"] == compared["elements"]


NEEDS = {"isolate": {"link": "P22"}, "fireflow": {"residual": "14 m"}, "reliability": {"order": 1}}


@pytest.mark.parametrize("name", ["sweep", "segments", "reliability", "risk", "fireflow", "isolate", "simulate"])
def test_a_result_names_its_study_has_its_json_as_attributes_and_compares(name, tmp_path):
    result = default_engine().registry.get("studies", name)(load(PLAN), **NEEDS.get(name, {}))
    saved = json.loads(result.render("json"))
    assert saved["study"] == result.study == name
    assert [key for key in saved if not hasattr(result, key)] == []
    assert not hasattr(result, "no_such_field")
    report = report_of(result, RenderOptions())
    assert {*report.tables, *report.on_request} <= set(result.table_names)
    del saved["study"]  # as version 0.1 saved it
    (path := tmp_path / "old.json").write_text(json.dumps(saved), "utf-8")
    compared = compare_studies(path, result)
    assert (compared.study, compared.elements, compared.caveats) == (name, [], [])
    assert compared.to_dict()["options"][0].items() - result.totals.items() == {("name", "old")}
    assert "old" in compared.render("html")


def test_an_unknown_table_is_refused_before_the_work():
    done = CliRunner().invoke(main, ["sweep", PLAN, "--order", "2", "--table", "case"])
    assert (done.exit_code, "cases, elements" in done.stderr, "Cases to examine" in done.stderr) == (1, True, False)


def test_an_analysis_has_its_json_as_attributes():
    result = analyze(load(PLAN))
    assert [key for key in result.to_dict() if not hasattr(result, key)] == []


def test_the_function_shows_its_keywords_and_refuses_others():
    assert list(inspect.signature(isolate).parameters)[:3] == ["network", "link", "scenario"]
    with pytest.raises(TypeError, match="ordre"):
        sweep(load(PLAN), ordre=2)


@pytest.mark.parametrize(
    "wrong", [{"order": "2"}, {"order": 1.5}, {"fail": 7}, {"fail": [None]}, {"start": [1]}, {"scenario": 3}]
)
def test_a_wrong_type_gets_a_diagnostic(wrong):
    with pytest.raises(InputError, match="wrong_type"):
        sweep(load(PLAN), **wrong)


def test_an_option_may_not_take_the_name_of_an_interfaces_own(junctions):
    @frozen
    class Clashing(Options):
        limit: float = option("A limit.", 1.0)

    with pytest.raises(ValueError, match="limit"):
        study(Clashing, junctions.JunctionResult)(print)
