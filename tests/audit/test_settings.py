"""Settings, waivers and baselines."""

import json
from pathlib import Path

import pytest

from fluidgraph_core import default_engine, load
from fluidgraph_core.testing import codes
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.audit.support import FAST, brief, edited, findings, named, report, run, write

EAST, WEST = ("high_velocity", "east"), ("high_velocity", "west")
GATE = '[rules.high_velocity]\nlimit = "4 m/s"\nseverity = "error"\n'


def test_warnings_fail_only_a_strict_audit_and_errors_any(model):
    assert [run("audit", model, *more).exit_code for more in ((), ("--strict",))] == [0, 3]
    write(Path("fluidgraph.toml"), GATE)
    done, data = run("audit", model), report(model)
    assert (done.exit_code, named(data), data["ok"], data["settings"]) == (1, [WEST], False, ["fluidgraph.toml"])
    assert "Settings: fluidgraph.toml." in done.stdout
    assert brief(audit(load(model)).errors) == [WEST]


def test_the_nearest_settings_apply_unless_others_are_named(model):
    write(Path("fluidgraph.toml"), GATE)
    write(Path("models/pyproject.toml"), '[project]\nname = "x"\ndependencies = ["fluidgraph"]\n')
    assert named(report(model)) == [WEST]
    write(Path("models/pyproject.toml"), '[tool.fluidgraph]\nignore = ["running"]\n')
    assert named(report(model)) == []
    assert named(report(model, "--config", "fluidgraph.toml")) == [WEST]
    write(Path("models/fluidgraph.toml"), "\ufeff# nothing yet\r\n")
    assert named(report(model)) == [EAST, WEST]
    assert named(report(model, "--config", "absent.toml"))[0] == ("unreadable_file",)


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"ignore": ["running"], "select": ["high_velocity"]}, [EAST, WEST]),
        ({"ignore": ["high_velocity"], "select": ["running"]}, []),
        ({"ignore": ["builtin"]}, []),
        ({"rules": {"high_velocity": {"except": ["east"]}}}, [WEST]),
        ({"rules": {"high_velocity": {"except": ["tag:trunk"]}}}, [EAST]),
        ({"rules": {"high_velocity": {"except": ["link:east", "Z"]}}}, [WEST, ("unmatched_waiver",)]),
        ({"rules": {"high_velocity": {"limit": "13 ft/s"}}}, [WEST]),
        ({"ignore": ["high_velocity"], "rules": {"high_pressure": {"limit": "60 m"}}}, [("high_pressure", "C", "D")]),
    ],
)
def test_what_settings_choose(settings, shown):
    assert brief(findings(FAST, **settings)) == shown


@pytest.mark.parametrize(
    ("text", "code", "line", "advice"),
    [
        ('\nselct = ["running"]', "unknown_key", 2, "'select'"),
        ('ignore = [\n"running",\n"tank_turnovr"]', "unknown_rule", 3, "'tank_turnover'"),
        ('ignore = ["duplicate_id"]', "unknown_rule", 1, "Mend"),
        ('ignore = "running"', "wrong_type", 1, "brackets"),
        ("rules = 3", "wrong_type", 1, ""),
        ("rules.high_velocity = 3", "wrong_type", 1, ""),
        ("[rules.high_velocty]", "unknown_rule", 1, "'high_velocity'"),
        ('[rules.high_velocity]\nlimt = "2 m/s"', "unknown_key", 2, "'limit'"),
        ('[rules.high_velocity]\nlimit = "2 bar"', "wrong_unit", 2, "m/s"),
        ('[rules.high_velocity]\nlimit = "-2 m/s"', "invalid_numeric_range", 2, ""),
        ("[rules.high_velocity]\nlimit = 2 m/s", "syntax_error", 2, "quot"),
        ('[rules.high_velocity]\nseverity = "eror"', "invalid_choice", 2, "'error'"),
        ("[rules.high_velocity]\nexcept = [12]", "wrong_type", 2, ""),
        ("[rules.low_pressure]\nlimit = 140", "suspicious_unit", 2, "kPa"),
        ('[rules.duplicate_id]\nseverity = "warning"', "unknown_rule", 1, "Mend"),
    ],
)
def test_bad_settings_are_located_errors_with_advice(model, text, code, line, advice):
    write(Path("fluidgraph.toml"), text)
    [error] = report(model, command="check")["errors"]
    assert (error["code"], error["file"], error["line"]) == (code, "fluidgraph.toml", line)
    assert advice in error["suggestion"]


def test_a_head_is_no_limit_for_a_network_without_a_density():
    text = 'nodes = [{ id = "P", type = "pump", pressure = "4 bar" }]'
    assert "wrong_unit" in codes(findings(text, "toml", rules={"low_pressure": {"limit": "14 m"}}))


