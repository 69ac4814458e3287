import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import version

import click
import pytest

from fluidgraph_core import Command, Diagnostic, Engine, InputError, hookimpl
from fluidgraph_core.diagnostics import log
from fluidgraph_plugins.cli import progress
from fluidgraph_plugins.cli.options import format_option
from fluidgraph_plugins.reporting.terminal import width
from tests.reports.support import EXAMPLE, run

ASCII_ONLY = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
MAIN = "from fluidgraph_plugins.cli.main import main; main()"


def run_plugin(action, *arguments):
    @click.command("act")
    @format_option("text", "json")
    def act(format):
        action()

    class Plugin:
        @hookimpl
        def fluidgraph_commands(self):
            return [Command("act", lambda: act)]

    return run("act", *arguments, obj=Engine([Plugin()]))


def raising(error):
    def action():
        raise error

    return action


def test_version():
    assert run("--version").stdout == f"fluidgraph {version('fluidgraph')}\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["--min-pressure", "20"],
        ["--min-pressure", "2 L/s"],
        ["--min-pressure", "-5 kPa"],
        ["--format", "pdf"],
        ["--pressure-unit", "L/s"],
        ["--lang", "xx"],
        ["-o", "report.pdf"],
        ["-o", "report.shp"],
        ["-o", "report.inp"],
        ["--top", "-1"],
        ["--all", "-s", "normal"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    outcome = run("analyze", EXAMPLE, *arguments)
    assert (outcome.exit_code, outcome.stdout) == (2, "")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["analyze", "absent.toml"], "unreadable_file"),
        (["analyze", EXAMPLE, "-s", "typo"], "unknown_scenario"),
        (["explain", EXAMPLE, "J1"], "unknown_load"),
        (["explain", "absent.json", "L1"], "unreadable_file"),
    ],
)
def test_rejected_input_exits_with_1(arguments, code):
    text, data = run(*arguments), run(*arguments, "--format", "json")
    assert (text.exit_code, text.stdout, data.exit_code) == (1, "", 1)
    assert code in text.stderr
    reply = json.loads(data.stdout)
    assert (reply["ok"], reply["errors"][0]["code"], reply["warnings"]) == (False, code, [])


def test_a_crash_shows_its_traceback_only_under_debug():
    crash = raising(ZeroDivisionError())
    plain, debugged = run_plugin(crash, "--format", "json"), run_plugin(crash, "--debug")
    assert (plain.exit_code, plain.stderr) == (1, "")
    assert json.loads(plain.stdout)["errors"][0]["context"]["exception_type"] == "ZeroDivisionError"
    assert "Traceback" in debugged.stderr


def test_an_interrupt_is_quiet():
    outcome = run_plugin(raising(KeyboardInterrupt()))
    assert (outcome.exit_code, outcome.output.strip()) == (130, "")


def test_info_records_go_to_standard_error():
    outcome = run_plugin(lambda: (log.info("Compiling."), log.debug("Detail.")))
    assert (outcome.stdout, outcome.stderr) == ("", "Compiling.\n")


def test_warnings_can_be_ignored_or_selected():
    def codes(*arguments):
        outcome = run("check", EXAMPLE.with_name("broken.toml"), "--format", "json", *arguments)
        return {warning["code"] for warning in json.loads(outcome.stdout)["warnings"]}

    assert codes() - codes("--ignore", "suspicious_unit") == codes("--select", "suspicious_unit") == {"suspicious_unit"}
    assert codes("--select", "suspicious_unit,min_flow_above_required", "--ignore", "suspicious_unit") == {
        "min_flow_above_required"
    }


def test_block_works_before_and_after_the_command():
    for arguments in (["--block", "csv", "analyze", EXAMPLE], ["analyze", EXAMPLE, "--block", "csv"]):
        assert run(*arguments, "--format", "csv").exit_code == 2
    assert run("analyze", EXAMPLE, "--format", "csv").exit_code == 0


@pytest.mark.parametrize(
    "command", [["analyze", EXAMPLE, "-s"], ["explain", EXAMPLE, "L1", "-s"], ["compare", EXAMPLE, "base"]]
)
def test_strict(command):
    assert run(*command, "normal", "--strict").exit_code == 0
    assert run(*command, "v1_failure").exit_code == 0
    outcome = run(*command, "v1_failure", "--strict")
    assert outcome.exit_code == 3
    assert "UNREACHABLE" in outcome.stdout


