import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.cli.windows import expanded
from tests.support import EXAMPLES, ROOT
from tests.tools.support import Model, by_load, chain, codes, data


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line):
    return CliRunner().invoke(main, ["tool", *shlex.split(line)])


def test_the_commands_in_the_reference_run_as_written(project):
    page = (ROOT / "docs/reference/tools.md").read_text(encoding="utf-8")
    (project / "outputs").mkdir()
    commands = re.findall(r"^python skill_runner\.py (.*?)(?: > (\S+))?(?: +#.*)?$", page, re.MULTILINE)
    assert len(commands) >= 10
    for line, target in commands:
        done = run(line)
        assert done.exit_code == 0, line
        if target:
            (project / target).write_bytes(done.stdout_bytes)
    loads = by_load(data(json.loads(run("compare_scenarios outputs/normal.json outputs/v1_failure.json").stdout)))
    assert (loads["L2"]["pressure"]["delta"], loads["L1"]["pressure"]["delta"]) == (pytest.approx(16000), None)
    assert all(f"`{name}`" in page for name in Model().toolbox.tools)


def test_skill_runner_passes_on_the_reply_and_the_status():
    command = [sys.executable, ROOT / "skill_runner.py", "parse_network", "examples/broken.toml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert len(json.loads(done.stdout)["errors"]) > 1


@pytest.mark.parametrize(
    ("line", "status", "code"),
    [
        ("analyze_scenario examples/example.toml nope", 1, "unknown_scenario"),
        ("parse_network absent.toml", 1, "unreadable_file"),
        ("explain_load absent.json L1", 1, "unreadable_file"),
        ("read_file examples/example.toml", 1, "path_not_allowed"),
        ("analyse", 2, "unknown_tool"),
        ("explain_load", 2, "invalid_arguments"),
        ("parse_network a b", 2, "invalid_arguments"),
        ("parse_network examples/example.toml --colour red", 2, "invalid_arguments"),
        ("sweep_failures examples/example.toml --order two", 2, "invalid_arguments"),
    ],
)
def test_a_failure_is_an_envelope_too(line, status, code):
    done = run(line)
    assert (done.exit_code, codes(json.loads(done.stdout))) == (status, [code])


@pytest.mark.parametrize(
    "line", ["", "--list --schema", "--schema --format xml", "read_file x --allow absent", "read_file x --allow ''"]
)
def test_wrong_usage(line):
    assert run(line).exit_code == 2


@pytest.mark.parametrize(
    "line",
    [
        "compare_scenarios examples/example.toml normal v1_failure",
        "compare_scenarios normal v1_failure --path examples/example.toml",
        "--brief compare_scenarios --fail V1 examples/example.toml base base --min-pressure '1 bar'",
    ],
)
def test_words_and_options_find_their_arguments(line):
    assert data(json.loads(run(line).stdout))["worsened"] == 1


def test_results_are_whole_unless_brief(project):
    (project / "long.toml").write_text(chain(200))
    assert len(data(json.loads(run("analyze_scenario long.toml").stdout))["loads"]) == 200
    assert "L100 " in data(json.loads(run("render_report long.toml").stdout))["markdown"]
    brief = run("analyze_scenario long.toml --brief")
    assert data(json.loads(brief.stdout))["left_out"]
    assert len(brief.stdout_bytes) < 20_000


def test_help_lists_a_tools_arguments():
    assert "--min-pressure" in run("explain_load --help").stdout
    assert "--allow" in run("--help").stdout


def test_on_windows_file_names_are_expanded_and_ids_are_not(monkeypatch):
    monkeypatch.setenv("USERPROFILE", r"C:\Users\me")
    words = ["~@Pump-11", "ex*", "%USERPROFILE%", r"~\net.inp", "examples/ex*.toml", "none*.inp"]
    assert list(expanded(words)) == [*words[:3], r"C:\Users\me\net.inp", "examples/example.toml", "none*.inp"]
