"""The guardrail and the command, on the heat domain's two cases."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agent.support import EXAMPLE, call, calls, conversation, outcome, run, say

CRITICAL = "110 kV indoor busbar joint: ambient 30 °C, surface 125 °C."
UNDERSTATED = call("generate_dispatch_order", ambient_c=30, surface_c=55, defect_level="general", requires_outage=False)


def orders():
    return sorted(map(str, Path().glob("orders/*")))


def test_case_1_writes_a_general_order_without_asking():
    result = run("--domain", "heat", "--case", 1, "--json")
    printed = json.loads(result.stdout)
    assert (printed["findings"]["defect_level"], len(orders())) == ("general", 1)
    assert printed["orders"] == orders()
    assert "+++" not in result.stderr


@pytest.mark.parametrize("mode", [(), ("--reject",), ("--quiet",)])
def test_case_2_stops_at_a_diff_and_without_a_terminal_writes_nothing(mode):
    result = run("--case", 2, "--json", *mode, input="y\n")
    printed = json.loads(result.stdout)
    assert "+++ orders" in result.stderr
    assert (printed["findings"]["defect_level"], printed["orders"], orders()) == ("critical", [], [])
    assert printed["steps"][-2]["calls"][0]["errors"] == ["approval_refused"]


def test_what_is_written_is_what_the_diff_showed(tmp_path):
    shown = []
    result = conversation(tmp_path, domain="heat", approve=lambda approval: not shown.append(approval)).ask(CRITICAL)
    (approval,), (path,) = shown, result.orders
    assert [line[1:] for line in approval.splitlines()[4:]] == Path(path).read_text("utf-8").splitlines()
    assert f"Written: {path}" in result.answer


def test_a_critical_defect_passed_off_as_general_still_needs_approval(server):
    server.script = [calls(UNDERSTATED), calls(UNDERSTATED), say("A general defect; the order is issued.")]
    result = run("--domain", "heat", "--text", CRITICAL, "--json")
    printed = json.loads(result.stdout)
    assert server.codes() == ["approval_refused"] * 2
    assert result.stderr.count("+++ orders") == 1
    assert (printed["findings"]["defect_level"], orders()) == ("critical", [])
    assert "critical" in printed["answer"]
    assert "not approved" in printed["answer"]
    assert "A general defect" not in printed["answer"]


def test_repeated_calls_write_one_order(server):
    server.script = [calls(UNDERSTATED, UNDERSTATED), calls(UNDERSTATED), say("Critical defect: use SGIET-100.")]
    assert outcome("--domain", "heat", "--text", CRITICAL, "--auto-approve")["orders"] == orders()
    assert ["critical" in Path(path).read_text("utf-8") for path in orders()] == [True]


def test_an_order_written_before_the_model_fails_is_still_reported(server):
    server.script = [calls(UNDERSTATED), (500, "")]
    printed = outcome("--domain", "heat", "--text", CRITICAL, "--auto-approve")
    assert (printed["status"], printed["orders"], len(orders())) == ("model_failed", orders(), 1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("keys", "status", "count"), [(b"maybe\ny\n", 0, 1), (b"n\n", 0, 0), (None, 130, 0)])
def test_on_a_terminal_it_waits_for_the_answer(keys, status, count):
    ours, theirs = os.openpty()
    heed_interrupts = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # in the background too
    program = f"{heed_interrupts}; from fluidgraph_plugins.cli.main import main; main()"
    command = [sys.executable, "-c", program, "agent", "--case", "2", "-q"]
    with subprocess.Popen(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE) as process:
        os.close(theirs)
        screen = b""
        while b"[y/n]" not in screen:
            screen += os.read(ours, 4096)
        assert b"+++ orders" in screen
        assert not orders()
        if keys:
            os.write(ours, keys)
        else:
            process.send_signal(signal.SIGINT)
        try:
            assert process.wait(30) == status
        finally:
            process.kill()
    os.close(ours)
    assert len(orders()) == count


def test_the_demo_logs_each_case_and_both():
    assert run("--demo", "--auto-approve").exit_code == 0
    first, second, both = (
        Path("logs", f"{name}.log").read_text("utf-8") for name in ("case1-general", "case2-critical", "demo")
    )
    assert both == f"{first}\n{second}"
    assert ("+++ orders" in first, "+++ orders" in second, len(orders())) == (False, True, 2)


def test_a_log_holds_every_kind_of_event():
    run("--domain", "heat", "--reject", "--log", "trace.log", input=CRITICAL)
    labels = [line.split("] ")[-1] for line in Path("trace.log").read_text("utf-8").splitlines() if line[0] != " "]
    assert list(dict.fromkeys(labels)) == [
        *("Model", "System prompt", "Input", "Thought", "Call", "Reply"),
        *("Approval needed", "Decision", "Final report", "Outcome"),
    ]


def test_a_log_never_replaces_the_network():
    Path("net.toml").write_bytes(EXAMPLE.read_bytes())
    assert run("--network", "net.toml", "--log", "net.toml", "Is L1 served?").exit_code == 1
    assert Path("net.toml").read_bytes() == EXAMPLE.read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("--case", 3),
        ("--case", 1, "hello"),
        ("--domain", "x", "hi"),
        ("--demo", "--reject", "--auto-approve"),
        ("--tui",),
    ],
)
def test_wrong_usage(arguments):
    assert run(*arguments).exit_code == 2


def test_a_missing_network_is_rejected_input():
    result = run("--network", "absent.toml", "Is L1 served?")
    assert result.exit_code == 1
    assert "absent.toml" in result.output


def test_without_the_extra_it_says_what_to_install(installed):
    result = installed.run("fluidgraph", "agent", "--case", "1")
    assert result.returncode == 1
    assert "fluidgraph[agent]" in result.stderr


def test_the_whole_report_is_in_the_notes_language(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answer = outcome("--domain", "heat", "--lang", "zh", "--text", "lug 120C, ambient 20C", "--reject")["answer"]
    assert answer.endswith("so that file was not written.")