@pytest.mark.parametrize("before", ['id = "泵站一", ', "\t\x1b[2J ", "x" * 500, "长" * 500])
def test_the_caret_stands_under_the_fault(before):
    fault = Diagnostic("c", "error", "m\x1b]0;", line=7, column=len(before) + 1, source_line=f"{before}!{'y' * 200}")
    shown = run_plugin(raising(InputError([fault]))).stderr
    source, caret = shown.splitlines()[-2:]
    assert width(source[: source.index("!")]) == caret.index("^")
    assert width(source) <= 80
    assert "\x1b" not in shown


@pytest.mark.parametrize(("name", "start"), [("r.json", "{"), ("r.MD", "# "), ("r.csv", "\ufeff"), ("report", "Two")])
def test_the_suffix_picks_the_format(tmp_path, name, start):
    target = tmp_path / "new" / name
    assert run("analyze", EXAMPLE, "-o", target).stdout == ""
    assert target.read_text("utf-8").startswith(start)
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("alias", [None, os.symlink, os.link])
def test_the_input_is_never_replaced(tmp_path, alias):
    target = source = shutil.copy(EXAMPLE, tmp_path / "plant.toml")
    if alias:
        alias(source, target := tmp_path / "report.md")
    outcome = run("analyze", source, "-o", target)
    assert (outcome.exit_code, source.read_bytes()) == (1, EXAMPLE.read_bytes())
    assert "output_is_input" in outcome.stderr


def test_an_imported_file_is_never_replaced(tmp_path):
    imported = shutil.copy(EXAMPLE.with_name("town.inp"), tmp_path / "town.inp")
    (tmp_path / "study.toml").write_text('[network]\nimport = "town.inp"\nsolver = "tree"\n')
    assert "output_is_input" in run("analyze", tmp_path / "study.toml", "-o", imported).stderr
    assert imported.read_bytes() == EXAMPLE.with_name("town.inp").read_bytes()


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    target = tmp_path / "report.md"
    target.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in run("analyze", EXAMPLE, "-o", target).stderr
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])


def test_a_replaced_file_stays_private(tmp_path):
    target = tmp_path / "report.md"
    target.touch(0o600)
    run("analyze", EXAMPLE, "-o", target)
    assert target.stat().st_size > 0
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(progress, "_PATIENCE", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    with progress.progress_bar("Sweeping") as report:
        report(1, 2)
    shown = capsys.readouterr()
    assert (shown.out, "Sweeping" in shown.err) == ("", terminal)


def test_an_ascii_locale(tmp_path):
    source = tmp_path / "plant.toml"
    source.write_text(EXAMPLE.read_text("utf-8").replace("L1", "冷却塔"), "utf-8")
    command = [sys.executable, "-c", MAIN, "analyze", source]
    assert "冷却塔" in subprocess.run(command, env=ASCII_ONLY, capture_output=True).stdout.decode()


def test_ids_typed_under_an_ascii_locale(tmp_path):
    source = tmp_path / "plant.toml"
    text = EXAMPLE.read_text("utf-8").replace("L1", "冷却塔").replace("V2", "阀").replace("v1_failure", "检修")
    source.write_text(text, "utf-8")
    for words in (
        ["explain", "冷却塔", "-s", "检修", "--fail", "阀"],
        ["compare", "normal", "检修", "--fail", "阀"],
        ["sweep", "--elements", "阀"],
    ):
        command = [sys.executable, "-c", MAIN, words[0], source, *words[1:]]
        assert "阀" in subprocess.run(command, env=ASCII_ONLY, capture_output=True, check=True).stdout.decode()


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-c", MAIN, "analyze", EXAMPLE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_plain_analysis_imports_nothing_heavy():
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); {MAIN}"
    modules = subprocess.run([sys.executable, "-c", script, "analyze", EXAMPLE], capture_output=True, text=True).stderr
    assert {"numpy", "rich", "jinja2", "numba", "pandas", "babel"} & set(modules.split()) == {"numpy"}
