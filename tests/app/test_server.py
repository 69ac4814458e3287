"""The server alone: whom it admits, what it answers, and how it starts and stops."""

import base64
import gc
import json
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from itertools import cycle
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from click.testing import CliRunner

from fluidgraph_core import analyze, load
from fluidgraph_plugins.app.server import MOST_QUESTION_BYTES
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.simulation import simulate
from tests.app.support import PLAN, question, result_of, serving
from tests.support import EXAMPLES

EXAMPLE, TOWN = EXAMPLES / "example.toml", EXAMPLES / "town.inp"
EVERY_ROUTE = [
    ("/", None),
    ("/assets/en/app/opening.js", None),
    ("/api/answer", question("analyze")),
    ("/api/version", ""),
]
LONG = question("sweep", order="3")


def codes(reply):
    return [error["code"] for error in reply.get("errors", ())]


def exported(app, study, format, **values):
    return base64.b64decode(app.ask(study, "/api/export", {"format": format}, **values)["content"])


@pytest.mark.parametrize(("path", "body"), EVERY_ROUTE)
def test_only_our_own_page_with_the_token_is_answered(app, path, body):
    assert app.request(path, body).status == 200
    assert app.request(path, body, Origin=f"http://127.0.0.1:{app.port}").status == 200
    for headers in (
        {"Cookie": ""},
        {"Cookie": f"{app.access.cookie}=wrong"},
        {"Host": f"elsewhere.example:{app.port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": f"http://127.0.0.1:{app.port + 1}"},
        {"Origin": "null"},
    ):
        refused = app.request(path, body, **headers)
        assert (refused.status, b"town" in refused.body.lower()) == (403, False), headers
    assert app.request(f"{path}?token=wrong%C3%A9", body, Cookie="").status == 403
    assert app.request(f"{path}?token={app.access.token}", body, Host="elsewhere.example").status == 403


def test_the_token_becomes_a_cookie_that_scripts_and_other_sites_do_not_get(app):
    page = app.request(f"/?token={app.access.token}", Cookie="")
    assert {"HttpOnly", "SameSite=Strict"} <= set(page.getheader("Set-Cookie").split("; "))
    assert "frame-ancestors 'none'" in page.getheader("Content-Security-Policy")
    assert app.access.token.encode() not in page.body


def test_the_address_on_the_browsers_command_line_serves_once(app):
    query = urlsplit(app.access.address_for_one_use()).query
    assert [app.request(f"/?{query}", Cookie="").status for _time in range(2)] == [200, 403]


def test_no_file_is_served_or_read_by_its_path(app):
    for name in ("../__init__.py", "app/../../server.py", "%2e%2e/page.py", str(PLAN), "app/page.html"):
        assert app.request(f"/assets/en/{name}").status == 404
    table = str(EXAMPLES / "town_valves.csv")
    assert codes(app.ask("risk", valves=table)) == codes(app.ask("analyze", data=table)) == ["unreadable_file"]
    assert codes(app.ask("fireflow", residual="14 m", nodes=table)) == ["unreadable_file"]
    added = json.loads(app.request("/api/table?name=../../x.csv", "link,node\nP22,nowhere\n").body)["table"]
    assert added.endswith("/.._.._x.csv")
    assert app.ask("risk", valves=added)["errors"][0]["file"] == ".._.._x.csv"


def test_what_is_too_large_or_no_question_is_refused_in_words(app):
    assert app.request("/api/answer", " " * (MOST_QUESTION_BYTES + 1)).status == 413
    for body in ("", "[]", "{", '{"study": 1}', '{"study": "sweep", "values": {"order": 2}}', "[" * 100_000):
        assert codes(json.loads(app.request("/api/answer", body).body.splitlines()[-1])) == ["invalid_arguments"]
    assert codes(app.ask("sweep", checkpoint="file")) == codes(app.ask("isolate")) == ["invalid_arguments"]
    assert codes(app.ask("sweep", order="two")) == ["wrong_type"]
    assert codes(app.ask("analyze", min_pressure="14")) == ["wrong_unit"]
    [error] = app.ask("sweep", at="peak", duration="8h")["errors"]
    assert "“For”" in error["message"] and "--" not in error["message"] + error["suggestion"]
    assert app.request("/api/table?name=notes.exe", "x").status == 400


@pytest.mark.parametrize(
    ("study", "values"),
    [
        ("analyze", {"fail": "P22", "at": "peak", "set": "P13.diameter=80 mm", "open": "HarbourTie"}),
        ("isolate", {"link": "P22", "start": "day 1 10pm", "duration": "3h", "scenario": "hill_link"}),
        ("sweep", {"elements": "P22,P13", "start": "7:00", "duration": "2h", "demand": "fixed"}),
        ("segments", {"at": "peak", "min_pressure": "30 m"}),
        ("fireflow", {"residual": "14 m", "nodes": ["H5"], "with_failures": "1"}),
    ],
)
def test_the_command_that_it_offers_gives_the_same_answer(app, study, values):
    assert result_of(app.ask(study, **values)["command"]) == json.loads(exported(app, study, "json", **values))


def test_the_options_that_it_was_started_with_hold_and_are_in_the_command():
    with serving(TOWN, min_pressure="45 m", at="peak", data=(EXAMPLES / "town_customers.csv",)) as app:
        for study in ("analyze", "simulate"):
            assert result_of(app.ask(study)["command"]) == json.loads(exported(app, study, "json"))