def test_settings_and_waivers_apply_to_check_too(model):
    write(model, edited(FAST, "[RESERVOIRS]", "Far 10 1\n[RESERVOIRS]"))
    assert named(report(model, command="check")) == [("unreachable_node", "Far")]
    write(Path("fluidgraph.toml"), '[rules.unreachable_node]\nseverity = "error"')
    assert run("check", model).exit_code == 1
    write(model, edited(FAST, "[RESERVOIRS]", "Far 10 1 ;fluidgraph: ignore unreachable_node\n[RESERVOIRS]"))
    assert report(model, command="check") == {"ok": True, "errors": [], "warnings": [], "settings": ["fluidgraph.toml"]}


@pytest.mark.parametrize(
    ("row", "shown"),
    [
        ("east A C 10 120 130 ; fluidgraph: ignore high_velocity", [WEST]),
        ("east A C 10 120 130 ;laid 1962; FluidGraph: ignore low_pressure, high_velocity as agreed", [WEST]),
        ("; fluidgraph: ignore running\neast A C 10 120 130", [WEST]),
        ("east A C 10 120 130 ; fluidgraph: ignore low_pressure", [EAST, WEST]),
        ("east A C 10 120 130 ; fluidgraph: ignore high_velocty", [("unmatched_waiver",), EAST, WEST]),
        ("east A C 10 120 130 ; fluidgraph: ignore", [("unmatched_waiver",), EAST, WEST]),
    ],
)
def test_a_comment_waives_a_rule_on_its_row(row, shown):
    assert brief(findings(edited(FAST, "east A C 10 120 130", row).replace("\n", "\r\n"))) == shown


def test_a_comment_waives_in_toml_and_in_an_imported_file(model):
    comment, text = "# fluidgraph: ignore high_velocity", convert(model).text
    start = text.index('id = "east"')
    for end in (text.index("\n", start), text.index("\n", text.index("diameter", start))):
        assert brief(findings(f"{text[:end]}  {comment}{text[end:]}", "toml")) == [WEST]
    write(model, edited(FAST, "120 130", "120 130 ; fluidgraph: ignore high_velocity"))
    [found] = report(write(Path("models/plan.toml"), 'network.import = "fast.inp"'))["warnings"]
    assert (found["context"]["elements"], Path(found["file"]).name, found["line"]) == (["west"], "fast.inp", 12)


def test_a_waiver_takes_one_pipe_out_of_a_finding_on_many():
    chain = edited(FAST, "A B 10 400", "A B 10 115")
    assert brief(findings(chain)) == [("high_velocity", "west", "link", "east")]
    [found] = findings(edited(chain, "110 130", "110 130 ; fluidgraph: ignore high_velocity"))
    assert (found.context["elements"], found.line, "Water in link" in found.message) == (["link", "east"], 11, True)


def test_an_error_of_the_file_is_neither_waived_nor_kept_in_a_baseline(model):
    write(model, edited(FAST, "A C 10 120 130", "A Z 10 120 130 ; fluidgraph: ignore unknown_endpoint"))
    assert run("audit", model, "--baseline", "known.json", "--update-baseline").exit_code == 1
    assert "unknown_endpoint" in [error["code"] for error in report(model, "--baseline", "known.json")["errors"]]


def test_a_baseline_survives_edits_elsewhere_and_shows_only_what_is_new(model, monkeypatch):
    twin = write(Path("models/twin.inp"), edited(FAST, "120 130", "200 130"))
    assert named(report("models", "--baseline", "known.json")) == [("invalid_baseline",)]
    assert run("audit", "models", "--baseline", "known.json", "--update-baseline", "--strict").exit_code == 0
    write(
        model,
        edited(FAST, "[JUNCTIONS]", "; moved down\n[JUNCTIONS]", "110 130", "105 130", "A B 10 400", "A B 10 125"),
    )
    write(twin, FAST)
    monkeypatch.chdir("models")
    data = report(".", "--baseline", "../known.json")
    assert [(found["file"], found["context"]["elements"]) for found in data["warnings"]] == [
        ("fast.inp", ["link"]),
        ("twin.inp", ["east"]),
    ]
    run("audit", "fast.inp", "--baseline", "../known.json", "--update-baseline")
    assert json.loads(Path("../known.json").read_text())["files"] == {
        "models/fast.inp": {"high_velocity": ["link:east", "link:link", "link:west"]},
        "models/twin.inp": {"high_velocity": ["link:west"]},
    }
    assert brief(audit(load("twin.inp"), baseline="../known.json").findings) == [EAST]


@pytest.mark.parametrize("content", ["", "[]", '{"ok": true}', FAST])
def test_a_file_that_is_no_baseline_is_left_as_it_is(model, content):
    other = write(Path("other.json"), content)
    assert named(report(model, "--baseline", other, "--update-baseline")) == [("invalid_baseline",)]
    assert other.read_text() == content


def test_the_tool_reads_no_settings_from_outside_its_sandbox(model):
    def ask(toolbox):
        data = toolbox.call("audit", {"path": str(model)})["data"]
        return [(found["severity"], *found["elements"]) for found in data["findings"]]

    write(Path("fluidgraph.toml"), GATE)
    toolbox = Workspace(default_engine(), [Path("models")]).toolbox()
    assert ask(toolbox) == [("warning", "east"), ("warning", "west")]
    write(Path("models/fluidgraph.toml"), GATE)
    assert ask(toolbox) == [("error", "west")]
