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

from fluidgraph_core import InputError, RenderOptions, analyze, load
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.reliability import fire_flow, sweep
from fluidgraph_plugins.reporting import report_of
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.writers import save
from tests.support import EXAMPLES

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


def test_a_network_is_written_for_wntr(run, tmp_path):
    save(load(TOWN), tmp_path / "town.inp")
    difference = in_wntr(tmp_path / "town.inp", tmp_path).node["head"] - in_wntr(TOWN, tmp_path).node["head"]
    assert np.abs(difference).max(axis=None, skipna=False) < 0.01
    for subject, name in ((load(TOWN), "town.toml"), (7, "town.json")):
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