@pytest.mark.parametrize("model", [EXAMPLE, TOWN], ids=lambda path: path.name)
def test_the_case_is_a_scenario_that_gives_the_same_loads(model, tmp_path):
    copy = tmp_path / model.name
    shutil.copy(model, copy)
    values = (
        {"fail": "V1", "set": "L2.required_flow=1 L/s"} if model == EXAMPLE else {"fail": "P22", "open": "HarbourTie"}
    )
    with serving(copy) as app:
        text, expected = (
            exported(app, "analyze", "scenario", **values),
            result_of(app.ask("analyze", **values)["command"]),
        )
    assert copy.read_bytes() == model.read_bytes()
    (kept := tmp_path / "kept.toml").write_bytes(model.read_bytes() * (model == EXAMPLE) + text)
    assert analyze(load(kept), "case_1").to_dict()["loads"] == expected["loads"]


def test_a_shutdown_with_its_actions_is_a_scenario_that_runs_alike(tmp_path):
    shutil.copy(TOWN, tmp_path)
    values = {"link": "HarbourMain", "actions": "+1h open HarbourTie", "start": "7 h", "duration": "3h"}
    with serving(TOWN) as app:
        (kept := tmp_path / "kept.toml").write_bytes(exported(app, "isolate", "scenario", **values))
        expected = json.loads(exported(app, "isolate", "json", **values))["undelivered_volume"]
    assert simulate(load(kept), "case_1", start="7 h", duration="3h").undelivered_volume == pytest.approx(expected)


def test_a_file_that_changes_breaks_or_goes_is_read_again(tmp_path):
    path, text = tmp_path / "plant.toml", EXAMPLE.read_text("utf-8")
    path.write_text(text, "utf-8")
    with serving(path) as app:
        first = app.ask("analyze")
        path.write_text(text + "\n[[pipes]]\n", "utf-8")
        broken = app.ask("analyze")
        path.unlink()
        gone = app.ask("analyze")
        path.write_text(text.replace("L2", "Kiln"), "utf-8")
        mended = app.ask("analyze")
    assert (broken["errors"][0]["line"] > "0", codes(gone)) == (True, ["unreadable_file"])
    assert first["version"] < broken["version"] < gone["version"] < mended["version"]
    assert ["Kiln" in json.dumps(each["page"]) for each in (first, mended)] == [False, True]


def test_closing_a_request_cancels_its_work_and_no_other(app):
    app.ask("analyze")
    before = threading.active_count()
    with closing(app.send("/api/answer", LONG)) as connection:
        response = connection.getresponse()
        while not json.loads(response.readline())["progress"][1]:
            pass
        assert "page" in app.ask("analyze", fail="P22")  # as from a second tab
        assert "progress" in json.loads(response.readline())
        response.close()
    deadline = time.monotonic() + 10
    while threading.active_count() > before and time.monotonic() < deadline:
        time.sleep(0.05)
    assert threading.active_count() <= before


def test_a_thousand_mixed_questions_leave_its_memory_level():
    def mixed(numbers):
        kinds = cycle(
            (
                lambda n: app.ask("analyze", set=f"L1.required_flow={n + 1} L/min"),
                lambda n: app.ask("analyze", fail="V1", min_pressure=f"{n + 1} kPa"),
                lambda n: app.ask("sweep", elements="V1", set=f"L2.required_flow={n + 1} L/min"),
                lambda n: app.ask("analyze", fail=f"nothing{n}"),
                lambda n: app.request(f"/api/table?name={n}.csv", f"node,street\nL1,{n}\n"),
            )
        )
        for number, ask in zip(numbers, kinds, strict=False):
            ask(number)
        gc.collect()
        return sys.getallocatedblocks()

    with serving(EXAMPLE) as app:
        settled, at_last = mixed(range(300)), mixed(range(300, 1000))
    assert at_last - settled < 3000  # one result alone is more


def test_a_port_in_use_is_refused_only_if_it_was_asked_for(app, monkeypatch):
    done = CliRunner().invoke(main, ["serve", str(EXAMPLE), "--no-browser", "--port", str(app.port)])
    assert (done.exit_code, "Leave out --port" in done.stderr) == (1, True)
    monkeypatch.setattr("fluidgraph_plugins.app.serving.USUAL_PORT", app.port)
    with serving(EXAMPLE, port=None) as other:
        assert (other.port != app.port, other.request("/").status) == (True, 200)
        assert other.listener._socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_the_wheel_serves_and_ctrl_c_stops_it_during_a_study(installed):
    command = [installed.program("fluidgraph"), "serve", PLAN, "--no-browser", "--port", "0"]
    heed = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with subprocess.Popen(
        command, cwd=installed.venv.parent, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=heed
    ) as server:
        try:
            base, _mark, token = server.stdout.readline().strip().partition("?")
            fetch = build_opener(ProxyHandler({})).open
            for name in ("", "assets/en/app/main.js", "assets/zh/app/app.css", "assets/en/report.js"):
                assert fetch(f"{base}{name}?{token}").read()
            study = fetch(Request(f"{base}api/answer?{token}", LONG.encode()))
            while not json.loads(study.readline())["progress"][0]:
                pass
            server.send_signal(signal.SIGINT)
            assert (server.wait(10), "Traceback" in server.stderr.read()) == (130, False)
        finally:
            server.kill()
