import json

import pytest
from click.testing import CliRunner

from fluidgraph_core.testing import over_starter
from fluidgraph_plugins.cli.main import main
from tests.support import EXAMPLES

SOUND, BROKEN = EXAMPLES / "example.toml", EXAMPLES / "broken.toml"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def island(tmp_path):
    (path := tmp_path / "a, b.toml").write_text(over_starter('nodes = [{ id = "50%\\n::x", type = "junction" }]'))
    return path


def test_check_reports_on_every_file():
    done = run("check", "absent.toml", BROKEN, SOUND)
    assert done.exit_code == 1
    assert '  40 | to = "J11"\n     | ^\n' in done.stdout
    assert done.stdout.splitlines()[-3:] == [
        "absent.toml is not valid. Errors: 1. Warnings: 0.",
        f"{BROKEN} is not valid. Errors: 9. Warnings: 2.",
        f"{SOUND} is valid.",
    ]


@pytest.mark.parametrize(("name", "format"), [("found.txt", "text"), ("found.json", "json")])
def test_check_writes_a_file_but_not_over_its_input(island, name, format):
    target, before = island.with_name(name), island.read_bytes()
    done = run("check", BROKEN, "-o", target)
    assert (done.exit_code, done.stdout) == (1, "")
    assert target.read_text("utf-8") == run("check", BROKEN, "--format", format).stdout
    assert (run("check", island, "-o", island).exit_code, island.read_bytes()) == (1, before)


def test_check_as_json():
    sound, broken = (run("check", path, "--format", "json") for path in (SOUND, BROKEN))
    assert (sound.exit_code, json.loads(sound.stdout)) == (0, {"ok": True, "errors": [], "warnings": []})
    verdict = json.loads(broken.stdout)
    assert (broken.exit_code, verdict["ok"], len(verdict["errors"]), len(verdict["warnings"])) == (1, False, 9, 2)


def test_check_for_github_keeps_users_text_on_one_line(island):
    [line] = run("check", island, "--format", "github").stdout.splitlines()
    assert line.startswith("::warning file=") and "a%2C b.toml,line=" in line
    assert "title=unreachable_node::Nothing joins these nodes to a source: 50%25%0A::x." in line


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ([], 0),
        (["--strict"], 3),
        (["--strict", "--ignore", "unreachable_node"], 0),
        (["--strict", "--select", "no_loads"], 0),
        (["--strict", "--block", "unreachable_node"], 0),
        (["--ignore", "self_loop"], 2),
        (["--at", "noon"], 1),
    ],
)
def test_the_exit_status_of_check(island, options, status):
    assert run("check", island, *options).exit_code == status


def test_rules_lists_and_explains():
    listed = {rule["code"]: rule for rule in json.loads(run("rules", "--format", "json").stdout)}
    assert (listed["self_loop"]["severity"], listed["loop"]["stage"]) == ("error", "scenario")
    text = run("rules").stdout
    assert all(f"  {code} " in text for code in listed)
    assert "## Why" in run("rules", "Self-Loop").stdout
    unknown = run("rules", "selfloop")
    assert unknown.exit_code == 1 and "Did you mean 'self_loop'?" in unknown.stderr


def test_plugins_says_what_each_provides():
    listed = json.loads(run("plugins", "--format", "json").stdout)
    assert listed["errors"] == []
    [builtin] = listed["plugins"]
    assert (builtin["name"], builtin["state"]) == ("builtin", "active")
    assert "tree" in builtin["provides"]["solvers"]


def test_schema_prints_the_json_schema():
    assert "pipes" in json.loads(run("schema").stdout)["properties"]
