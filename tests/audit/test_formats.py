"""The findings in every format, whole."""

import csv
import json
import shlex
from pathlib import Path

import openpyxl
import pytest
import yaml

from fluidgraph_core import load
from fluidgraph_plugins.audit import audit
from tests.audit.support import FAST, edited, named, report, run, write
from tests.support import EXAMPLES, ROOT

DRAWN = edited(FAST, "[OPTIONS]", "[COORDINATES]\nR 0 0\nA 10 0\nB 20 0\nC 10 10\nD 20 10\n[OPTIONS]")


def test_sarif_has_the_required_fields_and_the_places(model):
    spaced = write(Path("my models/水.inp"), FAST)
    assert run("audit", spaced.absolute(), "-o", "out.sarif").exit_code == 0
    log = json.loads(Path("out.sarif").read_text("utf-8"))
    [only] = log["runs"]
    assert (log["version"], only["tool"]["driver"]["name"]) == ("2.1.0", "FluidGraph")
    for result, line in zip(only["results"], (10, 12), strict=True):
        assert only["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "high_velocity"
        assert (result["level"], "m/s" in result["message"]["text"]) == ("warning", True)
        assert result["locations"][0]["physicalLocation"] == {
            "artifactLocation": {"uri": "my%20models/%E6%B0%B4.inp"},
            "region": {"startLine": line, "startColumn": 1},
        }


def test_a_harmful_result_never_reads_as_a_clean_log():
    said = [
        run("analyze", EXAMPLES / "example.toml", *fail, "--format", "github").stdout for fail in ((), ("--fail", "V1"))
    ]
    assert (said[0], said[1].startswith("::warning title=conclusion::"), "L1" in said[1]) == ("", True, True)


def test_only_a_terminal_shortens_a_long_list(model):
    count = 130
    rows = "".join(f"[JUNCTIONS]\nN{k} 10 4\n[PIPES]\nS{k} A Z{k} 1 30 130\n" for k in range(count))
    write(model, rows + FAST)
    for command in ("check", "audit"):
        assert len(report(model, command=command)["errors"]) == count
        assert run(command, model, "--format", "github").stdout.count("::error") == count
        assert run(command, model).stdout.count("error[") == 21
        run(command, model, "-o", "all.txt")
        assert Path("all.txt").read_text("utf-8").count("error[") == count


def test_findings_lie_on_map_layers_and_in_a_workbook(model):
    write(model, DRAWN)
    for name in ("out.geojson", "out.xlsx", "out.csv", "out.html", "out.md", "out.gpkg"):
        assert run("audit", model, "-o", name).exit_code == 0
    features = [feature["properties"] for feature in json.loads(Path("out.geojson").read_text())["features"]]
    assert {each["id"]: each["code"] for each in features if each.get("code")} == dict.fromkeys(
        ("east", "west"), "high_velocity"
    )
    assert "high_velocity" in [
        cell for sheet in openpyxl.load_workbook("out.xlsx") for row in sheet.values for cell in row
    ]
    assert [row["id"] for row in csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())] == [
        "east",
        "west",
    ]
    assert audit(load(model)).to_columns()["line"] == [10, 12]


@pytest.mark.parametrize("format", ["html", "markdown", "csv", "xlsx", "sarif"])
def test_a_folder_with_a_broken_model_and_a_clean_one_is_reported_whole(model, format):
    write(Path("models/a/broken.inp"), "nonsense")
    write(Path("models/clean.inp"), edited(FAST, " 40\n", " 4\n"))
    write(Path("models/.old/fast.inp"), FAST)
    write(Path("models/ruff.toml"), "line-length = 120")
    assert [Path(each["file"]).name for each in report("models")["files"]] == ["clean.inp", "fast.inp", "broken.inp"]
    done = run("audit", "models", "--format", format, "-o", "out")
    assert (done.exit_code, "internal_error" in done.output, Path("out").exists()) == (1, False, True)


def test_a_folder_without_models_is_no_success(model):
    Path("empty").mkdir()
    assert named(report("empty")) == [("unreadable_file",)]


def test_text_is_in_the_readers_units_and_language(model):
    assert "13.81 ft/s" in run("audit", model, "--flow-unit", "gpm").stdout
    assert "流速" in run("audit", model, "--lang", "zh").stdout


def test_the_pre_commit_hooks_run(model):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert [run(*shlex.split(hook["entry"])[1:], "--strict", model).exit_code for hook in hooks] == [0, 3]
