"""The library beside pandas and WNTR."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wntr
from click.testing import CliRunner
from wntr.network import controls

from fluidgraph_core import InputError, RenderOptions, Scenario, analyze, load, load_text
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.explanation import compare, explain, load_result
from fluidgraph_plugins.reliability import compare_options, fire_flow, isolate, sweep
from fluidgraph_plugins.reporting import report_of
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.solvers.looped.over_time import driver
from fluidgraph_plugins.writers import save
from tests.docs.pages import tokens
from tests.support import EXAMPLES, ROOT

TOWN, PLAN = str(EXAMPLES / "town.inp"), str(EXAMPLES / "town_plan.toml")


@pytest.fixture(scope="module")
def run():
    return simulate(load(TOWN), until="12:00")


def in_wntr(path, folder):
    model = wntr.network.WaterNetworkModel(str(path))
    model.options.time.duration = 12 * 3600
    return wntr.sim.EpanetSimulator(model).run_sim(str(folder / "run"))


def test_the_columns_of_a_run_are_wntrs(run, tmp_path):
    theirs = in_wntr(TOWN, tmp_path)
    hours, junctions = theirs.node["head"].index, [node.id for node in load(TOWN).nodes if node.type != "reservoir"]

    def hourly(columns):
        return pd.DataFrame(columns, run.times).loc[hours]

    assert np.abs(hourly(run.heads()) - theirs.node["head"]).max(axis=None, skipna=False) < 0.05
    metres = hourly(run.pressures(junctions)) / 9806.65
    assert np.abs(metres - theirs.node["pressure"][junctions]).max(axis=None, skipna=False) < 0.05
    assert np.abs(hourly(run.flows()).fillna(0) - theirs.link["flowrate"]).max(axis=None) < 2e-4
    links = list(theirs.link["status"])
    states = hourly(run.statuses(f"link:{id}" for id in links)).set_axis(links, axis=1)
    assert (states == theirs.link["status"].replace({0: "closed", 1: "open", 2: "active"})).all(axis=None)


def test_statuses_follow_an_outage():
    run = simulate(load(TOWN), fail=["HarbourMain"], start="1:00", duration="1 h", until="3:00")
    statuses = pd.DataFrame(run.statuses(["HarbourMain", "FishMarket"]), run.times).loc[[0, 3600, 7200]]
    assert list(statuses["HarbourMain"]) == ["open", "failed", "open"]
    assert [status == "UNREACHABLE" for status in statuses["FishMarket"]] == [False, True, False]
    assert run.to_columns("pressures")["FishMarket"][run.times.index(3600)] is None
    with pytest.raises(InputError, match="FishMarket"):
        run.pressures("FishMarkt")


@pytest.mark.parametrize("table", ["pressures", "heads", "flows", "statuses"])
def test_they_are_tables_of_the_command(run, table):
    done = CliRunner().invoke(main, ["simulate", TOWN, "--until", "12:00", "--table", table, "--format", "columns"])
    columns = pd.DataFrame(json.loads(done.stdout)).set_index("time")
    expected = pd.DataFrame(getattr(run, table)(), columns.index)
    pd.testing.assert_frame_equal(columns.dropna(axis=1, how="all"), expected.dropna(axis=1, how="all"))


def test_every_table_of_a_report_is_in_python(run):
    network = load(PLAN)
    for result in (run, analyze(network), sweep(network, elements=["P22"], list_loads=True)):
        for name, table in report_of(result, RenderOptions()).tables.items():
            assert len(pd.DataFrame(result.to_columns(name))) == len(table.rows)
    with pytest.raises(InputError, match=r"loads.*pressures"):
        run.to_columns("nothing")


def test_a_network_is_written_for_wntr(tmp_path):
    save(load(TOWN), tmp_path / "town.inp")
    difference = in_wntr(tmp_path / "town.inp", tmp_path).node["head"] - in_wntr(TOWN, tmp_path).node["head"]
    assert np.abs(difference).max(axis=None, skipna=False) < 0.01
    save(load(TOWN), tmp_path / "town.toml")
    again = simulate(load(tmp_path / "town.toml")).heads()
    pd.testing.assert_frame_equal(pd.DataFrame(again), pd.DataFrame(simulate(load(TOWN)).heads()), atol=1e-3)
    for subject, name in ((load(TOWN), "town.json"), (7, "town.json")):
        with pytest.raises(InputError):
            save(subject, tmp_path / name)


def test_a_bare_residual_that_is_next_to_nothing_asks_for_its_unit():
    with pytest.raises(InputError, match="14 m"):
        fire_flow(load(TOWN), residual=14)
    assert [fire_flow(load(TOWN), ["H5"], residual=each).residual for each in (0, "14 Pa", 1000)] == [0, 14, 1000]


@pytest.mark.parametrize("target", ["file/out.json", "folder.json"])
def test_an_output_that_cannot_be_written_is_refused_before_the_work(target, tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "folder.json").mkdir()
    done = CliRunner().invoke(main, ["sweep", TOWN, "--order", "2", "-o", str(tmp_path / target)])
    assert (done.exit_code, "cannot be written" in done.output, "Cases to examine" in done.output) == (1, True, False)


def test_a_run_that_is_too_long_is_refused_after_a_small_part(monkeypatch):
    made, new_history = [], driver.new_history
    monkeypatch.setattr(driver, "most_steps", lambda model: 2000)
    monkeypatch.setattr(driver, "new_history", lambda *given: made.append(given[-1]) or new_history(*given))
    with pytest.raises(InputError, match="more steps than the 2000"):
        simulate(load(TOWN), until="400d")
    assert 0 < sum(made) < 200


@pytest.mark.parametrize(("is_terminal", "times"), [(True, 1), (False, 2)])
def test_a_warning_is_repeated_on_standard_error_only_where_the_report_goes_elsewhere(
    is_terminal, times, capsys, monkeypatch
):
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: is_terminal)
    with pytest.raises(SystemExit):
        main(["simulate", str(ROOT / "tests" / "writers" / "cases" / "backflow_default.inp")])
    assert "".join(capsys.readouterr()).count("emitter_backflow") == times


@pytest.mark.parametrize("format", ["text", "csv", "markdown", "html"])
def test_a_huge_top_is_all(format):
    huge, every = (
        CliRunner().invoke(main, ["analyze", TOWN, "--format", format, "--top", top]) for top in ("9" * 30, "0")
    )
    assert huge.exit_code == 0 and (format == "html" or huge.stdout == every.stdout)


def test_without_the_compiler_the_refusal_names_the_variable():
    program = [sys.executable, "-c", "from fluidgraph_plugins.cli.main import main; main()", "analyze", TOWN]
    done = subprocess.run(program, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True)
    assert (done.returncode, "NUMBA_DISABLE_JIT" in done.stderr, "internal_error" in done.stderr) == (1, True, False)


def test_an_inp_file_is_never_told_to_be_converted_again():
    network = load(Path(wntr.__file__).parent / "library/networks/ky4.inp")
    assert "convert it again" not in " ".join(simulate(network, until="1:00").render().split())


def test_a_wntr_model_is_loaded_as_it_stands():
    model = wntr.network.WaterNetworkModel(TOWN)
    model.get_link("P22").diameter = 0.05
    changed = Scenario(id="narrow", set={"P22": {"diameter": 0.05}})
    ours, theirs = (result.to_columns("nodes") for result in (analyze(load(TOWN), changed), analyze(load(model))))
    expected = dict(zip(ours["node_id"], ours["head"], strict=True))
    assert dict(zip(theirs["node_id"], theirs["head"], strict=True)) == pytest.approx(expected, abs=1e-3)
    model.get_node("Hospital").add_leak(model, area=0.01, start_time=0)
    with pytest.raises(InputError, match="Hospital"):
        load(model)


def test_the_manuals_criticality_is_wntrs(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(next(t.content for t in tokens("docs/how-to/work-with-wntr-and-pandas.md") if t.info == "python"), names)
    impacted, model = names["impacted"], names["model"]
    model.options.time.duration = 24 * 3600
    loads = [id for id, junction in model.junctions() if junction.base_demand > 0]

    def low():
        pressures = wntr.sim.EpanetSimulator(model).run_sim(str(tmp_path / "run")).node["pressure"]
        return set(pressures.columns[(pressures.loc[7200:] < 14.06).any()]).intersection(loads)

    already, counts = low(), {}
    for pipe in impacted.sort_values().index[[0, 1, -3, -2, -1]]:
        closing = controls.ControlAction(model.get_link(pipe), "status", wntr.network.LinkStatus.Closed)
        model.add_control("out", controls.Control(controls.SimTimeCondition(model, "=", 7200), closing))
        counts[pipe] = len(low() - already)
        model.remove_control("out")
    assert impacted[list(counts)].to_dict() == counts and max(counts.values()) > 0


@pytest.mark.parametrize(
    "wrong",
    [
        lambda: load(7),
        lambda: load(None),
        lambda: load(pd.DataFrame()),
        lambda: load(TOWN, min_pressure=[1]),
        lambda: load(TOWN, at=[1]),
        lambda: load(TOWN, encoding=8),
        lambda: load(TOWN, data=7),
        lambda: load_text(7),
        lambda: analyze(TOWN),
        lambda: analyze(load(TOWN), 7),
        lambda: analyze(load(TOWN), fail=[None]),
        lambda: simulate(wntr.network.WaterNetworkModel()),
        lambda: isolate(load(TOWN), "P22", valves=7),
        lambda: isolate(load(TOWN), "P22", valves=[7]),
        lambda: isolate(load(TOWN), ["P22"]),
        lambda: fire_flow(load(TOWN), 7, residual="14 m"),
        lambda: isolate(load(TOWN), "P22", valves=["P4"]),
        lambda: isolate(load(TOWN), "P22", valves=[()]),
        lambda: sweep(load(TOWN), threads="2"),
        *(
            lambda name=name: sweep(load(TOWN), **{name: 7})
            for name in ("progress", "executor", "checkpoint", "engine")
        ),
        lambda: simulate(load(TOWN), actions=[7]),
        lambda: simulate(load(TOWN)).at([7]),
        lambda: analyze(load(TOWN)).to_columns(["loads"]),
        lambda: analyze(load(TOWN)).render(top="7"),
        lambda: explain(load(TOWN), "C1"),
        lambda: explain(analyze(load(TOWN)), 7),
        lambda: compare(analyze(load(TOWN)), load(TOWN)),
        lambda: compare_options("sweep", load(TOWN), ["base", "base"]),
        lambda: compare_options(sweep, load(TOWN), "base"),
        lambda: compare_options(sweep, load(TOWN), ["base", 7]),
        lambda: load_result(7),
        lambda: save(load(TOWN), 7),
        lambda: save([7], "never.json"),
        lambda: save([], "never.json"),
    ],
)
def test_a_wrong_type_gets_a_diagnostic(wrong):
    with pytest.raises(InputError) as refusal:
        wrong()
    assert {error.code for error in refusal.value.errors} < {"wrong_type", "invalid_table", "invalid_option"}


def test_a_bare_pass_mark_that_is_next_to_nothing_asks_for_its_unit():
    with pytest.raises(InputError, match="14 psi"):
        load(TOWN, min_pressure=14)
    assert all(load(TOWN, min_pressure=each) for each in ("14 Pa", 1000))
